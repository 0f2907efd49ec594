//! From a kernel's source to a library that the runner loads.
//!
//! The source is preprocessed first. That text says what the entry, the struct and the template key
//! are, and it names the build in the cache: whatever changes it makes a new build, and a macro
//! that the kernel does not use makes none.

mod cache;
mod compiler;
mod host;
mod instance;
mod macros;
mod places;
mod siblings;
mod source;
mod structs;
mod support;

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tiling_core::verify::FindingKind;

use crate::error::At;
use crate::{Error, Invocation, Result};
pub use cache::cache_folder;
use compiler::Compiler;
pub(crate) use instance::Cores;
use instance::Instance;
pub(crate) use macros::arch_macros;
pub(crate) use places::{Frame, Places};
use source::Source;
use support::Support;

/// What the user says about a kernel.
#[derive(Debug, Default)]
pub(crate) struct Options {
    pub(crate) file: PathBuf,
    pub(crate) include_dirs: Vec<PathBuf>,
    pub(crate) forced_includes: Vec<PathBuf>,
    /// As `-D` and `-U` flags.
    pub(crate) macros: Vec<String>,
    pub(crate) entry: Option<String>,
    pub(crate) compiler: Option<String>,
    pub(crate) host_dirs: Vec<PathBuf>,
}

/// A kernel that is ready to run.
#[derive(Debug)]
pub(crate) struct Build {
    pub(crate) runner: PathBuf,
    /// For the vector core, and then for the cube core if there is one.
    pub(crate) modules: Vec<PathBuf>,
    pub(crate) cores: Cores,
    pub(crate) places: Places,
}

/// Why no kernel runs for some calls. It is their finding.
#[derive(Clone, Debug)]
pub(crate) struct Unbuilt {
    pub(crate) kind: FindingKind,
    pub(crate) message: String,
}

/// What stops a build.
enum Failure {
    Unbuilt(Unbuilt),
    Error(Error),
}

impl Failure {
    fn new(kind: FindingKind, message: impl ToString) -> Self {
        Self::Unbuilt(Unbuilt { kind, message: message.to_string() })
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// The builds of one kernel.
#[derive(Debug, Default)]
pub(crate) struct Builder {
    project: Option<Project>,
    /// By the operator and the macros, which include the key.
    built: HashMap<(String, Vec<String>), Result<Arc<Build>, Unbuilt>>,
}

impl Builder {
    pub(crate) fn prepare(&mut self, options: &Options) -> Result<()> {
        Project::cached(&mut self.project, options).map(drop)
    }

    pub(crate) fn build(
        &mut self,
        options: &Options,
        invocation: &Invocation<'_>,
    ) -> Result<Result<Arc<Build>, Unbuilt>> {
        let project = Project::cached(&mut self.project, options)?;
        let variant = match macros::of(invocation) {
            Ok(macros) => (invocation.operator.to_owned(), macros),
            Err(unbuilt) => return Ok(Err(unbuilt)),
        };
        if let Some(known) = self.built.get(&variant) {
            return Ok(known.clone());
        }
        let built = match project.build(options, invocation, &variant.1) {
            Ok(build) => Ok(Arc::new(build)),
            Err(Failure::Unbuilt(unbuilt)) => Err(unbuilt),
            Err(Failure::Error(error)) => return Err(error),
        };
        // Later calls need only be reminded of the compiler's errors.
        let briefly = |Unbuilt { kind, message }: Unbuilt| Unbuilt {
            kind,
            message: message.lines().take(1).collect(),
        };
        self.built.insert(variant, built.clone().map_err(briefly));
        Ok(built)
    }
}

/// What all builds of a kernel share.
#[derive(Debug)]
struct Project {
    file: PathBuf,
    compiler: Compiler,
    support: Support,
    /// The flags that find and force headers.
    includes: Vec<OsString>,
}

impl Project {
    fn cached<'a>(slot: &'a mut Option<Self>, options: &Options) -> Result<&'a Self> {
        match slot {
            Some(project) => Ok(project),
            none => Ok(none.insert(Self::open(options)?)),
        }
    }

    fn open(options: &Options) -> Result<Self> {
        let absolute = |path: &Path| path.canonicalize().at(path);
        let file = absolute(&options.file)?;
        if !file.is_file() {
            return Err(Error::at(&options.file, "is no file; name the kernel's .cpp"));
        }
        let given = options.include_dirs.iter().map(|folder| absolute(folder));
        let given = given.collect::<Result<Vec<_>>>()?;
        let compiler = Compiler::find(options.compiler.clone())?;
        let support = Support::prepare(&compiler)?;

        let own = file.ancestors().skip(1).take(1).chain(siblings::kernel_folder(&file));
        let folders = [support.stand_in()].into_iter().chain(own.map(Path::to_owned)).chain(given);
        let folders =
            folders.chain(siblings::include_dirs(&file)?).chain([support.other_headers()]);
        let mut includes: Vec<OsString> = folders.flat_map(|it| ["-I".into(), it.into()]).collect();
        includes.extend(["-include".into(), support.stand_in().join("kernel_operator.h").into()]);
        for forced in &options.forced_includes {
            includes.extend(["-include".into(), absolute(forced)?.into()]);
        }
        Ok(Self { file, compiler, support, includes })
    }

    fn build(
        &self,
        options: &Options,
        invocation: &Invocation<'_>,
        macros: &[String],
    ) -> Result<Build, Failure> {
        let file = siblings::for_architecture(&self.file, invocation.platform.is_regbase());
        let preprocess = |cube: bool, structs: Option<&Path>| {
            let macros = macros
                .iter()
                .map(String::as_str)
                .chain(macros::of_core(invocation.platform, cube).iter().copied());
            let mut flags: Vec<OsString> =
                macros.chain(options.macros.iter().map(String::as_str)).map(Into::into).collect();
            flags.extend(self.includes.iter().cloned());
            flags.extend(structs.into_iter().flat_map(|header| ["-include".into(), header.into()]));
            self.compiler.preprocess(&file, &flags).map(Source::new)
        };
        let bare = preprocess(false, None)?;
        let instance = Instance::choose(&bare, options, invocation)?;
        let structs = structs::missing(&bare, &self.file, options, invocation)?;
        let structure = instance.structure.as_deref().or(structs.default.as_deref());
        if structure.is_none() && bare.has("GET_TILING_DATA") {
            let cause = format!(
                "uses GET_TILING_DATA, but no struct is registered for {}; name the folder of its \
                 REGISTER_TILING_DATA_CLASS with --def",
                invocation.operator
            );
            return Err(Error::at(&options.file, cause).into());
        }

        let header = structs.header.as_deref();
        let mut sources = vec![if header.is_some() { preprocess(false, header)? } else { bare }];
        if instance.cores.cube > 0 {
            sources.push(preprocess(true, header)?);
        }
        let compile = |source: &Source| {
            let unit = instance.unit(source, structure, &self.support.stand_in());
            let folder = cache::folder("kernel", (&unit, &self.compiler), |draft| {
                self.compiler.library(&unit, &draft.join("kernel.so"))
            })?;
            Ok(folder.join("kernel.so"))
        };
        let modules = sources.iter().map(compile).collect::<Result<Vec<_>, Failure>>()?;
        let places = Places::new(modules.clone(), &self.file, self.support.stand_in());
        Ok(Build { runner: self.support.runner(), modules, cores: instance.cores, places })
    }
}
