//! `tiling import`.

mod arrange;
mod folder;
mod key;
mod names;
mod rules;
mod rust;
mod signature;
mod text;

use std::io::Write;
use std::path::PathBuf;

use tiling_header::opdef::{self, Config};
use tiling_header::{Reader, Struct};

pub(super) use names::KEYWORDS;

use crate::error::{Error, Outcome, Result};
use crate::headers::interface::Interface;
use crate::headers::{ReadOptions, Selection, conclude};
use crate::output::{Stdout, warn};
use arrange::{Arranged, id};
use folder::{Folder, Found};
use names::Names;
use signature::PlanTypes;

const EXAMPLES: &str = "\
Examples:
  tiling import add_tiling.h > src/add.rs
  tiling import matmul_tiling.h -I asc-devkit/include --struct MatmulTilingData
  tiling import op_host/add_def.cpp
  tiling import ../ops/add -I ../opbase/pkg_inc/op_common > src/add.rs

The exit status is 1 if something was refused, and 2 if everything was.";

const PRELUDE: &str = "use tiling_core::prelude::*;";

/// The prelude's types that a signature or a key mentions, which an imported one must not hide.
const MENTIONED: &str = "DType Format HostTensor Plan Platform Result Tensor TensorList";

/// Print a header's structs or key, an OpDef, or an operator's whole folder as Rust
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A header, an OpDef's C++ or `op_build`'s ini, or an operator's folder
    #[arg(value_name = "FILE|DIR")]
    source: PathBuf,
    /// Import only this struct and those it holds; may be repeated
    #[arg(long = "struct", value_name = "NAME")]
    structs: Vec<String>,
    /// Import only this one of several operators
    #[arg(long, value_name = "NAME")]
    op: Option<String>,
    /// For a folder, take the operator from this OpDef or ini
    #[arg(long, value_name = "FILE")]
    def: Option<PathBuf>,
    #[command(flatten)]
    read: ReadOptions,
}

pub(crate) fn run(args: Args, out: &mut Stdout) -> Result<Outcome> {
    let reader = args.read.reader()?;
    let mut items = Vec::new();
    let refusals = if args.source.is_dir() {
        args.folder(&mut items, &reader)?
    } else if args.def.is_some() {
        return Err(Error::in_file(&args.source, "is no folder, and --def is only for one"));
    } else {
        args.file(&mut items, &reader)?
    };
    if !items.is_empty() {
        writeln!(out, "{PRELUDE}")?;
        out.write_all(&items)?;
    }
    conclude(refusals, !items.is_empty())
}

/// Each writes the items to `out`, and returns the refusals.
impl Args {
    fn file(&self, out: &mut Vec<u8>, reader: &Reader) -> Result<Vec<String>> {
        let (file, mut taken) = (&self.source, Names::of_types());
        let interface = if opdef::is_ini(file) || self.op.is_some() {
            Ok(Some(Interface::require(file, self.op.as_deref(), reader)?))
        } else if self.structs.is_empty() {
            Interface::read(file, None, reader)
        } else {
            Ok(None)
        };
        if let Ok(Some(Interface::Definitions { defs, mut refusals })) = interface {
            for def in &defs {
                let plan = |_: &[&Config]| PlanTypes::default();
                match signature::choose_configs(def) {
                    Ok(configs) => {
                        signature::write(out, def, &configs, &mut taken, Vec::new(), plan)?
                    }
                    Err(why) => refusals.push(why),
                }
            }
            return Ok(refusals);
        }

        let Selection { structs, mut refusals } = Selection::find(file, &self.structs, reader)?;
        let is_empty = structs.is_empty() && refusals.is_empty();
        let key = match interface {
            Ok(Some(Interface::Key(key))) if is_empty || *key.location.file == **file => Some(key),
            Ok(_) if is_empty => return Err(Selection::nothing_in(file)),
            Err(why) if is_empty => return Err(why),
            Err(Error::Invalid(why)) => {
                warn(format_args!("only structs are imported: {why}"));
                None
            }
            _ => None,
        };
        if key.is_some() {
            taken.claim("DType".into());
        }
        let arranged = arrange_all(structs.iter().map(|root| &**root), &mut refusals);
        rust::write(out, &arranged, &mut taken, |_| Vec::new())?;
        key.map(|key| key::write(out, &key, &mut taken, Vec::new())).transpose()?;
        Ok(refusals)
    }

    fn folder(&self, out: &mut Vec<u8>, reader: &Reader) -> Result<Vec<String>> {
        let mut folder = Folder::read(self, reader)?;
        let mut refusals = std::mem::take(&mut folder.refusals);
        let mut taken = Names::of_types();
        MENTIONED.split(' ').for_each(|name| drop(taken.claim(name.into())));

        let arranged = arrange_all(folder.structs.iter().map(|it| &*it.item.0), &mut refusals);
        let types = rust::write(out, &arranged, &mut taken, |layout| {
            let root = folder.structs.iter().find(|it| id(&it.item.0) == id(layout));
            let Some(Found { file, item: (_, name) }) = root else { return Vec::new() };
            let choice = (*name != layout.name).then(|| format!("matches_struct = {name:?}"));
            self.read.as_matches(file).into_iter().chain(choice).collect()
        })?;
        let keys = folder
            .keys
            .iter()
            .map(|it| key::write(out, &it.item, &mut taken, self.read.as_matches(&it.file)));
        let keys = keys.collect::<Result<Vec<_>>>()?;
        let Some(Found { file, item: def }) = &folder.def else { return Ok(refusals) };
        let plan = |configs: &[&Config]| {
            let (data, key) = folder.plan_of(&def.name, configs);
            let data =
                data.and_then(|index| types.get(&id(&folder.structs[index].item.0)).cloned());
            if data.is_none() {
                warn(format_args!(
                    "no struct was found for {}, so a placeholder stands for it",
                    configs[0].soc
                ));
            }
            PlanTypes { data, key: key.map(|index| keys[index].clone()) }
        };
        match signature::choose_configs(def) {
            Ok(configs) => {
                signature::write(out, def, &configs, &mut taken, self.read.as_matches(file), plan)?
            }
            Err(why) => refusals.push(why),
        }
        Ok(refusals)
    }
}

fn arrange_all<'a>(
    roots: impl Iterator<Item = &'a Struct>,
    refusals: &mut Vec<String>,
) -> Vec<Arranged<'a>> {
    let arranged = arrange::arrange(&Vec::from_iter(roots)).into_iter();
    arranged.filter_map(|arranged| arranged.map_err(|why| refusals.push(why)).ok()).collect()
}
