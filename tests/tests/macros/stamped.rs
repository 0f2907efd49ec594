//! Options as constants, and as fragments of `macro_rules!`.

use std::ops::RangeInclusive;

use tiling_core::op::AttrValue;
use tiling_core::prelude::*;

use crate::{Seen, call, refusal, report, seen};

macro_rules! unary {
    ($op:ident, $function:ident, $socs:expr, $dtypes:expr, $ranks:expr, $formats:expr, $pads:expr, $first:block) => {
        #[op_tiling($op, soc = $socs)]
        fn $function(
            #[input(dtype = $dtypes, rank = $ranks, format = $formats)] x: Tensor,
            #[output(dtype = x, shape = (x.leading(1), [x.dim(-1) * 2]))] y: Tensor,
            #[attr(default = $pads)] pads: &[i64],
            #[attr(default = 2, one_of = STEPS)] step: i64,
        ) -> Result<Plan<Seen>> {
            $first
            report([y.elements(), pads.iter().sum()])
        }
    };
}

const STEPS: &[i64] = &[1, 2];
const SOCS: &[Family] = &[Family::Ascend910B];
const RANKS: RangeInclusive<usize> = 1..=2;
const FORMATS: [Format; 1] = [Format::ND];
const PADS: [i64; 2] = [1, 2];

unary!(Literal, literal, [Ascend910B], [F16, F32], 1..3, [ND], [1, 2], {});
unary!(Constant, constant, SOCS, &[F16, F32], RANKS, FORMATS, PADS, { std::hint::black_box(()) });

#[test]
fn stamped_operators_have_their_rules() -> Result<()> {
    for name in ["Literal", "Constant"] {
        assert_eq!(seen(&call(name).tensor("x", F16, [3, 4])?), [24, 3]);
        assert_eq!(
            refusal(&call(name).tensor("x", F16, [1; 3])?),
            "x: rank of [1, 1, 1] is 3, but must be 1 or 2"
        );
        let operator = call(name).operator;
        assert_eq!(operator.families(), SOCS);
        assert_eq!(operator.signature().inputs[0].formats, FORMATS);
        assert_eq!(operator.signature().attrs[0].default(), Some(AttrValue::from(PADS)));
        let unknown = call(name).tensor("x", F16, [-1, 4])?;
        assert_eq!(
            unknown.with_operands(|inputs, _| operator.infer_shapes(&[], inputs))?,
            [[[-1, 8]]]
        );
    }
    Ok(())
}

macro_rules! strategy {
    ($op:ident, $arguments:ty) => {
        #[op_tiling($op)]
        fn shared(arguments: $arguments) -> Result<Plan<Seen>> {
            report([arguments.x.elements()])
        }
    };
}

#[op_args(StampedStrategy)]
struct Arguments<'a> {
    #[input]
    x: Tensor<'a>,
}

strategy!(StampedStrategy, &Arguments);

#[test]
fn a_stamped_strategy_takes_shared_arguments() -> Result<()> {
    assert_eq!(seen(&call("StampedStrategy").tensor("x", F16, [5])?), [5]);
    Ok(())
}
