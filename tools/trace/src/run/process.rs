//! The runner's process. `runner/launch.h` reads what is written here.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::process::{Command, Stdio};

use tiling_core::op::CoreType;

use super::events::Event;
use super::tensors::Tensors;
use crate::build::Build;
use crate::error::At;
use crate::{Error, Invocation, Result};

/// A kernel that keeps copying is taken for endless after so many seconds of CPU time, and one more
/// for each so many bytes of its tensors.
const SECONDS: i64 = 5;
const BYTES_A_SECOND: i64 = 20 << 20;

/// The size of a workspace beyond which no device has memory, and the runner no addresses.
const MOST_WORKSPACE: u64 = 1 << 44;

/// A tiling is not told of the last bytes of a classic core's UB, which only `Matmul` uses.
const CLASSIC_UB: i64 = 192 << 10;
const MATMUL_MESSAGE: i64 = 256;

/// Numbers that only a device knows are taken to be `guess`.
pub(super) fn run(
    build: &Build,
    invocation: &Invocation<'_>,
    tensors: &Tensors<'_>,
    guess: u8,
) -> Result<Vec<Event>> {
    let folder = tempfile::tempdir().at(std::env::temp_dir())?;
    let (launch, events) = (folder.path().join("launch"), folder.path().join("events"));
    let file = File::create(&launch).at(&launch)?;
    write_launch(BufWriter::new(file), build, invocation, tensors, guess).at(&launch)?;

    let mut command = Command::new(&build.runner);
    command
        .arg(&events)
        .args(&build.modules)
        .stdin(File::open(&launch).at(&launch)?)
        .stdout(Stdio::null());
    let output = command.output().at(&build.runner)?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        return Err(Error::Setup(format!(
            "the kernel could not be run ({}): {}",
            output.status,
            said.trim()
        )));
    }
    let text = fs::read(&events).at(&events)?;
    let read = serde_json::Deserializer::from_slice(&text).into_iter().collect::<Result<_, _>>();
    read.map_err(io::Error::from).at(&events)
}

fn write_launch(
    mut out: impl Write,
    build: &Build,
    invocation: &Invocation<'_>,
    tensors: &Tensors<'_>,
    guess: u8,
) -> io::Result<()> {
    let Invocation { platform, launch, data, .. } = invocation;
    let units = if build.cores.core_type() == CoreType::Vector {
        platform.aiv_cores
    } else {
        platform.aic_cores
    };
    let all_at_once = u8::from(i64::from(launch.block_dim) <= units);
    let workspace = launch.workspaces().first().map_or(0, |&bytes| bytes.min(MOST_WORKSPACE));
    let seconds =
        SECONDS + tensors.all.iter().map(|tensor| tensor.bytes).sum::<i64>() / BYTES_A_SECOND;
    writeln!(
        out,
        "{} {} {} {} {all_at_once}",
        launch.tiling_key, launch.block_dim, build.cores.cube, build.cores.vector
    )?;
    let ub_end =
        if platform.ub_size == CLASSIC_UB - MATMUL_MESSAGE { CLASSIC_UB } else { platform.ub_size };
    writeln!(
        out,
        "{} {ub_end} {} {workspace} {guess} {seconds}",
        platform.ub_size, platform.lib_workspace
    )?;
    write_bytes(&mut out, data)?;

    writeln!(out, "{}", tensors.all.len())?;
    for tensor in &tensors.all {
        let desc = tensor.desc;
        writeln!(out, "{} {} {}", tensor.bytes, (desc.dtype.bits() / 8).max(1), desc.shape.len())?;
        desc.shape.iter().try_for_each(|dim| writeln!(out, "{dim}"))?;
        let value =
            desc.value.as_deref().filter(|value| i64::try_from(value.len()) == Ok(tensor.bytes));
        write_bytes(&mut out, value.unwrap_or_default())?;
    }
    writeln!(out, "{}", tensors.arguments.len())?;
    for (is_list, indices) in &tensors.arguments {
        writeln!(out, "{} {}", u8::from(*is_list), indices.len())?;
        indices.clone().try_for_each(|index| writeln!(out, "{index}"))?;
    }
    out.flush()
}

fn write_bytes(out: &mut impl Write, bytes: &[u8]) -> io::Result<()> {
    write!(out, "{} ", bytes.len())?;
    out.write_all(bytes)
}
