// probe REPORT LIBRARY...: loads the libraries in order, as CANN would, and reports what each has.
// The report is a file of its own, since a library may print as it loads. Its lines are:
//   library           before each is loaded
//   fault TEXT        if it cannot be
//   op NAME WORD...   for each operator, with a word for each function that it has
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "table.h"

namespace {

constexpr unsigned kSecondsForALibrary = 120;

bool IsRust(void *function) {
  Dl_info info;
  if (!dladdr(function, &info)) return false;
  void *home = dlopen(info.dli_fname, RTLD_NOW | RTLD_NOLOAD);
  auto *owns = home != nullptr ? Find<bool(const void *)>(home, "TilingBridgeOwns") : nullptr;
  return owns != nullptr && owns(function);
}

void Report(const char *path, std::ostream &out) {
  void *library = Open(path);
  auto *fault = Find<const char *()>(library, "TilingFrontFault");
  if (fault != nullptr && *fault() != '\0') throw std::runtime_error(fault());
  for (const auto &[name, has] : ReadTable(library)) {
    out << "op " << name;
    if (has.tiling) out << (IsRust(reinterpret_cast<void *>(has.tiling)) ? " Rust" : " C++");
    if (has.tiling_parse) out << " TilingParse";
    if (has.infer_shape) out << " InferShape";
    if (has.infer_datatype) out << " InferDataType";
    out << '\n';
  }
}

}  // namespace

int main(int argc, char **argv) {
  // A tiling library may rely on what every process of CANN's has loaded. A toolkit lacks some.
  for (const char *host :
       {"libregister.so", "libexe_graph.so", "libplatform.so", "libgraph.so", "libnnopbase.so"}) {
    dlopen(host, RTLD_LAZY | RTLD_GLOBAL);
  }
  std::ofstream out(argv[1]);
  for (int i = 2; i < argc; ++i) {
    out << "library" << std::endl;
    alarm(kSecondsForALibrary);
    try {
      Report(argv[i], out);
    } catch (const std::exception &failure) {
      std::string text = failure.what();
      std::replace(text.begin(), text.end(), '\n', ' ');
      out << "fault " << text << '\n';
    }
  }
  out.close();
  // How the libraries end is no part of the answer.
  _exit(out.fail() ? 1 : 0);
}
