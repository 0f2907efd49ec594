//! `matches = "op_def.cpp"`: reads the `OpDef` now, and compares names and counts. Types and values
//! are left to constants, since only the compiler knows what aliases and names stand for.

mod attrs;
mod columns;

use std::path::PathBuf;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{ExprArray, LitStr};
use tiling_header::Location;
use tiling_header::opdef::{Arity, Config, OpDef, Tensor};

use super::Declaration;
use super::param::Param;
use crate::errors::Errors;
use crate::options::Options;
use crate::source::Source;

/// The `OpDef` that a signature must match.
pub(super) struct Matches {
    /// With only the SoCs that are compared.
    def: OpDef,
    files: Vec<PathBuf>,
    source: Source,
    written: LitStr,
}

/// The inputs or the outputs of one SoC.
type Side = fn(&Config) -> &[Tensor];

impl Matches {
    /// `None` too if names or counts differ: every later comparison would only repeat that.
    pub(super) fn parse(
        options: &mut Options,
        ours: &Declaration,
        errors: &mut Errors,
    ) -> Option<Self> {
        let path: Option<LitStr> = options.value("matches", errors);
        let socs: Option<ExprArray> = options.value("matches_soc", errors);
        let source = Source::parse(path.clone(), socs.as_ref().map(|it| it as _), options, errors)?;
        let (mut def, files) = source.read(errors, |reader, path| {
            let defs = reader.read_op_def(path)?;
            Ok::<_, tiling_header::Error>((defs.find(Some(&ours.name))?.clone(), defs.files))
        })?;
        if let Some(socs) = socs {
            def.configs = chosen_configs(&def, &socs, errors)?;
        }
        let matches = Self { def, files, source, written: path? };

        let inputs = Vec::from_iter(ours.inputs().map(|(param, _)| (param, param.name())));
        let outputs = ours
            .outputs()
            .map(|(param, rules)| (param, ours.replaced_by(rules).unwrap_or(param).name()));
        let attrs = Vec::from_iter(ours.attrs().map(|(param, _)| (param, param.name())));
        let theirs = Vec::from_iter(matches.def.attrs.iter().map(|it| (&*it.name, &it.location)));
        let agreements = [
            matches.same_tensors("input", &inputs, |config| &config.inputs, errors),
            matches.same_tensors(
                "output",
                &Vec::from_iter(outputs),
                |config| &config.outputs,
                errors,
            ),
            matches.same_names("attr", &attrs, &theirs, errors),
        ];
        (agreements == [true; 3]).then_some(matches)
    }

    /// Some `OpDef`s have tensors at the end that only some SoCs know.
    fn same_tensors(
        &self,
        role: &str,
        ours: &[(&Param, String)],
        side: Side,
        errors: &mut Errors,
    ) -> bool {
        let all = || self.def.configs.iter().map(side);
        let most = all().map(<[Tensor]>::len).max().unwrap_or(0);
        all().all(|theirs| {
            let ours =
                if theirs.len() < most { &ours[..ours.len().min(theirs.len())] } else { ours };
            let theirs = Vec::from_iter(theirs.iter().map(|it| (&*it.name, &it.location)));
            self.same_names(role, ours, &theirs, errors)
        })
    }

    /// Reports the first difference. CANN passes arguments by position, so all after it would differ.
    fn same_names(
        &self,
        role: &str,
        ours: &[(&Param, String)],
        theirs: &[(&str, &Location)],
        errors: &mut Errors,
    ) -> bool {
        let index = ours.iter().zip(theirs).take_while(|(ours, theirs)| ours.1 == theirs.0).count();
        match (ours.get(index), theirs.get(index)) {
            (None, None) => return true,
            (None, Some((name, at))) => errors.at(
                &self.written,
                format_args!(
                    "{role} {index} is missing: {} has `{name}` there",
                    self.source.place(at)
                ),
            ),
            (Some((param, name)), None) => {
                let at = self.source.place(theirs.last().map_or(&self.def.location, |last| last.1));
                let count =
                    if index == 1 { format!("1 {role}") } else { format!("{index} {role}s") };
                errors.at(
                    &param.ident,
                    format_args!("`{name}` is {role} {index}, but {at} has only {count}"),
                );
            }
            (Some((param, name)), Some((other, at))) => {
                let advice = match theirs.iter().position(|theirs| theirs.0 == name) {
                    Some(elsewhere) => format!(", and `{name}` as {role} {elsewhere}"),
                    None if ours.iter().any(|ours| ours.1 == *other) => String::new(),
                    None => self.how_to_rename(role, other),
                };
                let at = self.source.place(at);
                errors.at(
                    &param.ident,
                    format_args!(
                        "`{name}` is {role} {index}, but {at} has `{other}` there{advice}"
                    ),
                );
            }
        }
        false
    }

