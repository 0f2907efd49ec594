//! Finds the definition, the keys and the structs among the files of an operator's folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tiling_header::key::KeyHeader;
use tiling_header::names::snake_case;
use tiling_header::opdef::{Config, OpDef};
use tiling_header::{Header, Reader, Struct, compare};

use super::Args;
use crate::error::{Error, Result};
use crate::headers::helpers::is_evident;
use crate::headers::{is_header, is_source, refusal, tree};
use crate::output::warn;

/// The folders of an operator that hold neither its definition nor its tiling.
const UNRELATED: &str =
    "tests test examples docs build build_out target framework op_api op_graph op_kernel_aicpu";

/// Something, and the file in which `matches` finds it.
pub(super) struct Found<T> {
    pub(super) file: PathBuf,
    pub(super) item: T,
}

#[derive(Default)]
pub(super) struct Folder {
    pub(super) def: Option<Found<OpDef>>,
    pub(super) keys: Vec<Found<KeyHeader>>,
    /// With each, the name that finds it in its file.
    pub(super) structs: Vec<Found<(Arc<Struct>, String)>>,
    pub(super) refusals: Vec<String>,
    sources: Vec<Found<Header>>,
}

impl Folder {
    pub(super) fn read(args: &Args, reader: &Reader) -> Result<Self> {
        let mut folder = Self::default();
        let mut definitions = Vec::new();
        let is_related = |name: &str| UNRELATED.split(' ').all(|unrelated| unrelated != name);
        for file in tree::files(&args.source, is_related, is_source) {
            let file = file.map_err(Error::invalid)?;
            match reader.read(&file) {
                Ok(item) => folder.sources.push(Found { file: file.clone(), item }),
                Err(why) => {
                    folder.refusals.push(why.to_string());
                    continue;
                }
            }
            if !is_header(&file) {
                definitions.push(file);
            } else if let Some(key) = own_key(&file, reader).transpose() {
                match key {
                    Ok(item) => folder.keys.push(Found { file, item }),
                    Err(why) => folder.refusals.push(format!("cannot read the key: {why}")),
                }
            }
        }
        folder.find_def(args, args.def.clone().map_or(definitions, |given| vec![given]), reader)?;
        folder.find_structs(&args.structs);
        Ok(folder)
    }

    fn find_def(&mut self, args: &Args, files: Vec<PathBuf>, reader: &Reader) -> Result<()> {
        let mut found = Vec::new();
        for file in files {
            let defs = reader.read_op_def(&file)?.defs.into_iter();
            let wanted = defs.filter(|(name, _)| args.op.as_ref().is_none_or(|op| op == name));
            found.extend(wanted.map(|item| Found { file: file.clone(), item }));
        }
        if found.iter().any(|it| it.item.0 != found[0].item.0) {
            let names =
                Vec::from_iter(found.iter().take(8).map(|it| it.item.0.as_str())).join(", ");
            let cause = format!("holds several operators, such as {names}; choose one with --op");
            return Err(Error::in_file(&args.source, cause));
        }
        match found.into_iter().min_by_key(|it| it.item.1.is_err()) {
            Some(Found { file, item: (_, Ok(item)) }) => self.def = Some(Found { file, item }),
            Some(Found { item: (name, Err(why)), .. }) => {
                self.refusals.push(format!("cannot read `{name}`: {why}"))
            }
            None => {
                let name = args.op.as_ref().map(|op| format!(" of `{op}`")).unwrap_or_default();
                let folder = args.source.display();
                self.refusals
                    .push(format!("{folder}: no file has an `OP_ADD`{name}; name one with --def"));
            }
        }
        Ok(())
    }

