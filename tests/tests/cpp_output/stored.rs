//! Headers that a release wrote. They are never regenerated: users have committed the same.

use tiling_core::cpp::header;
use tiling_core::op::Registry;

use crate::compiler::{Folder, STANDARDS};

const RELEASED: [(&str, &str); 4] = [
    ("OnesLike", include_str!("stored/0.1/ones_like.h")),
    ("GeluQuant", include_str!("stored/0.1/gelu_quant.h")),
    ("DynamicBlockQuant", include_str!("stored/0.1/dynamic_block_quant.h")),
    ("HcPre", include_str!("stored/0.1/hc_pre.h")),
];

/// A changed struct would trip its guard, and a changed key would redefine its macro.
#[test]
fn released_headers_agree_with_todays() {
    let mut both = String::new();
    for (operator, released) in RELEASED {
        let today = header(Registry::linked().unwrap().find(operator).unwrap()).unwrap();
        for line in released.lines().filter(|line| line.starts_with("#define")) {
            assert!(today.lines().any(|it| it == line), "{operator} has lost `{line}`");
        }
        both += &format!("{released}{today}");
    }
    let folder = Folder::new(&[("main", &both)]);
    STANDARDS.iter().for_each(|standard| folder.accepts(standard, &["-fsyntax-only"]));
}
