//! The CANN bridge, loaded with `dlopen` under the sanitizers.
//!
//! The toolkit is the one at `ASCEND_HOME_PATH` if that is set, and else our stand-in.

#![cfg(target_os = "linux")]

mod call;
mod conformance;
mod package;
mod probes;
mod rig;
