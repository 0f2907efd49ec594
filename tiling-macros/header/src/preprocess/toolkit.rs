//! What the host's view knows of CANN's headers, in place of reading them.

use crate::lex::Token;

/// The constants of `template_argument.h`. Its other macros stay calls, for the key's reader.
pub(super) const MACROS: &str = "\
#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8
#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2
#define ASCENDC_TPL_DTYPE 0
#define ASCENDC_TPL_FORMAT 1
#define ASCENDC_TPL_UINT 2
#define ASCENDC_TPL_BOOL 3
#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_AICORE 8
#define ASCENDC_TPL_VECTORCORE 9
#define ASCENDC_TPL_MIX_AICORE 10
#define ASCENDC_TPL_MIX_VECTOR_CORE 11
#define ASCENDC_TPL_MAX 12
";

/// Whether an include would expand the macros whose calls the readers look for.
pub(super) fn declares_interface(include: &str) -> bool {
    let file = include.rsplit('/').next().unwrap_or(include);
    ["template_argument.h", "op_def.h", "op_def_registry.h", "op_config_registry.h"].contains(&file)
}

/// Whether an include is the toolkit's, and so defines none of a project's own names.
pub(super) fn is_header(include: &str) -> bool {
    const STARTS: &str = "register/ graph/ exe_graph/ tiling/ kernel_tiling/ kernel_operator.h";
    STARTS.split(' ').any(|start| include.starts_with(start))
}

/// Whether a reserved name is one that only a kernel's build defines.
pub(super) fn is_device_macro(name: &str) -> bool {
    const STARTS: &str = "__CCE __NPU __DAV __ASC __MIX __FIXED_POINT __CHECK_FEATURE __aicore__";
    STARTS.split(' ').any(|start| name.starts_with(start))
}

/// CANN's key macros paste their first argument, so it stays a name even if it is a macro too.
pub(super) fn awaits_name(tokens: &[Token]) -> bool {
    const UNNAMED: [&str; 3] = ["ARGS_SEL", "KERNEL_TYPE_SEL", "DETERMINISTIC_SEL"];
    let [.., callee, open] = tokens else { return false };
    let kind = callee.text.strip_prefix("ASCENDC_TPL_").filter(|_| open.is("("));
    kind.is_some_and(|kind| {
        kind.ends_with("_DECL") || (kind.ends_with("_SEL") && !UNNAMED.contains(&kind))
    })
}
