//! The options that choose a platform.

use std::path::{Path, PathBuf};

use tiling_core::Platform;

use crate::error::{Error, Result, file_name};
use crate::number::whole;
use crate::{input, output};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("platform"))]
pub(crate) struct PlatformArgs {
    /// A built-in SoC, such as Ascend910B3 or 910b3
    #[arg(long, group = "platform")]
    soc: Option<String>,
    /// A CANN platform file, in place of --soc
    #[arg(long, value_name = "FILE", group = "platform")]
    ini: Option<PathBuf>,
    /// Override the SoC's number of vector cores
    #[arg(long, value_name = "N", requires = "platform")]
    #[arg(value_parser = whole::<i64>, allow_negative_numbers = true)]
    aiv_cores: Option<i64>,
    /// Override the SoC's number of cube cores
    #[arg(long, value_name = "N", requires = "platform")]
    #[arg(value_parser = whole::<i64>, allow_negative_numbers = true)]
    aic_cores: Option<i64>,
    /// Override the size of each core's unified buffer (UB)
    #[arg(long, value_name = "BYTES", requires = "platform")]
    #[arg(value_parser = whole::<i64>, allow_negative_numbers = true)]
    ub_size: Option<i64>,
}

impl PlatformArgs {
    pub(crate) fn ini(&self) -> Option<&Path> {
        self.ini.as_deref()
    }

    /// The platform, if the options name one.
    pub(crate) fn resolve(&self) -> Result<Option<Platform>> {
        let platform = match (&self.soc, &self.ini) {
            (Some(soc), _) => Platform::named(soc).map_err(Error::mistyped)?,
            (_, Some(path)) => read_ini(path)?,
            (None, None) => return Ok(None),
        };
        Ok(Some(overridden(platform, self.aiv_cores, self.aic_cores, self.ub_size)))
    }
}

pub(crate) fn read_ini(path: &Path) -> Result<Platform> {
    let platform = Platform::from_ini(&input::read_text(path)?)
        .map_err(|error| Error::in_file(path, error.message()))?;
    if platform.npu_arch == 0 {
        output::warn(format_args!(
            "{}: has no `NpuArch` in `[version]`, and no known `Short_SoC_version` to tell it; the \
             plans are for a SoC that is older than Ascend910B",
            file_name(path)
        ));
    }
    Ok(platform)
}

/// `platform` with those values that are given.
pub(crate) fn overridden(
    mut platform: Platform,
    aiv_cores: Option<i64>,
    aic_cores: Option<i64>,
    ub_size: Option<i64>,
) -> Platform {
    platform.aiv_cores = aiv_cores.unwrap_or(platform.aiv_cores);
    platform.aic_cores = aic_cores.unwrap_or(platform.aic_cores);
    platform.ub_size = ub_size.unwrap_or(platform.ub_size);
    platform
}
