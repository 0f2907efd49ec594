//! Builds a toolkit, two libraries and a host, and sends calls through them.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use serde_json::Value;
use tiling_cann::package::{Builder, Package};

use crate::call::Call;

/// The headers that the bridge and the host include, and which of the stand-in's serves for each.
const HEADERS: &[(&str, &str)] = &[
    ("base/context_builder/op_tiling_context_builder.h", "builder.h"),
    ("base/context_builder/op_tiling_parse_context_builder.h", "builder.h"),
    ("base/registry/op_impl_space_registry_v2.h", "registry.h"),
    ("exe_graph/runtime/tiling_context.h", "context.h"),
    ("platform/platform_infos_def.h", "platform.h"),
    ("register/op_impl_registry.h", "registry.h"),
    ("register/tilingdata_base.h", "registry.h"),
    ("tiling/platform/platform_ascendc.h", "platform.h"),
];

const CXX_FLAGS: &[&str] = &["-std=c++17", "-fPIC", "-D_GLIBCXX_USE_CXX11_ABI=0"];
const STRICT: &[&str] = &["-O0", "-g1", "-Wall", "-Wextra", "-Werror"];

pub(crate) static TOOLKIT: LazyLock<PathBuf> =
    LazyLock::new(|| real_toolkit().unwrap_or_else(stand_in));

pub(crate) static CHECKED: LazyLock<Rig> = LazyLock::new(|| Rig::new("address,undefined"));

fn real_toolkit() -> Option<PathBuf> {
    env::var_os("ASCEND_HOME_PATH").filter(|path| !path.is_empty()).map(PathBuf::from)
}

pub(crate) fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn output(path: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("bridge").join(path)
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
fn publish(path: &Path, make: impl FnOnce(&Path)) {
    let directory = path.parent().unwrap();
    fs::create_dir_all(directory).unwrap();
    let staging = tempfile::tempdir_in(directory).unwrap();
    let draft = staging.path().join(path.file_name().unwrap());
    make(&draft);
    fs::rename(draft, path).unwrap();
}

fn stand_in() -> PathBuf {
    let toolkit = output("stand-in");
    for (header, ours) in HEADERS {
        let forward = format!("#include \"{}\"\n", source("stand-in").join(ours).display());
        publish(&toolkit.join("include").join(header), |path| fs::write(path, forward).unwrap());
    }
    let compile = |file: &str, kind: &str, path: &Path| {
        let mut command = cxx();
        command.args(CXX_FLAGS).args(STRICT).args(["-fvisibility=hidden", kind]);
        run(command.arg(source("stand-in").join(file)).arg("-o").arg(path));
    };
    let library = |name: &str| toolkit.join("lib64").join(name);
    publish(&library("libregister.so"), |path| compile("register.cpp", "-shared", path));
    publish(&library("librt2_registry.a"), |path| {
        let object = path.with_extension("o");
        compile("rt2_registry.cpp", "-c", &object);
        run(Command::new("ar").arg("rcs").arg(path).arg(object));
    });
    // What these hold in CANN is in the stand-in's headers.
    for name in ["exe_graph", "metadef", "mmpa", "opp_registry", "platform", "tiling_api"] {
        publish(&library(&format!("lib{name}.a")), |path| fs::write(path, "!<arch>\n").unwrap());
    }
    toolkit
}

/// A builder for a package of this workspace.
pub(crate) fn builder(package: &str) -> Builder {
    let manifest = source("Cargo.toml");
    let args = ["--quiet", "--manifest-path", manifest.to_str().unwrap(), "-p", package];
    Builder::new().toolkit(&*TOOLKIT).profile("dev").cargo_args(args)
}

/// A host with two libraries: the stock operators, then the probes.
pub(crate) struct Rig {
    host: PathBuf,
    pub(crate) packages: [Package; 2],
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
        let host = directory.join("cann_host");
        publish(&host, |path| {
            let mut command = cxx();
            command.args(CXX_FLAGS).args(&flags).arg("-isystem").arg(TOOLKIT.join("include"));
            command.arg(source("hosts/cann_host.cpp")).arg("-L").arg(TOOLKIT.join("lib64"));
            command.env("LD_LIBRARY_PATH", library_path()).arg("-rdynamic");
            command.args(["-lregister", "-lopp_registry", "-lmetadef", "-lplatform", "-lpthread"]);
            run(command.arg("-o").arg(path));
        });
        let packages = ["bridge-tests", "bridge-probes"].map(|name| {
            let built = builder(name).cxx_flags(&flags).cxx_flags(["-DTILING_BRIDGE_SLOTS=16"]);
            built.build(directory.join(name)).unwrap_or_else(|error| panic!("{error}"))
        });
        Self { host, packages }
    }

    fn host(&self, mode: &str, argument: &str, libraries: &[&Path]) -> Command {
        let mut command = Command::new(&self.host);
        command.env("LD_LIBRARY_PATH", library_path()).args([mode, argument]).args(libraries);
        command
    }

    fn libraries(&self) -> [&Path; 2] {
        self.packages.each_ref().map(|package| &*package.library)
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

    pub(crate) fn describe(&self, name: &str) -> String {
        run(&mut self.host("describe", name, &self.libraries()))
    }
}

fn library_path() -> std::ffi::OsString {
    let inherited = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    env::join_paths([TOOLKIT.join("lib64")].into_iter().chain(env::split_paths(&inherited)))
        .unwrap()
}
