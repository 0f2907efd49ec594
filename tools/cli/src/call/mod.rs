//! The arguments and options that make up one call.

mod argument;

use tiling_core::op::{Operator, Setup};
use tiling_core::{Call, Platform};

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
    /// The JSON that the kernel's build would leave for the tiling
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

/// A call that holds only inputs and attrs. Its platform means nothing.
pub(crate) fn for_inference(operator: &'static Operator, arguments: &[String]) -> Result<Call> {
    let empty = Call::of(operator, Setup::new(Platform::all()[0].clone()));
    let call = arguments
        .iter()
        .map(String::as_str)
        .try_fold(empty, argument::apply)
        .map_err(Error::invalid)?;
    let mut outputs = operator.signature().outputs.iter().zip(&call.outputs);
    match outputs.find(|(_, tensors)| !tensors.is_empty()) {
        Some((param, _)) => Err(Error::invalid(format!(
            "`{}` is an output; give only inputs and attrs",
            param.name
        ))),
        None => Ok(call),
    }
}
