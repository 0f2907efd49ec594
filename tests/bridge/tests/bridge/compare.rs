//! `tiling compare` and `tiling verify --library`, as a user runs them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::{Value, json};
use tiling_core::Call;
use tiling_core::op::Arity;

use crate::command::STOCK;
use crate::rig::{CXX_FLAGS, STRICT, builder, cxx, output, publish, run, source};
use crate::toolkit::{TOOLKIT, knows};

static CPP: LazyLock<PathBuf> = LazyLock::new(|| {
    let library = output("compare/libcpp.so");
    publish(&library, |path| {
        let mut command = cxx();
        command.args(CXX_FLAGS).args(STRICT).arg("-shared").arg(source("hosts/cpp_tilings.cpp"));
        command.arg("-isystem").arg(TOOLKIT.join("include")).arg("-L").arg(TOOLKIT.join("lib64"));
        command.args(["-Wl,--whole-archive,-lrt2_registry,--no-whole-archive", "-ltiling_api"]);
        run(command.arg("-o").arg(path));
    });
    library
});

/// The stock operators behind the bridge.
static BRIDGED: LazyLock<PathBuf> =
    LazyLock::new(|| builder("bridge-tests").build(output("compare/stock")).unwrap().library);

struct Ran {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Ran {
    fn lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    fn fails(&self, status: i32, message: &str) {
        assert!(self.stderr.contains(message), "no `{message}` in: {}", self.stderr);
        assert_eq!(self.status, status);
    }
}

fn command(folder: &Path, arguments: &str, library: &Path) -> Command {
    let mut command = Command::new(&*STOCK);
    command.args(arguments.split_whitespace()).arg("--library").arg(library).current_dir(folder);
    command.env("ASCEND_HOME_PATH", &*TOOLKIT).env("TILING_CACHE", output("compare/cache"));
    command
}

fn finish(command: &mut Command) -> Ran {
    // The first command compiles the host. Others that started with it would compile it too.
    static FIRST: std::sync::Once = std::sync::Once::new();
    FIRST.call_once(|| _ = self::command(&source(""), "compare OnesLike --calls 1", &CPP).output());
    let ran = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { status: ran.status.code().unwrap(), stdout: text(ran.stdout), stderr: text(ran.stderr) }
}

/// Runs on a file of this name, and returns what the file then holds.
fn on_file(name: &str, contents: impl AsRef<[u8]>, arguments: &str) -> (Ran, Vec<u8>) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), contents).unwrap();
    fs::copy(source("hosts/echo_def.cpp"), folder.path().join("echo_def.cpp")).unwrap();
    let ran = finish(command(folder.path(), arguments, &CPP).arg(name));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2, "a file is left behind");
    (ran, fs::read(folder.path().join(name)).unwrap())
}

/// A case without its closing brace. hosts/cpp_tilings.cpp says what each length does.
fn open_case(length: i64) -> String {
    format!(
        r#"{{"id":{length},"op":"OnesLike","platform":"910b3","inputs":[{{"shape":[{length}],"dtype":"half"}}]"#
    )
}

fn cases(lengths: &[i64]) -> String {
    lengths.iter().map(|&length| open_case(length) + "}\n").collect()
}

const PLAN: &str = r#"{"tiling_key":0,"block_dim":2,"workspaces":[16777216],"tiling_data":"02000000000800000100000000080000000800000000000000080000010000000008000000080000"}"#;

#[test]
fn each_difference_is_named() {
    let text = cases(&[4096, 4095, 4094, 4096]).replace("[4095]", "[4096,1,1]");
    let (ran, _) = on_file("a.jsonl", text, "compare");
    let expected = "\
4095: different
  block_dim: ours 2, library 3
  schedule_mode: ours 0, library 1
  formerLength: ours 2048, library 1024
4094: refused only by the library: the library refuses the call: \
a tiling may print, and not end its line4094 is too odd
2 same, 1 different, 1 refused only by the library
";
    assert_eq!((ran.status, &*ran.stdout), (1, expected), "{}", ran.stderr);
    let (ran, _) = on_file("a.jsonl", cases(&[4096]), "compare");
    assert_eq!((ran.status, &*ran.stdout), (0, "1 same\n"));
}

#[test]
fn a_crash_or_a_hang_is_a_result_and_the_next_case_runs() {
    let lengths = [4093, 4092, 4091, 4090, 4089, 4096];
    let (ran, _) = on_file("a.jsonl", cases(&lengths), "compare --json --timeout 0.05");
    let expected = [
        ("crash", "ends its process with the status 0"),
        ("crash", "crashes with signal 6 (Aborted)"),
        ("hang", "does not return within 0.05 s"),
        ("hang", "does not return within 0.05 s"),
        ("crash", "beyond the capacity"),
        ("same", ""),
    ];
    assert_eq!((ran.status, ran.lines().len()), (1, expected.len()));
    for (line, (outcome, message)) in ran.lines().iter().zip(expected) {
        assert_eq!((&line["outcome"], &line["ok"]), (&json!(outcome), &json!(outcome == "same")));
        assert!(line["message"].as_str().unwrap_or("").contains(message), "{line}");
    }
    assert!(ran.stdout.contains("thrown") && ran.stdout.len() < 5000);
}

