//! What a tiling returns.

use super::{Launch, MAX_WORKSPACES, PlanData};
use crate::error::cold;
use crate::key::KeyError;
use crate::layout::StructLayout;
use crate::platform::MAX_CORES;
use crate::signature::frame::Frame;
use crate::{Error, Result, TilingKey};

/// What a tiling returns: the struct, the key, the number of blocks, and what else a launch needs.
///
/// ```
/// # use tiling_core::prelude::*;
/// # #[tiling_data] struct Rows { count: i64 }
/// # #[tiling_enum] enum Variant { Small, Large }
/// let plan: Plan<Rows, Variant> =
///     Plan::new(40, Rows { count: 4096 }).key(Variant::Large).workspace(16 << 20);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Plan<D, K = ()> {
    data: D,
    key: K,
    block_dim: i64,
    fill: Option<fn(&mut D)>,
    /// Holds the rest as it was given; `emit` checks it.
    launch: Launch,
}

impl<D> Plan<D> {
    /// A plan on `block_dim` blocks, with key 0 and no workspace.
    #[inline(always)]
    pub fn new(block_dim: i64, data: D) -> Self {
        Self { data, key: (), block_dim, fill: None, launch: Launch::default() }
    }

    /// Selects the kernel variant.
    #[inline(always)]
    pub fn key<K: TilingKey>(self, key: K) -> Plan<D, K> {
        Plan {
            data: self.data,
            key,
            block_dim: self.block_dim,
            fill: self.fill,
            launch: self.launch,
        }
    }
}

macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident: $ty:ty $(= $default:expr)?,)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $name(mut self, value: $ty) -> Self {
            self.launch.$name = Some(value);
            self
        }
    )*};
}

impl<D, K> Plan<D, K> {
    /// Adds a workspace. The first must include [`lib_workspace`](crate::Platform::lib_workspace)
    /// if the kernel uses it at all.
    #[inline(always)]
    pub fn workspace(mut self, bytes: i64) -> Self {
        if let Some(size) = self.launch.workspace_sizes.get_mut(self.launch.workspace_count) {
            *size = bytes.cast_unsigned();
        }
        self.launch.workspace_count += 1;
        self
    }

    /// Has `fill` complete the struct once it is in the host's buffer, which spares long lists a
    /// copy. It works from the fields that are already set.
    ///
    /// ```
    /// # use tiling_core::prelude::*;
    /// #[tiling_data]
    /// struct Runs {
    ///     length: i64,
    ///     starts: [i64; 64],
    /// }
    ///
    /// let plan = Plan::new(64, Runs { length: 512, ..Default::default() }).fill_in_place(|runs| {
    ///     runs.starts.iter_mut().zip(0..).for_each(|(start, core)| *start = core * runs.length);
    /// });
    /// ```
    #[inline(always)]
    pub fn fill_in_place(mut self, fill: fn(&mut D)) -> Self {
        self.fill = Some(fill);
        self
    }

    crate::__with_launch_options!(setters);
}

/// The return type of a tiling.
#[diagnostic::on_unimplemented(
    message = "a tiling returns `Result<Plan<Data, Key>>`, not `{Self}`"
)]
#[doc(hidden)]
pub trait Outcome {
    type Data: PlanData<Self::Key>;
    type Key: TilingKey;

    /// Checks the plan and writes it out. After an error the frame is unchanged.
    fn emit(self, frame: &mut Frame<'_>, declared: impl Fn(Self::Key) -> bool) -> Result<()>;
}

impl<D: PlanData<K>, K: TilingKey> Outcome for Result<Plan<D, K>> {
    type Data = D;
    type Key = K;

    #[inline(always)]
    fn emit(self, frame: &mut Frame<'_>, declared: impl Fn(K) -> bool) -> Result<()> {
        // The plan is read in place, since a move would copy its arrays. Nothing may unwind
        // meanwhile, or the optimiser keeps all of it in memory for the sake of dropping `self`.
        let Ok(plan) = &self else { return self.map(drop) };
        let written = plan.write(frame, declared);
        std::mem::forget(self);
        written.map_err(|fault| cold(move || fault.into_error()))
    }
}

/// Why a plan cannot be launched.
enum Fault {
    Key(KeyError),
    /// What is out of range, its value, and the least and most allowed.
    Range(&'static str, i64, i64, i64),
    /// The plan's struct, and that of its key.
    Struct(&'static StructLayout, &'static StructLayout),
    Capacity(&'static StructLayout, usize),
}

impl<D: PlanData<K>, K: TilingKey> Plan<D, K> {
    #[inline(always)]
    fn write(&self, frame: &mut Frame<'_>, declared: impl Fn(K) -> bool) -> Result<(), Fault> {
        let &Self { ref data, key, block_dim, ref launch, .. } = self;
        let tiling_key = key.encode().map_err(Fault::Key)?;
        if !declared(key) {
            return Err(Fault::Key(crate::key::codec::undeclared::<K>(tiling_key)));
        }
        if !(1..=MAX_CORES).contains(&block_dim) {
            return Err(Fault::Range("a block dim", block_dim, 1, MAX_CORES));
        }
        let count = launch.workspace_count;
        let Some(sizes) = launch.workspace_sizes.get(..count) else {
            return Err(Fault::Range("a workspace count", count as i64, 0, MAX_WORKSPACES as i64));
        };
        if let Some(bytes) = sizes.iter().map(|size| size.cast_signed()).find(|&bytes| bytes < 0) {
            return Err(Fault::Range("a workspace size", bytes, 0, i64::MAX));
        }
        let (position, chosen) = (data.position(), D::position_for(key));
        let layout = D::STRUCTS[position];
        if position != chosen {
            return Err(Fault::Struct(layout, D::STRUCTS[chosen]));
        }
        let Some(bytes) = frame.data.get_mut(..layout.size) else {
            return Err(Fault::Capacity(layout, frame.data.len()));
        };

        match self.fill {
            None => data.write(bytes),
            Some(fill) => data.write_filled(bytes, fill),
        }
        frame.position = position;
        let out = &mut *frame.launch;
        out.tiling_key = tiling_key;
        out.block_dim = block_dim as u32;
        out.workspace_count = count;
        out.workspace_sizes[..count].copy_from_slice(sizes);
        out.copy_options_from(launch);
        Ok(())
    }
}

impl Fault {
    fn into_error(self) -> Error {
        match self {
            Self::Key(error) => error.into(),
            Self::Range(what, value, min, max) => Error::bug(format_args!(
                "the plan has {what} of {value}, but {min} to {max} is allowed"
            )),
            Self::Struct(given, chosen) => Error::bug(format_args!(
                "the plan has a `{}`, but the kernel of its key reads a `{}`",
                given.name, chosen.name
            )),
            Self::Capacity(StructLayout { name, size, .. }, capacity) => Error::refused(
                &["capacity"],
                format_args!("is {capacity} bytes, but `{name}` has {size}"),
            ),
        }
    }
}
