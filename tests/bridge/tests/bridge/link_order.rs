//! Our tilings are the ones that run, whatever else their library registers.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tiling_cann::package::write_sources;

use crate::probes::{outcome, parsed, text, unary};
use crate::rig::{CHECKED, TOOLKIT, archive_of, cxx, run, source};

/// The probes' bridge and their C++ rivals, compiled but not linked.
struct Objects(tempfile::TempDir);

impl Objects {
    fn new() -> Self {
        let objects = Self(tempfile::tempdir().unwrap());
        write_sources(objects.0.path(), archive_of("bridge_probes")).unwrap();
        let mut command = cxx();
        command.current_dir(objects.0.path()).args(objects.flags("compile.flags"));
        command.args(["-c", "-DTILING_BRIDGE_SLOTS=24", "-isystem"]).arg(TOOLKIT.join("include"));
        run(command.arg("tiling_bridge.cpp").arg(source("hosts/rivals.cpp")));
        objects
    }

    fn flags(&self, file: &str) -> Vec<String> {
        fs::read_to_string(self.0.path().join(file)).unwrap().lines().map(Into::into).collect()
    }

    fn link(&self, name: &str, inputs: &[String]) -> PathBuf {
        let mut command = cxx();
        command.current_dir(self.0.path()).args(["-shared", "-o", name]).args(inputs);
        run(command.arg("-L").arg(TOOLKIT.join("lib64")));
        self.0.path().join(name)
    }
}

fn replies(library: &Path) -> Vec<Value> {
    let calls = [parsed("{}"), outcome("plain"), unary("Repeatable"), unary("OnlyInCpp")];
    CHECKED.tile_with(&[library], 1, &calls.map(|call| call.with("library", 0)))
}

#[test]
fn link_order_does_not_matter_and_other_tilings_stay() {
    let objects = Objects::new();
    let [bridge, rivals] = ["tiling_bridge.o", "rivals.o"].map(|name| vec![name.to_owned()]);
    let flags = objects.flags("link.flags");
    let orders =
        [[&rivals, &bridge, &flags], [&bridge, &rivals, &flags], [&bridge, &flags, &rivals]];
    for order in orders {
        let replies = replies(&objects.link("ordered.so", &order.map(Vec::as_slice).concat()));
        let ours = Vec::from_iter(replies[..3].iter().map(text));
        assert_eq!(ours, ["<{}> on 40 cores", "plain", "false 0"], "{order:?}");
        assert_eq!(replies[3]["block_dim"], 99);
    }

    let mut bare = [bridge, rivals, flags].concat();
    bare.retain(|flag| !flag.contains("--wrap"));
    let library = objects.link("bare.so", &bare);
    assert_eq!(replies(&library)[1]["block_dim"], 99, "without the flags, the rival wins");
    let log = CHECKED.log_of_loading(&library);
    assert!(log.contains("linked without the --wrap flags of link.flags"), "{log}");
}