#[test]
fn a_case_that_cannot_be_compared_is_not_ok() {
    let other = r#"{"op":"GeluQuant","soc":"910b3","inputs":[{"shape":[4,64],"dtype":"half"}]}"#;
    let refused = open_case(-4) + r#","outputs":[{"shape":[4],"dtype":"half"}]}"#;
    let text = format!("{other}\n{}{refused}", cases(&[-4]));
    let (ran, _) = on_file("a.jsonl", text, "compare --json");
    let outcomes = Vec::from_iter(ran.lines().iter().map(|line| line["outcome"].clone()));
    assert_eq!(outcomes, ["not_asked", "not_asked", "we_refuse"]);
    assert_eq!(ran.lines()[0]["message"], "the library has no tiling for GeluQuant");
    assert_eq!(ran.status, 1);
}

#[test]
fn the_bridge_agrees_with_the_tilings_behind_it() {
    let folder = tempfile::tempdir().unwrap();
    let sample = tiling_tests::cases(&tiling_tests::sample_dir());
    // CANN itself turns a call without a required input away.
    let is_complete = |call: &Call| {
        let declared = call.operator.signature().inputs.iter().enumerate();
        let mut required = declared.filter(|(_, input)| input.arity == Arity::Required);
        required.all(|(index, _)| call.inputs.get(index).is_some_and(|it| !it.is_empty()))
    };
    let can_be_made = |case: &&Value| {
        tiling_tests::call_of(case).is_ok_and(|it| knows(&it.setup.platform) && is_complete(&it))
    };
    let sample = Vec::from_iter(sample.iter().filter(can_be_made));
    let text: String = sample.iter().map(|case| format!("{case}\n")).collect();
    fs::write(folder.path().join("a.jsonl"), text).unwrap();
    for arguments in
        ["compare a.jsonl", "compare gelu_quant --calls 200 --soc 910b3", "verify a.jsonl"]
    {
        let ran = finish(&mut command(folder.path(), arguments, &BRIDGED));
        assert_eq!(ran.status, 0, "{}{}", ran.stdout, ran.stderr);
    }
}

#[test]
fn a_swept_crash_is_shrunk() {
    let arguments =
        "compare OnesLike --calls 100 --soc 910b3 --real-socs --max-elements 100000 --json";
    let ran = finish(&mut command(&source(""), arguments, &CPP));
    let lines = ran.lines();
    let crash = lines.iter().find(|line| line["outcome"] == "crash").unwrap();
    let call = crash["call"].as_str().unwrap();
    assert!(call.starts_with("OnesLike --soc Ascend910B3 x=") && call.ends_with("x1000"), "{call}");
    assert!(lines.iter().any(|line| line["differences"][0]["name"] == "block_dim"));
    assert_eq!(ran.status, 1);
}

