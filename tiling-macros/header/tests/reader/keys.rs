//! Template keys.

use tiling_header::Reader;
use tiling_header::key::{KeyHeader, Kind, Next, Port};

/// `@` stands for `ASCENDC_TPL_`.
fn read_with(reader: &Reader, text: &str) -> Result<KeyHeader, String> {
    let key = reader.read_key_bytes("k.h", text.replace('@', "ASCENDC_TPL_").as_bytes());
    key.map_err(|why| why.to_string())?.ok_or_else(|| "k.h has no key".into())
}

fn read(text: &str) -> Result<KeyHeader, String> {
    read_with(&Reader::new(), text)
}

const EVERY_KIND: &str = r#"#include "ascendc/host_api/tiling/template_argument.h"
    #define TILE 8
    @ARGS_DECL(Op,
        @UINT_DECL(TILE, @4_BW, @UI_MIX, 2, 1, 2, 6, 7, TILE, 4),
        @BOOL_DECL(split, 0, 1),
        @DATATYPE_DECL(D_T, C_DT_FLOAT16, C_DT_BF16, @OUTPUT(1)),
        @FORMAT_DECL(F, C_FORMAT_ND, 29),
        @KERNEL_TYPE_DECL(cores, @AIV_ONLY, @MIX_AIC_1_2),);
    @SEL(
        @ARGS_SEL(@BOOL_SEL(split, 1), @UINT_SEL(TILE, @UI_RANGE, 1, 7, TILE), @DATATYPE_SEL(D_T, C_DT_BF16),
            @FORMAT_SEL(F, 29), @SHARED_KERNEL_TYPE_SEL(cores, @MIX_AIC_1_2), @TILING_STRUCT_SEL(ns::Wide)),
        @ARGS_SEL(@UINT_SEL(TILE, @UI_LIST, 4), @BOOL_SEL(split, 0), @DATATYPE_SEL(D_T, C_DT_FLOAT16),
            @FORMAT_SEL(F, C_FORMAT_ND), @SHARED_KERNEL_TYPE_SEL(cores, 0), @DETERMINISTIC_SEL(true)),);"#;

#[test]
fn a_uint_holds_its_position_and_other_kinds_their_value() {
    let key = read(EVERY_KIND).unwrap();
    let parts =
        Vec::from_iter(key.parts.iter().map(|it| (&*it.name, it.kind, it.bits, &it.values[..])));
    let expected: [(_, _, _, &[u64]); 5] = [
        ("TILE", Kind::Uint, 4, &[1, 2, 6, 7, 8, 4]),
        ("split", Kind::Bool, 1, &[0, 1]),
        ("D_T", Kind::Datatype, 8, &[1, 27]),
        ("F", Kind::Format, 8, &[2, 29]),
        ("cores", Kind::KernelType, 8, &[0, 7]),
    ];
    assert_eq!((&parts[..], key.parts[2].tensor), (&expected[..], Some(Port::Output(1))));

    let wide = 1 << 4 | 27 << 5 | 29 << 13 | 7 << 21;
    assert_eq!(key.keys().unwrap(), [5 | 1 << 5 | 2 << 13, wide | 3, wide | 4]);
    let instance = key.decode(wide | 4).unwrap();
    assert_eq!(instance.values, [8, 1, 27, 29, 7]);
    assert_eq!(
        (instance.tiling_struct.as_deref(), instance.kernel_type),
        (Some("ns::Wide"), Some(7))
    );
    assert_eq!([wide, wide | 9, wide | 4 | 1 << 29].map(|it| key.decode(it)), [None, None, None]);
}

const TWO_BOOLS: &str = "@ARGS_DECL(Op, @BOOL_DECL(a, 0, 1), @BOOL_DECL(b, 0, 1));\n";

#[test]
fn a_selection_is_read_as_loosely_as_cann_reads_it() {
    for groups in [
        "@ARGS_SEL(@BOOL_SEL(a, 1) @BOOL_SEL(b, 0)); @ARGS_SEL(@BOOL_SEL(a, 0, 1), @BOOL_SEL(b, 0))",
        "@ARGS_SEL(@BOOL_SEL(a, 0, 1)), @BOOL_SEL(b, 0)",
        "NOTHING, @ARGS_SEL(@BOOL_DECL(a, 0, 1), @BOOL_SEL(b, 0, UNDEFINED))",
    ] {
        assert_eq!(read(&format!("{TWO_BOOLS}@SEL({groups});")).unwrap().keys().unwrap(), [0, 1]);
    }
}

