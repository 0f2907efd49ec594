//! Builds two libraries and a host, and sends calls through them.

use std::ffi::OsStr;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use serde_json::Value;
use tiling_cann::package::{Builder, Package, write_sources};

use crate::call::Call;
pub(crate) use crate::toolkit::TOOLKIT;
use crate::toolkit::{RELEASE, real_toolkit};

pub(crate) const CXX_FLAGS: &[&str] = &["-std=c++17", "-fPIC", "-D_GLIBCXX_USE_CXX11_ABI=0"];
pub(crate) const STRICT: &[&str] = &["-O0", "-g1", "-Wall", "-Wextra", "-Werror"];

/// Fewer than by default, since each costs the compiler time.
const SLOTS: &str = "-DTILING_BRIDGE_SLOTS=48";

pub(crate) static CHECKED: LazyLock<Rig> = LazyLock::new(|| match runner() {
    None => Rig::new("address,undefined"),
    Some(_) => Rig::cross(),
});

/// The emulator, with its arguments, for libraries and hosts that are built for another
/// architecture. `TILING_TEST_TARGET` is then Rust's name of it, and `CXX` a compiler for it.
pub(crate) fn runner() -> Option<String> {
    env::var("TILING_TEST_RUNNER").ok()
}

/// A command that runs a program that `CXX` has built.
pub(crate) fn program(path: &Path) -> Command {
    let runner = runner().unwrap_or_default();
    let mut words = runner.split_whitespace().map(OsStr::new).chain([path.as_os_str()]);
    let mut command = Command::new(words.next().unwrap());
    command.args(words);
    command
}

/// Where Cargo leaves the rig's archives.
fn archive_path(name: &str) -> PathBuf {
    let target = env::var("TILING_TEST_TARGET").unwrap_or_default();
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    root.join(target).join(format!("debug/lib{name}.a"))
}

pub(crate) fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub(crate) fn output(path: &str) -> PathBuf {
    let target = env::var("TILING_TEST_TARGET").unwrap_or("native".into());
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("bridge-{target}-{}", *RELEASE)).join(path)
}

pub(crate) fn cxx() -> Command {
    let setting = env::var("CXX").unwrap_or_default();
    let mut words = setting.split_whitespace();
    let mut command = Command::new(words.next().unwrap_or("c++"));
    command.args(words);
    command
}

pub(crate) fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Makes the file under another name first, since a test runner may start several processes.
pub(crate) fn publish(path: &Path, make: impl FnOnce(&Path)) {
    let directory = path.parent().unwrap();
    fs::create_dir_all(directory).unwrap();
    let staging = tempfile::tempdir_in(directory).unwrap();
    let draft = staging.path().join(path.file_name().unwrap());
    make(&draft);
    fs::rename(draft, path).unwrap();
}

/// A builder for a package of this workspace.
pub(crate) fn builder(package: &str) -> Builder {
    let manifest = source("Cargo.toml");
    let args = ["--quiet", "--manifest-path", manifest.to_str().unwrap(), "-p", package];
    Builder::new().toolkit(&*TOOLKIT).profile("dev").cargo_args(args)
}

/// The archive of a crate of the rig, which its build leaves behind.
pub(crate) fn archive_of(name: &str) -> PathBuf {
    let _ = &*CHECKED;
    archive_path(name)
}

/// Compiles hosts/cann_host.cpp into `directory`.
pub(crate) fn build_host(directory: &Path, flags: &[String]) -> PathBuf {
    let host = directory.join("cann_host");
    publish(&host, |path| {
        let mut command = cxx();
        command.args(CXX_FLAGS).args(flags).arg(format!("-DCANN_RELEASE={}", *RELEASE));
        for headers in ["include", "pkg_inc"] {
            command.arg("-isystem").arg(TOOLKIT.join(headers));
        }
        command.arg(source("hosts/cann_host.cpp")).arg("-L").arg(TOOLKIT.join("lib64"));
        command.env("LD_LIBRARY_PATH", library_path()).arg("-rdynamic");
        command.args(["-lregister", "-lopp_registry", "-lmetadef", "-lplatform", "-lpthread"]);
        run(command.arg("-o").arg(path));
    });
    host
}