    /// Those that are registered, or made with CANN's macros, or named as tiling data.
    fn find_structs(&mut self, asked: &[String]) {
        let selected = self.keys.iter().flat_map(|key| &key.item.selections);
        let selected =
            selected.filter_map(|group| group.tiling_struct.as_deref()?.rsplit("::").next());
        let registered = self.sources.iter().flat_map(|source| source.item.registered());
        let mut wanted = Vec::from_iter(registered.map(String::as_str).chain(selected));
        if !asked.is_empty() {
            wanted = asked.iter().map(String::as_str).collect();
        }

        let (mut found, mut defined) = (Vec::new(), HashSet::new());
        for Found { file, item: header } in &self.sources {
            for definition in header.definitions() {
                if wanted.contains(&&*definition.name)
                    || (is_evident(definition) && asked.is_empty())
                {
                    defined.insert(&*definition.name);
                    let is_unique = header.find(&definition.name).is_ok();
                    let name = if is_unique {
                        definition.name.clone()
                    } else {
                        format!("::{}", definition.qualified_name)
                    };
                    let layout = definition.layout.clone().map_err(|why| refusal(definition, &why));
                    found.push(layout.map(|layout| (file, layout, name)));
                }
            }
        }
        // The others come from includes outside the folder, or are aliases.
        let mut missing = Vec::new();
        for name in wanted.into_iter().filter(|name| defined.insert(name)) {
            let mut sources = self.sources.iter();
            let layout = sources
                .find_map(|it| Some((&it.file, it.item.find(name).ok()?.clone(), name.to_owned())));
            match layout {
                Some(layout) => found.push(Ok(layout)),
                None if asked.is_empty() => missing.push(format!("`{name}`")),
                None => found.push(Err(format!("no file of the folder has a readable `{name}`"))),
            }
        }
        if !missing.is_empty() {
            warn(format_args!(
                "the kernel's {} cannot be read from the folder; if a header elsewhere has it, pass -I or --include",
                missing.join(", ")
            ));
        }
        for entry in found {
            match entry {
                Ok((_, layout, _))
                    if self.structs.iter().any(|it| is_copy(&it.item.0, &layout)) => {}
                Ok((file, layout, name)) => {
                    self.structs.push(Found { file: file.clone(), item: (layout, name) })
                }
                Err(why) => self.refusals.push(why),
            }
        }
    }

    /// The likeliest struct and key of the SoCs that share a kernel, by their indices.
    ///
    /// What the kernel's file registers or includes comes first. Failing that, the files of the
    /// Ascend950 are told by their folder.
    pub(super) fn plan_of(&self, op: &str, configs: &[&Config]) -> (Option<usize>, Option<usize>) {
        let stem = configs[0].kernel_file.clone().unwrap_or_else(|| snake_case(op));
        let is_kernel = |it: &&Found<Header>| {
            !is_header(&it.file)
                && it.file.file_stem().is_some_and(|own| *own == *stem)
                && !has_folder(&it.file, "op_host")
        };
        let kernels = Vec::from_iter(self.sources.iter().filter(is_kernel).map(|it| &it.item));
        let is_included = |file: &Path| {
            let file = file.canonicalize().ok();
            kernels
                .iter()
                .flat_map(|kernel| kernel.files())
                .any(|it| it.canonicalize().ok() == file)
        };
        let is_new = configs.iter().any(|config| config.soc == "ascend950");
        let suits = |file: &Path| has_folder(file, "arch35") == is_new;
        let registers = |header: &Header, name: &String| header.registered().first() == Some(name);

        let data = self.structs.iter().enumerate().rev().max_by_key(
            |(_, Found { file, item: (layout, _) })| {
                let is_default = self.sources.iter().any(|it| registers(&it.item, &layout.name));
                let is_conventional = layout.name == format!("{op}TilingData");
                (
                    kernels.iter().any(|it| registers(it, &layout.name)),
                    suits(file),
                    is_conventional,
                    is_default,
                )
            },
        );
        let keys = self
            .keys
            .iter()
            .enumerate()
            .rev()
            .map(|(index, it)| (index, (is_included(&it.file), suits(&it.file))));
        let key = keys
            .filter(|&(_, (is_included, suits))| is_included || suits)
            .max_by_key(|&(_, rank)| rank);
        (data.map(|(index, _)| index), key.map(|(index, _)| index))
    }
}

/// The key that this very file declares.
pub(super) fn own_key(
    file: &Path,
    reader: &Reader,
) -> Result<Option<KeyHeader>, tiling_header::Error> {
    match reader.read_key(file) {
        Ok(key) => Ok(key.filter(|key| *key.location.file == *file)),
        Err(why) if *why.location().file == *file => Err(why),
        Err(_) => Ok(None),
    }
}

fn has_folder(path: &Path, name: &str) -> bool {
    path.iter().any(|part| part == name)
}

fn is_copy(a: &Struct, b: &Struct) -> bool {
    a.name == b.name && compare(a, b).is_empty()
}
