use serde_json::json;

use crate::*;

fn spaced(hex: &str) -> String {
    hex::decode(hex).unwrap().iter().map(|byte| format!("{byte:#04x} ")).collect()
}

fn log_line(key: u64, hex: &str) -> String {
    format!(
        "[INFO] GE(7,python):2024-01-01-10:00:00.000 [节点] Tiling key is {key}, atomic clean flag \
         is 1, block_dim is 2, Tiling cache status: missed, tilingData size: {} bytes, TilingData: {}",
        hex.len() / 2,
        spaced(hex)
    )
}

#[test]
fn hex_and_files_give_the_fields_of_the_plan() {
    let plan = tiling("plan GeluQuant --soc 910b3 x=half:4x1024 --json").replies().remove(0);
    let hex = plan["tiling_data"].as_str().unwrap();
    for run in [
        tiling(&format!("decode GeluQuant --json {hex}")),
        tiling(&format!("decode GeluQuant --json {}", spaced(hex))),
        piped("decode GeluQuant --json -", format!("0x{}\n", hex.to_uppercase())),
        with_file("a.bin", hex::decode(hex).unwrap(), "decode GeluQuant --json a.bin"),
    ] {
        assert_eq!(run.replies()[0]["fields"], plan["fields"]);
    }
}

#[test]
fn a_log_line_brings_its_key_and_appendix() {
    let line = log_line(0, &format!("{ONES_DATA}2020000000000000"));
    insta::assert_snapshot!(run(command("decode OnesLike").arg(&line), "").ok());
    for bytes in encodings(&format!("start\n{line}\nother\n{line}\n")) {
        let replies = piped("decode OnesLike - --json", bytes).replies();
        assert_eq!((replies.len(), &replies[1]["appendix"]), (2, &json!("2020000000000000")));
    }
}

#[test]
fn every_plan_of_the_sample_decodes_by_its_key() {
    for op in ["OnesLike", "GeluQuant", "DynamicBlockQuant", "HcPre"] {
        let log =
            Vec::from_iter(sample().iter().filter(|case| case["op"] == op).filter_map(|case| {
                let plan = &case["expect"];
                Some(log_line(plan["tiling_key"].as_u64()?, plan["tiling_data"].as_str()?))
            }));
        let run = piped(&format!("decode {op} - --json"), log.join("\n"));
        assert_eq!((run.status, run.replies().len()), (0, log.len()), "{}", run.stderr);
        assert!(run.replies().iter().all(|reply| reply["appendix"].is_null()));
    }
}

#[test]
fn says_why_data_cannot_be_read() {
    tiling("decode OnesLike 0200").fails(2, "40");
    tiling("decode OnesLike 020").fails(2, "3 hex digits are not whole bytes");
    tiling("decode OnesLike absent.bin").fails(2, "`absent.bin` is no file, log line or hex");
    piped("decode OnesLike -", "no dump here ".repeat(9)).fails(2, "is text, but no dump");
    tiling(&format!("decode OnesLike {ONES_DATA} --key 5")).fails(1, "OnesLike has no key 5");

    let damaged = tiling(&format!("decode GeluQuant {}", "ff".repeat(104)));
    assert_eq!((damaged.status, damaged.stdout.contains("(invalid)")), (1, true));
}

#[test]
fn a_log_line_may_have_colours_and_other_spaces() {
    let line = log_line(0, ONES_DATA);
    let expected = piped("decode OnesLike - --json", &line).ok();
    assert!(
        expected.starts_with(r#"{"tiling_key":0,"key_meaning":"","block_dim":2,"op":"OnesLike""#)
    );
    for changed in [
        line.replace("TilingData", "\x1b[01;31m\x1b[KTilingData\x1b[m\x1b[K"),
        format!("\x1b[32m{}\x1b[0m", line.trim_end()),
        line.replace(' ', "\u{a0}"),
    ] {
        assert_eq!(piped("decode OnesLike - --json", changed).ok(), expected);
    }
}

#[test]
fn a_fault_in_a_log_names_its_line() {
    let decode = |line| with_file("a.log", format!("start\n{line}"), "decode OnesLike a.log");
    decode(log_line(0, &ONES_DATA[..20])).fails(2, "a.log: line 2: `OnesLikeTilingData` has 40");
    decode(log_line(7, ONES_DATA)).fails(1, "a.log: line 2: tiling_key: OnesLike has no key 7");
}
