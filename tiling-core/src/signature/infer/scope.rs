//! What a rule may read while it is evaluated apart from a call.

use crate::signature::attr::Attr;
use crate::signature::input::Input;
use crate::signature::setup::Context;
use crate::signature::{AttrValue, Setup, Signature, TensorParam};
use crate::{DType, Error, Result, TensorList, TensorRef, UNKNOWN_DIM, UNKNOWN_RANK};

/// The arguments that are settled so far. Tensors go by position: the inputs, and then the outputs.
#[doc(hidden)]
pub struct Scope<'a> {
    pub(super) signature: &'static Signature,
    /// Only dtype rules have one: they are evaluated for each family in turn.
    pub(super) setup: Option<&'a Setup>,
    /// Every attr that a rule in use reads has a value.
    pub(super) attrs: &'a [Option<AttrValue>],
    pub(super) tensors: Vec<Vec<TensorRef<'a>>>,
}

impl<'a> Scope<'a> {
    pub fn attr<'t, T: Attr<'t>>(&self, index: usize) -> Result<T::Stored> {
        self.attrs[index].as_ref().ok_or_else(|| Error::bug("a rule reads an unset attr"))?.stored()
    }

    pub fn context<'t, T: Context<'t>>(&self) -> Result<T::Stored> {
        self.setup.map(T::store).ok_or_else(|| Error::bug("a rule reads an unset platform"))
    }

    pub fn tensor<'s, T: Input<'s>>(&'s self, position: usize) -> T {
        T::assume(&self.tensors[position], self.param(position).name)
    }

    pub(super) fn list(&self, position: usize) -> TensorList<'_> {
        self.tensor(position)
    }

    pub(super) fn param(&self, position: usize) -> &'static TensorParam {
        self.signature.tensor_at(position)
    }

    /// Whether the tensor's rules hold in this call, if that can be told.
    pub(super) fn is_used(&self, position: usize) -> Result<Option<bool>> {
        self.param(position).rules.used.map_or(Ok(Some(true)), |rule| rule(self))
    }

    pub fn knows_dtype(&self, position: usize) -> bool {
        self.tensors[position].iter().all(|tensor| tensor.dtype != DType::Undefined)
    }

    pub fn knows_rank(&self, position: usize) -> bool {
        self.tensors[position].iter().all(|tensor| tensor.shape != UNKNOWN_RANK)
    }

    pub fn knows_dim(&self, position: usize, axis: impl TryInto<isize> + Copy) -> bool {
        self.knows_rank(position)
            && self.list(position).iter().all(|tensor| tensor.dim_or_one(axis) != UNKNOWN_DIM)
    }

    pub fn knows_dims(&self, position: usize) -> bool {
        let shapes = self.list(position).iter().flat_map(|it| [it.shape(), it.origin_shape()]);
        shapes.flatten().all(|&dim| dim >= 0)
    }

    pub fn knows_rows(&self, position: usize) -> bool {
        self.knows_rank(position)
            && self.list(position).iter().all(|tensor| !tensor.leading(1).contains(&UNKNOWN_DIM))
    }

    /// The dtype, the rank, and any values that a tiling may read.
    pub fn knows_all_but_dims(&self, position: usize) -> bool {
        let has_values =
            |tensor: &TensorRef<'_>| tensor.value.is_some() || tensor.shape.contains(&0);
        self.knows_dtype(position)
            && self.knows_rank(position)
            && (!self.param(position).value_dependent
                || self.tensors[position].iter().all(has_values))
    }
}
