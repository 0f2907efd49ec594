//! Launches of the kernels in `tests/kernels`.

use std::fs;
use std::path::PathBuf;

use tiling_core::op::{Arity, Launch};
use tiling_core::verify::{Finding, FindingKind, Report};
use tiling_core::{DType, Platform, TensorDesc};
use tiling_trace::{Argument, Invocation, Kernel};

pub(crate) fn path(file: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/kernels", file].iter().collect()
}

pub(crate) fn kernel(file: &str) -> Kernel {
    Kernel::new(path(file))
}

pub(crate) fn floats(count: i64) -> TensorDesc {
    TensorDesc::new(DType::F32, [count])
}

pub(crate) fn one(name: &str, tensor: TensorDesc) -> Argument {
    Argument::new(name, Arity::Required, vec![tensor])
}

/// A call and its plan, whose struct is the `Split` of `split.h`.
#[derive(Clone)]
pub(crate) struct Case {
    pub(crate) soc: &'static str,
    pub(crate) inputs: Vec<Argument>,
    pub(crate) outputs: Vec<Argument>,
    pub(crate) key: u64,
    pub(crate) blocks: u32,
    pub(crate) workspace: u64,
    pub(crate) schedule_mode: Option<u32>,
    pub(crate) total: i64,
    pub(crate) per_core: i64,
    pub(crate) tile: i64,
    pub(crate) buffer_bytes: i64,
}

impl Case {
    /// `total` floats in and out, split evenly, with a buffer that holds a tile.
    pub(crate) fn new(key: u64, total: i64, blocks: u32, tile: i64) -> Self {
        Self {
            soc: "Ascend910B3",
            inputs: vec![one("x", floats(total))],
            outputs: vec![one("y", floats(total))],
            key,
            blocks,
            workspace: 0,
            schedule_mode: None,
            total,
            per_core: (total + i64::from(blocks) - 1) / i64::from(blocks),
            tile,
            buffer_bytes: 4 * tile,
        }
    }

    pub(crate) fn try_on(&self, kernel: &Kernel) -> tiling_trace::Result<Report> {
        let platform = Platform::named(self.soc)?;
        let mut launch = Launch::new(self.key, self.blocks, &[self.workspace])?;
        launch.schedule_mode = self.schedule_mode;
        let data = [self.total, self.per_core, self.tile, self.buffer_bytes].map(i64::to_le_bytes);
        let mut invocation = Invocation::new("Test", &platform, &launch, data.as_flattened());
        (invocation.inputs, invocation.outputs) = (self.inputs.clone(), self.outputs.clone());
        kernel.trace(&invocation)
    }

    pub(crate) fn on(&self, kernel: &Kernel) -> Report {
        self.try_on(kernel).unwrap()
    }
}

/// `file:line` of the line that has the comment `at: mark`.
pub(crate) fn line(mark: &str) -> String {
    let files = fs::read_dir(path("")).unwrap().map(|entry| entry.unwrap().path());
    let mut found = files.filter_map(|file| {
        let text = fs::read_to_string(&file).ok()?;
        let index = text.lines().position(|line| line.ends_with(&format!("// at: {mark}")))?;
        Some(format!("{}:{}", file.file_name()?.display(), index + 1))
    });
    found.next().unwrap_or_else(|| panic!("no line is marked {mark}"))
}

pub(crate) trait Expect {
    /// Nothing is found, not even a warning.
    fn is_clean(&self);
    /// It has a finding of this kind, on this core and marked line, whose message has `words`.
    fn finds(&self, kind: FindingKind, core: i64, mark: &str, words: &str) -> &Self;
}

impl Expect for Report {
    #[track_caller]
    fn is_clean(&self) {
        assert!(self.findings.is_empty(), "{self}");
        assert!(self.cores.iter().any(|core| core.elements_written() > 0));
    }

    #[track_caller]
    fn finds(&self, kind: FindingKind, core: i64, mark: &str, words: &str) -> &Self {
        let place = line(mark) + ": ";
        let fits = |it: &Finding| {
            (it.kind, it.core) == (kind, Some(core))
                && it.message.starts_with(&place)
                && it.message.contains(words)
        };
        assert!(
            self.findings.iter().any(fits),
            "no {kind:?} on core {core} at {place}{words}\n{self}"
        );
        assert!(kind == FindingKind::Warning || !self.is_ok());
        self
    }
}
