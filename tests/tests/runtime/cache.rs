//! The cache: against a simple model, and at the edges of its key.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tiling_core::DType::{F16, F32, I8, U8};
use tiling_core::Operand::{Absent, List};
use tiling_core::runtime::CacheStatus::{self, Disabled, Hit, Missed};
use tiling_core::runtime::{Node, Options};
use tiling_core::{Format, Operand, TensorRef};

use crate::probe::{REFUSED, RUNS, half, node, refusal, setup};

/// A call, in a form that is equal exactly when the calls are.
#[derive(Clone, Debug, PartialEq)]
enum Step {
    General { dim: i64, wide: bool, bias: bool, value: Option<Option<u8>> },
    Symbolic(i64),
}

impl Step {
    fn any() -> impl Strategy<Value = Self> {
        let value = prop::option::weighted(0.3, prop::option::weighted(0.8, 0..2u8));
        let general = (2..9i64, any::<bool>(), prop::bool::weighted(0.2), value)
            .prop_map(|(dim, wide, bias, value)| Self::General { dim, wide, bias, value });
        prop_oneof![4 => general, 1 => (2..9i64).prop_map(Self::Symbolic)]
    }

    fn is_cacheable(&self) -> bool {
        !matches!(self, Self::General { value: Some(None), .. })
    }

