//! Plans from an existing C++ tiling library, which runs in a child process on the user's toolkit.

mod platform;
mod process;
mod request;
mod toolkit;

use std::path::{Path, PathBuf};
use std::time::Duration;

use tiling_core::Platform;

use crate::error::{Error, Result};
use crate::plan::{FullCall, Plan};
use platform::IniFiles;
use process::{Exchange, Process};
use toolkit::Toolkit;

#[derive(clap::Args)]
#[command(next_help_heading = "The C++ tiling")]
pub(crate) struct LibraryArgs {
    /// A tiling library, such as libcust_opmaster_rt2.0.so; if repeated, the first that has an
    /// operator answers for it
    #[arg(long, value_name = "LIB.so")]
    library: Vec<PathBuf>,
    /// The CANN toolkit [default: $ASCEND_HOME_PATH]
    #[arg(long, value_name = "DIR", requires = "library")]
    toolkit: Option<PathBuf>,
    /// The processor time after which a call counts as a hang [default: 2, or 0.2 for swept calls]
    #[arg(long, value_name = "SECONDS", requires = "library", value_parser = seconds)]
    timeout: Option<Duration>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.01..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("must be from 0.01 to 86400")
}

impl LibraryArgs {
    pub(crate) const CASE_TIMEOUT: Duration = Duration::from_secs(2);
    /// Shrinking a hang waits for it again at every step.
    pub(crate) const SWEEP_TIMEOUT: Duration = Duration::from_millis(200);

    pub(crate) fn is_given(&self) -> bool {
        !self.library.is_empty()
    }

    /// Loads the libraries. `ini` is the user's platform file.
    pub(crate) fn open(&self, timeout: Duration, ini: Option<&Path>) -> Result<Library> {
        // A name without a folder would be searched for among the system's libraries.
        let absolute = |path: &PathBuf| path.canonicalize().map_err(|it| Error::in_file(path, it));
        let paths = self.library.iter().map(absolute).collect::<Result<Vec<_>>>()?;
        let toolkit = Toolkit::find(self.toolkit.as_deref())?;
        let timeout = self.timeout.unwrap_or(timeout);
        let mut host = toolkit.host()?;
        host.arg(timeout.as_micros().to_string()).args(paths);
        let inis = IniFiles::new(toolkit.platform_folder(), ini)?;
        Ok(Library { process: Process::start(host)?, inis, platform: None, timeout })
    }
}

pub(crate) struct Library {
    process: Process,
    inis: IniFiles,
    /// The one that the process has.
    platform: Option<Platform>,
    timeout: Duration,
}

/// What became of a call.
pub(crate) enum Reply {
    Plan(Box<Plan>),
    /// The tiling returned a failure. The text has what it logged.
    Refusal(String),
    Fault(Fault, String),
}

/// Why there is neither a plan nor a refusal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fault {
    Crash,
    Hang,
    /// The library lacks the operator, or CANN has no way to make the call.
    Unasked,
}

impl Fault {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::Unasked => "not_asked",
        }
    }
}

impl Library {
    /// An error means that no further call can be made.
    pub(crate) fn tile(&mut self, call: &FullCall) -> Result<Reply> {
        let platform = &call.setup.platform;
        let is_new = self.platform.as_ref() != Some(platform);
        let request = match request::encode(call, is_new.then(|| self.inis.sections(platform))) {
            Ok(request) => request,
            Err(unfit) => return Ok(Reply::Fault(Fault::Unasked, unfit.to_string())),
        };
        self.platform = Some(platform.clone());
        self.process.ask(&request).map(|said| self.interpret(&said, &call.op))
    }

    fn interpret(&self, said: &Exchange, op: &str) -> Reply {
        let fault = |fault, text: &str| Reply::Fault(fault, said.explain(text));
        let crash = |how: &str| fault(Fault::Crash, &format!("the library {how}"));
        let Some(reply) = said.reply.as_deref() else {
            let seconds = self.timeout.as_secs_f64();
            return match said.ending.strip_prefix("exit ") {
                Some(status) => crash(&format!("ends its process with the status {status}")),
                None if said.ending == "timeout" => {
                    fault(Fault::Hang, &format!("the library does not return within {seconds} s"))
                }
                None => crash(&format!("crashes with {}", said.ending)),
            };
        };
        match reply {
            "refused" => Reply::Refusal(said.explain("the library refuses the call")),
            "unparsed" => Reply::Refusal(said.explain("the library refuses the compile info")),
            "unknown" => fault(Fault::Unasked, &format!("the library has no tiling for {op}")),
            "unbuilt" => fault(Fault::Unasked, "the toolkit cannot build a context for the call"),
            "overrun" => crash("sets a data size beyond the capacity of its buffer"),
            plan => match Plan::from_json(plan) {
                Ok(plan) => Reply::Plan(Box::new(plan.without_defaults())),
                Err(finding) => crash(&format!("leaves no readable plan: {}", finding.message)),
            },
        }
    }
}
