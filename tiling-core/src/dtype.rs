//! Element types, with the codes of `ge::DataType`.

use core::fmt;

use crate::layout::message::Message;
use crate::layout::{EnumLayout, TilingEnum, Variant};

macro_rules! dtypes {
    ($($variant:ident = $code:literal, $name:literal, $bits:literal $(, $alias:literal)*;)*) => {
        /// The type of a tensor's elements. The discriminant is the code of `ge::DataType`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        #[repr(u8)]
        pub enum DType {
            $(#[doc = concat!("`", $name, "`.")] $variant = $code,)*
        }

        impl DType {
            /// Every dtype, by rising code.
            pub const ALL: &[DType] = &[$(Self::$variant),*];

            /// CANN's name: `float16`.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// The bits of one element; 0 if CANN gives the type no size.
            pub const fn bits(self) -> i64 {
                const BITS: [u8; 64] = {
                    let mut bits = [0; 64];
                    $(bits[$code] = $bits;)*
                    bits
                };
                BITS[self as usize] as i64
            }

            /// The dtype with this code of `ge::DataType`.
            pub const fn from_code(code: i64) -> Option<Self> {
                match code { $($code => Some(Self::$variant),)* _ => None }
            }

            /// The dtype with exactly this [`name`](Self::name).
            fn from_own_name(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$variant),)* _ => None }
            }

            /// CANN's name, then other common ones.
            pub(crate) const fn spellings(self) -> &'static [&'static str] {
                match self { $(Self::$variant => &[$name $(, $alias)*],)* }
            }
        }

        impl TilingEnum for DType {
            const LAYOUT: &'static EnumLayout = &EnumLayout {
                name: "DType",
                variants: &[$(Variant { name: $name, value: $code }),*],
            };
            const IS_DTYPE: bool = true;

            fn value(self) -> i64 {
                self.code()
            }

            fn from_value(value: i64) -> Option<Self> {
                Self::from_code(value)
            }
        }
    };
}

dtypes! {
    F32 = 0, "float32", 32, "float", "fp32", "f32";
    F16 = 1, "float16", 16, "half", "fp16", "f16";
    I8 = 2, "int8", 8, "i8", "s8";
    I32 = 3, "int32", 32, "i32", "s32";
    U8 = 4, "uint8", 8, "u8";
    I16 = 6, "int16", 16, "i16", "s16";
    U16 = 7, "uint16", 16, "u16";
    U32 = 8, "uint32", 32, "u32";
    I64 = 9, "int64", 64, "i64", "s64";
    U64 = 10, "uint64", 64, "u64";
    F64 = 11, "double", 64, "float64", "fp64", "f64";
    Bool = 12, "bool", 8;
    Str = 13, "string", 128;
    DualSubI8 = 14, "dual_sub_int8", 8;
    DualSubU8 = 15, "dual_sub_uint8", 8;
    Complex64 = 16, "complex64", 64;
    Complex128 = 17, "complex128", 128;
    Qi8 = 18, "qint8", 8;
    Qi16 = 19, "qint16", 16;
    Qi32 = 20, "qint32", 32;
    Qu8 = 21, "quint8", 8;
    Qu16 = 22, "quint16", 16;
    Resource = 23, "resource", 64;
    StrRef = 24, "string_ref", 0;
    Dual = 25, "dual", 40;
    Variant = 26, "variant", 64;
    Bf16 = 27, "bfloat16", 16, "bf16";
    Undefined = 28, "undefined", 0;
    I4 = 29, "int4", 4, "i4", "s4";
    U1 = 30, "uint1", 1, "u1";
    I2 = 31, "int2", 2, "i2";
    U2 = 32, "uint2", 2, "u2";
    Complex32 = 33, "complex32", 32;
    HiF8 = 34, "hifloat8", 8, "hif8", "hifp8";
    F8E5M2 = 35, "float8_e5m2", 8, "fp8_e5m2", "f8e5m2", "e5m2";
    F8E4M3 = 36, "float8_e4m3fn", 8, "float8_e4m3", "fp8_e4m3fn", "fp8_e4m3", "f8e4m3", "e4m3";
    F8E8M0 = 37, "float8_e8m0", 8, "fp8_e8m0", "f8e8m0", "e8m0";
    F6E3M2 = 38, "float6_e3m2", 6, "fp6_e3m2", "f6e3m2";
    F6E2M3 = 39, "float6_e2m3", 6, "fp6_e2m3", "f6e2m3";
    F4E2M1 = 40, "float4_e2m1", 4, "fp4_e2m1", "f4e2m1";
    F4E1M2 = 41, "float4_e1m2", 4, "fp4_e1m2", "f4e1m2";
    HiF4 = 42, "hifloat4", 4, "hif4";
}

