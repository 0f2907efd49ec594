use roxmltree::Document;

use crate::*;

/// The plan that `docs/plan.svg` shows.
const SHOWN: &str = "plan DynamicBlockQuant --soc Ascend950PR_9589 x=bf16:1000x7000 dst_type=36 \
                     row_block_size=128 col_block_size=128";

fn hc_pre(soc: &str, tokens: u64, d: u64) -> String {
    let weights = format!("hc_fn=f32:24x{} hc_scale=f32:3 hc_base=f32:24", 4 * d);
    format!("plan HcPre --soc {soc} x=bf16:{tokens}x4x{d} {weights}")
}

fn svg(plan: &str) -> String {
    tiling(&format!("{plan} --svg -")).ok()
}

/// The text of each element, in a file that must be well formed.
fn texts(svg: &str) -> Vec<String> {
    let document = Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.filter_map(|node| node.text().map(str::to_owned)).collect()
}

#[test]
fn the_picture_in_the_docs_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/plan.svg");
    let committed = std::fs::read_to_string(path).unwrap();
    assert!(svg(SHOWN).lines().eq(committed.lines()), "run `tiling {SHOWN} --svg docs/plan.svg`");
}

#[test]
fn the_terminal_shows_load_ub_and_findings() {
    let pictures = |plan: &str| {
        let text = tiling(plan).ok();
        text[text.find("Load (").unwrap()..].to_owned()
    };
    let plans = [SHOWN, "plan OnesLike --soc 910b3 x=f16:0", &hc_pre("910b3", 515, 100)];
    insta::assert_snapshot!(plans.map(pictures).join("\n"));
}

#[test]
fn the_svg_shows_findings() {
    let texts = texts(&svg(&hc_pre("910b3", 515, 100)));
    assert!(texts.iter().any(|text| text.starts_with("warning: a token has 400 values")));
}

#[test]
fn the_svg_is_small_and_well_formed_for_any_shape() {
    for soc in ["Ascend910B3", "Ascend950PR_9589"] {
        for rows in [1, 1001, 4_000_001] {
            for plan in [
                format!("plan OnesLike --soc 910b3 --aiv-cores 5000 x=f16:{rows}x4099"),
                format!("plan GeluQuant --soc {soc} x=f16:{rows}x4099"),
                format!("plan DynamicBlockQuant --soc {soc} x=f16:{rows}x4099 dst_type=2"),
                hc_pre(soc, rows, 4096),
            ] {
                let svg = svg(&plan);
                assert!(svg.len() < 100_000 && !svg.contains("NaN"), "{plan}");
                assert!(texts(&svg).iter().any(|text| text.starts_with("Tiles of core")), "{plan}");
            }
        }
    }
    let empty = texts(&svg("plan OnesLike --soc 910b3 x=f16:0x4"));
    assert!(empty.iter().any(|text| text == "no element is written"));
}

#[test]
fn names_stay_text() {
    let ini =
        "[version]\nSoC_version=<b>&\"\x01\n[SoCInfo]\nai_core_cnt=3\n[AICoreSpec]\nub_size=4096";
    let svg = with_file("a.ini", ini, "plan OnesLike --ini a.ini x=half:1000 --svg -").ok();
    assert_eq!(texts(&svg)[0], "OnesLike on <b>&\"\u{fffd}");
}

#[test]
fn the_svg_goes_to_a_file_of_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let plan = |flags| run(command(&format!("{SHOWN} {flags}")).current_dir(&folder), "");
    assert_eq!(plan("--svg a.svg").ok(), tiling(SHOWN).ok());
    plan("--svg a.svg -o a.svg").fails(2, "--output and --svg both write to a.svg");
    assert_eq!(std::fs::read_to_string(folder.path().join("a.svg")).unwrap(), svg(SHOWN));
    plan("--svg missing/a.svg").fails(2, "missing/a.svg");
}
