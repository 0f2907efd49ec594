//! `#[tiling_key(template, matches = "key.h")]`: reads the header now, and leaves values to the
//! compiler, which alone knows what constants and variants stand for.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::Pat;
use syn::ext::IdentExt;
use tiling_header::key::{self, KeyHeader, Next};

use super::Part;
use super::only::{self, Product};
use crate::errors::Errors;
use crate::source::Source;

/// The key of a header that a Rust key must match.
pub(super) struct Matches {
    source: Source,
    header: KeyHeader,
    nodes: Vec<Vec<key::Branch>>,
    root: Next,
}

impl Matches {
    pub(super) fn read(source: Source, errors: &mut Errors) -> Option<Self> {
        let (header, (nodes, root)) = source.read(errors, |reader, path| {
            let absent = || format!("{} has no `ASCENDC_TPL_ARGS_DECL`", path.display());
            let header =
                reader.read_key(path).map_err(|why| why.to_string())?.ok_or_else(absent)?;
            let tree = header.selection_tree().map_err(|why| why.to_string())?;
            Ok::<_, String>((header, tree))
        })?;
        Some(Self { source, header, nodes, root })
    }

    /// `constants` describe `parts`.
    pub(super) fn expand(
        &self,
        ident: &Ident,
        parts: &[Part],
        constants: &[Ident],
        only: Option<&Pat>,
        errors: &mut Errors,
    ) -> TokenStream {
        let track = self.source.track(&self.header.files);
        let checks = errors.keep(self.check_order(ident, parts)).and_then(|()| {
            let products = match only {
                Some(pattern) => errors.keep(only::products(pattern, parts))?,
                None => vec![only::everything(ident.span(), parts)],
            };
            Some(self.checks(ident, parts, constants, &products))
        });
        quote!(const _: () = { #track #checks };)
    }

    /// Names need not agree, but one that the header has elsewhere shows a wrong order.
    fn check_order(&self, ident: &Ident, parts: &[Part]) -> syn::Result<()> {
        let plain = |name: &str| name.replace('_', "").to_lowercase();
        let theirs = &self.header.parts;
        let fail = |at: &Ident, message| Err(syn::Error::new_spanned(at, message));
        for (index, Part { ident: field, .. }) in parts.iter().enumerate() {
            let is_namesake =
                |part: &key::Part| plain(&part.name) == plain(&field.unraw().to_string());
            let Some(counterpart) = theirs.get(index) else {
                let (place, count) = (self.source.place(&self.header.location), theirs.len());
                return fail(
                    field,
                    format!(
                        "`{ident}.{field}` is part {}, but {place} declares only {count}",
                        index + 1
                    ),
                );
            };
            if let Some(position) =
                theirs.iter().position(is_namesake).filter(|_| !is_namesake(counterpart))
            {
                let (place, name) = (self.source.place(&counterpart.location), &counterpart.name);
                let message = format!(
                    "`{ident}.{field}` is part {}, but {place} has `{name}` there, and `{}` as part {}",
                    index + 1,
                    theirs[position].name,
                    position + 1
                );
                return fail(field, message);
            }
        }
        theirs.get(parts.len()).map_or(Ok(()), |key::Part { name, location, .. }| {
            fail(
                ident,
                format!(
                    "`{ident}` ends before the part `{name}` of {}",
                    self.source.place(location)
                ),
            )
        })
    }

    fn checks(
        &self,
        ident: &Ident,
        parts: &[Part],
        constants: &[Ident],
        products: &[Product],
    ) -> TokenStream {
        let name = ident.unraw().to_string();
        let faults = Vec::from_iter((0..parts.len()).map(|index| format_ident!("__FAULT_{index}")));
        let comparisons = self.header.parts.iter().enumerate().map(|(index, theirs)| {
            let (part, ours, fault) = (&parts[index], &constants[index], &faults[index]);
            let (field, ty) = (&part.ident, part.value_type());
            let (their_name, place, bits) = (&theirs.name, self.source.place(&theirs.location), theirs.bits);
            let (kind, values) = (format_ident!("{}", format!("{:?}", theirs.kind)), numbers(&theirs.values));
            let declared = quote!(&__matches::Declared {
                name: #their_name, place: #place, kind: __matches::Kind::#kind, bits: #bits, values: #values,
            });
            quote_spanned! {field.span()=>
                const #fault: __tiling::Fault = __matches::compare::<#ty>(#name, &#ours, #declared);
                const _: () = __tiling::report(#fault);
            }
        });
        let nodes = self.nodes.iter().map(|branches| {
            let branches = branches.iter().map(|branch| {
                let (values, next) = (numbers(&branch.values), next(branch.next));
                quote!((#values, #next))
            });
            quote!(&[#(#branches),*])
        });
        let (place, root, count) = (
            self.source.place(&self.header.selections_location),
            next(self.root),
            self.nodes.len(),
        );
        // One constant each, since the compiler limits the steps of a constant.
        let selections = products.iter().map(|Product { span, parts }| {
            let parts = parts.iter().map(|ranges| quote!(&[#(#ranges),*]));
            quote_spanned! {*span=>
                const _: () = if __PARTS_AGREE {
                    __SELECTION.expect(&[#(#parts),*], &mut [false; #count]);
                };
            }
        });
        quote! {
            use __tiling::key_matches as __matches;

            #(#comparisons)*
            const __PARTS_AGREE: __tiling::bool = true #(&& #faults.is_none())*;
            const __SELECTION: &__matches::Selection = &__matches::Selection {
                key: #name, place: #place, parts: &[#(#constants),*], nodes: &[#(#nodes),*], root: #root,
            };
            #(#selections)*
        }
    }
}

fn numbers(values: &[u64]) -> TokenStream {
    let values = values.iter().copied().map(Literal::u64_unsuffixed);
    quote!(&[#(#values),*])
}

fn next(next: Next) -> TokenStream {
    match next {
        Next::Selected => quote!(__matches::Next::Selected),
        Next::Unselected => quote!(__matches::Next::Unselected),
        Next::Node(index) => quote!(__matches::Next::Node(#index)),
    }
}
