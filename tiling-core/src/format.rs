//! Memory formats, with the codes of `ge::Format`.

use core::fmt;

/// How a tensor lies in memory: a code of `ge::Format`, with its sub-format and C0 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Format(u32);

macro_rules! formats {
    ($($name:ident = $code:literal,)*) => {
        impl Format {
            $(#[doc = concat!("`ge::FORMAT_", stringify!($name), "`.")] pub const $name: Self = Self($code);)*

            pub(crate) const NAMED: &[(Self, &str)] = &[$((Self::$name, stringify!($name))),*];
        }

        /// For rules, which name formats without `Format::`.
        #[cfg(feature = "host")]
        #[doc(hidden)]
        pub mod formats {
            $(pub const $name: super::Format = super::Format::$name;)*
        }
    };
}

formats! {
    NCHW = 0, NHWC = 1, ND = 2, NC1HWC0 = 3, FRACTAL_Z = 4, NC1HWC0_C04 = 12, FRACTAL_Z_C04 = 13,
    CHWN = 14, HWCN = 16, NDHWC = 27, FRACTAL_ZZ = 28, FRACTAL_NZ = 29, NCDHW = 30, DHWCN = 31,
    NDC1HWC0 = 32, FRACTAL_Z_3D = 33, NC = 35, RESERVED = 40, NCL = 47, FRACTAL_NZ_C0_16 = 50,
    FRACTAL_NZ_C0_32 = 51,
}

/// The other formats that CANN names. The first name of a code is the one in `ge::Format`.
#[rustfmt::skip]
const RARE: &[(u32, &str)] = &[
    (5, "NC1C0HWPAD"), (6, "NHWC1C0"), (7, "FSR_NCHW"), (8, "FRACTAL_DECONV"), (9, "C1HWNC0"),
    (10, "FRACTAL_DECONV_TRANSPOSE"), (11, "FRACTAL_DECONV_SP_STRIDE_TRANS"),
    (15, "FRACTAL_DECONV_SP_STRIDE8_TRANS"), (15, "DECONV_SP_STRIDE8_TRANS"), (17, "NC1KHKWHWC0"),
    (18, "BN_WEIGHT"), (19, "FILTER_HWCK"), (20, "HASHTABLE_LOOKUP_LOOKUPS"), (20, "LOOKUP_LOOKUPS"),
    (21, "HASHTABLE_LOOKUP_KEYS"), (21, "LOOKUP_KEYS"), (22, "HASHTABLE_LOOKUP_VALUE"),
    (22, "LOOKUP_VALUE"), (23, "HASHTABLE_LOOKUP_OUTPUT"), (23, "LOOKUP_OUTPUT"),
    (24, "HASHTABLE_LOOKUP_HITS"), (24, "LOOKUP_HITS"), (25, "C1HWNCoC0"), (26, "MD"), (34, "CN"),
    (36, "DHWNC"), (37, "FRACTAL_Z_3D_TRANSPOSE"), (38, "FRACTAL_ZN_LSTM"), (39, "FRACTAL_Z_G"),
    (40, "UNDEFINED"), (41, "ALL"), (42, "NULL"), (43, "ND_RNN_BIAS"), (44, "FRACTAL_ZN_RNN"),
    (45, "NYUV"), (46, "NYUV_A"), (48, "FRACTAL_Z_WINO"), (49, "C1HWC0"), (52, "FRACTAL_NZ_C0_2"),
    (53, "FRACTAL_NZ_C0_4"), (54, "FRACTAL_NZ_C0_8"),
];

impl Format {
    /// Every name, the common ones first.
    pub(crate) fn names() -> impl Iterator<Item = (Self, &'static str)> {
        Self::NAMED.iter().copied().chain(RARE.iter().map(|&(code, name)| (Self(code), name)))
    }

    /// CANN's name of the primary format, if it has one.
    pub(crate) const fn name(self) -> Option<&'static str> {
        let (code, mut common, mut rare) = (self.primary().0, Self::NAMED, RARE);
        while let [(format, name), rest @ ..] = common {
            if format.0 == code {
                return Some(name);
            }
            common = rest;
        }
        while let [(known, name), rest @ ..] = rare {
            if *known == code {
                return Some(name);
            }
            rare = rest;
        }
        None
    }

    /// The format with this code of `ge::Format`.
    pub const fn from_code(code: u32) -> Self {
        Self(code)
    }

    /// The format with this name in any letter case, such as `nd` or `FORMAT_FRACTAL_NZ`.
    pub fn from_name(name: &str) -> Option<Self> {
        let name = name.strip_prefix("FORMAT_").unwrap_or(name);
        Self::names().find(|(_, known)| known.eq_ignore_ascii_case(name)).map(|named| named.0)
    }

    /// The whole code of `ge::Format`.
    pub const fn code(self) -> u32 {
        self.0
    }

    /// The format without its sub-format and C0 code. Compare this with the constants.
    #[must_use]
    pub const fn primary(self) -> Self {
        Self(self.0 & 0xff)
    }

    /// The sub-format, such as the groups of a convolution.
    pub const fn sub_format(self) -> u16 {
        (self.0 >> 8) as u16
    }

    /// This format with another sub-format.
    #[must_use]
    pub const fn with_sub_format(self, sub_format: u16) -> Self {
        Self(self.0 & 0xff00_00ff | (sub_format as u32) << 8)
    }

    /// The code of the C0 size.
    pub const fn c0_code(self) -> u8 {
        (self.0 >> 24 & 0xf) as u8
    }
}

/// The name of the primary format.
impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.pad(name),
            None => write!(f, "format {}", self.primary().0),
        }
    }
}