impl DType {
    /// The code of `ge::DataType`.
    pub const fn code(self) -> i64 {
        self as i64
    }

    /// The bytes of one element.
    ///
    /// # Panics
    ///
    /// If that is no whole number, as for `int4`. Use [`bits`](Self::bits) or
    /// [`bytes`](Self::bytes) where such a dtype is allowed.
    #[inline]
    #[track_caller]
    pub const fn size(self) -> i64 {
        const SIZES: [u8; 64] = {
            let (mut sizes, mut rest) = ([0; 64], DType::ALL);
            while let [dtype, others @ ..] = rest {
                sizes[*dtype as usize] =
                    if dtype.bits() % 8 == 0 { dtype.bits() as u8 / 8 } else { 0 };
                rest = others;
            }
            sizes
        };
        match SIZES[self as usize] {
            0 => self.has_no_size(),
            size => size as i64,
        }
    }

    #[cold]
    #[inline(never)]
    #[track_caller]
    const fn has_no_size(self) -> ! {
        let message = Message::new(self.name()).text(" has ").number(self.bits() as i128);
        panic!(
            "{}",
            message.text(" bits, so no `size()` in bytes; use `bits()` or `bytes(count)`").as_str()
        )
    }

    /// The bytes of `count` elements, rounded up. It stops at the limits of `i64`.
    pub const fn bytes(self, count: i64) -> i64 {
        (count >> 3)
            .saturating_mul(self.bits())
            .saturating_add(((count & 7) * self.bits() + 7) >> 3)
    }

    /// The dtype with this name in any letter case: CANN's own, or a common one such as `fp16`,
    /// `half` or `DT_FLOAT16`.
    pub fn from_name(name: &str) -> Option<Self> {
        // Nearly every name in a file of cases, found without the search.
        if let Some(dtype) = Self::from_own_name(name) {
            return Some(dtype);
        }
        let name =
            ["DT_", "dt_", "torch."].iter().find_map(|p| name.strip_prefix(p)).unwrap_or(name);
        let known = |dtype: &Self| dtype.spellings().iter().any(|s| s.eq_ignore_ascii_case(name));
        Self::ALL.iter().copied().find(known)
    }
}

impl fmt::Display for DType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A set of dtypes, for a list that several tensors share.
///
/// ```
/// use tiling_core::{DTypeSet, prelude::*};
///
/// const HALVES: DTypeSet = DTypeSet::of(&[F16, Bf16]);
/// assert!(HALVES.contains(Bf16));
/// assert_eq!(HALVES.to_string(), "float16 or bfloat16");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DTypeSet(u64);

impl DTypeSet {
    /// Every dtype.
    pub const ALL: Self = Self::of(DType::ALL);

    /// The set of these dtypes.
    pub const fn of(mut dtypes: &[DType]) -> Self {
        let mut bits = 0;
        while let [dtype, rest @ ..] = dtypes {
            bits |= 1 << dtype.code();
            dtypes = rest;
        }
        Self(bits)
    }

    /// Whether `dtype` is in the set.
    pub const fn contains(self, dtype: DType) -> bool {
        self.0 >> dtype.code() & 1 == 1
    }

    /// The dtypes that are in either set.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The dtypes that are in both sets.
    #[must_use]
    pub const fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// The dtypes, by rising code.
    pub fn iter(self) -> impl Iterator<Item = DType> {
        DType::ALL.iter().copied().filter(move |&dtype| self.contains(dtype))
    }

    /// The one dtype of a set of one.
    pub const fn only(self) -> Option<DType> {
        if self.0.is_power_of_two() {
            DType::from_code(self.0.trailing_zeros() as i64)
        } else {
            None
        }
    }
}

impl From<DType> for DTypeSet {
    fn from(dtype: DType) -> Self {
        Self::of(&[dtype])
    }
}

impl<const N: usize> From<[DType; N]> for DTypeSet {
    fn from(dtypes: [DType; N]) -> Self {
        Self::of(&dtypes)
    }
}

impl From<&[DType]> for DTypeSet {
    fn from(dtypes: &[DType]) -> Self {
        Self::of(dtypes)
    }
}

impl FromIterator<DType> for DTypeSet {
    fn from_iter<I: IntoIterator<Item = DType>>(dtypes: I) -> Self {
        dtypes.into_iter().fold(Self(0), |set, dtype| set.union(dtype.into()))
    }
}

impl fmt::Display for DTypeSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        crate::text::write_choices(f, self.iter())
    }
}
