//! Input past the limits, and damaged input.

use tiling_header::limits::{FILE_BYTES, NESTING};
use tiling_header::{Reader, Struct, Type};

use crate::files::tree;
use crate::{assert_reads, sketch_of_s};

#[track_caller]
fn assert_hits_limit(text: String) {
    let why = sketch_of_s(Reader::new().read_bytes("t.h", text.as_bytes())).unwrap_err();
    assert!(why.contains("limit"), "{why}");
}

/// `link` for each of 1 to `len`, with `@` as the number and `<` as the one before.
fn chain(link: &str, len: usize) -> String {
    (1..=len)
        .map(|n| link.replace('@', &n.to_string()).replace('<', &(n - 1).to_string()))
        .collect()
}

#[test]
fn sizes() {
    assert_hits_limit(" ".repeat(FILE_BYTES + 1));
    assert_hits_limit("x".repeat(2000));
    assert_hits_limit("struct S { long a[1L << 61]; };".into());
    assert_hits_limit("struct S { char a[1 << 30], b; };".into());
}

#[test]
fn depths() {
    let deep = |open: &str, core: &str, close: &str| {
        format!("{}{core}{}", open.repeat(2000), close.repeat(2000))
    };
    for length in [
        deep("(", "1", ")"),
        deep("!", "1", ""),
        deep("1?1:", "1", ""),
        deep("(int)", "1", ""),
        deep("sizeof(char[", "1", "])"),
    ] {
        assert_hits_limit(format!("struct S {{ char a[{length}]; }};"));
    }
    assert_hits_limit(format!("struct S {{ char a{}; }};", deep("[1]", "", "")));
    assert_hits_limit(format!("struct S {{ {} }};", deep("struct {", "int a;", "} a;")));
    assert_hits_limit(deep("namespace a {", "", "}"));
    assert_hits_limit(deep("#if 1\n", "", "#endif\n"));
    assert_hits_limit(format!("#define F(x) x\n{}", deep("F(", "", ")")));

    let nest = |depth| {
        format!(
            "struct T0 {{ char c; }}; {} struct S {{ T{depth} t; }};",
            chain("struct T@ { T< t; };", depth)
        )
    };
    assert_reads(nest(NESTING - 2), &format!("t:T{}@0 =1", NESTING - 2));
    assert_hits_limit(nest(NESTING - 1));
}

#[test]
fn bombs() {
    let long = "x".repeat(1000);
    assert_hits_limit(format!("#define M0 {long}\n{}M60", chain("#define M@ M< M<\n", 60)));
    assert_hits_limit(format!(
        "struct T0 {{}}; {} struct S {{ T40 t; }};",
        chain("struct T@ { T< a, b; };", 40)
    ));

    let mut files: Vec<_> = (1..40)
        .map(|n| (format!("{n}.h"), format!("#include \"{}.h\"\n", n - 1).repeat(2)))
        .collect();
    files.push(("0.h".into(), format!("{long} ").repeat(100)));
    let dir = tree(&files);
    assert!(Reader::new().read(dir.path().join("39.h")).unwrap_err().to_string().contains("limit"));
}

#[test]
fn long_chains_are_no_deep_recursion() {
    let constants = chain("const int C@ = C< * 2 - C<;\n", 3000);
    let macros = chain("#define M@ M<\n", 3000);
    assert_reads(
        format!(
            "const int C0 = 2;\n{constants}#define M0 C3000\n{macros}struct S {{ char a[M3000]; }};"
        ),
        "a:char[2]@0 =2",
    );
}

fn assert_sound(layout: &Struct) {
    let mut end = 0;
    for field in &layout.fields {
        assert!(field.offset >= end, "{layout:?}");
        end = field.offset + field.size();
        if let Type::Struct(nested) = &field.ty {
            assert_sound(nested);
        }
    }
    assert!(end <= layout.size && tiling_header::compare(layout, layout).is_empty(), "{layout:?}");
}

#[test]
fn damaged_headers_are_refused_or_give_sound_layouts() {
    let sample = include_bytes!("sample.h");
    let mut rng = fastrand::Rng::with_seed(3);
    let (mut read, mut refused) = (0, 0);
    for _ in 0..1500 {
        let mut text = sample.to_vec();
        for _ in 0..rng.usize(1..6) {
            let [at, from] = [text.len(), sample.len()].map(|len| rng.usize(..len - 40));
            let new = match rng.u8(..3) {
                0 => vec![rng.u8(1..)],
                1 => sample[from..][..rng.usize(..40)].to_vec(),
                _ => Vec::new(),
            };
            text.splice(at..at + rng.usize(..12), new);
        }
        let Ok(header) = Reader::new().read_bytes("t.h", &text) else { continue };
        for definition in header.definitions() {
            match &definition.layout {
                Ok(layout) => {
                    assert_sound(layout);
                    read += 1;
                }
                Err(refusal) => refused += usize::from(refusal.location().line > 0),
            }
        }
    }
    assert!(read > 1000 && refused > 500, "{read} read, {refused} refused");
}
