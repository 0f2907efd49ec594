// The meaning of the words that the tracer reads in a preprocessed kernel, once it has read them.
#define __global__
#define __simt_vf__
#define __simt_callee__
#define GET_TILING_DATA(name, tiling) \
    TILING_TRACE_STRUCT name =        \
        *static_cast<TILING_TRACE_STRUCT*>(::tiling_trace::tiling_data(tiling, 0, sizeof name));
#define REGISTER_TILING_DEFAULT(...)
#define REGISTER_NONE_TILING
#define KERNEL_TASK_TYPE_DEFAULT(...)
#define KERNEL_TASK_TYPE(...)
#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)
