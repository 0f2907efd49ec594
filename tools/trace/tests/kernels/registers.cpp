// y = 2 x on arch35, with a template key.
#include "ascendc/host_api/tiling/template_argument.h"
#include "split.h"

#define IN_REGISTERS 10
#define WHOLE_VECTORS 20
#define IN_LOOPS 30
#define TRANSPOSED 40
#define IN_THREADS 50

ASCENDC_TPL_ARGS_DECL(Twice,
                      ASCENDC_TPL_UINT_DECL(way, ASCENDC_TPL_8_BW, ASCENDC_TPL_UI_LIST, IN_REGISTERS, WHOLE_VECTORS,
                                            IN_LOOPS, TRANSPOSED, IN_THREADS, 60),
                      ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_FLOAT16, ASCENDC_TPL_INPUT(0)));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_UINT_SEL(way, ASCENDC_TPL_UI_LIST, IN_REGISTERS, WHOLE_VECTORS,
                                                          IN_LOOPS, TRANSPOSED, IN_THREADS),
                                     ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT, C_DT_FLOAT16)));

template <class T, bool masked>
__simd_vf__ inline void Twice(__ubuf__ T* to, __ubuf__ T* from, uint32_t count) {
    constexpr uint32_t lanes = VECTOR_REG_WIDTH / sizeof(T);
    Reg::RegTensor<T> value;
    for (uint32_t vectors = Ceil(count, lanes); vectors > 0; --vectors) {
        Reg::MaskReg mask = masked ? Reg::UpdateMask<T>(count) : Reg::CreateMask<T>();
        Reg::LoadAlign<T, Reg::PostLiteral::POST_MODE_UPDATE>(value, from, lanes);
        Reg::Add(value, value, value, mask);
        Reg::StoreAlign<T, Reg::PostLiteral::POST_MODE_UPDATE>(to, value, lanes, mask);  // at: vector
    }
}

template <class T>
__simt_vf__ __aicore__ inline void TwiceInThreads(__gm__ T* x, __gm__ T* y) {
    y[threadIdx.x] = x[threadIdx.x] * 2;
}

template <uint64_t way, class T>
__global__ __aicore__ void twice(GM_ADDR xAddress, GM_ADDR yAddress, GM_ADDR workspace, GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(Split);
    GET_TILING_DATA_PTR_WITH_STRUCT(Split, split, tiling);
    static_assert(IsSameType<T, DTYPE_X>::value && (ORIG_DTYPE_X == DT_FLOAT) == (sizeof(T) == 4));
    const GlobalTensor<T> x = Global<T>(xAddress), y = Global<T>(yAddress);
    TPipe pipe;
    const LocalTensor<T> given = Scratch<T>(pipe, split->bufferBytes), result = Scratch<T>(pipe, split->bufferBytes);

    if constexpr (way == IN_REGISTERS || way == WHOLE_VECTORS) {
        ForEachTile(*split, GetBlockIdx(), [&](int64_t at, int64_t count) {
            Load(given, x[at], count);
            Twice<T, way == IN_REGISTERS>((__ubuf__ T*)result.GetPhyAddr(), (__ubuf__ T*)given.GetPhyAddr(), count);
            Store(y[at], result, count);
        });
    } else if constexpr (way == IN_LOOPS) {
        // One copy of a tile stands for `perCore` of them.
        const uint64_t bytes = split->tile * sizeof(T);
        SetLoopModePara(LoopModeParams(split->perCore, 1, 0, bytes, 0, 0), DataCopyMVType::UB_TO_OUT);
        Store(y, result, split->tile);
        ResetLoopModePara(DataCopyMVType::UB_TO_OUT);
    } else if constexpr (way == TRANSPOSED) {
        // Unlike other copies, this one may start within a block.
        const uint32_t rows = split->perCore, columns = split->tile;
        const MultiCopyParams<T, 2> axes{{{columns, 1}, {1, rows}, {rows, columns}, {}, {}}, 0};
        DataCopy<T, 2>(result[1], x, axes);  // at: axes
        Store(y, given, split->total);
    } else {
        asc_vf_call<TwiceInThreads<T>>(dim3(32), x.GetPhyAddr(), y.GetPhyAddr());  // at: threads
    }
}
