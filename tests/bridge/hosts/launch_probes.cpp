// Calls the probes through their generated headers, and prints what each was given.
#include <array>
#include <cstdlib>
#include <iostream>
#include <thread>

#include "Attrs.h"
#include "Idle.h"
#include "Origin.h"
#include "Outcome.h"
#include "Parsed.h"
#include "Repeatable.h"
#include "Tensors.h"
#include "TwoStructs.h"
#include "Values.h"

namespace {

thread_local size_t allocations = 0;

using tiling::Tensor;

void Print(const tiling::Plan<Text> &plan) {
  std::cout << reinterpret_cast<const char *>(plan.data.bytes) << '\n';
}

template <typename Call>
void PrintError(Call call) {
  try {
    call();
  } catch (const tiling::Error &error) {
    std::cout << error.kind << ' ' << error.culprits.size() << ' ' << error.what() << '\n';
  }
}

}  // namespace

void *operator new(size_t size) { return ++allocations, std::malloc(size); }
void operator delete(void *memory) noexcept { std::free(memory); }
void operator delete(void *memory, size_t) noexcept { std::free(memory); }

int main() {
  tiling::Target target("910b3");
  const Tensor x(TILING_DTYPE_FLOAT16, {4});
  const Tensor scalar(TILING_DTYPE_INT8, {});
  const Tensor matrix(TILING_DTYPE_FLOAT32, std::array<int, 2>{2, 3});

  Print(TileTensors(target, std::nullopt, {x, scalar}, matrix, {}, scalar, x));
  Tensor stored(TILING_DTYPE_FLOAT16, {2, 1, 16, 16}, TILING_FORMAT_FRACTAL_NZ);
  Print(TileOrigin(target, stored.WithOrigin({16, 32}), x));
  const int64_t axes[] = {7, -1};
  const Tensor values = Tensor(TILING_DTYPE_INT64, {2}).WithValues(axes, sizeof axes);
  Print(TileValues(target, std::nullopt, values, {values}, x));

  // Each call differs from a kept one only in a detail.
  AttrsAttrs attrs;
  auto tile_attrs = [&](float number) {
    return TileAttrs(target, x, true, -5, "a\"b", number, {}, {1.5f}, {true, false}, {"p", ""},
                     {{1}, {}, {2, 3}}, {TILING_DTYPE_INT8}, attrs, x);
  };
  Print(tile_attrs(0.0f));
  Print(tile_attrs(-0.0f));
  attrs.pace = "fast";
  attrs.dtype = TILING_DTYPE_BFLOAT16;
  Print(tile_attrs(-0.0f));
  for (int cores : {40, 8}) {
    target.platform.aiv_cores = cores;
    Print(TileParsed(target, x, true, x));
  }
  target.compile_json = "{}";
  Print(TileParsed(target, x, true, x));
  Print(TileRepeatable(target, x, x));
  target.deterministic = true;
  target.deterministic_level = 2;
  Print(TileRepeatable(target, x, x));

  const OutcomePlan all = TileOutcome(target, x, "everything", x);
  std::cout << all.block_dim << ' ' << all.workspace_count << ' ' << all.workspaces[2] << ' '
            << all.schedule_mode << '\n';
  for (const Tensor &input : {x, Tensor(TILING_DTYPE_FLOAT16, {3, 0})}) {
    const IdlePlan idle = TileIdle(target, input);
    std::cout << idle.data_size << " bytes, " << (idle.skip_launch ? "skip" : "launch") << '\n';
  }
  for (const Tensor &input : {x, Tensor(TILING_DTYPE_FLOAT16, {9})}) {
    std::cout << DispatchTwoStructs(
        TileTwoStructs(target, input, x), [](auto key, const auto &data) {
          return std::to_string(std::integral_constant<uint64_t, key.tiling_key>::value) + " has " +
                 std::to_string(sizeof data) + " bytes\n";
        });
  }

  // More setups than a thread keeps, from two threads.
  auto churn = [&] {
    for (int64_t n = 0; n < 100; ++n) {
      tiling::Target own = target;
      own.platform.aiv_cores = 1 + n % 20;
      std::string said = reinterpret_cast<const char *>(TileParsed(own, x, true, x).data.bytes);
      if (said != "<{}> on " + std::to_string(1 + n % 20) + " cores") std::abort();
    }
  };
  std::thread other(churn);
  churn();
  other.join();
  const size_t before = allocations;
  TileTwoStructs(target, x, x);
  std::cout << allocations - before << " allocations\n";

  PrintError([&] { TileOutcome(target, x, "this", x); });
  PrintError([&] { TileOrigin(target, Tensor(x).WithStrides({3}), x); });
  PrintError([] { tiling::Target("Ascend911"); });
  PrintError([] { Tensor(TILING_DTYPE_INT8, std::vector<int>(26)); });
}
