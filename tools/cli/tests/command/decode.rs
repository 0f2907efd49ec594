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

const ONES_WORDS: [u32; 10] = [2, 2048, 1, 2048, 2048, 0, 2048, 1, 2048, 2048];

fn joined<T: std::fmt::Display>(words: impl IntoIterator<Item = T>, between: &str) -> String {
    Vec::from_iter(words.into_iter().map(|word| word.to_string())).join(between)
}

fn long_words(hex: &str) -> Vec<u64> {
    let bytes = hex::decode(hex).unwrap();
    bytes.chunks(8).map(|word| u64::from_le_bytes(word.try_into().unwrap())).collect()
}

/// A failed kernel's report, with each of `parts` on a line.
fn report(process: u32, op: &str, key: u64, parts: &[&str]) -> Vec<String> {
    let facts = [
        format!("node_name:n_1, node_type:{op}, stream_id:2"),
        "block_dim:2".into(),
        format!("tiling_key:{key}"),
    ];
    let lines = facts.into_iter().chain(parts.iter().map(|part| format!("tiling_data:{part}")));
    lines
        .map(|line| format!("[INFO] GE({process},python):10:00 [a.cc:1] [AIC_INFO] {line}"))
        .collect()
}

fn cut(text: &str, length: usize) -> Vec<&str> {
    text.as_bytes().chunks(length).map(|part| str::from_utf8(part).unwrap()).collect()
}

#[test]
fn every_form_gives_the_same_fields() {
    let fields = &tiling(&format!("decode OnesLike --json {ONES_DATA}")).replies()[0]["fields"];
    let (bytes, long) = (spaced(ONES_DATA), long_words(ONES_DATA));
    let gdb = cut(&bytes, 40)
        .into_iter()
        .zip(0..)
        .map(|(line, n)| format!("{:#x} <t+{n}>:\t{line}", 0x7ffe_0000 + 8 * n));
    for text in [
        report(1, "OnesLike", 0, &[&bytes]).join("\r"),
        format!(
            "PrintTilingData[0]: Aligned TilingData Size: 40, data(uint32_t): {} ",
            joined(ONES_WORDS, " ")
        ),
        format!("block_dim: 2, dev_func: f, magic: m, tiling key: 0, tiling data: {bytes}"),
        format!("Tiling address offset 8, Tiling data(40 bytes): {bytes}"),
        format!("Tiling data: {}", joined(long.iter().map(|word| format!("{word:#018x}")), " ")),
        format!("OP TilingData: 0xfffd0000, cap: 8192\nTilingData: {}", cut(&bytes, 50).join("\n")),
        joined(&long, " "),
        format!("({})", joined(ONES_WORDS, ", ")),
        joined(ONES_WORDS.map(|word| format!("{word:#010x}")), " "),
        format!("(gdb) x/40xb t\n{}", joined(gdb, "\n")),
        format!(
            "results\nop_name;dyn_tiling_data\nones_like;\"({})\"\nones_like;\n",
            joined(&long, ", ")
        ),
    ] {
        let replies = piped("decode OnesLike - --json", &text).replies();
        assert_eq!(
            Vec::from_iter(replies.iter().map(|reply| &reply["fields"])),
            [fields],
            "{text}"
        );
    }
}

#[test]
fn dumps_that_span_lines_are_joined_for_each_process() {
    let plan = "plan DynamicBlockQuant --soc Ascend950PR_9589 x=half:4128x7168 --json";
    let plan = tiling(plan).replies().remove(0);
    let (key, bytes) = (
        plan["tiling_key"].as_u64().unwrap(),
        hex::decode(plan["tiling_data"].as_str().unwrap()).unwrap(),
    );
    let escaped = joined(
        bytes.iter().map(|&byte| match byte {
            b' ' | b'@' => char::from(byte).to_string(),
            _ => format!("\\{byte:03o}"),
        }),
        "",
    );
    let words = bytes.chunks(4).map(|word| u32::from_le_bytes(word.try_into().unwrap()));
    let words = format!(
        "Aligned TilingData Size: {}, data(uint32_t): {} ",
        bytes.len(),
        joined(words, " ")
    );
    let aclnn = Vec::from_iter(cut(&words, 700).into_iter().zip(0..).map(|(part, n)| {
        format!("OP(3,python) [Split][77] OpName:[aclnnQuant_4_DynamicBlockQuant] PrintTilingData[{n}]: {part}")
    }));
    assert!(aclnn.len() > 1);
    let writers =
        [1, 2].map(|process| report(process, "DynamicBlockQuant", key, &cut(&escaped, 750)));
    let writers = [&writers[0], &writers[1], &aclnn];
    let mixed =
        (0..writers[0].len()).flat_map(|n| writers.iter().filter_map(move |lines| lines.get(n)));
    let decode = |log| piped("decode - --json --soc Ascend950PR_9589", log).replies();
    let replies = decode(joined(mixed.clone().map(|line| line.trim_end()), "\n"));
    let padded = decode(joined(mixed, "  \n").replace(" data(", "\u{a0}data("));
    assert!(padded.iter().map(|it| &it["fields"]).eq(replies.iter().map(|it| &it["fields"])));
    assert_eq!(Vec::from_iter(replies.iter().map(|reply| &reply["fields"])), [&plan["fields"]; 3]);
    assert_eq!([&replies[2]["tiling_key"], &replies[2]["block_dim"]], [key, 2]);

    piped("decode -", &aclnn[0]).fails(2, "a line is missing or cut");
    piped("decode -", &aclnn[1]).fails(2, "the first line of this dump is missing");
}

