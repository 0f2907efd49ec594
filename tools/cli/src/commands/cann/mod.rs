//! `tiling cann`.

mod check;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use tiling_cann::CMAKE_MODULE;
use tiling_cann::package::{Builder, write_sources};

use crate::error::{Error, Outcome, Result};
use crate::output::{self, Stdout};

const EXAMPLES: &str = "\
The crate's lib.rs needs the line `tiling_cann::export!();`.

Examples:
  tiling cann build --into $ASCEND_OPP_PATH/vendors/customize && tiling cann check
  tiling cann build -o my_ops -- -p my-ops --features extra
  tiling cann cmake -o cmake/Tiling.cmake
  tiling cann source -o bridge --archive target/release/libmy_ops.a";

/// Build an operator crate into the library that CANN loads, and check that CANN takes it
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
        #[command(flatten)]
        destination: Destination,
        /// Also register each operator's InferShape and InferDataType
        #[arg(long)]
        infer: bool,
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
    Check(check::Args),
    /// Write the CMake module that builds a crate into an existing target
    #[command(after_help = EXAMPLES)]
    Cmake {
        /// Write to a file
        #[arg(short, long, value_name = "FILE", default_value = "-")]
        output: PathBuf,
    },
    /// Write only the C++ source and its flags, for another build system; needs no toolkit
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

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Destination {
    /// An installed package, whose other operators keep their tilings
    #[arg(long, value_name = "PACKAGE")]
    into: Option<PathBuf>,
    /// A package's folder, whose whole tiling library is made or replaced
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

pub(crate) fn run(args: Args, out: &mut Stdout) -> Result<Outcome> {
    match args.action {
        Action::Build { destination, infer, toolkit, profile, cxx_flag, cargo_args } => {
            let builder =
                Builder::new().profile(profile).cxx_flags(cxx_flag).cargo_args(cargo_args);
            let builder = toolkit.into_iter().fold(builder, Builder::toolkit).infer(infer);
            let package = match destination.into {
                Some(package) => builder.build_into(package),
                None => builder.build(destination.output.expect("clap requires one of the two")),
            };
            let package = package.map_err(Error::invalid)?;
            package.warnings.iter().for_each(output::warn);
            writeln!(out, "{} has {}", package.library.display(), package.operators.join(", "))?;
            if !package.kept.is_empty() {
                writeln!(out, "It keeps the package's own tilings of {}", package.kept.join(", "))?;
            }
        }
        Action::Check(args) => return check::run(args, out),
        Action::Cmake { output } => output::write_file(&output, CMAKE_MODULE.as_bytes())?,
        Action::Source { output, archive } => {
            write_sources(&output, archive).map_err(Error::invalid)?;
            let files = "tiling_bridge.cpp, its headers, compile.flags and link.flags";
            writeln!(out, "{} has {files}", output.display())?;
        }
    }
    Ok(Outcome::Success)
}
