// Runs the code of docs/launching.md, with just enough of torch and of the ACL runtime.
#include <cstdint>
#include <cstring>
#include <deque>
#include <iostream>
#include <vector>

#define __global__
#define __aicore__
using GM_ADDR = uint8_t *;
using aclrtStream = void *;
enum { ACL_SUCCESS, ACL_MEM_MALLOC_HUGE_FIRST, ACL_MEMCPY_HOST_TO_DEVICE };

const char *aclrtGetSocName() { return "Ascend910B3"; }
int aclrtMalloc(void **address, size_t size, int) {
  static std::deque<std::vector<char>> device;
  *address = device.emplace_back(size).data();
  return ACL_SUCCESS;
}
int aclrtMemcpy(void *to, size_t, const void *from, size_t size, int) {
  std::memcpy(to, from, size);
  return ACL_SUCCESS;
}

namespace at {
constexpr int kByte = 0;
struct Options {
  Options dtype(int) const { return *this; }
};
struct Tensor {
  const std::vector<int64_t> &sizes() const { return dims; }
  Options options() const { return {}; }
  void *data_ptr() const { return nullptr; }
  std::vector<int64_t> dims;
};
Tensor empty(std::vector<int64_t> dims, Options) {
  std::cout << "workspace " << dims[0] << '\n';
  return {dims};
}
}  // namespace at

// The test turns `kernel<<<blocks, ...>>>(...)` into `Launch(blocks, ...), kernel(...)`.
void Launch(uint32_t blocks, void *, aclrtStream) { std::cout << "blocks " << blocks << '\n'; }

#include "manual.h"

template <uint64_t Template, uint64_t Dtypes>
void gelu_quant(GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GeluQuantTilingData tiling) {
  std::cout << "key " << 1000 + 10 * Template + Dtypes << '\n';
  const uint8_t *copy = OnDevice(0, tiling);
  for (size_t i = 0; i < sizeof tiling; ++i) std::cout << int(copy[i]) << ' ';
  static const uint8_t *first = copy;
  std::cout << (copy == first ? "at the first address\n" : "elsewhere\n");
}

int main() {
  for (int64_t rows : {4, 2048, 4}) {
    at::Tensor x{{rows, 1024}}, y, scale;
    GeluQuant(x, y, scale, nullptr);
  }
}
