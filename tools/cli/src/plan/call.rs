//! A call as C++ gets it.

use tiling_core::op::{Arity, AttrKind, AttrValue, Setup, TensorParam};
use tiling_core::{Call, DType, Error, OperandDesc, Result};

/// A call with nothing left to infer or to default. It needs no Rust operator.
#[derive(Clone, Debug)]
pub(crate) struct FullCall {
    pub(crate) op: String,
    /// It has every attr, in the order declared.
    pub(crate) setup: Setup,
    /// The type of each attr, which an empty list does not show.
    pub(crate) attr_kinds: Vec<AttrKind>,
    pub(crate) inputs: Vec<Slot>,
    pub(crate) outputs: Vec<Slot>,
}

/// A declared input or output, with the call's tensors for it.
#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub(crate) name: String,
    pub(crate) arity: Arity,
    pub(crate) tensors: OperandDesc,
    /// The dtype that an `OpDef` lists beside those of the call, also if the call leaves it out.
    pub(crate) listed_dtype: Option<DType>,
}

/// A declared attr.
pub(super) struct AttrSlot<'a> {
    pub(super) name: &'a str,
    pub(super) kind: AttrKind,
    pub(super) default: Option<AttrValue>,
}

impl FullCall {
    /// Fills in what `call` leaves out. A call that the operator refuses is still made whole, if
    /// it gives its outputs, so that a C++ tiling can be asked for its opinion.
    pub(crate) fn of(call: &Call) -> Result<Self> {
        let signature = call.operator.signature();
        let inferred = (call.operator.prepare(&call.setup))
            .and_then(|tiler| call.with_operands(|inputs, outputs| tiler.infer(inputs, outputs)));
        let slots = |side, params: &[TensorParam], operands| {
            fill_slots(side, params.iter().map(|param| (param.name, param.arity)), operands)
        };
        let outputs = match inferred {
            Ok(outputs) => {
                let outputs = outputs.into_iter().map(|output| output.tensors);
                slots("outputs", signature.outputs, outputs.collect())?
            }
            Err(refusal) => {
                slots("outputs", signature.outputs, call.outputs.clone()).map_err(|_| refusal)?
            }
        };
        let inputs = slots("inputs", signature.inputs, call.inputs.clone())?;
        let attrs = signature.attrs.iter();
        let attrs =
            attrs.map(|it| AttrSlot { name: it.name, kind: it.kind, default: it.default() });
        Self::new(signature.name, call.setup.clone(), attrs.collect(), [inputs, outputs])
    }

    pub(super) fn new(
        op: &str,
        mut setup: Setup,
        attrs: Vec<AttrSlot<'_>>,
        [inputs, outputs]: [Vec<Slot>; 2],
    ) -> Result<Self> {
        let given = std::mem::take(&mut setup.attrs);
        if let Some((name, _)) = given.iter().find(|it| attrs.iter().all(|attr| attr.name != it.0))
        {
            return Err(Error::refused(&[name], format_args!("is no attr of {op}")));
        }
        for attr in &attrs {
            setup.attrs.push((attr.name.to_owned(), attr.value(&given)?));
        }
        let attr_kinds = attrs.iter().map(|attr| attr.kind).collect();
        Ok(Self { op: op.to_owned(), setup, attr_kinds, inputs, outputs })
    }
}

impl AttrSlot<'_> {
    /// Any value of the type that CANN passes will do, whether or not the operator allows it.
    fn value(&self, given: &[(String, AttrValue)]) -> Result<AttrValue> {
        let Self { name, kind, .. } = *self;
        let fault = |message: String| Error::refused(&[name], message);
        let mut values = given.iter().filter(|it| it.0 == name).map(|it| &it.1);
        let value = match (values.next().or(self.default.as_ref()), values.next()) {
            (Some(value), None) => value,
            (None, _) => return Err(fault(format!("is missing, but must be {kind}"))),
            (_, Some(_)) => return Err(fault("is given twice".to_owned())),
        };
        let kinds = match kind {
            AttrKind::Enum(_) => [kind, AttrKind::Str],
            // An `OpDef` declares a dtype as an integer.
            AttrKind::DType | AttrKind::Int => [AttrKind::Int, AttrKind::DType],
            _ => [kind; 2],
        };
        let coerced = kinds.into_iter().find_map(|kind| kind.coerce(value));
        coerced.ok_or_else(|| fault(format!("is {value}, but must be {kind}")))
    }
}

/// Pairs the declared inputs or outputs with a call's tensors, which must fit their arity.
pub(super) fn fill_slots<'a>(
    side: &str,
    declared: impl ExactSizeIterator<Item = (&'a str, Arity)>,
    operands: Vec<OperandDesc>,
) -> Result<Vec<Slot>> {
    let (given, count) = (operands.len(), declared.len());
    if operands.iter().skip(count).any(|tensors| !tensors.is_empty()) {
        let message = format!("there are {given}, but the operator has {count}");
        return Err(Error::refused(&[side], message));
    }
    let fill = |((name, arity), tensors): ((&str, Arity), OperandDesc)| {
        let fault = match (arity, tensors.len()) {
            (Arity::Required, 0) => "is missing".to_owned(),
            (Arity::Required | Arity::Optional, count @ 2..) => {
                format!("has {count} tensors, but is no list")
            }
            _ => return Ok(Slot { name: name.to_owned(), arity, tensors, listed_dtype: None }),
        };
        Err(Error::refused(&[name], fault))
    };
    declared.zip(operands.into_iter().chain(std::iter::repeat(Vec::new()))).map(fill).collect()
}
