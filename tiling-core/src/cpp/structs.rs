//! Structs as C sees them: their order, their members and their padding.

use std::collections::HashMap;

use crate::layout::{Alignment, FieldLayout, StructLayout, Type};
use crate::{Error, Result};

/// The structs that CANN's `kernel_tiling.h` puts in the global namespace.
const LIBRARY: &str = "BatchNormTiling ConfusionTransposeTiling Conv3DBackpropFilterTilingData \
    Conv3DBackpropInputTilingData Conv3DBpFilterParams DeepNormTiling GroupNormTiling \
    LayerNormGradBetaTiling LayerNormGradTiling LayerNormSeparateTiling LayerNormTiling \
    LogSoftMaxTiling Mc2CcTiling Mc2HcommCfg Mc2InitTiling Mc2ServerCfg PadTiling RmsNormTiling \
    SoftMaxTiling TConv3DApiTiling TConv3DBackpropInputTiling TConv3DBpFilterBasicBlockTiling \
    TConv3DBpFilterTiling TCubeTiling TopkTiling UnPadTiling";

pub(super) fn is_library(layout: &StructLayout) -> bool {
    LIBRARY.split(' ').any(|name| name == layout.name)
}

/// `roots` and all that they hold, each once and after its members' types.
pub(super) fn in_order(roots: &[&'static StructLayout]) -> Result<Vec<&'static StructLayout>> {
    #[derive(Default)]
    struct Walk {
        order: Vec<&'static StructLayout>,
        seen: HashMap<&'static str, &'static StructLayout>,
    }

    fn visit(walk: &mut Walk, layout: &'static StructLayout) -> Result<()> {
        if walk.seen.get(layout.name).is_some_and(|&seen| std::ptr::eq(seen, layout)) {
            return Ok(());
        }
        layout
            .fields
            .iter()
            .filter_map(FieldLayout::nested)
            .try_for_each(|inner| visit(walk, inner))?;
        match walk.seen.insert(layout.name, layout) {
            None => walk.order.push(layout),
            Some(seen) if identity(seen) == identity(layout) => {}
            Some(seen) => return Err(namesakes(seen, layout)),
        }
        Ok(())
    }

    let mut walk = Walk::default();
    roots.iter().try_for_each(|root| visit(&mut walk, root))?;
    Ok(walk.order)
}

fn namesakes(a: &StructLayout, b: &StructLayout) -> Error {
    let first_difference = facts(a).zip(facts(b)).find(|(a, b)| a != b);
    let (ours, theirs) = first_difference.unwrap_or_default();
    let message = format!(
        "two different structs are named `{}`: one has {ours} where the other has {theirs}; \
         rename one with `name = \"...\"`, or choose one SoC if each has its own",
        a.name
    );
    Error::refused(&[], message)
}

/// All that a kernel can tell about a struct.
pub(super) fn identity(layout: &StructLayout) -> String {
    facts(layout).collect()
}

fn facts(layout: &StructLayout) -> impl Iterator<Item = String> {
    let field = |field: &FieldLayout| format!("`{}` at {}", declaration(field), field.offset);
    let end = match layout.alignment {
        Alignment::Natural => format!("its end at {}", layout.size),
        Alignment::AtLeast(least) => format!("its end at {}, aligned to {least}", layout.size),
        Alignment::Packed(limit) => format!("its end at {}, packed to {limit}", layout.size),
    };
    layout.fields.iter().map(field).chain([end])
}

/// The C type of a field's elements.
pub(super) fn element_type(ty: &Type) -> &'static str {
    match *ty {
        Type::Scalar(scalar) | Type::Enum(scalar, _) => scalar.c_name(),
        Type::Array(element, _) => element_type(element),
        Type::Struct(layout) => layout.name,
    }
}

/// `uint32_t shape[2][8]`.
pub(super) fn declaration(field: &FieldLayout) -> String {
    let dims: String = field.ty.dims().map(|len| format!("[{len}]")).collect();
    format!("{} {}{dims}", element_type(&field.ty), field.name)
}

/// A member of the C struct.
pub(super) enum Member {
    Field(&'static FieldLayout),
    /// Padding, under the name that CANN gives it.
    Gap {
        name: String,
        len: usize,
    },
}

/// The fields, with a member for each gap.
pub(super) fn members(layout: &StructLayout) -> Vec<Member> {
    let gap = |index, owner: &str| {
        let len = layout.gap_before(index).len();
        (len > 0).then(|| Member::Gap { name: format!("{owner}PH"), len })
    };
    let fields = layout.fields.iter().enumerate();
    fields
        .flat_map(|(index, field)| [gap(index, field.name), Some(Member::Field(field))])
        .chain([gap(layout.fields.len(), layout.name)])
        .flatten()
        .collect()
}
