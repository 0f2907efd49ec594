use crate::tiling;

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
