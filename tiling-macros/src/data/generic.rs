//! Structs with type and const parameters.
//!
//! Each instance has its own layout and C name, and is checked when that layout is first used.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{GenericParam, Type, parse_quote};

use super::{Field, Struct, types};
use crate::errors::Errors;

/// Adds the bounds that every impl needs, which the struct itself does not. Returns whether its
/// parameters are allowed.
pub(super) fn bind_parameters(model: &mut Struct, errors: &mut Errors) -> bool {
    if let Some(lifetime) = model.generics.lifetimes().next() {
        errors.at(lifetime, "a tiling struct borrows nothing, so it has no lifetime");
        return false;
    }
    if !model.generics.params.is_empty() && model.matches.is_some() {
        let message = "a header has one instance; put `matches` on an alias: \
                       `#[tiling_data(matches = \"...\")] type Name = Struct<...>;`";
        errors.at(&model.generics, message);
    }
    let params = model.generics.type_params().map(|param| param.ident.to_token_stream());
    let elements = model.fields.iter().filter(|field| model.depends(&field.ty));
    let elements = elements.map(|field| types::innermost(&field.ty).to_token_stream());
    let core = &model.core;
    for ty in Vec::from_iter(params.chain(elements)) {
        let bound = parse_quote!(#ty: #core::layout::TypeArgument);
        model.generics.make_where_clause().predicates.push(bound);
    }
    true
}

fn mentions(tokens: TokenStream, names: &[&Ident]) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => names.contains(&&ident),
        TokenTree::Group(group) => mentions(group.stream(), names),
        _ => false,
    })
}

impl Struct {
    /// Whether the type of the elements of `ty` depends on a parameter.
    pub(super) fn depends(&self, ty: &Type) -> bool {
        let types = self.generics.type_params().map(|param| &param.ident);
        let params = Vec::from_iter(types.chain(self.generics.const_params().map(|it| &it.ident)));
        mentions(types::innermost(ty).to_token_stream(), &params)
    }

    /// The C name with each argument, as a `Message`.
    fn instance_name(&self) -> TokenStream {
        let c_name = &self.c_name;
        let arguments = self.generics.params.iter().map(|param| match param {
            GenericParam::Type(syn::TypeParam { ident, .. }) => {
                quote!(.type_argument(&<#ident as __Field>::TYPE))
            }
            GenericParam::Const(syn::ConstParam { ident, .. }) => {
                quote!(.const_argument(#ident as _))
            }
            GenericParam::Lifetime(_) => quote!(),
        });
        quote!(__tiling::Message::new(#c_name) #(#arguments)*)
    }

    /// Fields of bytes that together are at least as large as any instance.
    ///
    /// A gap is smaller than the alignment that causes it, and no type is aligned to more than its
    /// size. A field can cause two gaps: that before it, and that at the end.
    fn room(&self) -> TokenStream {
        let types = || self.fields.iter().map(|field| &field.ty);
        let doubtful = types().filter(|ty| types::primitive(ty).is_none()).map(types::innermost);
        let (all, own) = (types(), 8 * self.fields.len() + self.alignment.at_least().max(8));
        quote!(#(<#all as __Field>::Room,)* #([<#doubtful as __Field>::Room; 2],)* [__tiling::u8; #own])
    }

    pub(super) fn expand_generic(&self) -> TokenStream {
        let Self { core, ident, c_name, doc, .. } = self;
        let (params, arguments, bounds) = self.generics.split_for_impl();
        let rule = if self.plain_c { quote!(C) } else { quote!(Cann) };
        let (name, alignment) = (self.instance_name(), self.alignment.expand(core));
        let fields = self.fields.iter().map(|Field { ident, c_name, doc, ty, .. }| {
            let rust_name = ident.unraw().to_string();
            quote!((#c_name, #rust_name, #doc, <#ty as __Field>::TYPE))
        });
        let (names, types): (Vec<_>, Vec<_>) =
            self.fields.iter().map(|field| (&field.ident, &field.ty)).unzip();
        let indices = (0..names.len()).map(syn::Index::from);
        let (room, genuine) = (self.room(), self.primitives_are_genuine());
        let fixed = self.fields.iter().filter(|field| !self.depends(&field.ty));
        let zeroed = fixed.map(|Field { ident, ty, .. }| {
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
        // `TYPE` can be used. It may be zeroed because each element is a `TypeArgument` or passes
        // `starts_zeroed`. `__Room` is `Pod` because its fields are, and are aligned to 1.
        quote! {
            use #core::{__private as __tiling, layout::Field as __Field};

            #[automatically_derived]
            unsafe impl #params __Field for #ident #arguments #bounds {
                const TYPE: #core::layout::Type = {
                    #[allow(non_snake_case)]
                    let __LAYOUT = const {
                        &__tiling::struct_layout(
                            const { &#name }.as_str(),
                            #doc,
                            #core::layout::Rule::#rule,
                            #alignment,
                            ::core::mem::size_of::<Self>(),
                            const { &__tiling::fields(#alignment, [#(#fields),*]) },
                        )
                    };
                    #(#checks)*
                    #core::layout::Type::Struct(__LAYOUT)
                };
                type Room = __Room #arguments;

                #set_defaults
            }

            #[automatically_derived]
            unsafe impl #params __tiling::Zeroable for #ident #arguments #bounds {}

            #[automatically_derived]
            unsafe impl #params #core::layout::TypeArgument for #ident #arguments #bounds {}

            #[repr(C)]
            #[allow(unreachable_pub, private_bounds)]
            pub struct __Room #params (#room) #bounds;

            impl #params ::core::marker::Copy for __Room #arguments #bounds {}
            impl #params ::core::clone::Clone for __Room #arguments #bounds {
                fn clone(&self) -> Self { *self }
            }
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
            #genuine
        }
    }
}