    fn how_to_rename(&self, role: &str, name: &str) -> String {
        let mut inputs = self.def.configs.iter().flat_map(|config| &config.inputs);
        match role == "output" && inputs.any(|input| input.name == name) {
            true => "; if it replaces that input, add `in_place = ...`".to_owned(),
            false => format!("; if they are the same, add `name = {name:?}`"),
        }
    }

    /// The constants that compare the rest. `families` are those that have a tiling; none for all.
    pub(super) fn expand(&self, ours: &Declaration, families: &TokenStream) -> TokenStream {
        let track = self.source.track(&self.files);
        let inputs = ours.inputs().enumerate().map(|(index, (param, _))| {
            self.check_tensor(ours, param, quote!(__SIGNATURE.inputs[#index]), index, |it| {
                &it.inputs
            })
        });
        let outputs = ours.outputs().enumerate().map(|(index, (param, _))| {
            self.check_tensor(ours, param, quote!(__SIGNATURE.outputs[#index]), index, |it| {
                &it.outputs
            })
        });
        let (attrs, columns) = (self.check_attrs(ours), columns::check(ours, families));
        quote! {
            const _: () = { #track };
            #(#inputs)* #(#outputs)* #attrs #columns
        }
    }

    /// Where SoCs differ, a tiling for all of them takes the widest: optional, and with values.
    fn check_tensor(
        &self,
        ours: &Declaration,
        param: &Param,
        declared: TokenStream,
        index: usize,
        side: Side,
    ) -> TokenStream {
        let (core, name) = (&ours.core, param.name());
        let all =
            Vec::from_iter(self.def.configs.iter().filter_map(|config| side(config).get(index)));
        let widest = |is_wide: fn(&Tensor) -> bool| {
            all.iter().copied().find(|it| is_wide(it)).unwrap_or(all[0])
        };

        let theirs = widest(|it| it.arity != Arity::Required);
        let is_everywhere = all.len() == self.def.configs.len();
        let (arity, state, ty) = match theirs.arity {
            Arity::Required if is_everywhere => {
                (quote!(Required), "required", "one tensor, not an `Option` or a list")
            }
            Arity::Required => (quote!(Optional), "only for some SoCs", "an `Option`"),
            Arity::Optional => (quote!(Optional), "optional", "an `Option`"),
            Arity::Dynamic => (quote!(Dynamic), "dynamic", "a `TensorList`"),
        };
        let at = self.source.place(&theirs.location);
        let arity = assertion(
            &param.ident,
            quote!(::core::matches!(#declared.arity, #core::op::Arity::#arity)),
            &format!("`{name}` is {state} in {at}, so it must be {ty}"),
        );

        let Tensor { value_dependent, location, .. } = widest(|it| it.value_dependent);
        let at = self.source.place(location);
        let message = match value_dependent {
            true => format!("`{name}` has `ValueDepend` in {at}, so it must be a `HostTensor`"),
            false => format!("`{name}` is a `HostTensor`, but has no `ValueDepend` in {at}"),
        };
        let values = assertion(
            &param.ident,
            quote!(#declared.value_dependent == #value_dependent),
            &message,
        );
        quote!(const _: () = { #arity }; const _: () = { #values };)
    }
}

/// The configs that `matches_soc` names.
fn chosen_configs(def: &OpDef, socs: &ExprArray, errors: &mut Errors) -> Option<Vec<Config>> {
    let known = Vec::from_iter(def.configs.iter().map(|config| &*config.soc)).join(", ");
    if socs.elems.is_empty() {
        errors.at(socs, "name a family, or leave `matches_soc` out for all");
        return None;
    }
    let config = |soc: &syn::Expr| {
        let text = soc.to_token_stream().to_string();
        let name = text.rsplit(':').next().unwrap_or_default().trim().trim_matches('"');
        let config = def.configs.iter().find(|config| config.soc.eq_ignore_ascii_case(name));
        if config.is_none() {
            errors.at(soc, format_args!("the OpDef has no config for {name}; it has {known}"));
        }
        config.cloned()
    };
    socs.elems.iter().map(config).collect()
}

/// A statement that fails the build at `ident` unless `condition` holds.
fn assertion(ident: &Ident, condition: TokenStream, message: &str) -> TokenStream {
    quote_spanned!(ident.span()=> __tiling::report(__tiling::matches::unless(#condition, #message));)
}
