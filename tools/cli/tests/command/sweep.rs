use crate::*;

#[test]
fn reports_what_it_reached_whatever_the_threads() {
    let sweep = |threads| {
        tiling(&format!("sweep hc_pre --calls 300 --seed 5 --soc 910b3 --threads {threads}"))
    };
    let run = sweep(1);
    assert_eq!(run.stderr, "", "the progress bar is for terminals");
    let summary = run.ok();
    assert!(summary.starts_with("HcPre, seed 5: 300 calls, "), "{summary}");
    for line in ["strategy ascend950: not reached\n", "keys reached: 0 (", "\npassed\n"] {
        assert!(summary.contains(line), "{summary}");
    }
    assert_eq!(sweep(3).ok(), summary);
}

#[test]
fn refuses_wrong_usage() {
    tiling("sweep OnesLik").fails(2, "OnesLike");
    tiling("sweep OnesLike --soc 910x").fails(2, "unknown SoC `910x`");
    tiling("sweep OnesLike --calls 0").fails(2, "'--calls <N>': must be at least 1");
    tiling("sweep OnesLike --threads 0").fails(2, "--threads");
}

/// The commands that a summary gives.
fn commands(summary: &str) -> Vec<&str> {
    Vec::from_iter(summary.lines().filter_map(|line| line.strip_prefix("  tiling ")))
}

#[test]
fn keeps_to_an_ini_and_gives_commands_that_repeat_its_calls() {
    let folder = tempfile::tempdir().unwrap();
    let ini = folder.path().join("own.ini");
    let text = "[version]\nSoC_version=Own\nShort_SoC_version=Ascend910B\nNpuArch=2201\n\
        [SoCInfo]\ncore_type_list=CubeCore,VectorCore\ncube_core_cnt=3\nvector_core_cnt=6\n\
        [AICoreSpec]\nub_size=196608\n";
    std::fs::write(&ini, text).unwrap();
    let run = tiling(&format!("sweep OnesLike --calls 200 --real-socs --ini {}", ini.display()));
    let summary = run.ok();
    let [command] = commands(&summary)[..] else { panic!("{summary}") };
    assert!(command.contains("own.ini") && !command.contains("--aiv-cores"), "{command}");
    assert!(tiling(&command.replace('\'', "")).ok().contains("Own"));
}

#[test]
fn skips_the_calls_that_have_all_the_arguments() {
    let sweep = |skips: &[&str]| {
        let mut command = command("sweep GeluQuant --calls 300 --max-elements 100000");
        command.args(skips.iter().flat_map(|skip| ["--skip", skip]));
        run(&mut command, "")
    };
    // The keys of dynamic mode are from 1031 on. It is the default.
    let has_dynamic = |summary: String| summary.contains("1032 (");
    assert!(has_dynamic(sweep(&["x=float32 quant_mode=dynamic"]).ok()));
    assert!(!has_dynamic(sweep(&["x=float16 quant_mode=dynamic"]).ok()));
    assert!(!has_dynamic(sweep(&["--soc Kirin9030", "x=float16"]).ok()));
    sweep(&["quant_mod=static"]).fails(2, "did you mean `quant_mode`");
    sweep(&[" "]).fails(2, "--skip: is empty");
    assert!(tiling("sweep OnesLike --calls 9 --skip x=float1").stderr.contains("matches no call"));
}