    /// The cache's status, and the results as text.
    fn run(&self, node: &mut Node) -> Option<(CacheStatus, String)> {
        let tiled = match *self {
            Self::Symbolic(dim) => node.tile_symbolic(&[dim], &[half(&[dim])], &[]),
            Self::General { dim, wide, bias, value } => {
                let (shape, bytes) = ([dim], value.map(Vec::from_iter));
                let x = TensorRef::new(if wide { F32 } else { F16 }, &shape).into();
                let sizes = bytes.as_deref().map_or(Absent, |bytes| {
                    let mut sizes = TensorRef::new(U8, &[1]);
                    sizes.value = Some(bytes).filter(|bytes| !bytes.is_empty());
                    sizes.into()
                });
                node.tile(&[x, if bias { half(&[1]) } else { Absent }, sizes], &[])
            }
        };
        tiled.ok().map(|it| (it.cache(), format!("{:?}", (it.launch(), it.data()))))
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn it_behaves_as_a_list_by_recency(
        (entries, evicted) in (1..30usize).prop_flat_map(|entries| (Just(entries), 1..=entries)),
        steps in prop::collection::vec(Step::any(), 300),
    ) {
        let mut cached = node(&[100], Options::default().cache(entries, evicted));
        let mut model: Vec<&Step> = Vec::new();
        for step in &steps {
            let fresh = step.run(&mut node(&[100], Options::default().no_cache()));
            let status = match model.iter().position(|&known| known == step) {
                Some(index) => {
                    model[index..].rotate_left(1);
                    Hit
                }
                None if fresh.is_some() && step.is_cacheable() => {
                    model.push(step);
                    if model.len() > entries {
                        model.drain(..evicted);
                    }
                    Missed
                }
                None => Disabled,
            };
            let before = RUNS.get();
            prop_assert_eq!(step.run(&mut cached), fresh.map(|(_, results)| (status, results)));
            prop_assert_eq!(RUNS.get() - before, u32::from(status != Hit));
        }
    }
}

/// The statuses of the same call, made twice on a new node.
fn twice(inputs: &[Operand<'_>]) -> [CacheStatus; 2] {
    let mut node = node(&[], Options::default());
    [(); 2].map(|()| node.tile(inputs, &[]).unwrap().cache())
}

#[test]
fn the_121st_plan_drops_the_8_least_recent() {
    let mut node = node(&[], Options::default());
    let mut status = |dim| node.tile(&[half(&[1, dim])], &[]).unwrap().cache();
    assert!((0..120).all(|dim| status(dim) == Missed));
    assert_eq!([status(0), status(120)], [Hit, Missed]);
    assert!((9..=120).chain([0]).all(|dim| status(dim) == Hit));
    assert!((1..=8).all(|dim| status(dim) == Missed));
}

#[test]
fn all_that_a_tiling_can_see_is_in_the_key() {
    let x = TensorRef::new(F16, &[2, 4]);
    let changed = |change: fn(&mut TensorRef<'static>)| {
        let mut tensor = x;
        change(&mut tensor);
        vec![Operand::One(tensor)]
    };
    let (one, two) = ([x], [x, x]);
    let calls = [
        vec![x.into()],
        changed(|x| x.dtype = I8),
        changed(|x| x.format = Format::NCHW),
        changed(|x| x.origin_format = Format::NCHW),
        changed(|x| x.origin_shape = Some(&[8])),
        changed(|x| (x.shape, x.origin_shape) = (&[8], Some([2, 4].as_slice()))),
        changed(|x| x.shape = &[2, 4, 1]),
        changed(|x| x.shape = &[1, 1, 1, 1, 2]),
        changed(|x| x.shape = &[1, 1, 1, 1, 2, 3]),
        changed(|x| x.shape = &[1, 1, 1, 1, 2, 4]),
        vec![x.into(), x.into()],
        vec![x.into(), Absent, Absent, List(&one)],
        vec![x.into(), Absent, Absent, List(&two)],
    ];
    let mut node = node(&[], Options::default());
    for expected in [Missed, Hit] {
        for inputs in &calls {
            assert_eq!(node.tile(inputs, &[]).unwrap().cache(), expected, "{inputs:?}");
        }
    }
    let wrong = node.tile(&[x.into()], &[TensorRef::new(F32, &[2, 5]).into()]);
    assert!(refusal(wrong).starts_with("y, x: shape is [2, 5]"));
    let surplus = node.tile(&[x.into(), Absent, Absent, Absent, x.into()], &[]);
    assert!(refusal(surplus).starts_with("inputs: there are 5"));
}

#[test]
fn other_spellings_of_a_call_hit() {
    let x = TensorRef::new(F16, &[2]);
    let mut with_origin = x;
    with_origin.origin_shape = Some(&[2]);
    let mut node = node(&[], Options::default());
    assert_eq!(node.tile(&[x.into(), Absent], &[Absent]).unwrap().cache(), Missed);
    for inputs in [
        &[x.into()][..],
        &[List(&[x]), Absent, Absent, List(&[])],
        &[with_origin.into()],
        &[x.with_value(&[1; 4]).into()],
    ] {
        assert_eq!(node.tile(inputs, &[]).unwrap().cache(), Hit, "{inputs:?}");
    }
}

#[test]
fn a_key_of_over_8192_bytes_is_not_cached() {
    // Two dims and three separators take 40 bytes.
    for (length, expected) in [(8152, [Missed, Hit]), (8153, [Disabled; 2])] {
        let (shape, value) = ([length as i64], vec![1; length]);
        let sizes = TensorRef::new(U8, &shape).with_value(&value);
        assert_eq!(twice(&[half(&[2]), Absent, sizes.into()]), expected);
    }
    for (count, expected) in [(0, [Missed, Hit]), (1023, [Missed, Hit]), (1024, [Disabled; 2])] {
        let mut node = node(&[], Options::default());
        let status = |()| node.tile_symbolic(&vec![1; count], &[half(&[2])], &[]).unwrap().cache();
        assert_eq!([(); 2].map(status), expected);
    }
}

#[test]
fn sixty_four_inputs_are_not_cached_if_one_is_value_dependent() {
    let sizes = TensorRef::new(U8, &[1]).with_value(&[1]).into();
    let rest = [TensorRef::new(F16, &[1]); 70];
    assert_eq!(twice(&[half(&[2]), Absent, sizes, List(&rest[..61])]), [Missed, Hit]);
    assert_eq!(twice(&[half(&[2]), Absent, sizes, List(&rest[..62])]), [Disabled; 2]);
    assert_eq!(twice(&[half(&[2]), Absent, Absent, List(&rest)]), [Missed, Hit]);
}

#[test]
fn a_call_without_inputs_is_not_cached() {
    let mut node = Node::new("Unknown", &setup("Ascend910B3", &[])).unwrap();
    assert_eq!([(); 2].map(|()| node.tile(&[], &[]).unwrap().cache()), [Disabled; 2]);
}

#[test]
fn symbols_stand_for_the_tensors() {
    let mut node = node(&[], Options::default());
    let first = node.tile_symbolic(&[2], &[half(&[2])], &[]).unwrap().data().to_vec();
    assert_eq!(node.tile_symbolic(&[2], &[half(&[REFUSED])], &[]).unwrap().data(), first);
}