#[test]
fn other_operators_dumps_are_skipped_by_name() {
    let bytes = spaced(ONES_DATA);
    let other = format!("Conv9: tiling key 0, block dim 2, cache hit, 40 bytes: {bytes}");
    piped("decode OnesLike -", &other).fails(2, "dumps of Conv9 are skipped");
    let log =
        [other, report(1, "OnesLike", 0, &[&bytes]).join("\n"), log_line(7, ONES_DATA)].join("\n");
    let named = piped("decode OnesLike - --json", &log);
    named.fails(0, "line 6: tiling_key: OnesLike has no key 7");
    let unnamed = piped("decode - --json", &log);
    unnamed
        .fails(0, "the unknown Conv9 are skipped, and dumps that name no operator need its name");
    assert_eq!((named.replies().len(), &named.stdout), (1, &unnamed.stdout));
}

#[test]
fn what_is_not_the_structs_bytes_is_refused_by_name() {
    let prose = "\x1b[32mINFO\x1b[0m a log with no dump at all, but coloured and long enough";
    for (input, cause) in [
        (&[b"\x1f\x8b\x08".as_slice(), &[0; 60]].concat()[..], "is compressed with gzip"),
        (prose.as_bytes(), "is text, but no dump"),
        (format!("{prose}\0\0\0\0").as_bytes(), "is text, but no dump"),
        (b"00000000: 0200 0000 0008 0000\n00000008: 0100 0000", "a listing with addresses"),
        (b"00000000  02 00 00 00 00 08 00 00\n00000008  01 00", "a listing with addresses"),
        (b"0x7ffe0000:\t0x02\n0x7ffe0008:\t0x01", "a listing with addresses"),
        (b"0x2 0x800 0x1 0x800 0x800 0x0 0x800 0x1 0x800 0x800", "to show their width"),
        (b"2 2048 1", "has 3 words"),
    ] {
        piped("decode OnesLike -", input).fails(2, cause);
    }
}

#[test]
fn what_only_looks_like_bytes_is_refused() {
    let bare = |width: usize| joined(ONES_WORDS.map(|word| format!("{word:0width$x}")), " ");
    let listing = |mark: &str| {
        let lines = cut(&spaced(ONES_DATA).replace("0x", ""), 24).join("\n");
        joined(lines.lines().zip(2..).map(|(line, n)| format!("{:04x}{mark} {line}", 8 * n)), "\n")
    };
    let noise = Vec::from_iter((1..200_u32).map(|n| (n * 167) as u8));
    let sentence = "it could not be copied from the device, since the stream had stopped";
    for (input, cause) in [
        (bare(8).into_bytes(), "may be hex words or bytes"),
        (bare(4).replace(' ', " 0000 ").into_bytes(), "may be hex words or bytes"),
        (listing(":").into_bytes(), "a listing with addresses"),
        (listing("").into_bytes(), "a listing with addresses"),
        ([&[0; 257], b"ustar".as_slice()].concat(), "is a tar archive"),
        (noise, "has almost no zero bytes"),
        ([b"\x93NUMPY".as_slice(), &[0; 60]].concat(), "is a NumPy file"),
        (report(1, "OnesLike", 0, &[sentence]).join("\n").into_bytes(), "nor a C string"),
        (Vec::new(), "is empty"),
    ] {
        piped("decode OnesLike -", input).fails(2, cause);
    }
    let grouped = piped("decode OnesLike - --json", cut(ONES_DATA, 8).join(" "));
    assert_eq!(grouped.replies()[0]["fields"]["formerNum"], 2);
}

#[test]
fn a_longer_dump_without_a_name_is_taken_for_another_operators() {
    let log = [log_line(0, &ONES_DATA.repeat(2)), log_line(0, ONES_DATA)].join("\n");
    let run = piped("decode OnesLike - --json", log);
    run.fails(0, "line 1: 80 bytes are far more than the 40 of OnesLike");
    assert_eq!(run.replies().len(), 1);
}

#[test]
fn several_logs_are_read_in_order() {
    let folder = tempfile::tempdir().unwrap();
    let dump = report(1, "OnesLike", 0, &[&spaced(ONES_DATA)]).join("\n");
    for (name, text) in [("a.log", &*dump), ("b.log", "started"), ("c.log", &dump)] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    for operator in ["", "OnesLike"] {
        let run = crate::in_folder(&folder, &format!("decode {operator} a.log b.log c.log --json"));
        run.fails(0, "b.log: is text, but no dump");
        assert_eq!(run.replies().len(), 2);
    }
    tiling("decode OnesLike").fails(2, "give the data too");
}

#[test]
fn a_spreadsheet_may_have_saved_the_results() {
    let words = joined(ONES_WORDS, ", ");
    let csv = format!("Dyn Tiling Data|DYN_TILING_KEY|dyn_block_dim\n({words})|0.0|1,024");
    let run = piped("decode OnesLike - --json", csv);
    run.fails(0, "`dyn_block_dim` is `1,024`, which is not read");
    assert_eq!(run.replies()[0]["tiling_key"], 0);
}
