//! Which of the linked operators a library offers.

use tiling_core::__private::linkme;
use tiling_core::op::{Operator, Registry};
use tiling_core::{Error, Result};

/// The list of each `export!` that has one.
#[doc(hidden)]
#[linkme::distributed_slice]
#[linkme(crate = linkme)]
pub static TILING_CHOSEN: [&[&str]];

/// The chosen operators by name, or all if none are chosen.
pub(crate) fn exported() -> Result<Vec<&'static Operator>> {
    let registry = Registry::linked()?;
    let chosen = TILING_CHOSEN.concat();
    let is_linked = |name: &str| registry.operators().iter().any(|it| it.name() == name);
    if let Some(name) = chosen.iter().find(|name| !is_linked(name)) {
        // If `find` has no suggestion of its own, it has found the name spelt another way.
        let meant = registry.find(name)?.name();
        let message = format!("is chosen in `export!`, but the operator is spelt `{meant}`");
        return Err(Error::refused(&[name], message));
    }
    let is_chosen = |operator: &&Operator| chosen.is_empty() || chosen.contains(&operator.name());
    Ok(registry.operators().iter().filter(is_chosen).collect())
}

/// Exports this crate's operators, and those of the crates named, through the C ABI.
///
/// ```
/// # extern crate tiling_core as more_ops;
/// tiling_cann::export!(more_ops);
/// ```
///
/// A package replaces CANN's tiling of every operator that it exports. To export only some of those
/// that are linked in, your own included, list them
/// (without other crates, as `export!(only = [Scale])`):
///
/// ```
/// # extern crate tiling_core as tiling_ops;
/// tiling_cann::export!(tiling_ops; only = [GeluQuant, Scale]);
/// ```
///
/// The crate must not be built with `panic = "abort"`, or a panic would end the host's process.
#[macro_export]
macro_rules! export {
    (only = $($chosen:tt)*) => {
        $crate::export!(; only = $($chosen)*);
    };
    ($($operators:path),* ; only = [$($chosen:ident),+ $(,)?] $(,)?) => {
        $crate::export!($($operators),*);

        const _: () = {
            use $crate::__private::{TILING_CHOSEN, linkme as __linkme};
            #[__linkme::distributed_slice(TILING_CHOSEN)]
            #[linkme(crate = __linkme)]
            static CHOSEN: &[&str] = &[$(::core::stringify!($chosen)),+];
        };
    };
    ($($operators:path),* $(,)?) => {
        // Rust links only the crates that are named somewhere.
        const _: () = {
            $(#[allow(unused_imports)] use $operators as _;)*
            let _ = $crate::C_HEADER;
        };

        #[cfg(panic = "abort")]
        ::core::compile_error!(
            "with `panic = \"abort\"` a panic in a tiling would end the host's process; \
             build this crate with `panic = \"unwind\"`"
        );
    };
}
