//! An attribute that rewrites an item after our macros have read it.

use proc_macro::TokenStream;

/// Replaces the item with the attribute's argument.
#[proc_macro_attribute]
pub fn becomes(replacement: TokenStream, _item: TokenStream) -> TokenStream {
    replacement
}
