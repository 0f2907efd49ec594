//! The traits of bytemuck that a struct without padding has.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

/// The traits that an author may derive in place of ours.
pub(super) const CHECKED: [&str; 2] = ["NoUninit", "CheckedBitPattern"];

/// For `ty`, whose `__LAYOUT` the caller holds to `check::dense`.
///
/// That check rules out padding, which is all that `NoUninit` asks of plain data. `Pod` also needs
/// any bytes to be valid, and is bound to that. `Bits` has the size and alignment of `ty`, and
/// accepts what `Field` promises to be a valid one.
///
/// bytemuck gives every `Pod` the other two, so ours are bound to the opposite answer. It is one
/// associated type, and not two traits, so that assuming either bound rules the other out.
pub(super) fn traits(core: &TokenStream, ty: &Ident, derived: &[&str]) -> TokenStream {
    // A binder defers a bound, so that it is no error unless something needs it.
    let when = |answer| {
        quote! {
            where
                for<'__any> Self: ::core::marker::Copy,
                for<'__any> __Holds<__ANY_BYTES>: __tiling::Contents<Are = __tiling::#answer>,
        }
    };
    let (plain, restricted) = (when(quote!(OnlyNumbers)), when(quote!(BoolsOrEnums)));
    let checked = [
        quote!(__tiling::NoUninit for #ty #restricted {}),
        quote!(__tiling::CheckedBitPattern for #ty #restricted {
            type Bits = __tiling::Bits<#ty, { ::core::mem::size_of::<#ty>() }>;

            #[inline]
            fn is_valid_bit_pattern(
                __bits: &__tiling::Bits<#ty, { ::core::mem::size_of::<#ty>() }>,
            ) -> __tiling::bool {
                __bits.are_valid()
            }
        }),
    ];
    let missing = checked.iter().zip(CHECKED).filter(|(_, name)| !derived.contains(name));
    let missing = missing.map(|(body, _)| body);
    quote! {
        const __ANY_BYTES: __tiling::bool =
            __tiling::takes_any_bytes(&#core::layout::Type::Struct(__LAYOUT));


        // A local type, or the compiler could not conclude that a bound on it does not hold.
        struct __Holds<const __ANY: __tiling::bool>;
        impl __tiling::Contents for __Holds<true> { type Are = __tiling::OnlyNumbers; }
        impl __tiling::Contents for __Holds<false> { type Are = __tiling::BoolsOrEnums; }

        #[automatically_derived]
        unsafe impl __tiling::Pod for #ty #plain {}

        #(#[automatically_derived] unsafe impl #missing)*
    }
}
