//! What a kernel's DAG needs of UB.

use std::ops::RangeInclusive;

use tiling_core::prelude::*;

use crate::Expand;

/// A vector instruction works on this many bytes at once.
const REPEAT_BYTES: i64 = 256;

/// The numbers that C++ takes from a kernel's DAG, for one dtype and key.
///
/// Nothing on the host can check them, and one buffer too few overruns UB. So compile the kernel
/// with the header that [`tiling_core::cpp::assertions`] writes, which compares them with the DAG.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Dag {
    cpp_type: &'static str,
    pub(crate) buffers: i64,
    pub(crate) narrowest: i64,
    pub(crate) widest: i64,
    extra_bytes: i64,
    extra_buffers: i64,
    loads: Option<&'static [usize]>,
    pub(crate) scalars: usize,
    ub_broadcast_buffers: Option<i64>,
    pub(crate) packs_nibbles: bool,
}

impl Dag {
    /// The DAG that the kernel calls `cpp_type`, which may use macros such as `DTYPE_X`.
    ///
    /// `buffers` is its `BufferNum`, or on the broadcast engine its `GetBufferNum<true, true>()`.
    /// `widths` is `MinDtypeBytes..=MaxDtypeBytes`.
    ///
    /// # Panics
    ///
    /// Unless there are 1 to 32 buffers, and the widths rise and are 1, 2, 4 or 8.
    #[inline] // Its checks fold, which saves 5% or more of an elementwise call.
    #[track_caller]
    pub fn new(cpp_type: &'static str, buffers: i64, widths: RangeInclusive<i64>) -> Self {
        let (narrowest, widest) = widths.into_inner();
        assert!((1..=32).contains(&buffers), "a DAG has 1 to 32 buffers, not {buffers}");
        assert!(
            matches!((narrowest, widest), (1 | 2 | 4 | 8, 1 | 2 | 4 | 8)) && narrowest <= widest,
            "the widths of a DAG rise and are 1, 2, 4 or 8 bytes, unlike {narrowest}..={widest}"
        );
        Self {
            cpp_type,
            buffers,
            narrowest,
            widest,
            extra_bytes: 0,
            extra_buffers: 0,
            loads: None,
            scalars: 0,
            ub_broadcast_buffers: None,
            packs_nibbles: false,
        }
    }

    /// Keeps `bytes` of UB free for what the DAG's nodes call: the `extraSize` of `DoTiling`.
    pub const fn extra_bytes(self, bytes: i64) -> Self {
        Self { extra_bytes: bytes, ..self }
    }

    /// Keeps room for `count` more buffers: the `extraBufferNum` of `DoTiling`.
    pub const fn extra_buffers(self, count: i64) -> Self {
        Self { extra_buffers: count, ..self }
    }

    /// The inputs that the DAG loads as tensors, by position, in the order of its `CopyIn` or
    /// `CopyInBrc` nodes. The default is all, in order. Leave out an input that has a `ScalarAttr`,
    /// or that the kernel never reads.
    pub const fn loads(self, inputs: &'static [usize]) -> Self {
        Self { loads: Some(inputs), ..self }
    }

    /// On the broadcast engine, the number of the DAG's `Var`s. Each call must give as many.
    pub const fn scalars(self, count: usize) -> Self {
        Self { scalars: count, ..self }
    }

    /// On the broadcast engine, the DAG's `GetBufferNum<false, true>()`. The default is one more
    /// buffer for each load, which holds at `MemLevel::LEVEL_2`.
    pub const fn ub_broadcast_buffers(self, count: i64) -> Self {
        Self { ub_broadcast_buffers: Some(count), ..self }
    }

    /// On the elementwise engine, the DAG takes two elements of 4 bits for one byte, as under
    /// `DoTiling4Bits`.
    pub const fn packs_nibbles(self) -> Self {
        Self { packs_nibbles: true, ..self }
    }

    /// The positions of the loaded inputs, among `inputs` in all.
    pub(crate) fn loaded(&self, inputs: usize) -> impl ExactSizeIterator<Item = usize> {
        (0..self.loads.map_or(inputs, <[_]>::len)).map(move |load| {
            let input = self.loads.map_or(load, |loads| loads[load]);
            assert!(input < inputs, "the DAG loads input {input}, but the engine has {inputs}");
            input
        })
    }

    /// The same, for an engine whose structs have `LOADS` rows.
    pub(crate) fn loads_as_array<const INPUTS: usize, const LOADS: usize>(&self) -> [usize; LOADS] {
        let mut loaded = self.loaded(INPUTS);
        let count = loaded.len();
        assert!(
            count == LOADS,
            "the `Dag` loads {count} inputs, but the engine's type says {LOADS}"
        );
        std::array::from_fn(|_| loaded.next().unwrap_or_default())
    }

    /// The buffers of a kernel that expands its `loads` in this way.
    pub(crate) fn buffers_to_expand(&self, expand: Expand, loads: usize) -> i64 {
        match expand {
            Expand::WhileLoading => self.buffers,
            Expand::InUb => self.ub_broadcast_buffers.unwrap_or(self.buffers + loads as i64),
        }
    }

    /// The UB that one element of a tile takes, in `buffers` and the extra ones.
    pub(crate) fn bytes_per_element(&self, buffers: i64) -> i64 {
        (buffers + self.extra_buffers) * self.widest
    }

    /// The elements of one instruction on the narrowest dtype.
    pub(crate) fn repeat(&self) -> i64 {
        REPEAT_BYTES / self.narrowest
    }

    /// The most elements that each of `buffers` can have, in whole `unit`s.
    pub(crate) fn capacity(&self, platform: &Platform, buffers: i64, unit: i64) -> Result<i64> {
        self.reserve(platform, buffers, unit)?;
        let free = platform.ub_size - self.extra_bytes;
        Ok((free / self.bytes_per_element(buffers)).align_down(unit))
    }

    /// Whether UB holds the extras and `buffers` of `elements` each.
    pub(crate) fn fits(&self, platform: &Platform, buffers: i64, elements: i64) -> bool {
        elements * self.bytes_per_element(buffers) + self.extra_bytes <= platform.ub_size
    }

    /// Refuses the platform unless it [`fits`](Self::fits).
    pub(crate) fn reserve(&self, platform: &Platform, buffers: i64, elements: i64) -> Result<()> {
        ensure!(
            self.fits(platform, buffers, elements),
            [platform],
            "ub_size is {}, but the kernel needs {} buffers of {} bytes, and {} bytes besides",
            platform.ub_size,
            buffers + self.extra_buffers,
            elements * self.widest,
            self.extra_bytes
        );
        Ok(())
    }

    /// The core allocates `buffers` of `elements` each.
    pub(crate) fn hold(&self, core: &mut Core<'_>, buffers: i64, elements: i64) -> Result<()> {
        let bytes = checked!(elements * self.widest)?;
        core.hold([Buffer::new("tile", bytes).times(buffers)]);
        core.keep_free(checked!(self.extra_bytes + self.extra_buffers * bytes)?);
        Ok(())
    }

    /// The C++ that says that the DAG's `member` is `value`.
    pub(crate) fn assume(&self, member: &str, value: impl std::fmt::Display) -> String {
        format!("{}::{member} == {value}", self.cpp_type)
    }

    pub(crate) fn assume_widths(&self) -> [String; 2] {
        [self.assume("MinDtypeBytes", self.narrowest), self.assume("MaxDtypeBytes", self.widest)]
    }
}
