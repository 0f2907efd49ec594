//! `tiling diff`.

mod side;
mod sources;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;

use tiling_header::{Difference, Struct, are_related, compare};

use crate::error::{Error, Outcome, Result};
use crate::headers::{ReadOptions, helpers, one_per_line};
use crate::output::{self, Stdout, Style};
use side::{Side, pairs};

const EXAMPLES: &str = "\
Examples:
  tiling diff op_host/add_tiling.h tests/add_tiling_def.h
  tiling diff op_host tests
  tiling diff gelu_quant_tiling.h GeluQuant
  tiling diff a.h b.h --struct AddTilingData=AddTilingCopy

Structs are paired by name. The exit status is 0 if all pairs agree but for trailing padding, 1 if
some differ, and 2 if there is no pair or something could not be read.";

/// Compare the layouts of two headers, two directory trees, or one and a registered struct
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A header, a directory, or a registered operator or struct
    a: PathBuf,
    /// The same for the other side
    b: PathBuf,
    /// Compare only this struct, or A's with a differently named one of B's; may be repeated
    #[arg(long = "struct", value_name = "NAME[=NAME]")]
    structs: Vec<String>,
    /// Leave out the structs of this name; may be repeated
    #[arg(long, value_name = "NAME", conflicts_with = "structs")]
    skip: Vec<String>,
    #[command(flatten)]
    read: ReadOptions,
}

pub(crate) fn run(args: Args, out: &mut Stdout) -> Result<Outcome> {
    let mut reader = args.read.reader()?;
    reader.assume();
    let sides = [Side::read(&args.a, &reader)?, Side::read(&args.b, &reader)?];
    let mut errors: BTreeSet<_> = sides.iter().flat_map(|side| side.errors.clone()).collect();
    helpers::note(sides.iter().flat_map(|side| side.helpers.clone()).collect());
    BTreeSet::from_iter(sides.iter().flat_map(|side| &side.warnings)).iter().for_each(output::warn);
    for assumption in sides[0].assumptions.union(&sides[1].assumptions) {
        output::tell(Style::Faint, "note:", assumption);
    }
    // Two sides of one struct each are a pair by the user's word, as are those of --struct.
    let is_guess =
        args.structs.is_empty() && sides.iter().any(|side| side.is_tree || side.names().len() != 1);
    let mut tally = Tally::default();
    let mut unpaired = [Vec::new(), Vec::new()];

    let is_skipped = |name: &&str| args.skip.iter().any(|skipped| skipped == name);
    for names in args.names(&sides).into_iter().filter(|names| !names.iter().any(is_skipped)) {
        let found = [0, 1].map(|side| sides[side].named(names[side], !args.structs.is_empty()));
        match found.iter().position(Vec::is_empty) {
            None => {}
            Some(lacking) if args.structs.is_empty() => unpaired[1 - lacking].push(names[0]),
            Some(lacking) => {
                errors.insert(format!(
                    "{} has no struct `{}`",
                    args.source(lacking),
                    names[lacking]
                ));
            }
        }
        for pair in pairs(&found[0], &found[1]) {
            match pair.map(|entry| &entry.layout) {
                [Ok(a), Ok(b)] => tally.report(out, [a, b], is_guess)?,
                _ if args.structs.is_empty() && pair.iter().all(|entry| entry.is_doubtful) => {}
                layouts => errors.extend(layouts.into_iter().filter_map(|l| l.clone().err())),
            }
        }
    }

    for (side, names) in unpaired.iter().enumerate().filter(|(_, names)| !names.is_empty()) {
        let shown = match names.len() {
            _ if !sides[side].is_tree => names.join(", "),
            1 => "1 struct".into(),
            count => format!("{count} structs"),
        };
        writeln!(out, "only in {}: {shown}", args.source(side))?;
    }
    let Tally { agree, differ, padded, unrelated } = tally;
    if agree + differ + padded + errors.len() == 0 {
        let (a, b) = (args.source(0), args.source(1));
        return Err(Error::invalid(format_args!(
            "{a} and {b} have no struct of the same name{}; pair two with --struct A=B",
            if unrelated > 0 { " and similar fields" } else { "" }
        )));
    }
    let others = [
        (padded, "only in trailing padding"),
        (unrelated, "unrelated"),
        (errors.len(), "not read"),
    ];
    let others = others.iter().filter(|(count, _)| *count > 0);
    let others: String = others.map(|(count, what)| format!(", {count} {what}")).collect();
    writeln!(out, "{agree} agree, {differ} differ{others}")?;
    if errors.is_empty() {
        Ok(Outcome::success_if(differ == 0))
    } else {
        Err(Error::Invalid(one_per_line(errors)))
    }
}

impl Args {
    fn source(&self, side: usize) -> std::path::Display<'_> {
        [&self.a, &self.b][side].display()
    }

    /// The names to pair. Two sides of one struct each need not call it the same.
    fn names<'a>(&'a self, sides: &'a [Side; 2]) -> Vec<[&'a str; 2]> {
        if !self.structs.is_empty() {
            return self
                .structs
                .iter()
                .map(|names| names.split_once('=').unwrap_or((names, names)).into())
                .collect();
        }
        let [a, b] = sides.each_ref().map(Side::names);
        if let ([a], [b], false) = (&a[..], &b[..], sides.iter().any(|side| side.is_tree)) {
            return vec![[a, b]];
        }
        a.into_iter().chain(b).collect::<BTreeSet<_>>().into_iter().map(|name| [name; 2]).collect()
    }
}

/// How many pairs there are of each kind.
#[derive(Default)]
struct Tally {
    agree: usize,
    differ: usize,
    padded: usize,
    unrelated: usize,
}

impl Tally {
    /// Counts a pair, and prints what differs. A pair that `is_guess` has only its name to go by.
    fn report(
        &mut self,
        out: &mut dyn Write,
        pair: [&Struct; 2],
        is_guess: bool,
    ) -> io::Result<()> {
        let differences = compare(pair[0], pair[1]);
        let [a, b] = pair.map(|side| match &side.location {
            Some(location) => format!("{} ({location})", side.name),
            None => format!("{} (registered)", side.name),
        });
        if differences.is_empty() {
            self.agree += 1;
        } else if differences.iter().all(|difference| difference.is_size) {
            self.padded += 1;
            writeln!(out, "{a} vs {b}: every field agrees, and only trailing padding differs")?;
        } else if is_guess && !are_related(pair[0], pair[1]) {
            self.unrelated += 1;
            return writeln!(out, "{a} vs {b}: unrelated, since few of their fields have one name");
        } else {
            self.differ += 1;
            writeln!(out, "{a} vs {b}")?;
        }
        differences.iter().try_for_each(|it| writeln!(out, "  {it}{}", places(it, pair)))
    }
}

/// The file is worth repeating only for a struct that is nested from elsewhere.
fn places(difference: &Difference, pair: [&Struct; 2]) -> String {
    let places = difference.locations.iter().zip(pair).filter_map(|(at, top)| {
        let at = at.as_ref()?;
        let is_same_file = top.location.as_ref().is_some_and(|top| top.file == at.file);
        Some(if is_same_file { format!("line {}", at.line) } else { at.to_string() })
    });
    let places = places.collect::<Vec<_>>().join(" vs ");
    if places.is_empty() { places } else { format!(" ({places})") }
}
