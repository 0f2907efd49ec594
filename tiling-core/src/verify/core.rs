//! What a kernel's description reports to.

use std::fmt::{self, Display};

use super::{Access, CoreUse, FindingKind, Named, Region, Report, Stage, Touch};
use crate::lookup::unknown;
use crate::split::Buffer;
use crate::{Call, DType, Error, Platform, Result, ensure};

/// The most regions of one plan. It ends the loops that hostile counts would cause.
pub(super) const MAX_REGIONS: usize = 1 << 20;

/// One core, while a kernel's description says what it does.
///
/// A description goes by the decoded bytes and the key alone, as the kernel does; one that looked
/// at the shapes could not disagree with them. The bytes may be anything, so use
/// [`checked!`](crate::checked), and [`ensure!`](crate::ensure) for what the kernel assumes: an
/// error is a finding.
pub struct Core<'a> {
    call: &'a Call,
    tensors: &'a [Named<'a>],
    count: i64,
    regions: usize,
    current: CoreUse,
    report: &'a mut Report,
}

impl<'a> Core<'a> {
    pub(super) fn new(
        call: &'a Call,
        tensors: &'a [Named<'a>],
        count: i64,
        report: &'a mut Report,
    ) -> Self {
        Self { call, tensors, count, regions: 0, current: CoreUse::default(), report }
    }

    pub(crate) fn for_each(&mut self, describe: impl Fn(&mut Self) -> Result<()>) -> Result<()> {
        while self.index() < self.count {
            describe(self)?;
            self.report.cores.push(std::mem::take(&mut self.current));
        }
        Ok(())
    }

    /// This core's index. Under [`CoreType::Mix`](crate::op::CoreType::Mix) it counts vector cores.
    pub fn index(&self) -> i64 {
        self.report.cores.len() as i64
    }

    /// The number of cores that are launched.
    pub fn count(&self) -> i64 {
        self.count
    }

    /// The SoC that the kernel is compiled for.
    pub fn platform(&self) -> &'a Platform {
        &self.call.setup.platform
    }

    /// The dtype that the kernel is compiled for; `None` if the call leaves the tensor out.
    ///
    /// # Panics
    ///
    /// If the operator declares no such tensor. That is a finding too.
    #[track_caller]
    pub fn dtype(&self, tensor: &str) -> Option<DType> {
        self.declared(tensor).unwrap_or_else(|error| panic!("{error}"));
        self.find(tensor, 0).ok().map(|named| named.desc.dtype)
    }

    /// The bytes of one element of `tensor`.
    ///
    /// # Errors
    ///
    /// If the call has no such tensor.
    ///
    /// # Panics
    ///
    /// As [`DType::size`].
    #[track_caller]
    pub fn element_size(&self, tensor: &str) -> Result<i64> {
        Ok(self.find(tensor, 0)?.desc.dtype.size())
    }

    /// The core writes `region` of an output, or of an input that the kernel updates in place. All
    /// cores together must write each element once.
    ///
    /// # Errors
    ///
    /// If the call has no such tensor, or the plan has over 2^20 regions.
    pub fn write(&mut self, tensor: &str, region: impl Into<Region>) -> Result<()> {
        self.touch(tensor, Access::Write, region.into())
    }

    /// The core reads `region` of an input, which must be in bounds.
    ///
    /// # Errors
    ///
    /// As [`write`](Self::write).
    pub fn read(&mut self, tensor: &str, region: impl Into<Region>) -> Result<()> {
        self.touch(tensor, Access::Read, region.into())
    }

    /// The core adds `region` of an input into a sum or a maximum. Once any core says so, even of
    /// an empty region, all together must reduce each element once.
    ///
    /// # Errors
    ///
    /// As [`write`](Self::write).
    pub fn reduce(&mut self, tensor: &str, region: impl Into<Region>) -> Result<()> {
        self.touch(tensor, Access::Reduce, region.into())
    }

    /// The core allocates these buffers in UB.
    pub fn hold(&mut self, buffers: impl IntoIterator<Item = Buffer>) {
        let buffers = buffers.into_iter().filter(|buffer| buffer.copies != 0);
        match self.current.stages.last_mut() {
            Some(stage) => stage.buffers.extend(buffers),
            None => self.current.stages.push(Stage { name: "", buffers: Vec::from_iter(buffers) }),
        }
    }

    /// The core frees all its buffers, and starts a stage of this name.
    pub fn stage(&mut self, name: &'static str) {
        self.current.stages.push(Stage { name, buffers: Vec::new() });
    }

    /// The core uses the first workspace up to `bytes` past the part of CANN's libraries.
    pub fn workspace(&mut self, bytes: i64) {
        self.current.workspace = self.current.workspace.max(bytes);
    }

    /// The core takes `rows × cols` elements of the first output through UB at once. For a flat
    /// run, `rows` is 1. Only pictures use this.
    pub fn tile(&mut self, rows: i64, cols: i64) {
        self.current.tile = Some((rows, cols));
    }

    /// Notes something doubtful that does not fail the plan.
    pub fn warn(&mut self, message: impl Display) {
        self.report.add(FindingKind::Warning, None, message);
    }

    fn declared(&self, name: &str) -> Result<()> {
        let signature = self.call.operator.signature();
        if signature.tensor(name).is_some() {
            return Ok(());
        }
        let names = signature.tensors().map(|param| param.name);
        Err(Error::refused(&[], unknown("tensor", name, names)))
    }

    fn find(&self, name: &str, instance: usize) -> Result<&'a Named<'a>> {
        let found = self.tensors.iter().find(|it| it.name == name && it.instance == instance);
        found.ok_or_else(|| {
            let label = super::cover::label(name, instance);
            let missing =
                || Error::refused(&[], format_args!("uses {label}, but the call has none"));
            self.declared(name).err().unwrap_or_else(missing)
        })
    }

    fn touch(&mut self, tensor: &str, access: Access, region: Region) -> Result<()> {
        self.regions += 1;
        ensure!(self.regions <= MAX_REGIONS, [], "the plan has more than {MAX_REGIONS} regions");
        let named = self.find(tensor, region.instance)?;
        // Nothing checks the shape of such an output, and a host may pass none.
        let unwritten = named.written == Some(false) && region.elements() > 0;
        let unwritten = unwritten.then(|| "declared not `written` in this call".to_owned());
        match unwritten.or_else(|| region.fault(named.desc.shape.iter().product())) {
            None => self.current.touches.push(Touch { tensor: named.name, access, region }),
            Some(fault) => {
                let (verb, label) = (access.verb(), super::cover::label(tensor, region.instance));
                let message = format!("{verb} {region} of {label}: {fault}");
                self.report.add(FindingKind::Bounds, Some(self.index()), message);
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Core<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Core").field("index", &self.index()).finish_non_exhaustive()
    }
}
