//! The splitting library against models that count item by item.

use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tiling_core::Call;
use tiling_core::prelude::*;
use tiling_core::split::{largest, smallest};

fn seeded() -> ProptestConfig {
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(4), None);
    ProptestConfig { cases: 512, rng_seed, failure_persistence, ..ProptestConfig::default() }
}

/// Takes `size` items at a time until none are left, and at least once.
fn cut(total: i64, size: i64) -> Vec<Range<i64>> {
    (0..total.max(1)).step_by(size as usize).map(|start| start..total.min(start + size)).collect()
}

fn ranges(tiles: Tiles) -> Vec<Range<i64>> {
    (0..tiles.count).map(|index| tiles.range(index).unwrap()).collect()
}

/// Hands out one item to each part in turn.
fn round_robin(total: i64, parts: i64) -> Vec<i64> {
    let mut lengths = vec![0; parts as usize];
    (0..total).for_each(|item| lengths[(item % parts) as usize] += 1);
    lengths
}

fn ub_of(bytes: i64) -> Ub {
    let mut platform = Platform::named("Ascend910B3").unwrap();
    platform.ub_size = bytes;
    Ub::of(&platform)
}

/// Counts of every length in bits, and the largest ones.
fn any_count() -> impl Strategy<Value = i64> {
    prop_oneof![(0..=i64::MAX, 0..63).prop_map(|(bits, shift)| bits >> shift), i64::MAX - 2..]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn tiles_take_a_size_at_a_time(total in 0..300i64, size in 1..40i64, from in 0..20i64, more in 0..20i64) {
        let (tiles, model) = (Tiles::new(total, size), cut(total, size));
        prop_assert_eq!(&ranges(tiles), &model);
        prop_assert_eq!(tiles.total().unwrap(), total);
        let start = |index: i64| model.get(index as usize).map_or(total, |tile| tile.start);
        prop_assert_eq!(tiles.span(from..from + more).unwrap(), start(from)..start(from + more));
    }

    #[test]
    fn a_deal_is_the_least_aligned_size_that_needs_no_more_cores(total in 0..500i64, cores in 1..50i64, unit in 1..20i64) {
        let model = |unit| {
            (1..).map(|units| cut(total, units * unit)).find(|runs| runs.len() as i64 <= cores)
        };
        prop_assert_eq!(Some(ranges(Tiles::deal_aligned(total, cores, unit))), model(unit));
        prop_assert_eq!(Some(ranges(Tiles::deal(total, cores))), model(1));
    }

    #[test]
    fn even_parts_are_those_of_a_round_robin(total in 0..300i64, parts in 1..50i64) {
        let (even, lengths) = (Even::new(total, parts), round_robin(total, parts));
        let place = |end: &mut i64, length: &i64| Some(std::mem::replace(end, *end + length)..*end);
        let model: Vec<_> = lengths.iter().scan(0, place).collect();
        prop_assert_eq!(&Vec::from_iter(even.ranges()), &model);
        prop_assert_eq!(Vec::from_iter((0..parts).map(|index| even.range(index).unwrap())), model);
        prop_assert_eq!(even.is_exact(), lengths.first() == lengths.last());
    }

    #[test]
    fn cuts_of_any_size_add_up(total in any_count(), by in any_count()) {
        let by = by.max(1);
        for tiles in [Tiles::new(total, by), Tiles::deal(total, by), Tiles::deal_aligned(total, 1, by)] {
            prop_assert_eq!(tiles.total().unwrap(), total);
            prop_assert!((total.min(1)..=tiles.size).contains(&tiles.tail));
        }
        prop_assert!(Tiles::deal(total, by).count <= by);
        prop_assert_eq!(Even::new(total, by).range(by - 1).unwrap().end, total);
    }

    #[test]
    fn ranges_of_any_fields_are_right_or_refused(size in any_count(), count in any_count(), tail in any_count(), index in any_count()) {
        let (count, wide) = (count.max(1), i128::from);
        let index = index % count;
        let start = wide(index) * wide(size);
        let end = start + wide(if index + 1 == count { tail } else { size });
        let model = i64::try_from(end).ok().map(|end| start as i64..end);
        prop_assert_eq!(Tiles { size, count, tail }.range(index).ok(), model);
    }

    #[test]
    fn the_cheapest_grid_beats_every_other_that_it_may_try(rows in 0..30i64, cols in 0..30i64, cores in 1..70i64) {
        let busiest = |(m, n)| round_robin(rows, m)[0] * round_robin(cols, n)[0];
        let usable = cores.min(rows * cols);
        let firsts = (1..=usable).filter(|j| (j - 1) * (j - 1) < usable).flat_map(|j| [j, usable / j]);
        let grids = firsts.map(|m| (m, usable / m)).filter(|&(m, n)| m <= rows && n <= cols);
        let grid = Grid::cheapest((rows, cols), cores, |grid| grid.rows.long * grid.cols.long);
        let parts = grid.map(|grid| (grid.rows.parts(), grid.cols.parts()));
        prop_assert_eq!(parts, grids.min_by_key(|&parts| busiest(parts)));
        prop_assert_eq!(grid.is_none(), rows * cols == 0);
        prop_assert!(grid.is_none_or(|grid| grid.cores() <= cores));
    }

    #[test]
    fn searches_agree_with_counting(low in -50..50i64, high in -50..200i64, edge in -60..210i64) {
        prop_assert_eq!(largest(low..=high, |n| n <= edge), (low..=high).rfind(|&n| n <= edge));
        prop_assert_eq!(smallest(low..=high, |n| n >= edge), (low..=high).find(|&n| n >= edge));
    }

    #[test]
    fn searches_span_all_of_i64(edge in prop_oneof![any::<i64>(), Just(i64::MIN), Just(i64::MAX)]) {
        prop_assert_eq!(largest(i64::MIN..=i64::MAX, |n| n <= edge), Some(edge));
        prop_assert_eq!(smallest(i64::MIN..=i64::MAX, |n| n >= edge), Some(edge));
    }

    #[test]
    fn ub_holds_the_most_items_that_fit(size in 1..4000i64, reserved in 0..500i64, unit in 1..40i64, buffers in [(1..9i64, 1..4i64), (0..9, 0..4)]) {
        let blocks = |bytes: i64| (bytes + 31) / 32 * 32;
        let needs = |items| buffers.iter().map(|(bytes, copies)| blocks(bytes * items) * copies).sum::<i64>();
        let free = size - blocks(reserved);
        let model = (1..).map(|units| units * unit).take_while(|&items| needs(items) <= free).last();

        let ub = ub_of(size).reserve([Buffer::new("fixed", reserved)]);
        prop_assert_eq!(ub.as_ref().ok().map(|ub| ub.free()), (free >= 0).then_some(free));
        let per_item = buffers.map(|(bytes, copies)| Buffer::new("item", bytes).times(copies));
        prop_assert_eq!(ub.and_then(|ub| ub.items(per_item, unit)).ok(), model);
    }

    #[test]
    fn no_size_of_buffer_wraps_around(bytes in any_count(), copies in any_count()) {
        let needs = i128::from(bytes).cast_unsigned().next_multiple_of(32) * copies as u128;
        let buffer = Buffer::new("any", bytes).times(copies);
        for size in [1 << 18, u32::MAX.into()] {
            prop_assert_eq!(ub_of(size).holds([buffer]), needs <= size as u128, "in {}", size);
        }
    }

    #[test]
    fn a_broadcast_walk_reads_what_indexing_does(a in small_shape(), b in small_shape()) {
        let call = Call::new("Walk", "Ascend910B3").unwrap();
        let plan = call.tensor("a", F32, a.clone()).unwrap().tensor("b", F32, b.clone()).unwrap().plan();
        let model = broadcast_shape(&a, &b);
        prop_assert_eq!(plan.is_ok(), model.is_some());
        prop_assert!(plan.as_ref().err().is_none_or(|error| error.culprits() == ["a", "b"]));
        if let (Ok(plan), Some(full)) = (plan, model) {
            let Walk { rank, shape, strides } = plan.read().unwrap();
            let shape = &shape[..rank.into()];
            for (input, strides) in [a, b].iter().zip(strides) {
                let walked = indices(shape).map(|index| index.iter().zip(strides).map(|(i, s)| i * s).sum());
                let indexed = indices(&full).map(|index| offset(input, &index));
                prop_assert_eq!(walked.collect::<Vec<i64>>(), Vec::from_iter(indexed));
            }
            let is_one_axis = |axis: usize| strides.iter().all(|it| it[axis - 1] == it[axis] * shape[axis]);
            prop_assert!(shape == [1] || !shape.contains(&1));
            prop_assert!(shape.contains(&0) || !(1..shape.len()).any(is_one_axis));
        }
    }
}

