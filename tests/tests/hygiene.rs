//! The macros in a hostile scope: no prelude, standard names taken, and the core crate renamed.

#![forbid(unsafe_code)]
#![deny(warnings)]
#![no_implicit_prelude]

// From here on `::tiling_core` is another crate, so a path that ignores `crate = ...` fails.
#[expect(unused_extern_crates)]
extern crate alloc as tiling_core;
extern crate tiling_core as renamed;

#[expect(dead_code, non_camel_case_types, unused_macros)]
mod hostile {
    use ::core::primitive as real;

    macro_rules! shadow {
        (types $($ty:ident)*; macros $($name:ident)*) => {
            $(struct $ty;)*
            $(macro_rules! $name { () => {} })*
        };
    }
    shadow! {
        types bool i8 i64 i128 u8 u32 u64 usize str core std linkme Option Some None Result Ok Err
            Vec Box Default Clone Copy Debug Into Fn Send Sync Field Type Entry;
        macros concat stringify matches file line unreachable panic assert vec format
    }

    #[::renamed::tiling_enum(crate = ::renamed)]
    #[repr(u8)]
    pub(super) enum Mode {
        None,
        Some,
    }

    /// Has two lines
    /// of docs.
    #[::renamed::tiling_data(crate = ::renamed, size = 8, max_size = 8, dense)]
    pub(super) struct Data {
        pub(super) mode: Mode,
        #[tiling(offset = 1)]
        pub(super) rest: [real::u8; 7],
    }

    #[::renamed::tiling_key(crate = "::renamed", base = 100, only = Self { mode: Mode::Some, .. })]
    pub(super) struct Digits {
        #[key(digit = 0)]
        mode: Mode,
        #[key(digit = 1, values = [1..=2])]
        depth: real::u8,
    }

    #[::renamed::tiling_key(crate = ::renamed, template)]
    pub(super) struct Packed {
        flag: real::bool,
        #[key(bits = 1, values = [4, 8])]
        tile: real::u32,
    }

    #[::renamed::op_tiling(Alone, crate = ::renamed, soc = [Ascend910B], kernel = kernel)]
    fn alone(
        platform: &::renamed::Platform,
        #[input(dtype = [::renamed::DType::F16], rank = 1.., format = [ND], nonempty)]
        x: ::renamed::Tensor,
        #[output(shape = x, dtype = x, written = depth > 0)] y: ::renamed::Tensor,
        #[attr(default = 2, range = 1..3, examples = [1])] depth: real::i64,
        #[attr(default = Mode::Some, one_of = [Mode::Some])] mode: Mode,
    ) -> ::renamed::Result<::renamed::Plan<Data, Digits>> {
        ::renamed::ensure!(depth > 0, [depth], "is {depth}");
        let plan =
            ::renamed::Plan::new(::renamed::checked!(depth * 2)?, Data { mode, rest: [1; 7] });
        ::renamed::Result::Ok(plan.key(Digits { mode, depth: 2 }))
    }

    fn kernel(_: &mut ::renamed::verify::Core, _: &Data, _: Digits) -> ::renamed::Result<()> {
        ::renamed::Result::Ok(())
    }

    struct Info;

    impl ::renamed::CompileInfo for Info {
        fn parse(_: &real::str, _: &::renamed::Platform) -> ::renamed::Result<Self> {
            ::renamed::Result::Ok(Self)
        }
    }

    #[::renamed::op_args(Shared, crate = ::renamed)]
    struct Args<'a> {
        #[compile_info]
        info: &'a Info,
    }

    #[::renamed::op_tiling(Shared, crate = ::renamed, when = |_| true, keys = Packed { flag: true, .. })]
    fn shared(_: &Args) -> ::renamed::Result<::renamed::Plan<Data, Packed>> {
        let plan = ::renamed::Plan::new(1, Data { mode: Mode::None, rest: [0; 7] });
        ::renamed::Result::Ok(plan.key(Packed { flag: true, tile: 8 }))
    }
}

#[::core::prelude::v1::test]
fn the_operators_run() -> ::renamed::Result<()> {
    let call = ::renamed::Call::new("Alone", "Ascend910B3")?;
    let plan = call.tensor("x", ::renamed::DType::F16, [4])?.plan()?;
    ::core::assert_eq!((plan.launch.tiling_key, plan.launch.block_dim), (121, 4));
    ::core::assert_eq!(plan.data, [1; 8]);
    let plan = ::renamed::Call::new("Shared", "Ascend910B3")?.plan()?;
    ::core::assert_eq!(plan.launch.tiling_key, 0b11);
    ::renamed::Result::Ok(())
}
