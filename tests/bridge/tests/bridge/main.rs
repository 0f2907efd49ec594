//! The CANN bridge, loaded with `dlopen` under the sanitizers.
//!
//! The toolkit is the one at `ASCEND_HOME_PATH` if that is set, and else our stand-in.
//! `TILING_CANN_RELEASE` says which release that is: 8.5.0, 8.5.x, 9.0, 9.1 or, by default, master.
//! For another architecture, see [`rig::runner`].

#![cfg(target_os = "linux")]

mod c_abi;
mod call;
mod command;
mod compare;
mod conformance;
mod inference;
mod launch;
mod link_order;
mod package;
mod probes;
mod rig;
mod toolkit;
