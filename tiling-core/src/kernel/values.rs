//! What a description says of single values: their width, what they stand for, and those that the
//! kernel reads on the device.

use std::ops::{Bound, RangeBounds};

use super::{Core, FindingKind};
use crate::lookup::unknown;
use crate::signature::{AttrKind, AttrValue};
use crate::{Error, Result, refuse};

impl Core<'_> {
    /// The kernel holds `value`, which it calls `name`, in a `T`. If that wraps, it is a finding.
    /// The result is `value`, so that one fault gives one finding.
    ///
    /// ```
    /// # use tiling_core::prelude::*;
    /// # fn kernel(core: &mut Core, per_core: u32) -> Result<()> {
    /// // uint32_t start = GetBlockIdx() * perCore;
    /// let start = core.narrow::<u32>("start", checked!(core.index() * per_core)?);
    /// # Ok(()) }
    /// ```
    pub fn narrow<T: TryFrom<i64>>(&mut self, name: &str, value: i64) -> i64 {
        if T::try_from(value).is_err() {
            let ty = std::any::type_name::<T>();
            self.fault(
                FindingKind::Wrap,
                format_args!("{name} is {value}, which wraps in the kernel's {ty}"),
            );
        }
        value
    }

    /// The kernel takes `field`, which has `value`, for the call's `attr`. An integer stands for an
    /// enum or a dtype by its code.
    ///
    /// # Errors
    ///
    /// If the operator declares no such attr.
    pub fn equals_attr(
        &mut self,
        field: &str,
        value: impl Into<AttrValue>,
        attr: &str,
    ) -> Result<()> {
        let (params, value) = (self.signature().attrs, value.into());
        let Some((param, expected)) = params.iter().zip(self.attrs).find(|it| it.0.name == attr)
        else {
            return Err(Error::refused(
                &[],
                unknown("attr", attr, params.iter().map(|it| it.name)),
            ));
        };
        let meant = match (param.kind, &value) {
            (AttrKind::Enum(layout), &AttrValue::Int(code)) => {
                layout.variants.iter().find(|it| it.value == code).map(|it| it.name.into())
            }
            (kind, value) => kind.coerce(value),
        };
        if meant.as_ref() != Some(expected) {
            let [value, expected] =
                [meant.as_ref().unwrap_or(&value), expected].map(|it| param.kind.show(it));
            let message = format!("{field} is {value}, but the attr {attr} is {expected}");
            self.report.add(FindingKind::Field, None, message);
        }
        Ok(())
    }

    /// The kernel takes `field`, which has `value`, for a dim of `tensor`. A negative `axis` counts
    /// from the last, and an axis that the tensor lacks has the dim 1.
    ///
    /// # Errors
    ///
    /// If the call has no such tensor.
    pub fn equals_dim(
        &mut self,
        field: &str,
        value: impl Into<i64>,
        tensor: &str,
        axis: isize,
    ) -> Result<()> {
        self.equals_dims(field, value, tensor, axis..=axis)
    }

    /// As [`equals_dim`](Self::equals_dim), for the product of the dims of several `axes`: `..` for
    /// the elements, or `..-1` for the rows.
    ///
    /// # Errors
    ///
    /// If the call has no such tensor.
    pub fn equals_dims(
        &mut self,
        field: &str,
        value: impl Into<i64>,
        tensor: &str,
        axes: impl RangeBounds<isize>,
    ) -> Result<()> {
        let (shape, value) = (&self.tensors.named(tensor)?.instance(0)?.shape, value.into());
        let from_first = |bound: Bound<&isize>| {
            bound.map(|&axis| if axis < 0 { axis + shape.len() as isize } else { axis })
        };
        let axes = (from_first(axes.start_bound()), from_first(axes.end_bound()));
        let dims = (0..).zip(shape).filter(|(axis, _)| axes.contains(axis));
        let expected = dims.fold(1, |all: i64, (_, &dim)| all.saturating_mul(dim));
        if value != expected {
            let message =
                format!("{field} is {value}, but {tensor} is {shape:?}, which makes it {expected}");
            self.report.add(FindingKind::Field, None, message);
        }
        Ok(())
    }

    /// The integers that the kernel reads from `input` on the device, if the call gives them, as a
    /// case's `const_value` does. A sweep gives none, unless the tiling reads them too. Without
    /// them, [`scatter`](Self::scatter), or describe the kernel for values of your choice.
    ///
    /// # Errors
    ///
    /// If the call has no such tensor, or its values are not one integer for each element.
    pub fn values(&self, input: &str) -> Result<Option<Vec<i64>>> {
        let tensor = self.tensors.named(input)?.instance(0)?;
        if tensor.value.is_none() {
            return Ok(None);
        }
        let count: i64 = tensor.shape.iter().product();
        match tensor.whole_values() {
            Some(values) if values.len() as i64 == count => Ok(Some(values)),
            _ => refuse!([], "the values of {input} are not {count} integers"),
        }
    }
}
