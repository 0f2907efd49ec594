// Generated from the Rust definition of MyOp. Edit that, not this file.

#ifndef TILING_KEYS_MyOp
#define TILING_KEYS_MyOp 0xf91fb6da

#include "ascendc/host_api/tiling/template_argument.h"

// The kernel's template parameters, in order.
ASCENDC_TPL_ARGS_DECL(MyOp,
    ASCENDC_TPL_UINT_DECL(copies, 1, ASCENDC_TPL_UI_LIST, 1, 2));

ASCENDC_TPL_SEL(
    ASCENDC_TPL_ARGS_SEL(
        ASCENDC_TPL_UINT_SEL(copies, ASCENDC_TPL_UI_LIST, 1, 2)));

#elif TILING_KEYS_MyOp != 0xf91fb6da
#error "another header has a different MyOp"
#endif
