//! The attribute macros, documented where their examples can run. `docs/macros.md` says more.

/// Makes a struct the data that a tiling hands to its kernel.
///
/// ```
/// # use tiling_core::prelude::*;
/// #[tiling_data(size = 24)]
/// struct ScaleTilingData {
///     row_num: i64,
///     min_scale: f32,
///     #[tiling(offset = 16, name = "kL1Size")]
///     k: i64,
/// }
///
/// let bytes = ScaleTilingData { row_num: 7, ..Default::default() }.to_bytes();
/// assert_eq!(ScaleTilingData::read_from_bytes(&bytes).unwrap().row_num, 7);
/// ```
///
/// It implements [`TilingData`](crate::TilingData), `Clone`, `Copy`, `Debug` and an all-zero
/// `Default`. Write it before any `derive`. Each field is a [`Field`](crate::layout::Field).
///
/// The struct may have `repr(align)` or `repr(packed)`, and type and const parameters. To check one
/// instance of a generic struct, put the macro on an alias of it, with `size`, `max_size`, `dense`
/// or `matches`. The manual's `docs/structs.md` explains each option.
///
/// | Option | Effect |
/// |---|---|
/// | `layout = "c"` | plain C's rule, in place of that of `BEGIN_TILING_DATA_DEF` |
/// | `name = "..."` | the name in C |
/// | `size = N`, `max_size = N` | fails the build unless it has `N` bytes, or at most `N` |
/// | `dense` | fails the build on padding; implements bytemuck's traits as far as the fields allow |
/// | `zerocopy` | derives zerocopy's traits as far as the fields and `dense` allow |
/// | `matches = "path.h"` | fails the build unless that header has the same struct |
/// | `crate = path` | where `tiling_core` is |
/// | `#[tiling(offset = N)]` on a field | fails the build unless it is at `N` |
/// | `#[tiling(default = VALUE)]` on a field | its value in `Default`, in place of zero |
/// | `#[tiling(name = "...")]` on a field | the name in C, in place of its lowerCamelCase |
pub use tiling_macros::tiling_data;

/// Makes an enum usable as an attr, a key, a part of a key or a field.
///
/// ```
/// # use tiling_core::prelude::*;
/// #[tiling_enum]
/// #[repr(u32)]
/// enum RoundMode {
///     HalfEven,
///     #[tiling(name = "RTZ")]
///     TowardZero,
/// }
///
/// assert_eq!(RoundMode::HalfEven.name(), "half_even");
/// ```
///
/// It implements [`TilingEnum`](crate::TilingEnum), `Clone`, `Copy`, `Debug` and `Eq`. As an attr,
/// a variant is chosen by its name in snake_case, or by `#[tiling(name = "...")]`. A field needs an
/// integer `repr` and a variant that is 0. The options are `zerocopy`, which derives that crate's
/// traits, and `crate = path`.
pub use tiling_macros::tiling_enum;

/// Makes a struct a typed [`TilingKey`](crate::TilingKey): decimal digits, or a template key.
///
/// ```
/// # use tiling_core::prelude::*;
/// #[tiling_key(base = 1000)]
/// struct Key {
///     #[key(digit = 1, values = [1..=4])]
///     depth: u8,
///     #[key(digit = 0)]
///     aligned: bool,
/// }
///
/// assert_eq!(Key { depth: 3, aligned: true }.encode().unwrap(), 1031);
/// assert!(Key::decode(1051).is_err());
/// ```
///
/// Each field is one part of the key, and its type is a [`KeyPart`](crate::key::KeyPart). The
/// manual's `docs/keys.md` explains each option.
///
/// | Option | Effect |
/// |---|---|
/// | `base = N` | is added to every decimal key |
/// | `template` | packs the fields from bit 0 up, as `GET_TPL_TILING_KEY` does |
/// | `only = PATTERN` | the combinations that have a kernel |
/// | `matches = "key.h"` | fails the build unless that header declares the same template key, and selects all of ours |
/// | `crate = path` | where `tiling_core` is |
/// | `#[key(digit = D, width = W)]` | takes `W` digits, by default one, starting `D` places from the right |
/// | `#[key(bits = B)]` | makes it a template's `UINT`: `B` bits hold the value's position in `values` |
/// | `#[key(values = [A, B..=C])]` | the values allowed |
/// | `#[key(none = N)]` | on an `Option`, the number that stands for `None` |
pub use tiling_macros::tiling_key;

