//! The user's CANN toolkit, and the host program that is compiled against it.

use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::error::{Error, Result};

const PROGRAM: &str = "tiling_host";
const SOURCES: [(&str, &str); 3] = [
    ("tiling_host.cpp", include_str!("../../host/tiling_host.cpp")),
    ("call.h", include_str!("../../host/call.h")),
    ("request.h", include_str!("../../host/request.h")),
];
const COMPILE_FLAGS: &[&str] = &["-std=c++17", "-D_GLIBCXX_USE_CXX11_ABI=0", "-rdynamic"];
/// All are kept, since a tiling library may count on its host to have loaded them.
const LINK_FLAGS: &[&str] = &[
    "-Wl,--no-as-needed,--allow-shlib-undefined",
    "-lregister",
    "-lopp_registry",
    "-lmetadef",
    "-lexe_graph",
    "-lplatform",
    "-ldl",
];
/// These change when a toolkit is upgraded in place.
const LANDMARKS: [&str; 2] =
    ["include/base/context_builder/op_tiling_context_builder.h", "lib64/libregister.so"];
/// How much of a compiler's complaint is shown.
const SHOWN_LINES: usize = 20;

pub(super) struct Toolkit {
    root: PathBuf,
}

impl Toolkit {
    pub(super) fn find(given: Option<&Path>) -> Result<Self> {
        let root = given.map(Path::to_owned).or_else(|| variable("ASCEND_HOME_PATH"));
        let root = root.ok_or_else(|| {
            Error::invalid(
                "no CANN toolkit: ASCEND_HOME_PATH is not set (the toolkit's set_env.sh sets it), \
                 and --toolkit is not given",
            )
        })?;
        if let Some(missing) = LANDMARKS.iter().find(|file| !root.join(file).is_file()) {
            let root = root.display();
            return Err(Error::invalid(format_args!(
                "no CANN toolkit of release 8.5.0 or later in {root}: it has no {missing}"
            )));
        }
        Ok(Self { root: fs::canonicalize(&root).map_err(|error| Error::in_file(&root, error))? })
    }

    /// Where CANN's own loader looks for the files of SoCs: beside the real folder of its libraries.
    pub(super) fn platform_folder(&self) -> PathBuf {
        self.root.join("lib64/../data/platform_config")
    }

    /// The command that starts the host program, which is compiled on first use.
    pub(super) fn host(&self) -> Result<Command> {
        let folder = tiling_trace::cache_folder();
        let program = folder.join(format!("{PROGRAM}-{:016x}", self.fingerprint()));
        if !program.is_file() {
            let in_cache = |error| {
                Error::in_file(&folder, format_args!("{error}; TILING_CACHE names another folder"))
            };
            fs::create_dir_all(&folder).map_err(in_cache)?;
            let draft = tempfile::tempdir_in(&folder).map_err(in_cache)?;
            for (name, text) in SOURCES {
                fs::write(draft.path().join(name), text).map_err(in_cache)?;
            }
            self.compile(draft.path())?;
            // Another command that is running at the same time sees all of it, or nothing.
            fs::rename(draft.path().join(PROGRAM), &program).map_err(in_cache)?;
        }
        Ok(self.command(program))
    }

    fn compile(&self, folder: &Path) -> Result<()> {
        let compiler = compiler();
        let mut command = self.command(&compiler[0]);
        command.args(&compiler[1..]).args(COMPILE_FLAGS).arg(folder.join(SOURCES[0].0));
        for headers in ["include", "pkg_inc"] {
            command.arg("-isystem").arg(self.root.join(headers));
        }
        command.arg("-L").arg(self.root.join("lib64")).args(LINK_FLAGS);
        let output = command.arg("-o").arg(folder.join(PROGRAM)).output().map_err(|error| {
            Error::invalid(format_args!("cannot run the C++ compiler `{}`: {error}", compiler[0]))
        })?;
        if output.status.success() {
            return Ok(());
        }
        let said = String::from_utf8_lossy(&output.stderr);
        let first = said.lines().position(|line| line.contains("error:")).unwrap_or(0);
        // A linker gives its reasons before the line that says `error`.
        let shown = said.lines().skip(first.saturating_sub(SHOWN_LINES / 2)).take(SHOWN_LINES);
        Err(Error::invalid(format_args!(
            "`{}` cannot build the program that loads tiling libraries against {} ({})\n{}",
            compiler.join(" "),
            self.root.display(),
            output.status,
            Vec::from_iter(shown).join("\n")
        )))
    }

    fn command(&self, program: impl Into<OsString>) -> Command {
        let mut search = self.root.join("lib64").into_os_string();
        if let Some(inherited) = variable("LD_LIBRARY_PATH") {
            search.extend([":".as_ref(), inherited.as_os_str()]);
        }
        let mut command = Command::new(program.into());
        command.env("LD_LIBRARY_PATH", search);
        command
    }

    /// All that the compiled program depends on.
    fn fingerprint(&self) -> u64 {
        let stamps = LANDMARKS.map(|file| {
            let metadata = fs::metadata(self.root.join(file)).ok()?;
            Some((metadata.len(), metadata.modified().ok()))
        });
        let mut hasher = DefaultHasher::new();
        (SOURCES, COMPILE_FLAGS, LINK_FLAGS, env::consts::ARCH).hash(&mut hasher);
        (compiler(), &self.root, stamps).hash(&mut hasher);
        hasher.finish()
    }
}

/// `$CXX` may be several words, as in `ccache g++`.
fn compiler() -> Vec<String> {
    let setting = env::var("CXX").ok().filter(|setting| !setting.trim().is_empty());
    setting.as_deref().unwrap_or("c++").split_whitespace().map(str::to_owned).collect()
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}
