//! `tiling diff`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tiling_header::{Header, Reader, Struct, compare};
use walkdir::{DirEntry, WalkDir};

use crate::error::{Error, Outcome, Result};
use crate::headers::{ReadOptions, is_path, one_per_line, refusal, registered};
use crate::output::Stdout;

const EXAMPLES: &str = "\
Examples:
  tiling diff op_host/add_tiling.h tests/add_tiling_def.h
  tiling diff op_host tests
  tiling diff gelu_quant_tiling.h GeluQuant
  tiling diff a.h b.h --struct AddTilingData=AddTilingCopy

Structs are paired by name. The exit status is 0 if all pairs agree, 1 if some differ, and 2 if
there is no pair or something could not be read.";

/// Compare the layouts of two headers, two directory trees, or one and a registered struct
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A header, a directory, or a registered operator or struct
    a: PathBuf,
    /// The same for the other side
    b: PathBuf,
    /// Compare only this struct, or A's with a differently named one of B's; may be repeated
    #[arg(short, long = "struct", value_name = "NAME[=NAME]")]
    structs: Vec<String>,
    #[command(flatten)]
    read: ReadOptions,
}

/// A struct of one side.
#[derive(Clone)]
struct Entry {
    /// The directories from the side's root to its file, the file, and then its namespaces.
    address: Vec<String>,
    layout: Result<Arc<Struct>, String>,
}

/// The structs of one side by name, and the files that could not be read.
#[derive(Default)]
struct Side {
    entries: BTreeMap<String, Vec<Entry>>,
    /// For a side that is one header.
    header: Option<Header>,
    is_tree: bool,
    errors: Vec<String>,
}

pub(crate) fn run(args: Args, out: &mut Stdout) -> Result<Outcome> {
    let reader = args.read.reader()?;
    let sides = [Side::read(&args.a, &reader)?, Side::read(&args.b, &reader)?];
    let mut errors: BTreeSet<_> = sides.iter().flat_map(|side| side.errors.clone()).collect();
    let (mut agree, mut differ) = (0, 0);
    let mut unpaired = [Vec::new(), Vec::new()];

    for names in args.names(&sides) {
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
                [Ok(a), Ok(b)] if args.report(out, [a, b])? => agree += 1,
                [Ok(_), Ok(_)] => differ += 1,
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
    if agree + differ + errors.len() == 0 {
        let (a, b) = (args.source(0), args.source(1));
        return Err(Error::invalid(format_args!(
            "{a} and {b} have no struct of the same name; pair two with --struct A=B"
        )));
    }
    let unread =
        if errors.is_empty() { String::new() } else { format!(", {} not read", errors.len()) };
    writeln!(out, "{agree} agree, {differ} differ{unread}")?;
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
        let [a, b] = sides
            .each_ref()
            .map(|side| side.entries.keys().map(String::as_str).collect::<Vec<_>>());
        if let ([a], [b], false) = (&a[..], &b[..], sides.iter().any(|side| side.is_tree)) {
            return vec![[a, b]];
        }
        a.into_iter().chain(b).collect::<BTreeSet<_>>().into_iter().map(|name| [name; 2]).collect()
    }

    /// Prints what differs, and returns whether the two agree.
    fn report(&self, out: &mut dyn Write, pair: [&Struct; 2]) -> io::Result<bool> {
        let differences = compare(pair[0], pair[1]);
        if differences.is_empty() {
            return Ok(true);
        }
        let [a, b] = [0, 1].map(|side| match &pair[side].location {
            Some(location) => format!("{} ({location})", pair[side].name),
            None => format!("{} (registered)", pair[side].name),
        });
        writeln!(out, "{a} vs {b}")?;
        for difference in differences {
            // The file is worth repeating only for a struct that is nested from elsewhere.
            let places = difference.locations.iter().zip(pair).filter_map(|(at, top)| {
                let at = at.as_ref()?;
                let is_same_file = top.location.as_ref().is_some_and(|top| top.file == at.file);
                Some(if is_same_file { format!("line {}", at.line) } else { at.to_string() })
            });
            let places = places.collect::<Vec<_>>().join(" vs ");
            writeln!(
                out,
                "  {difference}{}",
                if places.is_empty() { places } else { format!(" ({places})") }
            )?;
        }
        Ok(false)
    }
}

