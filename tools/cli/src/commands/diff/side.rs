//! The structs of each side of a diff, and which of them make a pair.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;
use std::sync::Arc;

use tiling_header::{Assumption, Header, Reader, Struct};

use super::sources;
use crate::error::Result;
use crate::headers::{helpers, is_header, is_path, refusal, registered, tree};

/// A struct of one side.
#[derive(Clone)]
pub(super) struct Entry {
    /// The directories from the side's root to its file, the file, and then its namespaces.
    address: Vec<String>,
    pub(super) layout: Result<Arc<Struct>, String>,
    /// Whether it is taken for a helper, unless the other side has tiling data of its name.
    pub(super) is_doubtful: bool,
}

impl Entry {
    fn alone(layout: Result<Arc<Struct>, String>) -> Vec<Self> {
        vec![Self { address: Vec::new(), layout, is_doubtful: false }]
    }
}

/// The structs of one side by name, and the files that could not be read.
#[derive(Default)]
pub(super) struct Side {
    entries: BTreeMap<String, Vec<Entry>>,
    /// For a side that is one header.
    header: Option<Header>,
    pub(super) is_tree: bool,
    has_evident_data: bool,
    pub(super) errors: Vec<String>,
    /// The structs that never reach a kernel.
    pub(super) helpers: Vec<String>,
    /// Why those files could not be read that have no struct anyway.
    pub(super) warnings: Vec<String>,
    pub(super) assumptions: BTreeSet<Assumption>,
}

/// Pairs each struct of one name with the nearest of that name on the other side.
pub(super) fn pairs<'a>(a: &'a [Entry], b: &'a [Entry]) -> Vec<[&'a Entry; 2]> {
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
    pub(super) fn read(source: &Path, reader: &Reader) -> Result<Self> {
        let mut side = Self { is_tree: source.is_dir(), ..Self::default() };
        if side.is_tree {
            side.read_tree(source, reader);
        } else if is_path(source) {
            let header = reader.read(source)?;
            side.add(&header, Path::new(""));
            side.settle_doubts(&header.registered().iter().cloned().collect());
            side.header = Some(header);
        } else {
            for layout in registered::select(&source.to_string_lossy(), &[])?.structs {
                side.entries.insert(layout.name.clone(), Entry::alone(Ok(layout)));
            }
        }
        Ok(side)
    }

    fn read_tree(&mut self, root: &Path, reader: &Reader) {
        let mut reader = reader.clone();
        reader.include_dir(root);
        for file in tree::files(root, |_| true, is_header) {
            match file.map(|file| (reader.read(&file), file)) {
                Ok((Ok(header), file)) => {
                    self.add(&header, file.strip_prefix(root).unwrap_or(&file));
                }
                Ok((Err(why), file)) if sources::lacks_structs(&file) => {
                    self.warnings.push(format!("passed over a file that has no struct: {why}"));
                }
                Ok((Err(why), _)) => self.errors.push(why.to_string()),
                Err(why) => self.errors.push(why.to_string()),
            }
        }
        if self.entries.values().flatten().any(|entry| entry.is_doubtful) {
            self.settle_doubts(&sources::registered_names(root));
        }
    }

    /// A [doubtful](helpers::is_doubtful) struct stays so only if others are the tiling data.
    fn settle_doubts(&mut self, registered: &HashSet<String>) {
        let has_data =
            self.has_evident_data || self.entries.keys().any(|it| registered.contains(it));
        for (name, entries) in &mut self.entries {
            for entry in entries {
                entry.is_doubtful &= has_data && !registered.contains(name);
                self.helpers.extend(entry.is_doubtful.then(|| name.clone()));
            }
        }
    }

    /// The names of the structs that count as tiling data.
    pub(super) fn names(&self) -> Vec<&str> {
        let data = self.entries.iter().filter(|(_, all)| all.iter().any(|it| !it.is_doubtful));
        data.map(|(name, _)| name.as_str()).collect()
    }

    fn add(&mut self, header: &Header, path: &Path) {
        self.helpers.extend(header.helpers().map(|helper| helper.name.clone()));
        self.assumptions.extend(header.assumptions());
        for definition in header.definitions() {
            self.has_evident_data |= helpers::is_evident(definition);
            let path = path.iter().map(|part| part.to_string_lossy().into_owned());
            let address =
                path.chain(definition.qualified_name.split("::").map(String::from)).collect();
            let layout = definition.layout.clone().map_err(|why| refusal(definition, &why));
            self.entries.entry(definition.name.clone()).or_default().push(Entry {
                address,
                layout,
                is_doubtful: helpers::is_doubtful(definition),
            });
        }
    }

    /// A header answers for its includes too, and for a qualified name. Only if the name was
    /// `asked` for is its absence from the header an error.
    pub(super) fn named(&self, name: &str, asked: bool) -> Vec<Entry> {
        let own = self.entries.get(name).cloned();
        let elsewhere = || {
            let layout = self.header.as_ref()?.find(name).cloned().map_err(|why| why.to_string());
            (asked || layout.is_ok()).then(|| Entry::alone(layout))
        };
        own.or_else(elsewhere).unwrap_or_default()
    }
}
