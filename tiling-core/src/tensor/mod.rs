//! Tensors: as a host describes them, and as a tiling sees them once they are checked.

mod checked;
mod operand;
pub(crate) mod shape;
mod values;

pub use checked::{Tensor, TensorList};
pub use operand::{Operand, OperandDesc, TensorDesc, TensorRef};
pub use shape::{Dims, MAX_RANK, Shape};
pub use values::HostTensor;
