//! CANN's platform files.

use std::collections::HashMap;

use super::{Family, Platform, lib_workspace};
use crate::{Error, Result};

const SECTIONS: [&str; 3] = ["version", "SoCInfo", "AICoreSpec"];

impl Platform {
    /// Reads the text of a CANN platform file, such as `Ascend910B3.ini`.
    ///
    /// A size that is missing reads as 0, as in CANN. Older files lack `NpuArch`, `core_type_list`,
    /// `padding_size` or `vector_reg_width`, and those are then the family's. For an unknown family
    /// the architecture is 0.
    ///
    /// # Errors
    ///
    /// A refusal that blames `platform`: for a value that is no number, two values for one key, a
    /// file without the SoC's name, cores or UB, or one that leaves open which cores count.
    pub fn from_ini(text: &str) -> Result<Self> {
        let ini = Ini::parse(text);
        let family = Family::from_name(ini.text("version", "Short_SoC_version")?.unwrap_or(""));
        let kin = Self::all().iter().find(|known| known.family == family);
        let npu_arch = ini.number("version", "NpuArch")?.or(kin.map(|it| it.npu_arch)).unwrap_or(0);
        let [aic_key, aiv_key] = match ini.has_separate_cores(npu_arch, kin.is_some())? {
            true => ["cube_core_cnt", "vector_core_cnt"],
            false => ["ai_core_cnt"; 2],
        };
        let reserved =
            if matches!(family, Family::Ascend910B | Family::Ascend910_93) { 256 } else { 0 };
        let spec = |key| ini.number::<u32>("AICoreSpec", key).map(|size| size.map(i64::from));
        let cores = |key| required(ini.number::<u32>("SoCInfo", key)?, "SoCInfo", key);
        let soc = required(ini.text("version", "SoC_version")?, "version", "SoC_version")?;
        Ok(Self {
            soc: soc.to_owned().into(),
            family,
            npu_arch,
            aic_cores: cores(aic_key)?.into(),
            aiv_cores: cores(aiv_key)?.into(),
            ub_size: (required(spec("ub_size")?, "AICoreSpec", "ub_size")? - reserved).max(0),
            l1_size: (spec("l1_size")?.unwrap_or(0) - reserved).max(0),
            l0a_size: spec("l0_a_size")?.unwrap_or(0),
            l0b_size: spec("l0_b_size")?.unwrap_or(0),
            l0c_size: spec("l0_c_size")?.unwrap_or(0),
            l2_size: ini.number("SoCInfo", "l2_size")?.unwrap_or(0),
            ub_block_size: spec("ubblock_size")?.unwrap_or(0),
            vreg_size: spec("vector_reg_width")?.or(kin.and_then(|it| it.vreg_size)),
            lib_workspace: lib_workspace(npu_arch),
            padding_size: spec("padding_size")?.unwrap_or(kin.map_or(32, |it| it.padding_size)),
        })
    }
}

fn required<T>(value: Option<T>, section: &str, key: &str) -> Result<T> {
    value.ok_or_else(|| fault(format_args!("the ini file has no `{key}` in `[{section}]`")))
}

fn fault(message: std::fmt::Arguments<'_>) -> Error {
    Error::refused(&["platform"], message)
}

/// The line numbers and values of each key, in the sections that matter.
struct Ini<'a>(HashMap<(&'static str, String), Vec<(usize, &'a str)>>);

impl<'a> Ini<'a> {
    fn parse(text: &'a str) -> Self {
        let mut values = HashMap::<_, Vec<_>>::new();
        let mut section = None;
        let text = text.trim_start_matches('\u{feff}');
        let line_end = if text.contains('\n') { '\n' } else { '\r' };
        for (line, number) in text.split(line_end).zip(1..) {
            let line = line.split(['#', ';']).next().unwrap_or("").trim();
            if let Some(name) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
                section =
                    SECTIONS.into_iter().find(|known| known.eq_ignore_ascii_case(name.trim()));
            } else if let (Some(section), Some((key, value))) =
                (section, line.split_once(['=', ':']))
            {
                let value = value.trim().trim_matches(['"', '\'']);
                let entry = values.entry((section, key.trim().to_ascii_lowercase()));
                entry.or_default().extend((!value.is_empty()).then_some((number, value)));
            }
        }
        Self(values)
    }

    /// Whether cube and vector cores are counted apart.
    fn has_separate_cores(&self, npu_arch: u32, is_known_family: bool) -> Result<bool> {
        if let Some(list) = self.text("SoCInfo", "core_type_list")? {
            return Ok(list.replace(' ', "").eq_ignore_ascii_case("CubeCore,VectorCore"));
        }
        let count = |key| self.number::<u32>("SoCInfo", key);
        match (count("vector_core_cnt")?, count("ai_core_cnt")?) {
            (None | Some(0), _) => Ok(false),
            (vector, all) if vector == all => Ok(false),
            _ if matches!(npu_arch, 2201 | 3510) => Ok(true),
            _ if is_known_family => Ok(false),
            _ => Err(fault(format_args!(
                "the ini file has no `core_type_list` in `[SoCInfo]`, which says whether \
                 `vector_core_cnt` or `ai_core_cnt` counts the vector cores"
            ))),
        }
    }

    fn entry(&self, section: &'static str, key: &str) -> Result<Option<(usize, &'a str)>> {
        let entries = self.0.get(&(section, key.to_ascii_lowercase()));
        let Some((&(line, value), rest)) = entries.and_then(|all| all.split_first()) else {
            return Ok(None);
        };
        match rest.iter().find(|(_, other)| *other != value) {
            None => Ok(Some((line, value))),
            Some((again, other)) => Err(fault(format_args!(
                "`{key}` is `{value}` on line {line} of the ini file, but `{other}` on line {again}"
            ))),
        }
    }

    fn text(&self, section: &'static str, key: &str) -> Result<Option<&'a str>> {
        Ok(self.entry(section, key)?.map(|(_, value)| value))
    }

    fn number<T: TryFrom<u64>>(&self, section: &'static str, key: &str) -> Result<Option<T>> {
        let Some((line, value)) = self.entry(section, key)? else { return Ok(None) };
        match value.parse::<u64>().ok().and_then(|number| number.try_into().ok()) {
            None => Err(fault(format_args!(
                "`{key}` is `{value}` on line {line} of the ini file, but must be a whole number \
                 that is not negative and fits `{}`",
                std::any::type_name::<T>()
            ))),
            number => Ok(number),
        }
    }
}
