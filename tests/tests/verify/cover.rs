//! The search for gaps, overlaps and differences, against counting each element.

use fastrand::Rng;
use tiling_core::verify::{Access, CoreUse, FindingKind, Region, Report, Touch, cover};

const ELEMENTS: i64 = 240;

/// Regions of several forms and pitches that cover `start..start + length` once.
fn cut(rng: &mut Rng, start: i64, length: i64, regions: &mut Vec<Region>) {
    let pitch = rng.i64(2..=24);
    if length < 2 * pitch || rng.u8(..8) == 0 {
        return regions.push((start..start + length).into());
    }
    let (count, left) = (rng.i64(2..=length / pitch), rng.i64(1..pitch));
    regions.push(Region::strided(start, left, pitch, count));
    if start % pitch == 0 && rng.bool() {
        regions.push(Region::rect(pitch, start / pitch..start / pitch + count, left..pitch));
    } else {
        let turns = rng.i64(1..=3);
        for turn in 0..turns {
            let first = start + left + turn * pitch;
            regions.extend(
                Region::turns(first, pitch - left, turns * pitch, start + count * pitch).unwrap(),
            );
        }
    }
    cut(rng, start + count * pitch, length - count * pitch, regions);
}

/// An exact cover, with up to two regions taken away or added.
fn draw(rng: &mut Rng) -> Vec<Region> {
    let mut regions = Vec::new();
    cut(rng, 0, ELEMENTS, &mut regions);
    for _ in 0..rng.u8(..3) {
        let (start, length, pitch) = (rng.i64(0..100), rng.i64(0..20), rng.i64(0..60));
        match rng.bool() && !regions.is_empty() {
            true => drop(regions.swap_remove(rng.usize(..regions.len()))),
            false => {
                regions.push(Region::strided(start, length, pitch, rng.i64(0..=120 / pitch.max(1))))
            }
        }
    }
    regions
}

fn holds(region: &Region, element: i64) -> bool {
    region.runs().any(|run| run.contains(&element))
}

fn first(region: &Region) -> i64 {
    region.runs().next().unwrap().start
}

#[test]
fn finds_the_first_gap_and_the_first_overlap() {
    let (mut rng, mut seen) = (Rng::with_seed(1), [0; 4]);
    for _ in 0..3000 {
        let regions = draw(&mut rng);
        let owned = Vec::from_iter(regions.iter().map(|region| (rng.usize(..4), region)));
        let mut owners = [0u8; ELEMENTS as usize];
        for (owner, region) in &owned {
            region.runs().flatten().for_each(|element| owners[element as usize] |= 1 << owner);
        }
        let owners_of = |element: i64| owners[element as usize].count_ones();
        let found = cover(ELEMENTS, &owned).unwrap();
        let (gap, overlap) = (found.gap.as_ref(), found.overlap.as_ref());

        let expected = [|owners| owners == 0, |owners| owners > 1]
            .map(|is_wrong: fn(u32) -> bool| (0..ELEMENTS).find(|&it| is_wrong(owners_of(it))));
        assert_eq!(
            [gap.map(|it| first(&it.0)), overlap.map(|it| first(&it.0))],
            expected,
            "{owned:?}"
        );
        for element in gap.iter().flat_map(|it| it.0.runs()).flatten() {
            assert_eq!(owners_of(element), 0, "{found:?} of {owned:?}");
        }
        if let Some((region, [a, b])) = overlap {
            let is_shared = |it| holds(&regions[*a], it) && holds(&regions[*b], it);
            assert!(
                owned[*a].0 != owned[*b].0 && region.runs().flatten().all(is_shared),
                "{owned:?}"
            );
        }
        seen[usize::from(gap.is_some()) + 2 * usize::from(overlap.is_some())] += 1;
    }
    assert!(seen.iter().all(|&count| count > 100), "{seen:?}");
}

fn writing(regions: &[Region]) -> Report {
    let (mut report, mut core) = (Report::default(), CoreUse::default());
    core.touches.extend(regions.iter().map(|it| Touch::new("y", Access::Write, it.clone())));
    report.cores.push(core);
    report
}

#[test]
fn two_reports_differ_exactly_if_their_elements_do() {
    let (mut rng, mut seen) = (Rng::with_seed(2), [0; 2]);
    for _ in 0..1000 {
        let sides = [draw(&mut rng), draw(&mut rng)];
        let has = |side: usize, element| sides[side].iter().any(|region| holds(region, element));
        let odd = (0..ELEMENTS).find(|&element| has(0, element) != has(1, element));
        let findings = writing(&sides[0]).compare(&writing(&sides[1]));
        match (odd, &findings[..]) {
            (None, []) => {}
            (Some(element), [finding]) => {
                let writer =
                    if has(0, element) { "the description writes" } else { "the kernel writes" };
                assert_eq!(finding.kind, FindingKind::Description);
                assert!(finding.message.starts_with(writer), "{finding} for {sides:?}");
            }
            _ => panic!("{findings:?} for {sides:?}"),
        }
        seen[findings.len()] += 1;
    }
    assert!(seen.iter().all(|&count| count > 100), "{seen:?}");
}

/// Going through the runs of any of these one by one would take years.
#[test]
fn mixed_pitches_cost_nothing_for_each_row() {
    let (rows, half) = (1i64 << 50, 1i64 << 49);
    let interleaved = vec![
        Region::rect(4, 0..2 * rows, 0..2),
        Region::rect(8, 0..rows, 2..4),
        Region::rect(8, 0..rows, 6..8),
    ];
    let mut nested = vec![Region::rect(2 * rows, 0..4, 0..rows)];
    for batch in 0..4 {
        let lower = batch * rows + half..(batch + 1) * rows;
        nested.extend([0..1, 1..2].map(|cols| Region::rect(2, lower.clone(), cols)));
    }
    for mut regions in [interleaved, nested] {
        let check = |regions: &[Region]| {
            cover(8 * rows, &Vec::from_iter(regions.iter().enumerate())).unwrap()
        };
        assert_eq!(check(&regions), Default::default());
        regions.last_mut().unwrap().rows.end -= 1;
        assert_eq!(check(&regions).gap.unwrap().0.runs().last().unwrap().end, 8 * rows);
    }
}

#[test]
fn refuses_a_region_outside_the_tensor() {
    let error = cover(10, &[(0, &Region::strided(0, 2, 5, 3))]).unwrap_err();
    assert_eq!(error.message(), "3 runs 5 apart from elements 0..2: outside its 10 elements");
}
