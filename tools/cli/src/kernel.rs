//! The arguments that name a real kernel, for the trace to check plans against.

use std::path::PathBuf;

use tiling_core::verify::Report;
use tiling_trace::{Argument, Invocation, Kernel};

use crate::error::{Error, Result};
use crate::headers::ReadOptions;
use crate::plan::{FullCall, Plan, Slot};

#[derive(clap::Args)]
#[command(next_help_heading = "Tracing the real kernel")]
pub(crate) struct KernelArgs {
    /// Build this Ascend C kernel for the host with $CXX, and run each plan on it
    #[arg(long, value_name = "FILE.cpp")]
    kernel: Option<PathBuf>,
    /// The kernel's function [default: the operator in snake case]
    #[arg(long, value_name = "NAME", requires = "kernel")]
    entry: Option<String>,
    /// An output that the kernel writes only in part; may be repeated
    #[arg(long, value_name = "OUTPUT", requires = "kernel")]
    partial: Vec<String>,
}

impl KernelArgs {
    pub(crate) fn open(&self, reading: &ReadOptions) -> Result<Option<Kernel>> {
        let Some(file) = &self.kernel else { return Ok(None) };
        let mut kernel = Kernel::new(file);
        kernel = reading.include_dirs.iter().fold(kernel, Kernel::include_dir);
        kernel = reading.force_includes.iter().fold(kernel, Kernel::force_include);
        kernel = reading.defines.iter().fold(kernel, |kernel, text| kernel.define(text));
        kernel = reading.undefines.iter().fold(kernel, |kernel, name| kernel.undefine(name));
        kernel = self.entry.iter().fold(kernel, Kernel::entry);
        kernel = self.partial.iter().fold(kernel, Kernel::partial);
        kernel.prepare()?;
        Ok(Some(kernel))
    }
}

/// Traces the plan of a call that has no Rust operator.
pub(crate) fn trace(kernel: &Kernel, call: &FullCall, plan: &Plan) -> tiling_trace::Result<Report> {
    let arguments = |slots: &[Slot]| {
        let argument = |slot: &Slot| {
            let mut argument = Argument::new(&slot.name, slot.arity, slot.tensors.clone());
            argument.absent_dtype = slot.listed_dtype;
            argument
        };
        slots.iter().map(argument).collect()
    };
    let mut invocation = Invocation::new(&call.op, &call.setup.platform, &plan.launch, &plan.data);
    (invocation.inputs, invocation.outputs) = (arguments(&call.inputs), arguments(&call.outputs));
    kernel.trace(&invocation)
}

impl From<tiling_trace::Error> for Error {
    fn from(error: tiling_trace::Error) -> Self {
        match error {
            tiling_trace::Error::Refused(refusal) => refusal.into(),
            other => Self::invalid(other),
        }
    }
}
