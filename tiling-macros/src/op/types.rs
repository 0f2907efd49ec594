//! What can be told of a parameter's type from its spelling. The compiler judges the rest, but
//! reports one wrong type at each of its uses.

use syn::Type;

use super::param::Role;

/// Why a parameter in `role` cannot have the type `ty`, if that is plain to see.
pub(super) fn fault(role: &Role, ty: &Type) -> Option<&'static str> {
    let name = match ty {
        Type::Group(group) => return fault(role, &group.elem),
        Type::Path(path) => path.path.segments.last()?.ident.to_string(),
        Type::Reference(_) => "&".to_owned(),
        _ => return None,
    };
    let is = |names: &str| names.split(' ').any(|known| known == name);
    let other_integer = is("i8 i16 i32 isize u8 u16 u32 u64 usize");
    let value = other_integer || is("i64 f32 f64 bool DType String Vec");
    let tensor = is("Tensor HostTensor StridedTensor TensorList");
    Some(match role {
        Role::Input(_) | Role::Output(_) if value || is("&") => {
            "an input or output is a `Tensor`, `HostTensor`, `TensorList` or `Option<Tensor>`"
        }
        Role::Attr(_) if other_integer => "CANN passes an integer attr as `i64`",
        Role::Attr(_) if is("f64") => "CANN passes a float attr as `f32`",
        Role::Attr(_) if is("String Vec") => "an attr is borrowed: use `&str` or a slice",
        Role::Attr(_) if is("Option") => "an attr always has a value; give it a `default`",
        Role::Attr(_) if tensor => "a tensor is an `#[input]` or an `#[output]`",
        Role::CompileInfo if !is("&") => "compile info is shared, so take it by reference",
        Role::Context if tensor || is("Option") => "say if this is an `#[input]` or an `#[output]`",
        Role::Context if value => "a parameter of this type needs `#[attr]`",
        Role::Context if is("Platform") => "the platform is shared, so take it by reference",
        _ => return None,
    })
}
