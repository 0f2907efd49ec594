//! A platform as a C++ tiling sees it: the sections of an ini file.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use tiling_core::{Family, Platform};

use crate::error::Result;
use crate::input;

pub(super) type Sections = BTreeMap<String, BTreeMap<String, String>>;

const SEPARATE_CORES: &str = "CubeCore,VectorCore";

/// The ini files, which have many keys that a [`Platform`] lacks.
pub(super) struct IniFiles {
    folder: PathBuf,
    by_soc: HashMap<String, Sections>,
}

impl IniFiles {
    /// `given` is the user's own file, which wins over the toolkit's for the SoC that it names.
    pub(super) fn new(folder: PathBuf, given: Option<&Path>) -> Result<Self> {
        let mut by_soc = HashMap::new();
        if let Some(text) = given.map(input::read_text).transpose()?
            && let Ok(platform) = Platform::from_ini(&text)
        {
            by_soc.insert(platform.soc.into_owned(), parse(&text));
        }
        Ok(Self { folder, by_soc })
    }

    /// The SoC's file if there is one, with the values of `platform` written over it. Both tilings
    /// then see the same cores and memories.
    pub(super) fn sections(&mut self, platform: &Platform) -> Sections {
        let read = |soc: &String| input::read_text(&self.folder.join(format!("{soc}.ini")));
        let file = (self.by_soc.entry(platform.soc.to_string()))
            .or_insert_with_key(|soc| parse(&read(soc).unwrap_or_default()));
        let mut sections = file.clone();
        overwrite(&mut sections, platform);
        sections
    }
}

fn parse(text: &str) -> Sections {
    let (mut sections, mut section) = (Sections::new(), "");
    for line in text.split(['\n', '\r']).map(str::trim).filter(|line| !line.starts_with('#')) {
        if let Some(name) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            section = name;
        } else if let Some((key, value)) = line.split_once('=') {
            // CANN files a line such as `3=Intrinsic_vsub|float16,float32` under the intrinsic.
            let intrinsic = value.split_once('|').filter(|_| section.ends_with("DtypeMap"));
            let (key, value) = intrinsic.unwrap_or((key, value));
            let keys = sections.entry(section.to_owned()).or_default();
            keys.insert(key.trim().to_owned(), value.trim().to_owned());
        }
    }
    sections
}

fn overwrite(sections: &mut Sections, platform: &Platform) {
    let listed = sections.get("SoCInfo").and_then(|keys| keys.get("core_type_list"));
    let separate = platform.aic_cores != platform.aiv_cores
        || listed.map_or(matches!(platform.npu_arch, 2201 | 3510), |it| it == SEPARATE_CORES);
    let core_types = listed.filter(|_| !separate).cloned();
    let mut set = |section: &str, key: &str, value: &dyn ToString| {
        sections.entry(section.to_owned()).or_default().insert(key.to_owned(), value.to_string());
    };

    set("version", "SoC_version", &platform.soc);
    set("version", "NpuArch", &platform.npu_arch);
    if platform.family != Family::Other {
        set("version", "Short_SoC_version", &platform.family);
    }
    set("SoCInfo", "ai_core_cnt", &platform.aic_cores);
    set("SoCInfo", "l2_size", &platform.l2_size);
    if separate {
        set("SoCInfo", "core_type_list", &SEPARATE_CORES);
        set("SoCInfo", "cube_core_cnt", &platform.aic_cores);
        set("SoCInfo", "vector_core_cnt", &platform.aiv_cores);
    } else {
        set("SoCInfo", "core_type_list", &core_types.as_deref().unwrap_or("AICore"));
    }
    // Ascend C takes this off again.
    let reserves = matches!(platform.family, Family::Ascend910B | Family::Ascend910_93);
    let reserved = if reserves { 256 } else { 0 };
    for (key, size) in [
        ("ub_size", Some(platform.ub_size.saturating_add(reserved))),
        ("l1_size", Some(platform.l1_size.saturating_add(reserved))),
        ("l0_a_size", Some(platform.l0a_size)),
        ("l0_b_size", Some(platform.l0b_size)),
        ("l0_c_size", Some(platform.l0c_size)),
        ("ubblock_size", Some(platform.ub_block_size)),
        ("padding_size", Some(platform.padding_size)),
        ("vector_reg_width", platform.vreg_size),
    ] {
        size.inspect(|size| set("AICoreSpec", key, size));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_soc_reads_back_as_it_was() {
        for platform in Platform::all() {
            let mut text = String::new();
            for (name, keys) in IniFiles::new("nowhere".into(), None).unwrap().sections(platform) {
                text += &format!("[{name}]\n");
                text.extend(keys.iter().map(|(key, value)| format!("{key}={value}\n")));
            }
            assert_eq!(Platform::from_ini(&text).unwrap(), *platform);
        }
    }
}
