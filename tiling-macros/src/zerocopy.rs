//! The option `zerocopy`. Only zerocopy's own derives may implement its traits, so this adds those.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::{Attribute, parse_quote};

use crate::options;

/// The derive of each of these also implements those before it.
const READS: [&str; 3] = ["TryFromBytes", "FromZeros", "FromBytes"];

/// Derives `traits` and what every type has, less what the author derives.
pub(crate) fn derive(attrs: &mut Vec<Attribute>, core: &TokenStream, traits: &[&str]) {
    let derives = |name: &&str| options::derives(attrs, name);
    let reads = READS.iter().any(derives);
    let missing = (["KnownLayout", "Immutable"].iter().chain(traits))
        .filter(|name| if READS.contains(name) { !reads } else { !derives(name) })
        .map(|name| Ident::new(name, Span::call_site()));
    let derive = parse_quote!(#[derive(#(#core::zerocopy::#missing),*)]);
    let path = quote!(#core::zerocopy).to_string();
    attrs.extend([derive, parse_quote!(#[zerocopy(crate = #path)])]);
}

/// Inherent items, which win where one of zerocopy's traits and `TilingData` have the same name.
pub(crate) fn struct_tiebreaks(attrs: &[Attribute], core: &TokenStream) -> TokenStream {
    let layout = options::derives(attrs, "KnownLayout").then(|| {
        quote! {
            /// The name, size and fields.
            pub const LAYOUT: &'static #core::layout::StructLayout =
                <Self as #core::TilingData>::LAYOUT;
        }
    });
    let result = |ty| quote!(::core::result::Result<#ty, #core::layout::ReadError>);
    let (borrowed, copied) = (result(quote!(&Self)), result(quote!(Self)));
    let reads = options::derives(attrs, "FromBytes").then(|| {
        quote! {
            /// Reads `bytes` in place, as `TilingData` does.
            #[inline]
            pub fn ref_from_bytes(bytes: &[__tiling::u8]) -> #borrowed {
                <Self as #core::TilingData>::ref_from_bytes(bytes)
            }

            /// Copies the struct out of `bytes`, as `TilingData` does.
            #[inline]
            pub fn read_from_bytes(bytes: &[__tiling::u8]) -> #copied {
                <Self as #core::TilingData>::read_from_bytes(bytes)
            }
        }
    });
    quote!(#layout #reads)
}