#[test]
fn conditionals_are_the_hosts_unless_macros_are_given() {
    let text = format!(
        "#include \"kernel_tiling/kernel_tiling.h\"\n{TWO_BOOLS}@SEL(@ARGS_SEL(@BOOL_SEL(a, 0),
        #if !defined(__CCE_AICORE__) && ORIG_DTYPE_X == DT_FLOAT
            @BOOL_SEL(b, 1)
        #else
            @BOOL_SEL(b, 0)
        #endif
        ));"
    );
    assert_eq!(read(&text).unwrap().keys().unwrap(), [2]);
    assert_eq!(
        read_with(Reader::new().define("__CCE_AICORE__=220"), &text).unwrap().keys().unwrap(),
        [0]
    );
    let why = read(&text.replace("kernel_tiling/kernel_tiling.h", "own.h")).unwrap_err();
    assert!(why.contains("`ORIG_DTYPE_X` may be defined by an include"), "{why}");
}

#[test]
fn what_cann_would_refuse_or_misread_is_refused() {
    let selected = "@BOOL_SEL(a, 0)";
    for (declared, selected, line, cause) in [
        ("@BOOL_DECL(a, false, true)", selected, 1, "would misread `false`"),
        ("@DTYPE_DECL(a, 0x10)", selected, 1, "would misread `0x10`"),
        ("@DTYPE_DECL(a, 1 + 1)", selected, 1, "would misread `1 + 1`"),
        ("@DTYPE_DECL(a, CONSTANT)", selected, 1, "`CONSTANT` is unknown"),
        ("OTHER_DECL(a)", selected, 1, "`OTHER_DECL` is unknown"),
        ("@DTYPE_DECL(a, 256)", selected, 1, "needs a code of 256"),
        ("@UINT_DECL(a, 1, @UI_LIST, 4, 5, 6)", selected, 1, "does not fit its 1 bits"),
        ("@UINT_DECL(a, 65, @UI_LIST, 4)", selected, 1, "a key has 64"),
        ("@UINT_DECL(a, 8, @UI_RANGE, 2, 0, 3)", selected, 1, "pairs of ends"),
        ("@UINT_DECL(a, 60, @UI_RANGE, 1, 0, 999999999999)", selected, 1, "limit"),
        ("@BOOL_DECL(a, 0, 0)", selected, 1, "listed twice"),
        ("@BOOL_DECL(a, 1)", selected, 2, "selected as 0, which k.h:1 does not declare"),
        ("@DTYPE_DECL(a, 0)", selected, 2, "cannot select `a`, a dtype"),
        ("@BOOL_DECL(a, 0), @BOOL_DECL(b, 0)", selected, 2, "selects no value of `b`"),
        ("@BOOL_DECL(a, 0)", "@BOOL_SEL(c, 0)", 2, "no part `c`"),
        ("@BOOL_DECL(a, 0)", "", 2, "selects no key"),
    ] {
        let why = read(&format!("@ARGS_DECL(Op, {declared});\n@SEL(@ARGS_SEL({selected}));"))
            .unwrap_err();
        assert!(why.starts_with(&format!("k.h:{line}: ")) && why.contains(cause), "{why}");
    }
    assert!(read(TWO_BOOLS).unwrap_err().contains("no `ASCENDC_TPL_SEL`"));
    let missing = format!(
        "#include \"gone.h\"\n{TWO_BOOLS}@SEL(@ARGS_SEL(@BOOL_SEL(a, 0), @BOOL_SEL(b, 0)), MORE);"
    );
    assert!(read(&missing).unwrap_err().contains("`MORE` is unknown, and may come from"));
}

#[test]
fn the_tree_selects_just_the_listed_keys() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..100 {
        let declared: String =
            (0..3).map(|it| format!("@UINT_DECL(p{it}, 2, @UI_LIST, 0, 1, 2, 3),")).collect();
        let mut group = |_| {
            let part = |it| {
                let low = random.u8(0..4);
                format!("@UINT_SEL(p{it}, @UI_RANGE, 1, {low}, {}),", random.u8(low..4))
            };
            format!("@ARGS_SEL({}),", String::from_iter((0..3).map(part)))
        };
        let key = read(&format!(
            "@ARGS_DECL(Op, {declared}); @SEL({});",
            String::from_iter((0..6).map(&mut group))
        ));
        let key = key.unwrap();
        let (nodes, root) = key.selection_tree().unwrap();
        let is_selected = |&number: &u64| {
            let step = |next, part: u64| match next {
                Next::Node(node) => {
                    nodes[node]
                        .iter()
                        .find(|it| it.values.contains(&(number >> (2 * part) & 3)))
                        .unwrap()
                        .next
                }
                decided => decided,
            };
            (0..3).fold(root, step) == Next::Selected
        };
        assert_eq!(Vec::from_iter((0..64).filter(is_selected)), key.keys().unwrap());
    }
}

#[test]
fn damaged_files_are_read_or_refused() {
    for text in crate::damaged(EVERY_KIND) {
        let keys =
            read(&text).map(|key| key.keys().unwrap().iter().all(|&it| key.decode(it).is_some()));
        assert!(keys.unwrap_or_else(|why| why.starts_with("k.h")), "{text}");
    }
}
