//! Operators that a library offers to everyone, and that must get in nobody's way.

use super::Signature;

/// What [`stock_operators!`](crate::stock_operators) says.
#[doc(hidden)]
pub enum Stock {
    Module { path: &'static str, registered: bool },
    RegisterAll,
}

#[doc(hidden)]
#[linkme::distributed_slice]
pub static TILING_STOCK: [Stock];

/// For each stock module that holds `signature`, whether it is registered.
fn marks(signature: &Signature) -> impl Iterator<Item = bool> {
    TILING_STOCK.iter().filter_map(|stock| {
        let Stock::Module { path, registered } = stock else { return None };
        let below = signature.module.strip_prefix(path)?;
        (below.is_empty() || below.starts_with("::")).then_some(*registered)
    })
}

pub(super) fn is_stock(signature: &Signature) -> bool {
    marks(signature).next().is_some()
}

pub(super) fn is_registered(signature: &Signature) -> bool {
    marks(signature).all(|registered| registered)
        || TILING_STOCK.iter().any(|stock| matches!(stock, Stock::RegisterAll))
}

/// Marks the operators of this module, and of those below it, as stock: where the program has
/// another operator of the same name, that one is used.
///
/// ```
/// tiling_core::stock_operators!();
/// ```
///
/// Cargo turns a feature on for all users of a crate once one of them asks for it. So a library
/// that compiles more operators for one program says `stock_operators!(if CONDITION)` in their
/// module. They are then registered only if that constant is true, or if the program says
/// `stock_operators!(all)`.
#[macro_export]
macro_rules! stock_operators {
    () => {
        $crate::stock_operators!(if true);
    };
    (if $registered:expr) => {
        $crate::stock_operators!(@ Module { path: ::core::module_path!(), registered: $registered });
    };
    (all) => {
        $crate::stock_operators!(@ RegisterAll);
    };
    (@ $($variant:tt)*) => {
        const _: () = {
            use $crate::__private::{Stock, TILING_STOCK, linkme as __linkme};
            #[__linkme::distributed_slice(TILING_STOCK)]
            #[linkme(crate = __linkme)]
            static STOCK: Stock = Stock::$($variant)*;
        };
    };
}
