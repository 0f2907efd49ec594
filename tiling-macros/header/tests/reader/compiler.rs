//! Random headers, with the C++ compiler's own `offsetof` and `sizeof` as the oracle.

use std::fmt::Write;
use std::process::Command;

use fastrand::Rng;
use tiling_header::{Scalar, Type};

use crate::files::tree;
use crate::read;

const SCALARS: &[&str] = &[
    "bool",
    "char",
    "signed char",
    "uint8_t",
    "int16_t",
    "unsigned short",
    "int",
    "unsigned",
    "uint32_t",
    "float",
    "long",
    "unsigned long long int",
    "int64_t",
    "size_t",
    "double",
    "Small",
    "Loose",
    "Alias",
];

const PRELUDE: &str = "\
#include <cstddef>
#include <cstdint>
enum class Small : uint16_t { A };
enum Loose { B = -1, C, D = 6, E };
using Alias = uint64_t;
#define MAX(a, b) ((a) > (b) ? (a) : (b))
";

/// CANN's rule in a compiler's terms: every struct is aligned to 8.
const DIALECT: &str = "\
#define BEGIN_TILING_DATA_DEF(name) struct alignas(8) name {
#define TILING_DATA_FIELD_DEF(type, name) type name;
#define TILING_DATA_FIELD_DEF_ARR(type, len, name) type name[len];
#define TILING_DATA_FIELD_DEF_STRUCT(type, name) type name;
#define END_TILING_DATA_DEF };
";

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// An expression without undefined behaviour. With `in_code` it may use what an `#if` cannot.
fn expression(rng: &mut Rng, depth: u32, in_code: bool) -> String {
    if depth == 0 {
        let both = [
            "3",
            "017",
            "0x80000000",
            "5u",
            "7L",
            "0b101",
            "1'000",
            "4294967295",
            "9ULL",
            "true",
            "'a'",
        ];
        let code = [
            "E",
            "B",
            "sizeof(Alias)",
            "uint8_t(300)",
            "(short)70000",
            "static_cast<unsigned>(-2)",
        ];
        let choices = if in_code && rng.bool() { &code[..] } else { &both };
        return pick(rng, choices).into();
    }
    let [a, b] = [(); 2].map(|()| expression(rng, depth - 1, in_code));
    match rng.u8(..7) {
        0 => format!("{}({a})", pick(rng, &["-", "~", "!"])),
        1 => format!("MAX({a}, {b})"),
        2 => format!("({a}) {} ((({b}) & 7) + 1)", pick(rng, &["/", "%", ">>"])),
        3 => format!("({a}) % 1000 {} ({b}) % 1000", pick(rng, &["+", "-", "*"])),
        _ => format!("{a} {} {b}", pick(rng, &["&", "|", "^", "<", ">=", "==", "!=", "&&", "||"])),
    }
}

fn length(rng: &mut Rng) -> String {
    format!("(({}) % 5 + 5) % 5 + 1", expression(rng, 2, true))
}

fn plain_struct(rng: &mut Rng, index: usize) -> String {
    let earlier = |rng: &mut Rng| format!("P{}", rng.usize(index / 8 * 8..index));
    let can_nest = !index.is_multiple_of(8);
    let pack = pick(rng, &["", "", "", "", ", 1", ", 2", ", 4", ", 8"]);
    let attribute = pick(
        rng,
        &[
            "",
            "",
            "",
            "",
            "",
            "",
            "alignas(64)",
            "__attribute__((aligned(8)))",
            "__attribute__((packed))",
        ],
    );
    let base =
        if can_nest && rng.u8(..3) == 0 { format!(": {}", earlier(rng)) } else { String::new() };
    let mut text = format!("#pragma pack(push{pack})\nstruct {attribute} P{index} {base} {{\n");
    for field in 0..rng.usize(..6) {
        let ty =
            if can_nest && rng.u8(..5) == 0 { earlier(rng) } else { pick(rng, SCALARS).into() };
        let dims: String =
            (0..rng.u8(..6).saturating_sub(3)).map(|_| format!("[{}]", length(rng))).collect();
        let suffix = match rng.u8(..16) {
            0 => pick(
                rng,
                &[
                    "__attribute__((aligned(2)))",
                    "__attribute__((aligned(16)))",
                    "__attribute__((packed))",
                ],
            ),
            1 => "{}",
            _ => "",
        };
        let member = format!("{ty} f{index}_{field}{dims} {suffix};\n");
        text += &match rng.u8(..8) {
            0 => format!("#if {}\n{member}#endif\n", expression(rng, 2, false)),
            1 => format!("{member}int get{field}() const {{ return {{}}; }}\n"),
            _ => member,
        };
    }
    if rng.u8(..6) == 0 {
        text += &pick(rng, &["@() {}", "~@() {}", "@() = default;", "static long s;"])
            .replace('@', &format!("P{index}"));
    }
    text + "};\n#pragma pack(pop)\n"
}

