//! From addresses in a build to the kernel's files and lines.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};

use crate::Result;
use crate::error::At;

/// A module of a build, and an offset in it.
pub(crate) type Frame = (usize, u64);

#[derive(Debug)]
pub(crate) struct Places {
    modules: Vec<PathBuf>,
    /// Files in it are named from there.
    kernel_folder: PathBuf,
    stand_in: PathBuf,
    /// `None` for a frame that is not the kernel's own.
    known: Mutex<HashMap<Frame, Option<String>>>,
}

impl Places {
    pub(super) fn new(modules: Vec<PathBuf>, kernel: &Path, stand_in: PathBuf) -> Self {
        let kernel_folder =
            super::siblings::kernel_folder(kernel).or(kernel.parent()).unwrap_or(kernel).to_owned();
        Self { modules, kernel_folder, stand_in, known: Mutex::default() }
    }

    /// Looks up, in one go, the frames that [`name`](Self::name) will be asked for.
    pub(crate) fn learn(&self, frames: impl Iterator<Item = Frame>) -> Result<()> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let new: BTreeSet<Frame> = frames.filter(|frame| !known.contains_key(frame)).collect();
        for frames in Vec::from_iter(new).chunk_by(|left, right| left.0 == right.0) {
            let mut command = Command::new("addr2line");
            command
                .arg("-e")
                .arg(&self.modules[frames[0].0])
                .args(frames.iter().map(|(_, offset)| format!("{offset:x}")));
            let output = command.output().at("addr2line")?;
            let lines = String::from_utf8_lossy(&output.stdout);
            known
                .extend(frames.iter().copied().zip(lines.lines().map(|line| self.in_kernel(line))));
        }
        Ok(())
    }

    /// `file:line` of the innermost frame that is the kernel's own.
    pub(crate) fn name(&self, site: &[Frame]) -> Option<String> {
        let known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        site.iter().find_map(|frame| known.get(frame)?.clone())
    }

    fn in_kernel(&self, line: &str) -> Option<String> {
        let (file, number) = line.split(" (discriminator").next()?.rsplit_once(':')?;
        let number = number.parse::<u32>().ok().filter(|&number| number > 0)?;
        let file = Path::new(file).canonicalize().ok()?;
        let is_library = file.starts_with(&self.stand_in)
            || file.iter().any(|part| part == "c++") && file.starts_with("/usr");
        let short = file.strip_prefix(&self.kernel_folder).unwrap_or(&file);
        (!is_library).then(|| format!("{}:{number}", short.display()))
    }
}
