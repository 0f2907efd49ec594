//! What a kernel's description reports to.

use std::fmt::{self, Display};
use std::ops::Range;

use super::tensors::{Tensors, label};
use super::{Access, CoreUse, FindingKind, Region, Report, Stage, Touch};
use crate::lookup::unknown;
use crate::signature::{AttrValue, Signature};
use crate::split::Buffer;
use crate::{DType, Error, Platform, Result, TensorDesc, ensure};

/// The most regions of one plan. It ends the loops that hostile counts would cause.
const MAX_REGIONS: usize = 1 << 20;

/// One core, while a kernel's description says what it does.
///
/// A description goes by the decoded bytes and the key alone, as the kernel does; one that looked
/// at the shapes could not disagree with them. The bytes may be anything, so use
/// [`checked!`](crate::checked), and [`ensure!`](crate::ensure) for what the kernel assumes: an
/// error is a finding.
pub struct Core<'a> {
    platform: &'a Platform,
    pub(super) tensors: &'a Tensors<'a>,
    /// By position, with the defaults filled in.
    pub(super) attrs: &'a [AttrValue],
    count: i64,
    regions: usize,
    current: CoreUse,
    pub(super) report: &'a mut Report,
}

impl<'a> Core<'a> {
    pub(crate) fn new(
        platform: &'a Platform,
        tensors: &'a Tensors<'a>,
        attrs: &'a [AttrValue],
        count: i64,
        report: &'a mut Report,
    ) -> Self {
        Self { platform, tensors, attrs, count, regions: 0, current: CoreUse::default(), report }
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
        self.platform
    }

