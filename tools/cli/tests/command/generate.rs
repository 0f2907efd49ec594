//! `tiling generate`. What the files say is tested in tests/tests/cpp_output.

use std::fs;

use crate::*;

const DEF: &str = "op_host/ones_like_def.cpp";

#[test]
fn check_fails_on_a_missing_or_stale_file_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let check = || in_folder(&folder, "generate OnesLike -o op --check");
    check()
        .fails(1, "op/op_host/ones_like_def.cpp, op/op_kernel/ones_like_tiling_data.h are stale");
    assert!(!folder.path().join("op").exists());

    let wrote = in_folder(&folder, "generate OnesLike -o op").ok();
    assert_eq!(wrote, format!("wrote op/{DEF}\nwrote op/op_kernel/ones_like_tiling_data.h\n"));
    assert_eq!(check().ok(), "");
    assert_eq!(in_folder(&folder, "generate ones_like -o op").ok(), "");

    let path = folder.path().join("op").join(DEF);
    let fresh = fs::read_to_string(&path).unwrap();
    fs::write(&path, fresh.replace("Output(\"y\")", "Output(\"z\")")).unwrap();
    let stale = check();
    stale.fails(1, "ones_like_def.cpp is stale");
    assert!(stale.stdout.contains("\n-        this->Output(\"z\")\n+        this->Output(\"y\")"));
}

#[test]
fn soc_takes_families_and_socs() {
    let folder = tempfile::tempdir().unwrap();
    in_folder(&folder, "generate GeluQuant -o . --soc ascend950,Ascend910B3").ok();
    let def = fs::read_to_string(folder.path().join("op_host/gelu_quant_def.cpp")).unwrap();
    let configs: Vec<_> =
        def.split("AddConfig(\"").skip(1).flat_map(|it| it.split('"').next()).collect();
    assert_eq!(configs, ["ascend910b", "ascend950"]);

    in_folder(&folder, "generate HcPre -o . --soc Ascend911").fails(2, "Ascend911");
}

#[test]
fn a_hand_written_file_is_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("op_host")).unwrap();
    fs::write(folder.path().join(DEF), "// Mine.\n").unwrap();
    in_folder(&folder, "generate OnesLike -o .").fails(2, "ones_like_def.cpp: was not generated");
    assert_eq!(fs::read_to_string(folder.path().join(DEF)).unwrap(), "// Mine.\n");
    assert!(!folder.path().join("op_kernel").exists());
}

#[test]
fn every_stock_operator_gets_an_op_def_that_can_be_read_back() {
    for operator in tiling("list").ok().lines().filter_map(|line| line.split(' ').next()) {
        let folder = tempfile::tempdir().unwrap();
        let wrote = in_folder(&folder, &format!("generate {operator} -o .")).ok();
        let def = wrote.lines().next().unwrap().trim_start_matches("wrote ");
        assert!(in_folder(&folder, &format!("describe {def}")).ok().contains(operator));
    }
}
