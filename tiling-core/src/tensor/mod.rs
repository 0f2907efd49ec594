//! Tensors: as a host describes them, and as a tiling sees them once they are checked.

mod checked;
pub(crate) mod dims;
pub(crate) mod element;
pub(crate) mod list;
mod operand;
pub(crate) mod shape;
mod strided;
mod values;

pub use checked::Tensor;
pub use dims::{Dims, PartialDims, UNKNOWN_DIM, UNKNOWN_RANK};
pub use list::TensorList;
pub use operand::{Operand, OperandDesc, TensorDesc, TensorRef};
pub use shape::{MAX_RANK, Shape};
pub use strided::StridedTensor;
pub use values::HostTensor;