    /// The operator's declaration, for a description that serves many operators.
    pub fn signature(&self) -> &'static Signature {
        self.tensors.signature
    }

    /// The dtype that the kernel is compiled for; `None` if the call leaves the tensor out.
    ///
    /// # Panics
    ///
    /// If the operator declares no such tensor. That is a finding too.
    #[track_caller]
    pub fn dtype(&self, tensor: &str) -> Option<DType> {
        let named = self.tensors.named(tensor).unwrap_or_else(|error| panic!("{error}"));
        named.tensors.first().map(|tensor| tensor.dtype)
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
        Ok(self.tensors.named(tensor)?.instance(0)?.dtype.size())
    }

    /// The core writes `region` of an output, or of an input that the kernel updates in place. All
    /// cores together must write each element, and none twice without a [`barrier`](Self::barrier)
    /// between.
    ///
    /// # Errors
    ///
    /// If the call has no such tensor, or the plan has over 2^20 regions.
    pub fn write(&mut self, tensor: &str, region: impl Into<Region>) -> Result<()> {
        self.touch(tensor, Access::Write, region.into())
    }

    /// As [`write`](Self::write), in a tensor whose other elements keep their values. Once any core
    /// says so, even of an empty region, the tensor may have gaps.
    ///
    /// # Errors
    ///
    /// As [`write`](Self::write).
    pub fn update(&mut self, tensor: &str, region: impl Into<Region>) -> Result<()> {
        self.touch(tensor, Access::Update, region.into())
    }

    /// The core writes `region` with the same values that another core's [`write`](Self::write)
    /// puts there, so their order does not matter. It neither overlaps that write nor fills a gap.
    ///
    /// # Errors
    ///
    /// As [`write`](Self::write).
    pub fn rewrite(&mut self, tensor: &str, region: impl Into<Region>) -> Result<()> {
        self.touch(tensor, Access::Rewrite, region.into())
    }

    /// The core writes or adds to places in `tensor` that only the device knows. The tensor, or each
    /// one of a list, may then have gaps.
    ///
    /// # Errors
    ///
    /// As [`write`](Self::write).
    pub fn scatter(&mut self, tensor: &str) -> Result<()> {
        self.touch(tensor, Access::Scatter, (0..0).into())
    }

    /// The core adds to `region` atomically, as any number of cores may. If another core writes
    /// those elements, a [`barrier`](Self::barrier) must lie between. If the plan turns
    /// [`atomic_clean`](crate::Plan::atomic_clean) off, the cores must write all elements too.
    ///
    /// # Errors
    ///
    /// As [`write`](Self::write).
    pub fn atomic_add(&mut self, tensor: &str, region: impl Into<Region>) -> Result<()> {
        self.touch(tensor, Access::Add, region.into())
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
            None => self.current.stages.push(Stage::new("", buffers)),
        }
    }

    /// The core needs `bytes` of UB beyond its buffers, for what it does not allocate itself: the
    /// scratch of a library call, or the cache of SIMT code.
    pub fn keep_free(&mut self, bytes: i64) {
        self.current.kept_free = self.current.kept_free.max(bytes);
    }

    /// The core uses these `bytes` of the buffer that it last held under this name in this stage.
    ///
    /// # Errors
    ///
    /// If it holds no such buffer.
    pub fn use_buffer(&mut self, name: &str, bytes: Range<i64>) -> Result<()> {
        let held = self.current.stages.last().map_or(&[][..], |stage| &stage.buffers);
        let Some(buffer) = held.iter().rfind(|buffer| buffer.name == name) else {
            return Err(Error::refused(
                &[],
                unknown("buffer", name, held.iter().map(|it| it.name)),
            ));
        };
        let size = Buffer::new(buffer.name, buffer.bytes).footprint();
        if bytes.end < bytes.start || (!bytes.is_empty() && (bytes.start < 0 || bytes.end > size)) {
            let message = format!("uses bytes {bytes:?} of the buffer `{name}`, which has {size}");
            self.fault(FindingKind::Buffer, message);
        }
        Ok(())
    }

    /// The core waits until all others are here too, as in `SyncAll`. So every core must say it
    /// equally often, the SoC must have a core for each block, and the plan needs
    /// [`schedule_mode`](crate::Plan::schedule_mode) 1.
    pub fn barrier(&mut self) {
        self.current.barriers = self.current.barriers.saturating_add(1);
    }

    /// The core frees all its buffers, and starts a stage of this name.
    pub fn stage(&mut self, name: &'static str) {
        self.current.stages.push(Stage::new(name, []));
    }

    /// The core uses the first workspace up to `bytes` past the part of CANN's libraries.
    pub fn workspace(&mut self, bytes: i64) {
        self.current.workspace = self.current.workspace.max(bytes);
        self.current.takes_workspace = true;
    }

    /// The core takes `rows × cols` elements of the first output through UB at once. For a flat
    /// run, `rows` is 1. Only pictures use this.
    pub fn tile(&mut self, rows: i64, cols: i64) {
        self.current.tile = Some((rows, cols));
    }

    /// The kernel cannot work with this plan. Unlike an error, this lets the description go on, so
    /// that the report has the plan's other faults too.
    pub fn fail(&mut self, message: impl Display) {
        self.fault(FindingKind::Kernel, message);
    }

    /// Notes something doubtful that does not fail the plan.
    pub fn warn(&mut self, message: impl Display) {
        self.report.add(FindingKind::Warning, None, message);
    }

    pub(super) fn fault(&mut self, kind: FindingKind, message: impl Display) {
        self.report.add(kind, Some(self.index()), message);
    }

    fn touch(&mut self, tensor: &str, access: Access, region: Region) -> Result<()> {
        self.regions += 1;
        ensure!(self.regions <= MAX_REGIONS, [], "the plan has more than {MAX_REGIONS} regions");
        let named = self.tensors.named(tensor)?;
        let desc = named.instance(region.instance)?;
        let span = desc.to_ref().span().unwrap_or(0);
        let region = region.without_spare_bits(span, desc.dtype);
        // Nothing checks the shape of such an output, and a host may pass none.
        let unwritten =
            named.written == Some(false) && (region.elements() > 0 || access == Access::Scatter);
        let unwritten = unwritten.then(|| "declared not `written` in this call".to_owned());
        let outside = unwritten.or_else(|| region.fault(span));
        let is_inside = outside.is_none();
        let fault = outside.map(|fault| (FindingKind::Bounds, fault));
        if let Some((kind, fault)) = fault.or_else(|| self.misshapen(desc, access, &region)) {
            let (verb, label) = (access.verb(), label(tensor, region.instance));
            self.fault(kind, format_args!("{verb} {region} of {label}: {fault}"));
        }
        if is_inside {
            let touch = Touch::new(named.name, access, region);
            self.current.touches.push(Touch { barriers: self.current.barriers, ..touch });
        }
        Ok(())
    }

    /// What is wrong with the runs of a region that is in bounds.
    fn misshapen(
        &self,
        tensor: &TensorDesc,
        access: Access,
        region: &Region,
    ) -> Option<(FindingKind, String)> {
        if !matches!(access, Access::Read | Access::Add) && region.overlaps_itself() {
            return Some((FindingKind::Overlap, "the runs overlap each other".to_owned()));
        }
        let (dtype, span) = (tensor.dtype, tensor.to_ref().span().unwrap_or(0));
        if access.changes()
            && let Some(index) = region.cut_in_byte(span, dtype)
        {
            let fault = format!(
                "{dtype} element {index} shares a byte with the one before it, but a store takes \
                 whole bytes"
            );
            return Some((FindingKind::Alignment, fault));
        }
        if !region.in_blocks || region.elements() == 0 {
            return None;
        }
        let (length, block) = (region.run_length(), self.platform().ub_block_size);
        let bits = i128::from(length) * i128::from(dtype.bits());
        bits.checked_rem(i128::from(8 * block)).filter(|&rest| rest != 0).map(|_| {
            let bytes = dtype.bytes(length);
            let fault =
                format!("a run has {bytes} bytes, but the copy moves only whole blocks of {block}");
            (FindingKind::Alignment, fault)
        })
    }
}

impl fmt::Debug for Core<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Core").field("index", &self.index()).finish_non_exhaustive()
    }
}