/// Pairs each struct of one name with the nearest of that name on the other side.
fn pairs<'a>(a: &'a [Entry], b: &'a [Entry]) -> Vec<[&'a Entry; 2]> {
    let nearest = |entry: &Entry, others: &[Entry]| {
        let shared = |other: &Entry| {
            entry.address.iter().zip(&other.address).take_while(|(a, b)| a == b).count()
        };
        let shared_end = |other: &Entry| {
            entry
                .address
                .iter()
                .rev()
                .zip(other.address.iter().rev())
                .take_while(|(a, b)| a == b)
                .count()
        };
        (0..others.len())
            .rev()
            .max_by_key(|&index| (shared(&others[index]), shared_end(&others[index])))
    };
    let forward =
        a.iter().enumerate().filter_map(|(index, entry)| Some((index, nearest(entry, b)?)));
    let backward =
        b.iter().enumerate().filter_map(|(index, entry)| Some((nearest(entry, a)?, index)));
    forward
        .chain(backward)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .map(|(i, j)| [&a[i], &b[j]])
        .collect()
}

impl Side {
    fn read(source: &Path, reader: &Reader) -> Result<Self> {
        let mut side = Self { is_tree: source.is_dir(), ..Self::default() };
        if side.is_tree {
            side.read_tree(source, reader);
        } else if is_path(source) {
            let header = reader.read(source)?;
            side.add(&header, Path::new(""));
            side.header = Some(header);
        } else {
            for layout in registered::select(&source.to_string_lossy(), &[])?.structs {
                side.entries.insert(
                    layout.name.clone(),
                    vec![Entry { address: Vec::new(), layout: Ok(layout) }],
                );
            }
        }
        Ok(side)
    }

    fn read_tree(&mut self, root: &Path, reader: &Reader) {
        let is_shown = |entry: &DirEntry| {
            entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
        };
        let is_header = |path: &Path| {
            let extension = path.extension().unwrap_or_default();
            ["h", "hh", "hpp", "hxx"].iter().any(|known| extension.eq_ignore_ascii_case(known))
                && path.is_file()
        };
        for entry in WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_shown) {
            match entry.as_ref().map(DirEntry::path) {
                Ok(path) if is_header(path) => match reader.read(path) {
                    Ok(header) => self.add(&header, path.strip_prefix(root).unwrap_or(path)),
                    Err(error) => self.errors.push(error.to_string()),
                },
                Ok(_) => {}
                Err(error) => self.errors.push(error.to_string()),
            }
        }
    }

    fn add(&mut self, header: &Header, path: &Path) {
        for definition in header.definitions() {
            let path = path.iter().map(|part| part.to_string_lossy().into_owned());
            let address =
                path.chain(definition.qualified_name.split("::").map(String::from)).collect();
            let layout = definition.layout.clone().map_err(|why| refusal(definition, &why));
            self.entries
                .entry(definition.name.clone())
                .or_default()
                .push(Entry { address, layout });
        }
    }

    /// A header answers for its includes too, and for a qualified name. Only if the name was
    /// `asked` for is its absence from the header an error.
    fn named(&self, name: &str, asked: bool) -> Vec<Entry> {
        let own = self.entries.get(name).cloned();
        let elsewhere = || {
            let layout = self.header.as_ref()?.find(name).cloned().map_err(|why| why.to_string());
            (asked || layout.is_ok()).then(|| vec![Entry { address: Vec::new(), layout }])
        };
        own.or_else(elsewhere).unwrap_or_default()
    }
}
