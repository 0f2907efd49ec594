#include "kernels.h"
#include "ones_like_tiling.h"

void ones_like(Global y, const Launch& launch) {
    require(launch.key == 0, "no kernel has this key");
    const auto t = tiling_data<OnesLikeTilingData>(launch.tiling);

    // The first `formerNum` cores have the longer runs. The product of two fields is 32 bits wide,
    // as in CANN's kernel.
    const bool former = launch.core < t.formerNum;
    const int64_t start =
        former ? launch.core * t.formerLength
               : t.formerNum * t.formerLength + (launch.core - t.formerNum) * t.tailLength;
    const int64_t count = former ? t.formerTileNum : t.tailTileNum;
    const int64_t length = former ? t.formerTileLength : t.tailTileLength;
    const int64_t last = former ? t.formerLastTileLength : t.tailLastTileLength;

    Ub ub;
    const Local ones = ub.buffer(y.dtype, length * size_of(y.dtype));
    for (int64_t i = 0; i < length; ++i) ones.set(i, 1);

    for (int64_t i = 0; i < count - 1; ++i) copy_out(y + start + i * length, ones, length);
    copy_out(y + start + std::max<int64_t>(count - 1, 0) * length, ones, last);
}
