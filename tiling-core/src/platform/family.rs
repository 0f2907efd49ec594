//! Families of SoCs.

use std::fmt;

macro_rules! families {
    ($($family:ident)*) => {
        /// A family of SoCs: CANN's `Short_SoC_version`.
        ///
        /// The SoC named `Ascend910B` belongs to the family `Ascend910`; the family `Ascend910B` is
        /// `Ascend910B1` to `Ascend910B4`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[allow(non_camel_case_types, reason = "CANN's names")]
        pub enum Family {
            $(#[doc = concat!("`", stringify!($family), "`.")] $family,)*
            /// A family that this version does not know.
            Other,
        }

        impl Family {
            /// The family with this `Short_SoC_version`, in any letter case.
            pub const fn from_name(name: &str) -> Self {
                $(if crate::text::compare_text(name, stringify!($family), true) {
                    return Self::$family;
                })*
                Self::Other
            }
        }
    };
}

families! {
    Ascend031 Ascend035 Ascend310B Ascend310P Ascend350 Ascend910 Ascend910B Ascend910_93 Ascend950
    Kirin9030 KirinX90
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}"))
    }
}