/// A host with two libraries: the stock operators, then the probes with their inference.
pub(crate) struct Rig {
    host: PathBuf,
    pub(crate) libraries: [PathBuf; 2],
    /// None for another architecture, since building one runs the crate.
    pub(crate) packages: Vec<Package>,
}

impl Rig {
    pub(crate) fn new(sanitizers: &str) -> Self {
        let mut flags =
            vec![format!("-fsanitize={sanitizers}"), "-fno-sanitize-recover=all".into()];
        flags.extend(STRICT.iter().map(|&flag| flag.into()));
        if real_toolkit().is_some() {
            // CANN's own accessors read attrs at any address, and keep extra bits in `ge::Format`.
            flags.push("-fno-sanitize=alignment,enum".into());
        }
        let directory = output(&sanitizers.replace(',', "-"));
        let host = build_host(&directory, &flags);
        let packages = ["bridge-tests", "bridge-probes"].map(|name| {
            let built = builder(name).cxx_flags(&flags).cxx_flags([SLOTS]);
            let built = built.infer(name == "bridge-probes");
            built.build(directory.join(name)).unwrap_or_else(|error| panic!("{error}"))
        });
        let libraries = packages.each_ref().map(|package| package.library.clone());
        Self { host, libraries, packages: packages.into() }
    }

    /// Builds the libraries as the manual says to cross-compile. The sanitizers need a real CPU.
    fn cross() -> Self {
        let host =
            build_host(&output("plain"), &Vec::from_iter(STRICT.iter().map(|&it| it.into())));
        let libraries = ["bridge-tests", "bridge-probes"].map(|name| {
            let mut cargo = Command::new(env!("CARGO"));
            cargo.args(["rustc", "--quiet", "--lib", "--crate-type=staticlib", "-p", name]);
            run(cargo.arg("--target").arg(env::var("TILING_TEST_TARGET").unwrap()));
            let directory = output(name);
            write_sources(&directory, archive_path(&name.replace('-', "_"))).unwrap();
            let mut command = cxx();
            command.current_dir(&directory).args(STRICT).args(["-shared", "@compile.flags"]);
            command.args((name == "bridge-probes").then_some("-DTILING_BRIDGE_INFER"));
            command
                .arg("-isystem")
                .arg(TOOLKIT.join("include"))
                .arg("-L")
                .arg(TOOLKIT.join("lib64"));
            run(command.args([SLOTS, "tiling_bridge.cpp", "@link.flags", "-o", "library.so"]));
            directory.join("library.so")
        });
        Self { host, libraries, packages: Vec::new() }
    }

    fn host(&self, mode: &str, argument: &str, libraries: &[&Path]) -> Command {
        let mut command = program(&self.host);
        command.env("LD_LIBRARY_PATH", library_path()).args([mode, argument]).args(libraries);
        command
    }

    fn libraries(&self) -> [&Path; 2] {
        self.libraries.each_ref().map(|library| &**library)
    }

    /// One reply for each call, on which all the threads agreed.
    pub(crate) fn tile(&self, threads: usize, calls: &[Call]) -> Vec<Value> {
        self.tile_with(&self.libraries(), threads, calls)
    }

    pub(crate) fn tile_with(
        &self,
        libraries: &[&Path],
        threads: usize,
        calls: &[Call],
    ) -> Vec<Value> {
        let mut script = tempfile::tempfile().unwrap();
        calls.iter().for_each(|call| writeln!(script, "{call}").unwrap());
        script.rewind().unwrap();
        let replies = run(self.host("tile", &threads.to_string(), libraries).stdin(script));
        let replies: Vec<&str> = replies.lines().collect();
        assert_eq!(replies.len(), threads * calls.len());
        for (n, reply) in replies.iter().enumerate() {
            let index = n % calls.len();
            assert_eq!(*reply, replies[index], "threads disagree on {}", calls[index]);
        }
        replies[..calls.len()].iter().map(|reply| serde_json::from_str(reply).unwrap()).collect()
    }

    pub(crate) fn log_of_loading(&self, library: &Path) -> String {
        run(&mut self.host("log", "", &[library]))
    }

    pub(crate) fn describe(&self, name: &str) -> String {
        run(&mut self.host("describe", name, &self.libraries()))
    }
}

pub(crate) fn library_path() -> std::ffi::OsString {
    let inherited = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    env::join_paths([TOOLKIT.join("lib64")].into_iter().chain(env::split_paths(&inherited)))
        .unwrap()
}
