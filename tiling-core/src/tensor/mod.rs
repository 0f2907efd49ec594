//! Tensors: as a host describes them, and as a tiling sees them once they are checked.

mod checked;
pub(crate) mod dims;
mod operand;
pub(crate) mod shape;
mod values;

pub use checked::{Tensor, TensorList};
pub use dims::Dims;
pub use operand::{Operand, OperandDesc, TensorDesc, TensorRef};
pub use shape::{MAX_RANK, Shape};
pub use values::HostTensor;