fn small_shape() -> impl Strategy<Value = Vec<i64>> {
    prop::collection::vec(prop_oneof![8 => Just(1), 8 => Just(2), 1 => Just(3), 1 => Just(0)], 0..6)
}

fn broadcast_shape(a: &[i64], b: &[i64]) -> Option<Vec<i64>> {
    let padded = |shape: &[i64]| [&vec![1; a.len().max(b.len()) - shape.len()], shape].concat();
    let join = |dims| match dims {
        (1, dim) | (dim, 1) => Some(dim),
        (a, b) => (a == b).then_some(a),
    };
    padded(a).into_iter().zip(padded(b)).map(join).collect()
}

/// Every index of `shape`, with the last axis fastest.
fn indices(shape: &[i64]) -> impl Iterator<Item = Vec<i64>> {
    let extend = |all: Vec<Vec<i64>>, &dim: &i64| {
        all.iter().flat_map(|index| (0..dim).map(move |i| [index, &[i][..]].concat())).collect()
    };
    shape.iter().fold(vec![vec![]], extend).into_iter()
}

/// The element of an input that `index` of the output is made from.
fn offset(input: &[i64], index: &[i64]) -> i64 {
    let own = &index[index.len() - input.len()..];
    input.iter().zip(own).fold(0, |offset, (dim, i)| offset * dim + i % dim)
}

#[tiling_data]
struct Walk {
    rank: u8,
    shape: [i64; 5],
    strides: [[i64; 5]; 2],
}

/// Only an operator is given `Tensor`s.
#[op_tiling(Walk)]
fn walk(#[input] a: Tensor, #[input] b: Tensor) -> Result<Plan<Walk>> {
    let Broadcast { shape, strides: [a, b], .. } = Broadcast::new([a, b])?;
    let (rank, strides) = (shape.len() as u8, [a.padded(0)?, b.padded(0)?]);
    Ok(Plan::new(1, Walk { rank, shape: shape.padded(1)?, strides }))
}

#[test]
fn every_copy_of_a_buffer_counts() {
    assert_eq!(Buffer::new("flags", 1).times(100_000).footprint(), 3_200_000);
}

#[test]
fn a_buffer_that_is_not_needed_takes_nothing_and_is_not_blamed() {
    let buffers = |biased| [Buffer::new("x", 4), Buffer::new("bias", 4).only_if(biased)];
    assert_eq!([true, false].map(|it| ub_of(1024).items(buffers(it), 8).unwrap()), [128, 256]);
    assert!(ub_of(16).items(buffers(false), 8).unwrap_err().message().ends_with("(x 32)"));
}
