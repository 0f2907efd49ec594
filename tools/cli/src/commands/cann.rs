//! `tiling cann`.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use tiling_cann::package::{Builder, write_sources};

use crate::error::{Error, Outcome, Result};
use crate::output::{self, Stdout};

const EXAMPLES: &str = "\
The crate's lib.rs needs the line `tiling_cann::export!();`.

Examples:
  tiling cann build -o my_ops && export ASCEND_CUSTOM_OPP_PATH=$PWD/my_ops
  tiling cann build -o my_ops -- -p my-ops --features extra
  tiling cann source -o bridge --archive target/release/libmy_ops.a";

/// Build an operator crate into the library that CANN loads
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Build the crate in the current folder into a custom operator package
    #[command(after_help = EXAMPLES)]
    Build {
        /// The package's folder, for ASCEND_CUSTOM_OPP_PATH
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
        /// The CANN toolkit [default: $ASCEND_HOME_PATH]
        #[arg(long, value_name = "DIR")]
        toolkit: Option<PathBuf>,
        /// The Cargo profile
        #[arg(long, value_name = "NAME", default_value = "release")]
        profile: String,
        /// One more flag for the C++ compiler, which is $CXX or else c++
        #[arg(long, value_name = "FLAG", allow_hyphen_values = true)]
        cxx_flag: Vec<OsString>,
        /// Arguments for Cargo
        #[arg(last = true)]
        cargo_args: Vec<OsString>,
    },
    /// Write only the C++ source and its flags, for CMake; needs no toolkit
    #[command(after_help = EXAMPLES)]
    Source {
        /// The folder for the files
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
        /// Where the crate's static library will be
        #[arg(long, value_name = "FILE")]
        archive: PathBuf,
    },
}

pub(crate) fn run(args: Args, out: &mut Stdout) -> Result<Outcome> {
    match args.action {
        Action::Build { output, toolkit, profile, cxx_flag, cargo_args } => {
            let builder =
                Builder::new().profile(profile).cxx_flags(cxx_flag).cargo_args(cargo_args);
            let builder = toolkit.into_iter().fold(builder, Builder::toolkit);
            let package = builder.build(output).map_err(Error::invalid)?;
            package.warnings.iter().for_each(output::warn);
            writeln!(out, "{} has {}", package.library.display(), package.operators.join(", "))?;
        }
        Action::Source { output, archive } => {
            write_sources(&output, archive).map_err(Error::invalid)?;
            let files = "tiling_bridge.cpp, its headers, compile.flags and link.flags";
            writeln!(out, "{} has {files}", output.display())?;
        }
    }
    Ok(Outcome::Success)
}
