// Prints the operators that the bridge would register, or why it would register none.
#include "bridge_catalog.h"

int main() {
  try {
    catalog = &LoadCatalog();
    for (size_t i = 0; i < catalog->operator_count; ++i) {
      const tiling_operator &op = catalog->operators[i];
      std::printf("%s\t%s\n", op.name, op.class_warning != nullptr ? op.class_warning : "");
    }
  } catch (const std::exception &failure) {
    std::fputs(failure.what(), stderr);
    return 1;
  }
}
