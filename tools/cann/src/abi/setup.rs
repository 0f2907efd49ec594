//! Platforms and attrs, from their C form.

use std::ffi::{c_char, c_void};

use tiling_core::op::{AttrKind, AttrValue, Setup, Signature};
use tiling_core::{Error, Family, Platform, Result};

use super::pointer::{ITEMS, items, one, terminated, text, utf8};

#[repr(C)]
pub(super) struct RawPlatform {
    soc: [u8; 64],
    family: [u8; 64],
    npu_arch: i64,
    aic_cores: i64,
    aiv_cores: i64,
    ub_size: i64,
    l1_size: i64,
    l0a_size: i64,
    l0b_size: i64,
    l0c_size: i64,
    l2_size: i64,
    ub_block_size: i64,
    vreg_size: i64,
    lib_workspace: i64,
    padding_size: i64,
}

impl From<&Platform> for RawPlatform {
    fn from(platform: &Platform) -> Self {
        Self {
            soc: terminated(&platform.soc),
            family: terminated(&platform.family.to_string()),
            npu_arch: platform.npu_arch.into(),
            aic_cores: platform.aic_cores,
            aiv_cores: platform.aiv_cores,
            ub_size: platform.ub_size,
            l1_size: platform.l1_size,
            l0a_size: platform.l0a_size,
            l0b_size: platform.l0b_size,
            l0c_size: platform.l0c_size,
            l2_size: platform.l2_size,
            ub_block_size: platform.ub_block_size,
            vreg_size: platform.vreg_size.unwrap_or(0),
            lib_workspace: platform.lib_workspace,
            padding_size: platform.padding_size,
        }
    }
}

impl RawPlatform {
    fn read(&self) -> Result<Platform> {
        fn name(bytes: &[u8]) -> Result<&str> {
            utf8(bytes.split(|&byte| byte == 0).next().unwrap_or_default(), "platform")
        }
        let arch = self.npu_arch;
        let bad_arch = |_| {
            Error::refused(&["platform"], format_args!("npu_arch is {arch}, but must fit 32 bits"))
        };
        // `Platform` can grow. What C does not know of comes from the SoC of that name, if any.
        let (soc, all) = (name(&self.soc)?, Platform::all());
        let mut platform = all.iter().find(|known| known.soc == soc).unwrap_or(&all[0]).clone();
        platform.soc = soc.to_owned().into();
        platform.family = Family::from_name(name(&self.family)?);
        platform.npu_arch = arch.try_into().map_err(bad_arch)?;
        platform.aic_cores = self.aic_cores;
        platform.aiv_cores = self.aiv_cores;
        platform.ub_size = self.ub_size;
        platform.l1_size = self.l1_size;
        platform.l0a_size = self.l0a_size;
        platform.l0b_size = self.l0b_size;
        platform.l0c_size = self.l0c_size;
        platform.l2_size = self.l2_size;
        platform.ub_block_size = self.ub_block_size;
        platform.vreg_size = Some(self.vreg_size).filter(|&size| size != 0);
        platform.lib_workspace = self.lib_workspace;
        platform.padding_size = self.padding_size;
        Ok(platform)
    }
}

/// The header's `TILING_ATTR_` constants.
#[derive(Clone, Copy)]
#[repr(u32)]
pub(super) enum AttrType {
    Int,
    Float,
    Bool,
    Str,
}

impl AttrType {
    /// The type of the innermost values, and how many lists are around them.
    pub(super) fn of(kind: AttrKind) -> (Self, u32) {
        match kind {
            AttrKind::Float => (Self::Float, 0),
            AttrKind::Bool => (Self::Bool, 0),
            AttrKind::Str | AttrKind::Enum(_) => (Self::Str, 0),
            AttrKind::List(item) => {
                let (innermost, depth) = Self::of(*item);
                (innermost, depth + 1)
            }
            _ => (Self::Int, 0),
        }
    }
}