#[test]
fn recording_changes_only_the_answers() {
    let (right, refused, crash) = (open_case(4096), open_case(4094), open_case(4092));
    let file = |answers: [&str; 4]| {
        let [added, replaced, error, kept] = answers;
        format!(
            "\r\n{right}, \"note\": \"行 1.50 \\u0041\"{added} }}\r\n\r\n\
             {right}, \"expect\" : {replaced}, \"n\": 1e400}}\r\n\
             {refused}{error}}}\r\n{refused},\"expect\":{kept}}}\r\n{crash},\"expect\":{{}}}}"
        )
    };
    let named = r#"{"error": "x"}"#;
    let before = file(["", "null", "", named]);
    let after = file([&format!(",\"expect\":{PLAN}"), PLAN, r#","expect":{"error":true}"#, named]);
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        // The character in GBK.
        |text| Vec::from_iter(text.split('行').map(str::as_bytes)).join(&b"\xd0\xd0"[..]),
    ];
    for encode in encodings {
        let (ran, recorded) = on_file("a.jsonl", encode(&before), "compare --record");
        ran.fails(1, "recorded 4 answers in a.jsonl");
        assert_eq!(String::from_utf8_lossy(&recorded), String::from_utf8_lossy(&encode(&after)));
        assert_eq!(recorded, encode(&after));
    }

    let document = |answer: &str| format!("[\n  {right}{answer}\n  }}\n]\n{right}{answer}}}");
    let (ran, recorded) = on_file("a.json", document(""), "compare --record");
    assert_eq!((ran.status, recorded), (0, document(&format!(",\"expect\":{PLAN}")).into()));
}

#[test]
fn a_file_is_recorded_whole_or_not_at_all() {
    let csv = "op_name,input_shapes,input_dtypes\nones_like,\"((4096,),)\",half\n";
    for (name, text, message) in [
        ("a.jsonl", cases(&[4096]) + "{\"op\":\n", "a.jsonl: line 2"),
        ("a.csv", csv.to_owned(), "--record writes only into JSON"),
    ] {
        let (ran, after) = on_file(name, &text, "compare --record --soc 910b3");
        ran.fails(2, message);
        assert_eq!(after, text.as_bytes());
    }
}

#[test]
fn verify_checks_the_librarys_plans() {
    let expecting = open_case(4094) + r#","expect":{"error":"x"}}"#;
    let text = cases(&[4096, 8192, 4094, 4092]) + &expecting;
    let (ran, _) = on_file("a.jsonl", text, "verify --json");
    let found = |line: &Value| json!([line["plan_from"], line["findings"][0]["kind"]]);
    let expected = json!([
        ["library", null],
        ["library", "gap"],
        [null, "refused"],
        [null, "crash"],
        [null, null]
    ]);
    assert_eq!(Value::from_iter(ran.lines().iter().map(found)), expected);
}

#[test]
fn a_definition_stands_in_for_the_operator_and_all_of_a_call_arrives() {
    let echoes = |changes: Value, options: &str, text: &str| {
        let hex: String = text.bytes().map(|byte| format!("{byte:02x}")).collect();
        let axes = json!({"shape": [2], "dtype": "int32", "const_value": [0, -7]});
        let mut case = json!({
            "op": "echo", "inputs": [[], null, axes], "outputs": [{"shape": [1], "dtype": "half"}],
            "attrs": {"count": 3}, "expect": {"tiling_data": hex},
        });
        case.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        let arguments = format!("verify --def echo_def.cpp {options}");
        on_file("a.jsonl", case.to_string(), &arguments).0.stdout
    };
    let ok = "\n1 ok, 0 not ok\n";
    let defaults = "40 196352  {} 0 #0 #0 #1 3/2/2/2=-7 3 0.5 1 none [1,2,] [] []";
    let said = echoes(json!({}), "--soc 910b3", defaults);
    assert!(said.ends_with(ok) && said.contains("its split is not checked"), "{said}");

    let folder = tempfile::tempdir().unwrap();
    let ini = folder.path().join("own.ini");
    let text = "[version]\nSoC_version=Own\nShort_SoC_version=Ascend910B\nNpuArch=2201\n[SoCInfo]\n\
                core_type_list=CubeCore,VectorCore\ncube_core_cnt=2\nvector_core_cnt=4\n\
                [AICoreSpec]\nub_size=1280\nown_key=kept\n";
    fs::write(&ini, text).unwrap();
    let stored = json!({"shape": [5], "ori_shape": [6], "dtype": "half", "format": "FRACTAL_NZ"});
    let view = json!({"shape": [9], "dtype": "float", "is_view": true, "stride": [4], "offset": 5});
    let all = json!({
        "inputs": [[stored, stored], view, {"shape": [2], "dtype": "int32"}],
        "compile_info": {"a": 1}, "extra_info": {"deterministic": 1, "_op_vectorcore_num": "3"},
        "attrs": {
            "count": "int8", "scale": 2, "keep": false, "mode": "a b\n%s", "pads": [],
            "weights": [1.5], "flags": [true, false], "groups": [[1], [], [2, 3]],
        },
    });
    let text = "3 1024 kept {\"a\":1} 1 #2 #1 #1 1/29/5/6 1/29/5/6 0/2/9/9@5:4 3/2/2/2 \
                2 2 0 a b\n%s [] [1.5,] [1,0,] [1,] [] [2,3,]";
    let said = echoes(all, &format!("--ini {}", ini.display()), text);
    assert!(said.ends_with(ok), "{said}");

    for (changes, finding) in [
        (json!({}), "expect: the size of the data is"),
        (json!({"compile_info": "bad"}), "refused: the library refuses the compile info"),
        (json!({"attrs": {}}), "refused: count: is missing, but must be an integer"),
        (json!({"attrs": {"count": 1, "cuont": 1}}), "refused: cuont: is no attr of Echo"),
        (json!({"outputs": []}), "refused: y: is missing; a definition infers no outputs"),
        (json!({"op": "Ecko"}), "(--def gives Echo)"),
    ] {
        let said = echoes(changes, "--soc 910b3", "other");
        assert!(said.contains(finding) && said.ends_with("0 ok, 1 not ok\n"), "{said}");
    }
}

#[test]
fn what_keeps_the_library_from_loading_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("text.so"), "not a library".repeat(10)).unwrap();
    let compare = |library: &Path| command(folder, "compare OnesLike", library);
    finish(&mut compare("missing.so".as_ref())).fails(2, "missing.so: No such file");
    finish(&mut compare("text.so".as_ref())).fails(2, "text.so: invalid ELF header");
    finish(compare(&CPP).env_remove("ASCEND_HOME_PATH")).fails(2, "ASCEND_HOME_PATH is not set");
    finish(compare(&CPP).args(["--toolkit", "."])).fails(2, "no CANN toolkit of release 8.5.0");
    finish(compare(&CPP).env("CXX", "false")).fails(2, "`false` cannot build the program");
    finish(compare(&CPP).arg("--record")).fails(2, "--record needs files");
    finish(&mut command(folder, "compare GeluQuant", &CPP)).fails(2, "no tiling for GeluQuant");
    finish(&mut command(folder, "compare OneLike", &CPP)).fails(2, "did you mean `OnesLike`?");
}
