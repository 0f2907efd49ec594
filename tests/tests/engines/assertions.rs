//! The generated `static_assert`s, compiled against types that have only the members of a DAG.

use std::process::Command;

use tiling_core::cpp::{self, Project};
use tiling_core::op::Registry;

const BLEND: &str = "
#define DT_FLOAT16 1
#define ORIG_DTYPE_START 0
#define ORIG_DTYPE_END 0
#define ORIG_DTYPE_WEIGHT 0
#define ORIG_DTYPE_Y 0
#define ORIG_DTYPE_DISTANCE 0
#define DTYPE_START float

template <int Input> struct Load {
    struct Holder { static constexpr int Pos = Input; };
    struct InHolders { template <int> using At = Holder; };
};

template <typename T> struct Blend {
    template <bool Nddma, bool> static constexpr int GetBufferNum() { return Nddma ? 8 : 9; }
    static constexpr int MinDtypeBytes = 4, MaxDtypeBytes = 4, InputSize = 3, OutputSize = 2;
    static constexpr int VarSize = 2, VecBrcSize = 0, CopyBrcSize = 2;
    struct CopyBrcNodes { template <int N> using At = Load<1 - N>; };
};
";

/// Has only the DAG of `float16`, as a kernel that is built for that dtype may.
const GELU: &str = "
#define DT_FLOAT16 1
#define ORIG_DTYPE_X 1
#define ORIG_DTYPE_Y 1
#define DTYPE_X short

namespace GeluOp {
template <typename T> struct GeluDAG;
template <> struct GeluDAG<short> {
    struct OpDag {
        static constexpr int BufferNum = 6, InputSizeWoScalar = 1;
        static constexpr int MinDtypeBytes = 2, MaxDtypeBytes = 4;
    };
};
}
";

fn assertions(operator: &str) -> tiling_core::Result<String> {
    cpp::assertions(Registry::linked()?.find(operator)?)
}

/// What the compiler says, if it refuses.
fn complaint(kernel: &str, operator: &str) -> Option<String> {
    let file = tempfile::Builder::new().suffix(".cpp").tempfile().unwrap();
    std::fs::write(&file, kernel.to_owned() + &assertions(operator).unwrap()).unwrap();
    let mut compiler = Command::new(std::env::var("CXX").unwrap_or("c++".into()));
    let output = compiler.args(["-std=c++17", "-fsyntax-only"]).arg(file.path()).output().unwrap();
    (!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).into_owned())
}

#[test]
fn each_difference_from_the_dag_fails_the_kernels_build() {
    assert_eq!((complaint(BLEND, "Blend"), complaint(GELU, "Gelu")), (None, None));
    for (kernel, operator, right, wrong) in [
        (BLEND, "Blend", "? 8", "? 9"),
        (BLEND, "Blend", ": 9", ": 10"),
        (BLEND, "Blend", "MinDtypeBytes = 4", "MinDtypeBytes = 1"),
        (BLEND, "Blend", "InputSize = 3", "InputSize = 2"),
        (BLEND, "Blend", "OutputSize = 2", "OutputSize = 1"),
        (BLEND, "Blend", "VarSize = 2", "VarSize = 0"),
        (BLEND, "Blend", "VecBrcSize = 0", "VecBrcSize = 1"),
        (BLEND, "Blend", "CopyBrcSize = 2", "CopyBrcSize = 3"),
        (BLEND, "Blend", "1 - N", "N"),
        (GELU, "Gelu", "BufferNum = 6", "BufferNum = 7"),
        (GELU, "Gelu", "WoScalar = 1", "WoScalar = 0"),
        (GELU, "Gelu", "MaxDtypeBytes = 4", "MaxDtypeBytes = 8"),
    ] {
        let said = complaint(&kernel.replace(right, wrong), operator).expect(wrong);
        assert!(said.contains(&format!("the tiling of {operator} assumes this")), "{said}");
    }
}

#[test]
fn the_header_does_not_pass_where_it_cannot_tell_the_dtypes() {
    for line in ["#define DT_FLOAT16 1", "#define ORIG_DTYPE_X 1", "#define ORIG_DTYPE_Y 1"] {
        let said = complaint(&GELU.replace(line, ""), "Gelu").expect(line);
        assert!(said.contains("Include this in the kernel"), "{said}");
    }
    let other = GELU.replace("ORIG_DTYPE_Y 1", "ORIG_DTYPE_Y 0");
    assert!(complaint(&other, "Gelu").unwrap().contains("does not take these dtypes"));
}

#[test]
fn only_expressions_of_an_engine_are_written() {
    assert!(assertions("Mistaken").unwrap_err().message().ends_with("is not a C++ expression"));
    assert!(assertions("OnesLike").unwrap_err().message().contains("no `engine`"));
}

#[test]
fn a_project_has_the_header() -> tiling_core::Result<()> {
    let folder = tempfile::tempdir().unwrap();
    Project::of("Add")?.write(&folder)?;
    let written = std::fs::read_to_string(folder.path().join("op_kernel/add_assertions.h"));
    assert_eq!(written.unwrap(), assertions("Add")?);
    Ok(())
}
