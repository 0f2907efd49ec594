//! From an operand of a call to a parameter of a tiling. Generated code calls this.

use super::Arity;
use super::combinations::Fitting;
use super::expected::{ExpectedDTypes, ExpectedShapes};
use super::input::Input;
use crate::tensor::list::ListDTypes;
use crate::tensor::shape::too_many_dims;
use crate::{DTypeSet, Dims, Format, MAX_RANK, Operand, Result, TensorRef};

/// Binds an input or an output as it is given. With it comes whether it was seen to have the
/// expected shape; if not, that is still to be checked.
#[inline(always)]
pub fn bind<'a, 'e, T: Input<'a>>(
    given: &'a Operand<'a>,
    name: &'static str,
    shapes: impl ExpectedShapes<'e>,
) -> Result<(T, bool)> {
    match T::bind_usual(given, name, shapes) {
        Some(bound) => Ok((bound, true)),
        None => Ok((apart(move || T::bind(given, name))?.named(name), false)),
    }
}

/// As [`bind`], but an output that is left out is inferred if its rules leave no choice.
#[inline(always)]
pub fn bind_or_infer<'a, T: Input<'a>, const N: usize>(
    given: &'a Operand<'a>,
    name: &'static str,
    rules: Inferable<impl ExpectedDTypes<'a>, impl ExpectedShapes<'a>, N>,
    room: &'a mut Option<Room<'a>>,
) -> Result<(T, bool)> {
    match T::bind_usual(given, name, rules.shapes) {
        Some(bound) => Ok((bound, true)),
        None => {
            let unusual = move || match given.tensors() {
                [] => rules.infer(name, room).unwrap_or_else(|| T::bind(given, name)),
                _ => T::bind(given, name),
            };
            Ok((apart(unusual)?.named(name), false))
        }
    }
}

/// Runs what few calls need as a function of its own, so that it costs the others no registers.
#[cold]
#[inline(never)]
fn apart<T>(run: impl FnOnce() -> T) -> T {
    run()
}

/// Where an inferred output lives for the length of a call.
#[doc(hidden)]
pub struct Room<'a> {
    dims: [i64; MAX_RANK],
    operand: Operand<'a>,
}

/// What the rules say of an output.
#[doc(hidden)]
pub struct Inferable<D, S, const N: usize> {
    pub dtypes: D,
    pub shapes: S,
    pub formats: &'static [Format],
    /// The combinations that it is in, each with its place there.
    pub ties: [(Fitting, usize); N],
}

impl<'a, D: ExpectedDTypes<'a>, S: ExpectedShapes<'a>, const N: usize> Inferable<D, S, N> {
    fn infer<T: Input<'a>>(
        self,
        name: &'static str,
        room: &'a mut Option<Room<'a>>,
    ) -> Option<Result<T>> {
        let ruled = self.dtypes.at(0).unwrap_or(DTypeSet::ALL);
        let tied = self.ties.iter().map(|(fitting, place)| fitting.dtypes(*place));
        // Where the rule alone decides, a table that disagrees refuses the result with its reason.
        let dtype = ruled.only().or_else(|| tied.fold(ruled, DTypeSet::intersection).only());
        if T::ARITY == Arity::Dynamic {
            let list = self.shapes.list()?;
            if self.dtypes.count().is_some_and(|count| count != list.len()) {
                return None;
            }
            return T::infer_list(
                list,
                self.dtypes.for_list().or(dtype.map(ListDTypes::All))?,
                name,
            );
        }
        let (Arity::Required, Some(dtype), Some(shape)) = (T::ARITY, dtype, self.shapes.at(0))
        else {
            return None;
        };
        let tied =
            self.ties.iter().find_map(|(fitting, place)| fitting.formats(*place, dtype).next());
        let format = tied.unwrap_or(usual_format(self.formats));

        let Room { dims, operand } =
            room.insert(Room { dims: [0; MAX_RANK], operand: Operand::Absent });
        let Some(dims) = dims.get_mut(..shape.rank()) else {
            return Some(Err(too_many_dims(shape.rank()).blame(&[name])));
        };
        shape.copy_to(dims);
        *operand =
            TensorRef { format, origin_format: format, ..TensorRef::new(dtype, dims) }.into();
        Some(T::bind(operand, name))
    }
}

/// The format of an inferred output that may have these.
pub(super) fn usual_format(allowed: &[Format]) -> Format {
    allowed.first().copied().filter(|_| !allowed.contains(&Format::ND)).unwrap_or(Format::ND)
}
