//! The SoCs that are built in.

use std::sync::LazyLock;

use super::{Family, Platform, lib_workspace};

/// Sorted by name.
pub(super) static BUILT_IN: LazyLock<Vec<Platform>> = LazyLock::new(|| {
    let mut all = Vec::new();
    for line in LINES {
        let [l0a_size, l0b_size, l0c_size] = line.l0_kib.map(|kib| kib << 10);
        for &Model(aic_cores, aiv_cores, ub_size, l2_mib, socs) in line.models {
            all.extend(socs.iter().map(|&soc| Platform {
                soc: soc.into(),
                family: line.family,
                npu_arch: line.npu_arch,
                aic_cores,
                aiv_cores,
                ub_size,
                l1_size: line.l1_size,
                l0a_size,
                l0b_size,
                l0c_size,
                l2_size: l2_mib << 20,
                ub_block_size: line.ub_block_size,
                vreg_size: line.vreg_size,
                lib_workspace: lib_workspace(line.npu_arch),
                padding_size: line.padding_size,
            }));
        }
    }
    all.sort_by(|a, b| a.soc.cmp(&b.soc));
    all
});

/// What the SoCs of a family share, and the SoCs.
struct Line {
    family: Family,
    npu_arch: u32,
    l1_size: i64,
    /// L0A, L0B and L0C, in KiB.
    l0_kib: [i64; 3],
    ub_block_size: i64,
    vreg_size: Option<i64>,
    padding_size: i64,
    models: &'static [Model],
}

/// Cube cores, vector cores, UB in bytes, L2 in MiB, and the SoCs that have them.
struct Model(i64, i64, i64, i64, &'static [&'static str]);

#[rustfmt::skip]
const LINES: &[Line] = &[
    Line {
        family: Family::Ascend031, npu_arch: 3004, l1_size: 65536, l0_kib: [8, 8, 16],
        ub_block_size: 32, vreg_size: None, padding_size: 32,
        models: &[
            Model(1, 1, 30720, 4, &["Ascend031"]),
        ],
    },
    Line {
        family: Family::Ascend035, npu_arch: 3505, l1_size: 0, l0_kib: [0, 0, 0],
        ub_block_size: 16, vreg_size: None, padding_size: 16,
        models: &[
            Model(1, 1, 32768, 0, &["Ascend035"]),
            Model(1, 1, 131072, 0, &["Ascend035A"]),
            Model(1, 1, 262144, 0, &["Ascend035B"]),
        ],
    },
    Line {
        family: Family::Ascend310B, npu_arch: 3002, l1_size: 1048576, l0_kib: [64, 64, 128],
        ub_block_size: 32, vreg_size: None, padding_size: 32,
        models: &[
            Model(1, 1, 253952, 4, &["Ascend310B1", "Ascend310B2", "Ascend310B3", "Ascend310B4"]),
        ],
    },
    Line {
        family: Family::Ascend310P, npu_arch: 2002, l1_size: 1048576, l0_kib: [64, 64, 256],
        ub_block_size: 32, vreg_size: None, padding_size: 32,
        models: &[
            Model(10, 10, 262144, 16, &["Ascend310P1"]),
            Model(8, 8, 262144, 16, &["Ascend310P3", "Ascend310P5", "Ascend310P7"]),
        ],
    },
    Line {
        family: Family::Ascend350, npu_arch: 3510, l1_size: 524288, l0_kib: [64, 64, 256],
        ub_block_size: 32, vreg_size: Some(256), padding_size: 0,
        models: &[
            Model(14, 28, 253952, 56, &["Ascend350_354f"]),
            Model(16, 32, 253952, 64, &["Ascend350_355e"]),
        ],
    },
    Line {
        family: Family::Ascend910, npu_arch: 1001, l1_size: 1048576, l0_kib: [64, 64, 256],
        ub_block_size: 32, vreg_size: None, padding_size: 32,
        models: &[
            Model(32, 32, 262144, 32, &["Ascend910A", "Ascend910PremiumA", "Ascend910ProA"]),
            Model(30, 30, 262144, 32, &["Ascend910B", "Ascend910ProB"]),
        ],
    },
    Line {
        family: Family::Ascend910B, npu_arch: 2201, l1_size: 524032, l0_kib: [64, 64, 128],
        ub_block_size: 32, vreg_size: None, padding_size: 32,
        models: &[
            Model(24, 48, 196352, 192, &["Ascend910B1", "Ascend910B2", "Ascend910B2C"]),
            Model(20, 40, 196352, 192, &["Ascend910B3"]),
            Model(20, 40, 196352, 96, &["Ascend910B4"]),
            Model(20, 40, 196352, 168, &["Ascend910B4-1"]),
        ],
    },
    Line {
        family: Family::Ascend910_93, npu_arch: 2201, l1_size: 524032, l0_kib: [64, 64, 128],
        ub_block_size: 32, vreg_size: None, padding_size: 32,
        models: &[
            Model(20, 40, 196352, 168, &["Ascend910_9362", "Ascend910_9363"]),
            Model(20, 40, 196352, 192, &["Ascend910_9372"]),
            Model(24, 48, 196352, 192, &[
                "Ascend910_9381", "Ascend910_9382", "Ascend910_9391", "Ascend910_9392",
            ]),
        ],
    },
    Line {
        family: Family::Ascend950, npu_arch: 3510, l1_size: 524288, l0_kib: [64, 64, 256],
        ub_block_size: 32, vreg_size: Some(256), padding_size: 0,
        models: &[
            Model(8, 16, 253952, 32, &["Ascend950DT_950x", "Ascend950DT_950y"]),
            Model(28, 56, 253952, 128, &[
                "Ascend950DT_9571", "Ascend950DT_9572", "Ascend950DT_9575", "Ascend950DT_9576",
                "Ascend950PR_9579",
            ]),
            Model(28, 56, 253952, 112, &[
                "Ascend950DT_9573", "Ascend950DT_9574", "Ascend950DT_9577", "Ascend950DT_9578",
                "Ascend950PR_957b", "Ascend950PR_957bx", "Ascend950PR_957c",
            ]),
            Model(32, 64, 253952, 128, &[
                "Ascend950DT_9581", "Ascend950DT_9581x", "Ascend950DT_9582", "Ascend950DT_9582x",
                "Ascend950DT_9585", "Ascend950DT_9586", "Ascend950PR_9589",
            ]),
            Model(32, 64, 253952, 112, &[
                "Ascend950DT_9583", "Ascend950DT_9584", "Ascend950DT_9587", "Ascend950DT_9588",
                "Ascend950PR_958b",
            ]),
            Model(36, 72, 253952, 128, &[
                "Ascend950DT_9591", "Ascend950DT_9592", "Ascend950DT_9595", "Ascend950DT_9596",
                "Ascend950DT_95A1", "Ascend950DT_95A2", "Ascend950PR_9599",
            ]),
            Model(4, 8, 253952, 16, &["Ascend950PR_950z"]),
            Model(28, 56, 253952, 96, &["Ascend950PR_957d"]),
        ],
    },
    Line {
        family: Family::Kirin9030, npu_arch: 3113, l1_size: 524288, l0_kib: [32, 32, 64],
        ub_block_size: 32, vreg_size: None, padding_size: 32,
        models: &[
            Model(1, 1, 131072, 0, &["Kirin9030"]),
        ],
    },
    Line {
        family: Family::KirinX90, npu_arch: 3003, l1_size: 1048576, l0_kib: [64, 64, 128],
        ub_block_size: 32, vreg_size: None, padding_size: 32,
        models: &[
            Model(1, 1, 131072, 0, &["KirinX90"]),
        ],
    },
];