fn macro_struct(rng: &mut Rng, index: usize) -> String {
    let fields = (0..rng.usize(1..7)).map(|field| match rng.u8(..5) {
        0 if !index.is_multiple_of(8) => format!(
            "TILING_DATA_FIELD_DEF_STRUCT(M{}, f{field})\n",
            rng.usize(index / 8 * 8..index)
        ),
        1 => format!(
            "TILING_DATA_FIELD_DEF_ARR({}, ({}), f{field});\n",
            pick(rng, SCALARS),
            length(rng)
        ),
        _ => format!("TILING_DATA_FIELD_DEF({}, f{field});\n", pick(rng, SCALARS)),
    });
    format!("BEGIN_TILING_DATA_DEF(M{index})\n{}END_TILING_DATA_DEF\n", fields.collect::<String>())
}

fn check_with(compiler: &str, seed: u64) {
    const COUNT: usize = 400;
    let mut rng = Rng::with_seed(seed);
    let structs =
        (0..COUNT).map(|index| plain_struct(&mut rng, index) + &macro_struct(&mut rng, index));
    let text = PRELUDE.to_owned() + &structs.collect::<String>();

    let mut program = format!("#include <type_traits>\n{DIALECT}{text}");
    let mut refused = 0;
    for definition in read(&text).definitions() {
        let layout = match &definition.layout {
            Ok(layout) => layout,
            Err(refusal) => {
                let why = refusal.to_string();
                assert!(why.contains("compilers disagree") || why.contains("empty base"), "{why}");
                refused += 1;
                continue;
            }
        };
        let name = &layout.name;
        let mut claim =
            |fact: String| writeln!(program, "static_assert({fact}, \"{fact}\");").unwrap();
        claim(format!("sizeof({name}) == {}", layout.size));
        for field in &layout.fields {
            let member = format!("{name}::{}", field.name);
            claim(format!("offsetof({name}, {}) == {}", field.name, field.offset));
            claim(format!("sizeof({member}) == {}", field.size()));
            let is_float = matches!(field.ty, Type::Scalar(Scalar::F32 | Scalar::F64));
            claim(format!(
                "std::is_floating_point_v<std::remove_all_extents_t<decltype({member})>> == {is_float}"
            ));
        }
    }
    assert!(refused < COUNT / 4, "{refused} structs were refused");

    let dir = tree(&[("check.cpp", &*program)]);
    let mut command = Command::new(compiler);
    command.args(["-std=c++17", "-w", "-fsyntax-only"]).arg(dir.path().join("check.cpp"));
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {compiler}: {error}"));
    assert!(
        output.status.success(),
        "seed {seed}, in {}: {:.3000}",
        dir.keep().display(),
        String::from_utf8_lossy(&output.stderr)
    );
}

#[test]
fn layouts_equal_the_compilers() {
    let compiler = std::env::var("CXX").unwrap_or_else(|_| "c++".into());
    (0..2).for_each(|seed| check_with(&compiler, seed));
}

#[test]
#[ignore = "needs clang++"]
fn layouts_equal_clangs() {
    (0..8).for_each(|seed| check_with("clang++", seed));
}
