//! Whether regions cover a tensor exactly once: a sweep down the rows, in `n log n` of the regions.

use std::collections::BTreeMap;
use std::ops::Range;

use super::core::MAX_REGIONS;
use super::{Access, FindingKind, Named, Region, Report};

pub(super) fn label(name: &str, instance: usize) -> String {
    if instance == 0 { name.to_owned() } else { format!("{name}[{instance}]") }
}

pub(super) fn check(tensor: &Named<'_>, report: &mut Report) {
    for access in [Access::Write, Access::Reduce] {
        let regions: Vec<(i64, &Region)> = (report.cores.iter().zip(0..))
            .flat_map(|(core, index)| core.touches.iter().map(move |touch| (index, touch)))
            .filter(|(_, it)| it.access == access && it.tensor == tensor.name)
            .map(|(index, touch)| (index, &touch.region))
            .filter(|(_, region)| region.instance == tensor.instance)
            .collect();
        if regions.is_empty() && !(access == Access::Write && tensor.written == Some(true)) {
            continue;
        }
        let Err(fault) = exact_cover(tensor.desc.shape.iter().product(), &regions) else {
            continue;
        };
        let (verb, label) = (access.verb(), label(tensor.name, tensor.instance));
        match fault {
            Fault::Gap(region, neighbour) => {
                let after = neighbour.map(|core| format!(", next to the part of core {core}"));
                let after = after.unwrap_or_default();
                report.add(FindingKind::Gap, None, format_args!("no core {verb} {region} of {label}{after}"));
            }
            Fault::Overlap(region, [first, second]) => report.add(
                FindingKind::Overlap,
                Some(second),
                format_args!("{verb} {region} of {label}, which core {first} {verb} too"),
            ),
            Fault::TooMany => report.add(
                FindingKind::Kernel,
                None,
                format_args!("the regions of {label} have different row lengths, and too many rows to compare"),
            ),
        }
    }
}

#[derive(Debug, PartialEq)]
enum Fault {
    /// With a core whose region borders on it.
    Gap(Region, Option<i64>),
    Overlap(Region, [i64; 2]),
    TooMany,
}

/// Finds the first element that `regions`, which are in bounds, do not cover exactly once.
fn exact_cover(elements: i64, regions: &[(i64, &Region)]) -> Result<(), Fault> {
    if elements == 0 {
        return Ok(());
    }
    let tallest =
        regions.iter().map(|it| it.1).filter(|it| it.row_length.is_some() && it.elements() > 0);
    let pitch = tallest.max_by_key(|it| it.rows.end - it.rows.start).and_then(|it| it.row_length);
    let width = pitch.unwrap_or(elements);
    let region = |rows, cols| Region { row_length: pitch, rows, cols, instance: 0 };

    let pieces =
        regions.iter().flat_map(|&(core, it)| it.as_rects(width).map(move |rect| (core, rect)));
    let rects: Vec<(i64, Region)> = pieces.take(3 * MAX_REGIONS + 1).collect();
    if rects.len() > 3 * MAX_REGIONS {
        return Err(Fault::TooMany);
    }
    // At one row, rectangles end (`false`) before others start.
    let ends = |(index, (_, it)): (usize, &(i64, Region))| {
        [(it.rows.start, true, index), (it.rows.end, false, index)]
    };
    let mut events: Vec<(i64, bool, usize)> = rects.iter().enumerate().flat_map(ends).collect();
    events.sort_unstable();
    let mut events = events.into_iter().peekable();

    // The last row may be short.
    let (full_rows, rest) = (elements / width, elements % width);
    let mut open = BTreeMap::<i64, (i64, i64)>::new();
    let (mut row, mut covered, mut last_closed) = (0, 0, None);
    while row < full_rows || (row == full_rows && rest > 0) {
        while let Some((_, starts, index)) = events.next_if(|event| event.0 == row) {
            let (core, Region { rows, cols, .. }) = &rects[index];
            if !starts {
                open.remove(&cols.start);
                (covered, last_closed) = (covered - (cols.end - cols.start), Some(*core));
                continue;
            }
            if let Some((&start, &(end, other))) = open.range(..cols.end).next_back()
                && end > cols.start
            {
                let shared = start.max(cols.start)..end.min(cols.end);
                return Err(Fault::Overlap(
                    region(rows.start..rows.start + 1, shared),
                    [other, *core],
                ));
            }
            open.insert(cols.start, (cols.end, *core));
            covered += cols.end - cols.start;
        }
        let (wanted, limit) = if row < full_rows { (width, full_rows) } else { (rest, row + 1) };
        let next = events.peek().map_or(limit, |event| event.0.min(limit));
        if covered < wanted {
            let (cols, neighbour) = first_hole(&open, wanted);
            return Err(Fault::Gap(region(row..next, cols), neighbour.or(last_closed)));
        }
        row = next;
    }
    Ok(())
}

fn first_hole(open: &BTreeMap<i64, (i64, i64)>, width: i64) -> (Range<i64>, Option<i64>) {
    let (mut reached, mut before) = (0, None);
    for (&start, &(end, core)) in open {
        if start > reached {
            return (reached..start, before.or(Some(core)));
        }
        (reached, before) = (end, Some(core));
    }
    (reached..width, before)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Cuts the tensor into runs and rectangles, sometimes spoils one, and counts element by element.
    #[test]
    fn agrees_with_counting_each_element() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut verdicts = [0; 2];
        for _ in 0..20_000 {
            let (rows, width, rest) = (rng.i64(1..6), rng.i64(1..6), rng.i64(0..3));
            let (row, col) = (rng.i64(0..=rows), rng.i64(0..=width));
            let elements = rows * width + rest;
            let cut = rng.i64(row * width..=elements);
            let mut regions = vec![
                Region::rect(width, 0..row, 0..col),
                Region::rect(width, 0..row, col..width),
                (row * width..cut).into(),
                Region::rect(1, cut..elements, 0..1),
            ];
            for _ in 0..rng.usize(..3) {
                let spoiled = &mut regions[rng.usize(..4)];
                let range = if rng.bool() && spoiled.row_length.is_some() {
                    &mut spoiled.rows
                } else {
                    &mut spoiled.cols
                };
                *if rng.bool() { &mut range.start } else { &mut range.end } += rng.i64(-1..=1);
            }
            regions.retain(|region| region.fault(elements).is_none());

            let mut counts = vec![0; elements as usize];
            regions
                .iter()
                .flat_map(Region::runs)
                .flatten()
                .for_each(|index| counts[index as usize] += 1);
            let all = |region: &Region, test: fn(i32) -> bool| {
                region.elements() > 0
                    && region.runs().flatten().all(|index| test(counts[index as usize]))
            };
            let verdict = exact_cover(elements, &(0..).zip(&regions).collect::<Vec<_>>());
            let right = match &verdict {
                Ok(()) => counts.iter().all(|&count| count == 1),
                Err(Fault::Gap(region, _)) => all(region, |count| count == 0),
                Err(Fault::Overlap(region, _)) => all(region, |count| count > 1),
                Err(Fault::TooMany) => false,
            };
            assert!(right, "{verdict:?} for {regions:?} of {elements}");
            verdicts[usize::from(verdict.is_ok())] += 1;
        }
        assert!(verdicts.iter().all(|&count| count > 2000), "{verdicts:?}");
    }
}
