//! `#[tiling_data(...)] type Dims4 = Dims<4>;`: the checks of one instance of a generic struct.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, ItemType};

use super::dense;
use super::matches::Matches;
use crate::errors::Errors;
use crate::options::Options;

pub(super) fn expand(
    options: TokenStream,
    item: &ItemType,
    errors: &mut Errors,
) -> Option<TokenStream> {
    let ident = &item.ident;
    let mut options = Options::parse(options, errors);
    let size: Option<Expr> = options.value("size", errors);
    let max_size: Option<Expr> = options.value("max_size", errors);
    let is_dense = options.flag("dense", errors);
    let core = options.core(errors);
    let matches = Matches::parse(&mut options, &ident.unraw().to_string(), errors);
    options.finish(errors);
    if !item.generics.params.is_empty() {
        errors.at(&item.generics, "only one instance can be checked; give every argument");
        return None;
    }

    let checks = [
        size.map(|size| (size.span(), quote!(size(__LAYOUT, #size)))),
        max_size.map(|limit| (limit.span(), quote!(max_size(__LAYOUT, #limit)))),
        is_dense.as_ref().map(|flag| (flag.span(), quote!(all_dense(__LAYOUT)))),
    ];
    let checks = checks.into_iter().flatten().map(|(span, call)| {
        quote_spanned!(span=> const _: () = __tiling::report(__tiling::check::#call);)
    });
    let matches = matches.map(|header| header.expand_whole(ident.span()));
    let traits = is_dense.map(|_| dense::traits(&core, ident, &[]));
    // Naming the layout runs the generic struct's own checks. It goes by `TYPE`, which an unsafe
    // trait vouches for.
    Some(quote! {
        use #core::__private as __tiling;

        const __LAYOUT: &#core::layout::StructLayout = __tiling::layout_of::<#ident>();
        const _: &#core::layout::StructLayout = __LAYOUT;

        #(#checks)*
        #matches
        #traits
    })
}
