//! From the model to trait impls and compile-time checks.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::repr::Alignment;
use super::{Field, Struct, dense, types};
use crate::tokens::prove_fields;

impl Struct {
    pub(super) fn expand(&self) -> TokenStream {
        let Self { core, ident, c_name, doc, .. } = self;
        let rule = if self.plain_c { quote!(C) } else { quote!(Cann) };
        let alignment = self.alignment.expand(core);
        let count = self.fields.len();
        let fields = self.fields.iter().map(|Field { ident, c_name, doc, ty, .. }| {
            let rust_name = ident.unraw().to_string();
            quote!((#c_name, #rust_name, #doc, <#ty as __Field>::TYPE))
        });
        let set_defaults = self.set_defaults();
        let standard = self.standard_traits();
        let dense = (self.dense && self.refused.is_empty())
            .then(|| dense::traits(core, ident, &self.derived));
        let checks = self.refused.is_empty().then(|| self.checks());

        // The unsafe impls hold because the compiler confirms each field's type and offset, each
        // is a `Field`, and `check::field` refuses the only one that zero is not: an enum without it.
        quote! {
            use #core::{__private as __tiling, layout::Field as __Field};

            const __FIELDS: [#core::layout::FieldLayout; #count] =
                __tiling::fields(#alignment, [#(#fields),*]);
            const __LAYOUT: &#core::layout::StructLayout = &__tiling::struct_layout(
                #c_name,
                #doc,
                #core::layout::Rule::#rule,
                #alignment,
                ::core::mem::size_of::<#ident>(),
                &__FIELDS,
            );

            #[automatically_derived]
            unsafe impl __Field for #ident {
                const TYPE: #core::layout::Type = #core::layout::Type::Struct(__LAYOUT);
                type Room = [__tiling::u8; ::core::mem::size_of::<#ident>()];

                #set_defaults
            }

            #[automatically_derived]
            unsafe impl __tiling::Zeroable for #ident {}

            #[automatically_derived]
            unsafe impl #core::layout::TypeArgument for #ident
            where
                for<'__any> Self: ::core::marker::Copy,
            {}

            #[automatically_derived]
            impl #core::TilingData for #ident {
                type Bytes = [__tiling::u8; ::core::mem::size_of::<#ident>()];
            }

            #standard
            #dense
            #checks
        }
    }

    pub(super) fn set_defaults(&self) -> TokenStream {
        let defaults = self.fields.iter().map(|Field { ident, ty, default, .. }| match default {
            Some(default) => quote!(self.#ident = #default;),
            None if types::primitive(ty).is_some() => quote!(),
            // A packed field cannot be borrowed.
            None if matches!(self.alignment, Alignment::Packed(_)) => quote! {
                let mut __field = self.#ident;
                <#ty as __Field>::set_defaults(&mut __field);
                self.#ident = __field;
            },
            None => quote!(<#ty as __Field>::set_defaults(&mut self.#ident);),
        });
        quote! {
            #[inline]
            fn set_defaults(&mut self) { #(#defaults)* }
        }
    }

    pub(super) fn standard_traits(&self) -> TokenStream {
        let (ident, (params, arguments, bounds)) = (&self.ident, self.generics.split_for_impl());
        let ident = quote!(#ident #arguments);
        let bounds = Vec::from_iter(bounds.iter().flat_map(|clause| &clause.predicates));
        // A binder defers these bounds, so a field that is not `Copy` is reported once, as no `Field`.
        let types = self.fields.iter().map(|field| &field.ty).chain(&self.refused);
        let doubtful = types.filter(|ty| types::primitive(ty).is_none());
        let if_copy = quote!(where #(#bounds,)* #(for<'__any> #doubtful: ::core::marker::Copy,)*);
        let impls = [
            ("Copy", quote!(::core::marker::Copy for #ident #if_copy {})),
            (
                "Clone",
                quote!(::core::clone::Clone for #ident #if_copy {
                    #[inline]
                    fn clone(&self) -> Self { *self }
                }),
            ),
            (
                "Default",
                quote!(::core::default::Default for #ident where #(#bounds),* {
                    #[inline]
                    fn default() -> Self {
                        let mut __data = <Self as __tiling::Zeroable>::zeroed();
                        __Field::set_defaults(&mut __data);
                        __data
                    }
                }),
            ),
            (
                "Debug",
                quote!(::core::fmt::Debug for #ident where #(#bounds),* {
                    #[inline]
                    fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                        __tiling::debug(self, __f)
                    }
                }),
            ),
        ];
        let missing = impls.into_iter().filter(|(name, _)| !self.derived.contains(name));
        let missing = missing.map(|(_, body)| body);
        let tiebreaks = (!self.tiebreaks.is_empty()).then_some(&self.tiebreaks);
        let inherent =
            tiebreaks.map(|items| quote!(impl #params #ident where #(#bounds),* { #items }));
        quote!(#(#[automatically_derived] impl #params #missing)* #inherent)
    }

    /// One constant for each check, so that all failures are reported, each at its own token.
    fn checks(&self) -> TokenStream {
        let mut checks =
            self.matches.as_ref().map(|header| header.expand(self)).unwrap_or_default();
        for (span, call) in self.checks_of_layout(self.ident.to_token_stream()) {
            checks.extend(quote_spanned! {span=>
                const _: () = __tiling::report(__tiling::check::#call);
            });
        }
        checks.extend(prove_fields(&self.ident, self.fields.iter().map(|it| (&it.ident, &it.ty))));
        checks.extend(self.primitives_are_genuine());
        checks
    }

    /// The calls that check `__LAYOUT`, which is that of the type `owner`, each with its token.
    pub(super) fn checks_of_layout(&self, owner: TokenStream) -> Vec<(Span, TokenStream)> {
        let mut checks = Vec::new();
        let mut check = |span: Span, call: TokenStream| checks.push((span, call));
        let span = self.ident.span();
        let names = self.fields.iter().map(|field| &field.ident);
        let offsets = quote!(&[#(::core::mem::offset_of!(#owner, #names)),*]);
        let align = quote!(::core::mem::align_of::<#owner>());
        check(span, quote_spanned!(span=> unchanged(__LAYOUT, #align, #offsets)));
        if let Some(size) = &self.size {
            check(size.span(), quote_spanned!(size.span()=> size(__LAYOUT, #size)));
        }
        if let Some(limit) = &self.max_size {
            check(limit.span(), quote_spanned!(limit.span()=> max_size(__LAYOUT, #limit)));
        }
        for (index, field) in self.fields.iter().enumerate() {
            let span = field.ident.span();
            if let Some(offset) = &field.offset {
                check(span, quote_spanned!(span=> offset(__LAYOUT, #index, #offset)));
            }
            if self.dense {
                check(span, quote_spanned!(span=> dense(__LAYOUT, #index)));
            }
            if !types::is_surely_valid(&field.ty) {
                check(span, quote_spanned!(span=> field(__LAYOUT, #index)));
            }
        }
        checks
    }

    /// Primitives are trusted by their spelling, so an alias must not have taken one's name.
    pub(super) fn primitives_are_genuine(&self) -> TokenStream {
        let mut names: Vec<_> =
            self.fields.iter().filter_map(|field| types::primitive(&field.ty)).collect();
        names.sort_by_cached_key(ToString::to_string);
        names.dedup();
        quote! {
            const _: ::core::marker::PhantomData<(#(::core::primitive::#names,)*)> =
                ::core::marker::PhantomData::<(#(#names,)*)>;
        }
    }
}
