//! The trace.

use std::cell::RefCell;

use log::{LevelFilter, Log, Metadata, Record};
use tiling_core::runtime::Options;

use crate::probe::{REFUSED, half, node};

thread_local! {
    static LINES: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

struct Lines;

impl Log for Lines {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &Record<'_>) {
        LINES.with_borrow_mut(|lines| lines.push(record.args().to_string()));
    }

    fn flush(&self) {}
}

#[test]
fn each_call_is_traced_once_the_level_allows() {
    log::set_logger(&Lines).unwrap();
    let mut node = node(&[1], Options::default().known_workspaces([1, 2]));
    node.tile(&[half(&[10])], &[]).unwrap();
    log::set_max_level(LevelFilter::Trace);
    node.tile(&[half(&[10])], &[]).unwrap();
    node.tile(&[half(&[REFUSED])], &[]).unwrap_err();
    assert_eq!(
        LINES.take(),
        [
            "Probe: tiling key 0, atomic clean 1, block dim 1, tiling cond -1, cache hit, 12 bytes: \
             0x0a 0x00 0x00 0x00 0x01 0x00 0x00 0x00 0x00 0x00 0x00 0x00 ",
            "Probe: workspaces tiled 1, known 2, in all 2: [512, 2]",
            "Probe: cache disabled, failed: x: is unlucky",
        ]
    );
}