/// Registers a function as an operator's tiling, or as one of its strategies.
///
/// The parameters declare the operator's inputs, outputs and attrs, each in the order in which CANN
/// passes them. An operator can also have several tiling functions, called strategies. Each of
/// those takes only a reference to an [`op_args`] struct. The manual's `docs/signatures.md` and
/// `docs/strategies.md` explain each option.
///
/// ```
/// # use tiling_core::prelude::*;
/// # #[tiling_data] struct NegateTilingData { length: i64 }
/// #[op_tiling(Negate, soc = [Ascend910B])]
/// fn negate(
///     platform: &Platform,
///     #[input(dtype = [F16, F32], nonempty)] x: Tensor,
///     #[output(shape = x, dtype = x)] y: Tensor,
/// ) -> Result<Plan<NegateTilingData>> {
///     let length = x.elements();
///     Ok(Plan::new(length.min(platform.aiv_cores), NegateTilingData { length }))
/// }
/// ```
///
/// | Option, after the operator's name | Effect |
/// |---|---|
/// | `soc = [Family, ...]`, `when = fn(&Platform) -> bool` | the platforms on which it is tried |
/// | `args = Args` | the [`op_args`] struct, if the function takes another type that is made from it with `TryFrom` |
/// | `priority = N` | the lowest runs first; the default is 0 |
/// | `keys = PATTERN` | the values of its key type that it may return |
/// | `core_type = Vector`, `Cube` or `Mix` | the [cores](crate::op::CoreType) of one block |
/// | `kernel = fn(&mut Core, &Data, Key) -> Result<()>` | what the kernel does, to [`verify`](crate::verify) |
/// | `engine = ENGINE` | takes that description from an engine of `tiling-engines` |
/// | `kernel_file = "name"` | the kernel's file on its SoCs, for a generated `OpDef` |
/// | `cores = Vector` | says that the operator uses [no cube core](crate::op::Cores) |
/// | `matches = "op_def.cpp"` | fails the build where that `OpDef`, or an ini of `op_build`, differs |
/// | `matches_soc = [Family, ...]` | the SoCs of that file to compare; the default is all |
/// | `crate = path` | where `tiling_core` is |
///
/// Below the macro, each `#[combinations(of = [x, y], dtypes = [[F16, I8], ...])]` lists the dtypes
/// that may go together. It can also have `formats`, `soc` and `when`.
///
/// | Parameter | Types | Options |
/// |---|---|---|
/// | `#[input]` | [`Tensor`](crate::Tensor), [`HostTensor`](crate::HostTensor), [`StridedTensor`](crate::StridedTensor), or an `Option` or [`TensorList`](crate::TensorList) of one | `dtype`, `shape`, `rank`, `format`, `nonempty`, `name`, `read` |
/// | `#[output]` | the same | `dtype`, `shape`, `rank`, `format`, `nonempty`, `name`, `written`, `in_place` |
/// | `#[attr]` | `i64`, `f32`, `bool`, `&str`, `DType`, a [`tiling_enum`] enum, slices | `default`, `one_of`, `range`, `examples`, `name` |
/// | `#[compile_info]` | a reference to a [`CompileInfo`](crate::CompileInfo) | |
/// | none | `&Platform`, [`Determinism`](crate::Determinism) | |
#[cfg(feature = "host")]
pub use tiling_macros::op_tiling;

/// Declares the arguments that an operator's strategies share.
///
/// The fields are written as the parameters of [`op_tiling`] are, and the struct has one lifetime.
/// It takes `#[combinations]`, and the options `cores`, `matches`, `matches_soc` and `crate`.
///
/// ```
/// # use tiling_core::prelude::*;
/// # #[tiling_data] struct SumTilingData { length: i64 }
/// #[op_args(Sum)]
/// struct Args<'a> {
///     #[input]
///     x: Tensor<'a>,
/// }
///
/// #[op_tiling(Sum, priority = 10)]
/// fn one_core(args: &Args) -> Result<Plan<SumTilingData>> {
///     if args.x.elements() > 4096 {
///         decline!("takes at most 4096 elements");
///     }
///     Ok(Plan::new(1, SumTilingData { length: args.x.elements() }))
/// }
/// ```
#[cfg(feature = "host")]
pub use tiling_macros::op_args;
