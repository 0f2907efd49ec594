//! The stand-in's headers and the runner, which this crate carries as text.

use std::fs;
use std::path::{Path, PathBuf};

use super::compiler::Compiler;
use super::{cache, structs};
use crate::Result;
use crate::error::At;

macro_rules! files {
    ($($folder:literal: $($name:literal)*;)*) => {
        &[$($((concat!($folder, $name), include_str!(concat!("../../", $folder, $name))),)*)*]
    };
}

const FILES: &[(&str, &str)] = files! {
    "ascendc/": "kernel_operator.h";
    "ascendc/trace/": "build_macros.h" "copy.h" "copy_params.h" "cores.h" "cube.h" "entry.h" "enums.h"
        "extents.h" "intrinsics.h" "language.h" "library.h" "library_params.h" "machine.h" "numbers.h"
        "overloads.h" "pipe.h" "register_memory.h" "registers.h" "scalar.h" "simt.h" "tensor.h"
        "tensor_list.h" "unmodelled.h" "vector.h" "vector_other.h" "vector_params.h";
    "runner/": "allocation.cpp" "arithmetic.cpp" "buffer.h" "core.h" "events.cpp" "events.h"
        "global_memory.cpp" "launch.h" "local_use.cpp" "main.cpp" "memory.h" "signals.cpp" "site.h"
        "sync.cpp" "transfer.cpp" "writes.cpp";
};

/// Goes before the preprocessed text.
pub(super) const MARKERS: &str = include_str!("../../ascendc/trace/markers.h");

/// CANN's other headers. They are empty here, since `kernel_operator.h` has all, and comes first.
const OTHER_HEADERS: &str = include_str!("../../ascendc/other_headers.txt");

#[derive(Debug)]
pub(super) struct Support {
    sources: PathBuf,
    program: PathBuf,
}

impl Support {
    pub(super) fn prepare(compiler: &Compiler) -> Result<Self> {
        let headers = || FILES.iter().filter(|(name, _)| name.starts_with("ascendc/"));
        let library = structs::library();
        let sources = cache::folder(
            "headers",
            (Vec::from_iter(headers()), OTHER_HEADERS, &library),
            |draft| {
                write(&draft.join("ascendc/kernel_tiling/kernel_tiling.h"), &library)?;
                // They lie within the stand-in's folder, so that `../kernel_operator.h` is found too.
                OTHER_HEADERS
                    .lines()
                    .try_for_each(|name| write(&draft.join("ascendc/other").join(name), ""))?;
                headers().try_for_each(|(name, text)| write(&draft.join(name), text))
            },
        )?;

        let needed = || {
            FILES
                .iter()
                .filter(|(name, _)| name.starts_with("runner/") || name.ends_with("/machine.h"))
        };
        let program = cache::folder("runner", (Vec::from_iter(needed()), compiler), |draft| {
            needed().try_for_each(|(name, text)| write(&draft.join(name), text))?;
            // One unit reads the standard library's headers once.
            let parts = needed().filter(|(name, _)| name.ends_with(".cpp"));
            write(
                &draft.join("all.cpp"),
                &String::from_iter(parts.map(|(name, _)| format!("#include \"{name}\"\n"))),
            )?;
            compiler.runner(&draft.join("all.cpp"), &draft.join("run"))
        })?;
        Ok(Self { sources, program })
    }

    pub(super) fn stand_in(&self) -> PathBuf {
        self.sources.join("ascendc")
    }

    pub(super) fn other_headers(&self) -> PathBuf {
        self.stand_in().join("other")
    }

    pub(super) fn runner(&self) -> PathBuf {
        self.program.join("run")
    }
}

fn write(file: &Path, text: &str) -> Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(file, text)).at(file)
}
