//! `#[tiling_enum]`.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Item, ItemEnum, LitStr, parse_quote};

use crate::errors::Errors;
use crate::options::{self, Options};
use crate::{names, zerocopy};

const REPRS: [&str; 8] = ["i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"];

pub(crate) fn expand(
    options: TokenStream,
    item: &mut Item,
    errors: &mut Errors,
) -> Option<TokenStream> {
    let Item::Enum(item) = item else {
        errors.at(item, "`#[tiling_enum]` is for enums");
        return None;
    };
    let mut options = Options::parse(options, errors);
    let core = options.core(errors);
    let wants_zerocopy = options.flag("zerocopy", errors);
    options.finish(errors);
    let repr = integer_repr(item, errors);
    let names = variant_names(item, errors);
    if item.variants.is_empty() || !item.generics.params.is_empty() {
        errors.at(&item.ident, "a tiling enum needs a variant, and cannot be generic");
        return None;
    }
    if let Some(variant) = item.variants.iter().find(|variant| !variant.fields.is_empty()) {
        errors
            .at(&variant.fields, "a tiling enum is stored as a number, so variants have no fields");
        return None;
    }
    options::derive_value_traits(&mut item.attrs);
    match (&wants_zerocopy, &repr) {
        (Some(_), Some(_)) => zerocopy::derive(&mut item.attrs, &core, &["FromZeros", "IntoBytes"]),
        (Some(flag), None) => errors.at(flag, "only an enum with an integer `repr` has bytes"),
        (None, _) => {}
    }

    let ident = &item.ident;
    let name = ident.unraw().to_string();
    let variants: Vec<_> = item.variants.iter().map(|variant| &variant.ident).collect();
    let layouts = variants.iter().zip(&names).map(|(variant, name)| {
        quote_spanned!(variant.span()=> __tiling::variant(#name, #ident::#variant as _))
    });
    // `KnownLayout` has a hidden constant of this name, and an inherent one wins over both.
    let tiebreak = wants_zerocopy.map(|_| {
        quote! {
            impl #ident {
                /// The names and discriminants.
                pub const LAYOUT: &'static #core::layout::EnumLayout =
                    <Self as #core::TilingEnum>::LAYOUT;
            }
        }
    });
    // `Field` holds because the enum has no fields and is stored as `repr`, and `TypeArgument` is
    // bound to a variant that is 0.
    let field = repr.map(|repr| {
        let unchanged = quote_spanned! {ident.span()=>
            const _: () = __tiling::report(__tiling::check::unchanged_enum::<#ident>());
        };
        quote! {
            #unchanged

            #[automatically_derived]
            unsafe impl #core::layout::Field for #ident {
                const TYPE: #core::layout::Type = __tiling::enum_type(
                    <::core::primitive::#repr as #core::layout::Field>::TYPE,
                    <Self as #core::TilingEnum>::LAYOUT,
                );
                type Room = <::core::primitive::#repr as #core::layout::Field>::Room;
            }

            const __HAS_ZERO: __tiling::bool =
                <#ident as #core::TilingEnum>::LAYOUT.variant(0).is_some();

            #[automatically_derived]
            unsafe impl #core::layout::TypeArgument for #ident
            where
                for<'__any> __tiling::Zero<__HAS_ZERO>: __tiling::HasZero,
            {}
        }
    });
    Some(quote! {
        use #core::__private as __tiling;

        #[automatically_derived]
        impl #core::TilingEnum for #ident {
            const LAYOUT: &'static #core::layout::EnumLayout =
                &__tiling::enum_layout(#name, &[#(#layouts),*]);

            #[inline]
            fn value(self) -> __tiling::i64 {
                // A variant that a later macro adds, and `LAYOUT` lacks, fails the build here.
                let (#(Self::#variants)|*) = self;
                self as __tiling::i64
            }

            #[inline]
            fn from_value(__value: __tiling::i64) -> ::core::option::Option<Self> {
                #(if __value == Self::#variants as __tiling::i64 {
                    return ::core::option::Option::Some(Self::#variants);
                })*
                ::core::option::Option::None
            }
        }

        #field
        #tiebreak
    })
}

fn integer_repr(item: &mut ItemEnum, errors: &mut Errors) -> Option<Ident> {
    let mut integer = None;
    for repr in options::take_reprs(&mut item.attrs, errors) {
        match repr.path().get_ident().filter(|ident| REPRS.iter().any(|repr| ident == repr)) {
            Some(ident) if integer.is_none() => integer = Some(ident.clone()),
            _ => errors.at(repr, "a tiling enum's `repr` is one integer of 8 to 64 bits"),
        }
    }
    item.attrs.extend(integer.iter().map(|repr| parse_quote!(#[repr(#repr)])));
    integer
}

fn variant_names(item: &mut ItemEnum, errors: &mut Errors) -> Vec<String> {
    let mut names = Vec::new();
    for variant in &mut item.variants {
        options::refuse_cfg(&mut variant.attrs, errors);
        let mut options = Options::take_or_empty(&mut variant.attrs, "tiling", errors);
        let rename = options.value::<LitStr>("name", errors).map(|name| name.value());
        options.finish(errors);
        let name = rename.unwrap_or_else(|| names::snake_case(&variant.ident.unraw().to_string()));
        if names.contains(&name) {
            errors.at(&variant.ident, format_args!("two variants have the name {name:?}"));
        }
        names.push(name);
    }
    names
}
