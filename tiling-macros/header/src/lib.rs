//! Reads tiling structs, [operator definitions](opdef) and [template keys](key) from C++.
//!
//! **This crate has no stable API.** It is published for `tiling-macros` and `tiling-cli`, which
//! depend on its exact version, and any release may change it. What is stable is what they make of
//! it: the `matches` options, and `tiling import`, `layout`, `diff` and `describe`.
//!
//! A [`Reader`] takes both CANN's `BEGIN_TILING_DATA_DEF` structs and plain ones, and lays them
//! out as CANN, or a C++ compiler for a 64-bit Linux target, would. It does not guess: a struct
//! whose layout depends on something it cannot decide is refused with file, line and cause, and
//! the header's other structs are still read.
//!
//! ```
//! let text = "
//!     constexpr int RANK = 2;
//!     BEGIN_TILING_DATA_DEF(Scale)
//!         TILING_DATA_FIELD_DEF(float, factor);
//!         TILING_DATA_FIELD_DEF_ARR(int64_t, RANK, shape);
//!     END_TILING_DATA_DEF
//!     struct Other { Unknown member; };";
//! let header = tiling_header::Reader::new().read_bytes("scale.h", text.as_bytes())?;
//!
//! let scale = header.find("Scale")?;
//! assert_eq!((scale.size, scale.fields[1].offset), (24, 8));
//! assert!(header.find("Other").unwrap_err().to_string().starts_with("scale.h:7: "));
//! # Ok::<(), tiling_header::Error>(())
//! ```

mod branch;
mod compare;
mod cursor;
mod error;
mod expression;
pub mod ge;
mod integer;
pub mod key;
mod lex;
pub mod library;
pub mod limits;
mod model;
pub mod names;
pub mod opdef;
mod parse;
mod preprocess;
mod reader;
mod source;

pub use compare::{Difference, are_related, compare};
pub use error::{Error, Location};
pub use model::{Assumption, Definition, Dialect, Field, Initial, Scalar, Struct, Type};
pub use reader::{Header, Reader};
