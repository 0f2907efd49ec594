/* Calls the Rust kernel on each core of a plan, and prints how much they did together.
 *
 * Usage: main OPERATOR CORES PLAN_FILE [ELEMENTS] */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dynamic_block_quant_tiling.h"
#include "gelu_quant_tiling.h"
#include "hc_pre_tiling.h"
#include "ones_like_tiling.h"

struct Tiling {
    const void* bytes;
    size_t length;
};

int64_t ones_like(float* y, size_t elements, struct Tiling tiling, uint32_t core);
int64_t gelu_quant_units(struct Tiling tiling, uint32_t core);
int64_t dynamic_block_quant_blocks(struct Tiling tiling, uint32_t core);
int64_t hc_pre_tokens(struct Tiling tiling, uint32_t core);

static union {
    struct OnesLikeTilingData ones_like;
    struct GeluQuantTilingData gelu_quant;
    struct DynamicBlockQuantTilingData dynamic_block_quant;
    struct HcPreTilingData hc_pre;
} plan;

int main(int argc, char** argv) {
    FILE* file = argc >= 4 ? fopen(argv[3], "rb") : NULL;
    if (file == NULL) return 2;
    const struct Tiling tiling = {&plan, fread(&plan, 1, sizeof plan, file)};
    fclose(file);
    const size_t elements = argc > 4 ? strtoul(argv[4], NULL, 10) : 0;
    float* y = calloc(elements + 1, sizeof *y);

    int64_t total = 0;
    for (uint32_t core = 0; core < strtoul(argv[2], NULL, 10); ++core) {
        const int64_t done = !strcmp(argv[1], "OnesLike")    ? ones_like(y, elements, tiling, core)
                             : !strcmp(argv[1], "GeluQuant") ? gelu_quant_units(tiling, core)
                             : !strcmp(argv[1], "HcPre")
                                 ? hc_pre_tokens(tiling, core)
                                 : dynamic_block_quant_blocks(tiling, core);
        if (done < 0) return puts("refused") < 0;
        total += done;
    }
    size_t ones = 0;
    for (size_t i = 0; i < elements; ++i) ones += y[i] == 1.0f;
    free(y);
    printf("%" PRId64 " done, %zu ones\n", total, ones);
    return 0;
}