#[repr(C)]
pub(super) struct RawAttr {
    data: *const c_void,
    count: usize,
}

impl RawAttr {
    /// # Safety
    ///
    /// `data` points to what the header says for this type and depth.
    unsafe fn read(&self, (ty, depth): (AttrType, u32), name: &str) -> Result<AttrValue> {
        // SAFETY: the caller's promise. Numbers are read as byte arrays, which need no alignment.
        let values = unsafe {
            match (ty, depth) {
                (AttrType::Str, 0) => return Ok(utf8(self.items(name)?, name)?.into()),
                (AttrType::Int, 0 | 1) => self.map(name, |&it| Ok(i64::from_ne_bytes(it).into())),
                (AttrType::Float, 0 | 1) => self.map(name, |&it| Ok(f32::from_ne_bytes(it).into())),
                (AttrType::Bool, 0 | 1) => self.map(name, |&it: &u8| Ok((it != 0).into())),
                _ => self.map(name, |item: &Self| item.read((ty, depth - 1), name)),
            }
        }?;
        match &*values {
            [value] if depth == 0 => Ok(value.clone()),
            _ => Ok(AttrValue::List(values)),
        }
    }

    /// # Safety
    ///
    /// `data` points to `count` of `T`.
    unsafe fn items<T>(&self, name: &str) -> Result<&[T]> {
        // SAFETY: the caller's promise.
        unsafe { items(self.data.cast(), self.count, ITEMS, name) }
    }

    /// # Safety
    ///
    /// As for [`items`](Self::items).
    unsafe fn map<T>(
        &self,
        name: &str,
        convert: impl Fn(&T) -> Result<AttrValue>,
    ) -> Result<Vec<AttrValue>> {
        // SAFETY: the caller's promise.
        unsafe { self.items(name) }?.iter().map(convert).collect()
    }
}

#[repr(C)]
pub(super) struct RawSetup {
    platform: *const RawPlatform,
    attrs: *const RawAttr,
    attr_count: usize,
    compile_json: *const c_char,
    deterministic: bool,
    deterministic_level: u8,
}

impl RawSetup {
    /// # Safety
    ///
    /// Its platform and its compile info are as the header says.
    pub(super) unsafe fn without_attrs(&self) -> Result<Setup> {
        // SAFETY: the caller's promise.
        let (platform, json) =
            unsafe { (one(self.platform, "platform")?, text(self.compile_json, "compile_info")?) };
        let mut setup = Setup::new(platform.read()?);
        setup.compile_info = json.unwrap_or("").to_owned();
        setup.determinism.enabled = self.deterministic;
        setup.determinism.level = self.deterministic_level;
        Ok(setup)
    }

    /// # Safety
    ///
    /// Its attrs are as the header says for an operator with this signature.
    pub(super) unsafe fn attrs(&self, signature: &Signature) -> Result<Vec<(String, AttrValue)>> {
        // SAFETY: the caller's promise.
        unsafe { read_attrs(self.attrs, self.attr_count, signature) }
    }
}

/// The attrs that are given, by name.
///
/// # Safety
///
/// They are as the header says for an operator with this signature.
pub(super) unsafe fn read_attrs(
    attrs: *const RawAttr,
    given: usize,
    signature: &Signature,
) -> Result<Vec<(String, AttrValue)>> {
    let declared = signature.attrs.len();
    if given > declared {
        let message = format!("there are {given}, but {} has {declared}", signature.name);
        return Err(Error::refused(&["attrs"], message));
    }
    // SAFETY: the caller's promise.
    let attrs = unsafe { items(attrs, given, ITEMS, "attrs") }?;
    let present = signature.attrs.iter().zip(attrs).filter(|(_, attr)| !attr.data.is_null());
    present
        .map(|(param, attr)| {
            // SAFETY: the caller's promise.
            let value = unsafe { attr.read(AttrType::of(param.kind), param.name) }?;
            Ok((param.name.to_owned(), value))
        })
        .collect()
}
