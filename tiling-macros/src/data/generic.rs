//! Structs whose array lengths are const parameters.
//!
//! Each instance has its own layout and C name, and is checked when that layout is first used.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{GenericParam, Generics, Type};

use super::{Field, Struct, types};
use crate::errors::Errors;

/// Whether the parameters are all constants, and appear in the fields only as lengths.
pub(super) fn are_lengths(generics: &Generics, model: &Struct, errors: &mut Errors) -> bool {
    let mut refused = Vec::new();
    for param in generics.params.iter().filter(|it| !matches!(it, GenericParam::Const(_))) {
        let message =
            "a tiling struct can be generic only over constants, as in `<const N: usize>`";
        refused.push((param.to_token_stream(), message));
    }
    let params = Vec::from_iter(generics.const_params().map(|param| &param.ident));
    for element in model.fields.iter().map(|field| types::innermost(&field.ty)) {
        if mentions(element.to_token_stream(), &params) {
            refused.push((element.to_token_stream(), "a parameter can only be an array's length"));
        }
    }
    if !params.is_empty() && (model.dense || model.matches.is_some()) {
        let message = "`dense` and `matches` are not for generic structs";
        refused.push((generics.to_token_stream(), message));
    }
    refused.iter().for_each(|(tokens, message)| errors.at(tokens, message));
    refused.is_empty()
}

fn mentions(tokens: TokenStream, names: &[&Ident]) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => names.contains(&&ident),
        TokenTree::Group(group) => mentions(group.stream(), names),
        _ => false,
    })
}

impl Struct {
    pub(super) fn expand_generic(&self) -> TokenStream {
        let Self { core, ident, c_name, doc, .. } = self;
        let (params, arguments, bounds) = self.generics.split_for_impl();
        let rule = if self.plain_c { quote!(C) } else { quote!(Cann) };
        let lengths = self.generics.const_params().map(|param| &param.ident);
        let fields = self.fields.iter().map(|Field { ident, c_name, doc, ty, .. }| {
            let rust_name = ident.unraw().to_string();
            quote!((#c_name, #rust_name, #doc, <#ty as __Field>::TYPE))
        });
        let (names, types): (Vec<_>, Vec<_>) =
            self.fields.iter().map(|field| (&field.ident, &field.ty)).unzip();
        let indices = (0..names.len()).map(syn::Index::from);
        let raw = types.iter().map(|ty| as_bytes(ty));
        let most_padding = 8 * (types.len() + 1);
        let zeroed = self.fields.iter().map(|Field { ident, ty, .. }| {
            let (name, element) = (ident.unraw().to_string(), types::innermost(ty));
            quote_spanned! {ident.span()=>
                const _: () = __tiling::report(
                    __tiling::check::starts_zeroed(#c_name, #name, &<#element as __Field>::TYPE),
                );
            }
        });
        let checks = self
            .checks_of_layout(quote!(Self))
            .into_iter()
            .map(|(span, call)| quote_spanned!(span=> __tiling::report(__tiling::check::#call);));
        let (standard, set_defaults) = (self.standard_traits(), self.set_defaults());

        // As for any struct, except that the offsets are confirmed for each instance before its
        // `TYPE` can be used. `__Room` is made of bytes alone, and has at least the struct's size.
        quote! {
            use #core::{__private as __tiling, layout::Field as __Field};

            #[automatically_derived]
            unsafe impl #params __Field for #ident #arguments #bounds {
                const TYPE: #core::layout::Type = {
                    #[allow(non_snake_case)]
                    let __LAYOUT = const {
                        &__tiling::struct_layout(
                            const { &__tiling::Message::new(#c_name) #(.text("_").number(#lengths as i128))* }
                                .as_str(),
                            #doc,
                            #core::layout::Rule::#rule,
                            ::core::mem::size_of::<Self>(),
                            const { &__tiling::fields([#(#fields),*]) },
                        )
                    };
                    #(#checks)*
                    #core::layout::Type::Struct(__LAYOUT)
                };

                #set_defaults
            }

            #[automatically_derived]
            unsafe impl #params __tiling::Zeroable for #ident #arguments #bounds {}

            #[derive(::core::clone::Clone, ::core::marker::Copy)]
            #[repr(C)]
            #[allow(unreachable_pub)]
            pub struct __Room #params (#(#raw,)* [__tiling::u8; #most_padding]) #bounds;

            unsafe impl #params __tiling::Zeroable for __Room #arguments #bounds {}
            unsafe impl #params __tiling::Pod for __Room #arguments #bounds {}

            #[automatically_derived]
            impl #params #core::TilingData for #ident #arguments #bounds {
                type Bytes = __tiling::InstanceBytes<Self, __Room #arguments>;
            }

            #[allow(deprecated)]
            fn __has_these_fields #params (__values: (#(#types,)*)) -> #ident #arguments #bounds {
                #ident { #(#names: __values.#indices),* }
            }

            #standard
            #(#zeroed)*
        }
    }
}

/// Arrays like `ty`, of bytes in place of its elements.
fn as_bytes(ty: &Type) -> TokenStream {
    match ty {
        Type::Array(array) => {
            let (element, len) = (as_bytes(&array.elem), &array.len);
            quote!([#element; #len])
        }
        Type::Group(group) => as_bytes(&group.elem),
        Type::Paren(paren) => as_bytes(&paren.elem),
        _ => quote_spanned!(ty.span()=> [__tiling::u8; ::core::mem::size_of::<#ty>()]),
    }
}
