//! The functions of `include/tiling.h`. Each `repr(C)` struct here mirrors one there.
//!
//! The safety contract of every function is the header's: a pointer is null, misaligned, or valid
//! for what the header says it points to, until the call returns.

mod call;
mod catalog;
mod classes;
mod error;
mod infer;
mod pointer;
mod setup;
mod tensor;

use std::ffi::{c_char, c_void};
use std::ptr;

use tiling_core::op::{Operator, Registry, Tiler};
use tiling_core::{Error, Family, Platform, Result};

use call::{RawCall, RawPlan};
use error::{RawError, guard};
use infer::RawInference;
use pointer::{null, one, room, text};
use setup::{RawPlatform, RawSetup};
use tensor::View;

/// The header's `TILING_ABI_REVISION`. A struct that has grown takes what was added as a type
/// parameter, which is `()` for revision 1.
const REVISION: u32 = 2;

/// The header's `tiling_node`.
struct Node {
    tiler: Tiler,
    revision: u32,
}

fn check_revision(revision: u32) -> Result<()> {
    if (1..=REVISION).contains(&revision) {
        return Ok(());
    }
    let message = format!("is {revision}, but this library knows the C ABI from 1 to {REVISION}");
    Err(Error::refused(&["revision"], message))
}

#[unsafe(no_mangle)]
extern "C" fn tiling_v1_revision() -> u32 {
    REVISION
}

#[unsafe(no_mangle)]
unsafe extern "C" fn tiling_v1_catalog(revision: u32, error: *mut RawError) -> *const c_void {
    let get = || check_revision(revision).and_then(|()| catalog::get(revision));
    // SAFETY: the header's contract.
    unsafe { guard(error, get) }.unwrap_or(ptr::null())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn tiling_v1_platform(
    revision: u32,
    soc: *const c_char,
    platform: *mut RawPlatform,
    error: *mut RawError,
) -> bool {
    // SAFETY: the header's contract.
    unsafe {
        guard(error, || {
            check_revision(revision)?;
            let named = Platform::named(text(soc, "soc")?.ok_or_else(|| null("soc"))?)?;
            room(platform, "platform")?.write(RawPlatform::from(&named));
            Ok(())
        })
    }
    .is_some()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn tiling_v1_family_platform(
    revision: u32,
    family: *const c_char,
    platform: *mut RawPlatform,
    error: *mut RawError,
) -> bool {
    // SAFETY: the header's contract.
    unsafe {
        guard(error, || {
            check_revision(revision)?;
            let name = text(family, "family")?.ok_or_else(|| null("family"))?;
            let unknown = || {
                let message = format!("is {name:?}, but must be one such as \"Ascend910B\"");
                Error::refused(&["family"], message)
            };
            let member = Platform::all().iter().find(|soc| soc.family == Family::from_name(name));
            room(platform, "platform")?.write(RawPlatform::from(member.ok_or_else(unknown)?));
            Ok(())
        })
    }
    .is_some()
}

/// `argument` is not touched before the revision is checked, since that decides its size.
///
/// # Safety
///
/// The header's contract, for as long as `'a`.
unsafe fn operator_and<'a, T>(
    revision: u32,
    op: *const c_char,
    argument: *const T,
    name: &str,
) -> Result<(&'static Operator, &'a T)> {
    check_revision(revision)?;
    // SAFETY: the caller's promise.
    unsafe {
        let operator = Registry::linked()?.find(text(op, "op")?.ok_or_else(|| null("op"))?)?;
        Ok((operator, one(argument, name)?))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn tiling_v1_prepare(
    revision: u32,
    op: *const c_char,
    setup: *const RawSetup,
    error: *mut RawError,
) -> Option<Box<Node>> {
    // SAFETY: the header's contract.
    unsafe {
        guard(error, || {
            let (operator, raw) = operator_and(revision, op, setup, "setup")?;
            let mut setup = raw.without_attrs()?;
            setup.attrs = raw.attrs(operator.signature())?;
            Ok(Box::new(Node { tiler: operator.prepare(&setup)?, revision }))
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn tiling_v1_check_compile_info(
    revision: u32,
    op: *const c_char,
    setup: *const RawSetup,
    error: *mut RawError,
) -> bool {
    // SAFETY: the header's contract.
    unsafe {
        guard(error, || {
            let (operator, raw) = operator_and(revision, op, setup, "setup")?;
            operator.check_compile_info(&raw.without_attrs()?)
        })
    }
    .is_some()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn tiling_v1_release(node: Option<Box<Node>>) {
    // An operator's compile info can have a destructor, and that can panic.
    let release = || {
        drop(node);
        Ok(())
    };
    // SAFETY: null is allowed.
    unsafe { guard(ptr::null_mut(), release) };
}

#[unsafe(no_mangle)]
unsafe extern "C" fn tiling_v1_tile(
    node: *const Node,
    call: *const RawCall,
    plan: *mut RawPlan,
    error: *mut RawError,
) -> bool {
    // SAFETY: the header's contract.
    unsafe {
        guard(error, || {
            let (node, call, plan) = (one(node, "node")?, one(call, "call")?, room(plan, "plan")?);
            match node.revision {
                1 => call.tile::<()>(&node.tiler, plan),
                _ => call.tile::<View>(&node.tiler, plan),
            }
        })
    }
    .is_some()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn tiling_v1_infer_dtypes(
    revision: u32,
    op: *const c_char,
    inference: *const RawInference,
    error: *mut RawError,
) -> bool {
    // SAFETY: the header's contract.
    unsafe {
        guard(error, || {
            let (operator, inference) = operator_and(revision, op, inference, "inference")?;
            inference.dtypes(operator)
        })
    }
    .is_some()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn tiling_v1_infer_shapes(
    revision: u32,
    op: *const c_char,
    inference: *const RawInference,
    error: *mut RawError,
) -> bool {
    // SAFETY: the header's contract.
    unsafe {
        guard(error, || {
            let (operator, inference) = operator_and(revision, op, inference, "inference")?;
            inference.shapes(operator)
        })
    }
    .is_some()
}
