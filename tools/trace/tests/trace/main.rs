//! Small Ascend C kernels, each with a plan that it runs wrongly and a twin that it runs rightly.

mod classic;
mod cores;
mod operator;
mod registers;
mod rig;
mod setup;
mod values;
