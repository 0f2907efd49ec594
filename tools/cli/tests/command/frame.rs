use std::io::Write;

use crate::*;

const PLAN: &str = "plan OnesLike --soc 910b3 x=half:1x4096";

#[test]
fn every_help_has_examples() {
    let help = tiling("--help").ok();
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next());
    let names = Vec::from_iter(names.filter(|name| *name != "help"));
    assert!(names.contains(&"plan"));
    for name in names {
        let help = tiling(&format!("{name} --help")).ok();
        let examples = help.split_once("Examples:").expect(name).1;
        assert!(examples.contains(&format!("tiling {name}")), "{name}");
    }
}

#[test]
fn completes_subcommands_and_options() {
    for shell in ["bash", "zsh", "fish"] {
        let script = tiling(&format!("completions {shell}")).ok();
        assert!(script.contains("describe") && script.contains("aiv-cores"), "{shell}");
    }
}

#[test]
fn no_color_turns_colour_off() {
    let coloured = |variables: &[&str]| {
        run(command(PLAN).envs(variables.iter().map(|name| (name, "1"))), "").ok().contains('\x1b')
    };
    assert!(coloured(&["CLICOLOR_FORCE"]));
    assert!(!coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
    assert!(!coloured(&[]));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let mut child = command("batch -").spawn().unwrap();
    drop(child.stdout.take());
    // Another test's child may briefly hold the pipe too, so write until the command has ended.
    let mut stdin = child.stdin.take().unwrap();
    while stdin.write_all(format!("{ONES}\n").as_bytes()).is_ok() {}
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
#[cfg(unix)]
fn a_written_file_keeps_its_permissions_and_links() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let mode = |name| fs::metadata(path(name)).unwrap().permissions().mode() & 0o777;
    let write = |rest: &str| in_folder(&folder, &format!("{PLAN} {rest}"));
    fs::write(path("old"), "old").unwrap();
    write("-o new").ok();
    assert_eq!(mode("new"), mode("old"));

    fs::set_permissions(path("old"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("old", path("link")).unwrap();
    write("-o link y=int8:1").fails(1, "y");
    assert_eq!(fs::read(path("old")).unwrap(), b"old");
    write("-o link").ok();
    assert_eq!(
        (hex::encode(fs::read(path("old")).unwrap()), mode("old")),
        (ONES_DATA.into(), 0o640)
    );

    write("-o absent/new").fails(2, "absent/new: ");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
    assert_eq!(hex::encode(write("-o /dev/stdout").ok()), ONES_DATA);
}

#[test]
fn a_closed_pipe_does_not_hide_a_failure() {
    let refused = ONES.replace("OnesLike", "NoSuchOperator");
    // Far more than a pipe holds, with the failure last for the command that must read it all.
    let many = format!("{ONES}\n").repeat(5000);
    for (arguments, input) in
        [("verify - --json", format!("{many}{refused}")), ("batch -", format!("{refused}\n{many}"))]
    {
        let mut child = command(arguments).spawn().unwrap();
        drop(child.stdout.take());
        child.stdin.take().unwrap().write_all(input.as_bytes()).ok();
        assert_eq!(child.wait().unwrap().code(), Some(1), "{arguments}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn output_follows_a_dangling_link_and_adds_to_a_stream() {
    use std::fs;
    use std::os::unix::fs::symlink;

    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    symlink("absent.bin", path("link")).unwrap();
    in_folder(&folder, &format!("{PLAN} -o link")).ok();
    assert!(path("link").is_symlink() && fs::read(path("absent.bin")).unwrap().len() > 8);
    symlink("loop", path("loop")).unwrap();
    in_folder(&folder, &format!("{PLAN} -o loop")).fails(2, "form a loop");

    fs::write(path("log"), "earlier\n").unwrap();
    let log = fs::OpenOptions::new().append(true).open(path("log")).unwrap();
    assert!(
        command(&format!("{PLAN} -o /dev/stderr")).stderr(log).output().unwrap().status.success()
    );
    let data = fs::read(path("absent.bin")).unwrap();
    assert_eq!(fs::read(path("log")).unwrap(), [&b"earlier\n"[..], &data].concat());
}
