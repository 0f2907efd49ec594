//! The registry in C form. It is built once, and never freed.

use std::ffi::{CString, c_char, c_void};
use std::ptr;
use std::sync::LazyLock;

use tiling_core::layout::{FieldLayout, StructLayout, Type};
use tiling_core::op::{Arity, AttrParam, Cores, Operator, Signature, TensorParam};
use tiling_core::{Error, Result};

use super::classes::{Class, add_classes};
use super::setup::AttrType;
use crate::export::exported;

/// A pointer and a count.
#[repr(C)]
struct Array<T>(*const T, usize);

impl<T> FromIterator<T> for Array<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let items = Vec::from_iter(items).leak();
        Self(items.as_ptr(), items.len())
    }
}

fn leak(text: &str) -> *const c_char {
    CString::new(text).unwrap_or_default().into_raw()
}

#[repr(C)]
struct RawSlot {
    name: *const c_char,
    arity: u32,
    needs_value: bool,
    /// In revision 1 this byte is padding.
    takes_views: bool,
}

impl RawSlot {
    fn new(param: &TensorParam) -> Self {
        let arity = match param.arity {
            Arity::Required => 0,
            Arity::Optional => 1,
            Arity::Dynamic => 2,
        };
        Self {
            name: leak(param.name),
            arity,
            needs_value: param.value_dependent,
            takes_views: param.takes_views,
        }
    }
}

#[repr(C)]
struct RawAttrInfo {
    name: *const c_char,
    ty: AttrType,
    depth: u32,
}

impl RawAttrInfo {
    fn new(param: &AttrParam) -> Self {
        let (ty, depth) = AttrType::of(param.kind);
        Self { name: leak(param.name), ty, depth }
    }
}

#[repr(C)]
struct RawOperator<Added> {
    name: *const c_char,
    inputs: Array<RawSlot>,
    outputs: Array<RawSlot>,
    attrs: Array<RawAttrInfo>,
    max_data_size: usize,
    class_warning: *const c_char,
    added: Added,
}

/// What revision 2 adds to an operator.
#[repr(C)]
struct Traits {
    uses_cube_cores: bool,
    reads_compile_info: bool,
    infers_shapes: bool,
}

impl Traits {
    fn new(signature: &Signature) -> Self {
        Self {
            uses_cube_cores: signature.cores != Cores::Vector,
            reads_compile_info: signature.reads_compile_info(),
            infers_shapes: signature.outputs.iter().all(|output| output.shape_rule.is_some()),
        }
    }
}

impl<Added> RawOperator<Added> {
    fn new(operator: &Operator, warning: Option<String>, added: Added) -> Self {
        let signature = operator.signature();
        Self {
            name: leak(signature.name),
            inputs: signature.inputs.iter().map(RawSlot::new).collect(),
            outputs: signature.outputs.iter().map(RawSlot::new).collect(),
            attrs: signature.attrs.iter().map(RawAttrInfo::new).collect(),
            max_data_size: operator.max_data_size(),
            class_warning: warning.as_deref().map_or(ptr::null(), leak),
            added,
        }
    }
}

#[repr(C)]
struct RawField {
    name: *const c_char,
    ty: *const c_char,
    size: usize,
    length: usize,
    is_array: bool,
    is_struct: bool,
}

impl RawField {
    fn new(field: &FieldLayout) -> Self {
        let ty = match *field.ty.innermost() {
            Type::Scalar(scalar) | Type::Enum(scalar, _) => scalar.c_name().to_owned(),
            other => other.to_string(),
        };
        Self {
            name: leak(field.name),
            ty: leak(&ty),
            size: field.ty.size(),
            length: field.ty.dims().product(),
            is_array: matches!(field.ty, Type::Array(..)),
            is_struct: matches!(field.ty, Type::Struct(_)),
        }
    }

    /// A gap is named after the field that follows it, or else after the struct.
    fn gap_before(layout: &StructLayout, index: usize) -> Option<Self> {
        let size = layout.gap_before(index).len();
        let owner = layout.fields.get(index).map_or(layout.name, |field| field.name);
        (size != 0).then(|| Self {
            name: leak(&format!("{owner}PH")),
            ty: c"uint8_t".as_ptr(),
            size,
            length: size,
            is_array: true,
            is_struct: false,
        })
    }
}

#[repr(C)]
struct RawClass {
    lookup_name: *const c_char,
    name: *const c_char,
    fields: Array<RawField>,
}

impl RawClass {
    fn new((lookup_name, layout): &Class) -> Self {
        let members = |index| {
            [RawField::gap_before(layout, index), layout.fields.get(index).map(RawField::new)]
        };
        let fields = (0..=layout.fields.len()).flat_map(members).flatten().collect();
        Self { lookup_name: leak(lookup_name), name: leak(layout.name), fields }
    }
}

#[repr(C)]
struct RawCatalog<Added> {
    operators: Array<RawOperator<Added>>,
    classes: Array<RawClass>,
}

// SAFETY: all that it points to is immutable and never freed.
unsafe impl<Added: Send> Send for RawCatalog<Added> {}
// SAFETY: as for `Send`.
unsafe impl<Added: Sync> Sync for RawCatalog<Added> {}

impl<Added> RawCatalog<Added> {
    fn new(added: fn(&Signature) -> Added) -> Result<Self> {
        let mut classes = Vec::new();
        let operators = exported()?.into_iter().map(|operator| {
            // It stays in the catalog, so that its calls fail and no other tiling runs unnoticed.
            let warning = match operator.conflict() {
                Some(conflict) => {
                    Some(format!("every call will fail: {conflict}").replace('\n', "; "))
                }
                None => add_classes(&mut classes, operator)
                    .err()
                    .map(|fault| format!("no tiling-data class is registered: {fault}")),
            };
            RawOperator::new(operator, warning, added(operator.signature()))
        });
        Ok(Self {
            operators: operators.collect(),
            classes: classes.iter().map(RawClass::new).collect(),
        })
    }
}

/// The `tiling_catalog` of this revision.
pub(super) fn get(revision: u32) -> Result<*const c_void> {
    static FIRST: LazyLock<Result<RawCatalog<()>>> = LazyLock::new(|| RawCatalog::new(|_| ()));
    static SECOND: LazyLock<Result<RawCatalog<Traits>>> =
        LazyLock::new(|| RawCatalog::new(Traits::new));
    match revision {
        1 => FIRST.as_ref().map(|catalog| ptr::from_ref(catalog).cast()),
        _ => SECOND.as_ref().map(|catalog| ptr::from_ref(catalog).cast()),
    }
    .map_err(Error::clone)
}
