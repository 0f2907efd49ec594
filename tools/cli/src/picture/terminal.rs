//! The picture as bars in the terminal.

use std::io::{self, Write};

use tiling_core::verify::FindingKind;

use super::{Picture, share};
use crate::output::{Stdout, Style};
use crate::show;

const BAR_WIDTH: usize = 24;
/// Cores with further loads share the last row.
const MAX_ROWS: usize = 8;
/// The runs of cores that one row names.
const MAX_RUNS: usize = 3;

/// Cores that share a row.
#[derive(Debug, PartialEq)]
struct Group {
    cores: Vec<usize>,
    least: i64,
    most: i64,
}

impl Picture<'_> {
    pub(crate) fn print(&self, out: &mut Stdout) -> io::Result<()> {
        if !self.report.cores.is_empty() {
            self.print_loads(out)?;
            self.print_ub(out)?;
        }
        show::heading(out, "Verification")?;
        if self.report.findings.is_empty() {
            writeln!(out, "  {}", out.paint().apply(Style::Good, "ok"))?;
        }
        for finding in &self.report.findings {
            let is_warning = finding.kind == FindingKind::Warning;
            let style = if is_warning { Style::Warning } else { Style::Bad };
            writeln!(out, "  {}", out.paint().apply(style, finding))?;
        }
        Ok(())
    }

    fn print_loads(&self, out: &mut Stdout) -> io::Result<()> {
        let groups = groups(&self.loads());
        let most = groups.first().map_or(0, |group| group.most);
        let row = |group: &Group| {
            let load = match *group {
                Group { least, most, .. } if least == most => most.to_string(),
                Group { least, most, .. } => format!("{least} to {most}"),
            };
            [name(&group.cores), bar(group.most, most), load]
        };
        let mut rows: Vec<_> = groups.iter().map(row).collect();
        let unused = Vec::from_iter(self.report.cores.len()..self.available_cores());
        if !unused.is_empty() {
            rows.push([name(&unused), bar(0, most), "not launched".to_owned()]);
        }
        show::heading(out, format_args!("Load (elements of {} on each core)", self.output_name()))?;
        show::table(out, "  ", &rows)
    }

    fn print_ub(&self, out: &mut Stdout) -> io::Result<()> {
        let (stages, size) = (self.stages(), self.ub_size());
        show::heading(out, format_args!("UB ({size} bytes on each core)"))?;
        if stages.is_empty() {
            writeln!(out, "  no buffers")?;
        }
        let width = stages.iter().map(|stage| stage.name.chars().count()).max().unwrap_or(0);
        for stage in stages {
            let label = format!("{:width$}", stage.name);
            show::table(out, "  ", &[[label, bar(stage.bytes(), size), self.ub_use(stage)]])?;
            let buffers: Vec<String> = stage.buffers.iter().map(ToString::to_string).collect();
            for line in buffers.chunks(4) {
                writeln!(out, "    {}", out.paint().apply(Style::Faint, line.join(", ")))?;
            }
        }
        Ok(())
    }
}

/// The cores by falling load.
fn groups(loads: &[i64]) -> Vec<Group> {
    let mut cores = Vec::from_iter(0..loads.len());
    cores.sort_by_key(|&core| std::cmp::Reverse(loads[core]));
    let mut groups: Vec<Group> = Vec::new();
    for core in cores {
        let (load, is_full) = (loads[core], groups.len() == MAX_ROWS);
        match groups.last_mut() {
            Some(last) if last.least == load || is_full => {
                last.cores.push(core);
                last.least = load;
            }
            _ => groups.push(Group { cores: vec![core], least: load, most: load }),
        }
    }
    groups.iter_mut().for_each(|group| group.cores.sort_unstable());
    groups
}

/// `core 3`, `cores 0-7, 9` or `20 cores: 0, 2, 4, …`.
fn name(cores: &[usize]) -> String {
    let run = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    let runs: Vec<String> = cores.chunk_by(|a, b| a + 1 == *b).map(run).collect();
    match cores.len() {
        1 => format!("core {}", runs[0]),
        _ if runs.len() <= MAX_RUNS => format!("cores {}", runs.join(", ")),
        count => format!("{count} cores: {}, …", runs[..MAX_RUNS].join(", ")),
    }
}

/// Anything above 0 fills a cell.
fn bar(part: i64, whole: i64) -> String {
    let filled = ((share(part, whole) * BAR_WIDTH as f64).round() as usize).max((part > 0).into());
    "█".repeat(filled) + &"░".repeat(BAR_WIDTH - filled)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_different_loads_share_the_last_row() {
        let groups = groups(&Vec::from_iter(0..40));
        assert_eq!(groups.len(), MAX_ROWS);
        assert_eq!(groups[7], Group { cores: Vec::from_iter(0..=32), least: 0, most: 32 });
    }

    #[test]
    fn cores_are_named_by_runs() {
        assert_eq!(name(&[3]), "core 3");
        assert_eq!(name(&[0, 1, 2, 9]), "cores 0-2, 9");
        assert_eq!(name(&[0, 2, 4, 6]), "4 cores: 0, 2, 4, …");
    }
}
