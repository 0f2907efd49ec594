//! The arguments and options that make up one call.

mod argument;

use tiling_core::Call;
use tiling_core::op::{Operator, Setup};

use crate::error::{Error, Result};
use crate::platform::PlatformArgs;

#[derive(clap::Args)]
pub(crate) struct CallArgs {
    /// Inputs, outputs and attrs
    #[arg(value_name = "NAME=VALUE")]
    arguments: Vec<String>,
    /// Ask for reproducible results
    #[arg(long)]
    deterministic: bool,
    /// The JSON for the operator's parse step
    #[arg(long, value_name = "JSON", allow_hyphen_values = true)]
    compile_info: Option<String>,
    #[command(flatten, next_help_heading = "Platform")]
    pub(crate) platform: PlatformArgs,
}

impl CallArgs {
    pub(crate) fn resolve(&self, operator: &'static Operator) -> Result<Call> {
        let Some(platform) = self.platform.resolve()? else {
            return Err(Error::invalid("give --soc or --ini; `tiling socs` lists the SoCs"));
        };
        let mut setup = Setup::new(platform);
        setup.determinism.enabled = self.deterministic;
        setup.compile_info = self.compile_info.clone().unwrap_or_default();
        let mut arguments = self.arguments.iter().map(String::as_str);
        arguments.try_fold(Call::of(operator, setup), argument::apply).map_err(Error::invalid)
    }
}
