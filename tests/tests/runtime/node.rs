//! A node: its lookup, results, workspaces, failures and threads.

use std::sync::Arc;
use std::thread;

use tiling_core::ErrorKind;
use tiling_core::runtime::CacheStatus::{Hit, Missed};
use tiling_core::runtime::{Argument, Node, Options, Outcome, Tiled};

use crate::probe::{PANICS, REFUSED, Records, SETS_ALL, half, node, refusal, setup};

#[test]
fn an_unknown_operator_falls_back_on_the_default() {
    let mut node = Node::new("Unknown", &setup("Ascend910B3", &[])).unwrap();
    assert_eq!(node.operator().name(), "DefaultImpl");
    assert_eq!(node.tile(&[half(&[2])], &[half(&[2])]).unwrap().data(), 40i64.to_le_bytes());
}

#[test]
fn no_result_is_left_from_an_earlier_call() {
    let results = |it: Tiled<'_>| {
        let sizes = [it.schedule_mode(), it.local_memory_size(), it.aicpu_block_dim()];
        (it.atomic_clean(), it.tiling_cond(), sizes, it.simt_block_dim(), it.simt_grid_dim())
    };
    let set = (false, 2, [1, 64, 5], Some([1, 2, 3]), Some([4, 5, 6]));
    let unset = (true, -1, [0; 3], None, None);
    for options in [Options::default(), Options::default().no_cache()] {
        let mut node = node(&[], options);
        for (dim, expected) in [(SETS_ALL, set), (2, unset), (SETS_ALL, set), (2, unset)] {
            assert_eq!(results(node.tile(&[half(&[dim])], &[]).unwrap()), expected);
        }
    }
}

fn workspaces(tiled: &[i64], known: &[i64]) -> Result<Vec<u64>, String> {
    let mut node = node(tiled, Options::default().known_workspaces(known));
    let [first, second] = [(); 2].map(|()| {
        let tiled = node.tile(&[half(&[2])], &[]);
        tiled.map(|it| it.workspaces().to_vec()).map_err(|error| error.to_string())
    });
    assert_eq!(first, second);
    first
}

#[test]
fn workspaces_are_rounded_and_limited() {
    assert_eq!(workspaces(&[0, 1, 512, 513], &[]).unwrap(), [0, 512, 512, 1024]);
    assert_eq!(workspaces(&[i64::MAX - 511], &[]).unwrap(), [(1 << 63) - 512]);
    assert!(workspaces(&[i64::MAX - 510], &[]).unwrap_err().starts_with("workspaces: one has"));
    assert_eq!(workspaces(&[1; 16], &[]).unwrap(), [512; 16]);
    assert!(workspaces(&[1; 17], &[]).unwrap_err().contains("workspace count of 17"));
}

#[test]
fn known_workspaces_fill_the_remaining_positions() {
    assert_eq!(workspaces(&[1], &[-5, 100, -1]).unwrap(), [512, 100, 0]);
    assert_eq!(workspaces(&[1], &[9]).unwrap(), [512]);
    assert_eq!(
        workspaces(&[1, 1], &[9]).unwrap_err(),
        "workspaces: the tiling gives 2, but the node has 1"
    );
    assert_eq!(
        workspaces(&[1], &[9, -2]).unwrap_err(),
        "known_workspaces: item 1 is -2, but must be -1 or more"
    );
}

#[test]
fn the_capacity_is_rounded_up_to_8() {
    let tile = |bytes| {
        let mut node = node(&[], Options::default().capacity(bytes));
        node.tile(&[half(&[2])], &[]).map(|tiled| tiled.data().len())
    };
    assert_eq!([tile(9).unwrap(), tile(usize::MAX).unwrap()], [12, 12]);
    assert_eq!(refusal(tile(8)), "capacity: is 8 bytes, but `ProbeData` has 12");
}

#[test]
fn options_out_of_range_are_refused() {
    for (options, culprit) in [
        (Options::default().cache(4, 0), "cache"),
        (Options::default().cache(4, 5), "cache"),
        (Options::default().known_workspaces([0; 17]), "known_workspaces"),
        (Options::default().original_size(usize::MAX), "original_size"),
        (Options::default().arguments([Argument::Output(1)]), "arguments"),
    ] {
        let error = Node::with_options("Probe", &setup("Ascend910B3", &[]), options).unwrap_err();
        assert_eq!(error.culprits(), [culprit]);
    }
}

#[test]
fn a_fallible_node_turns_only_refusals_into_a_status() {
    let mut plain = node(&[1], Options::default().known_workspaces([1, 2]));
    assert_eq!(plain.tile(&[half(&[2])], &[]).unwrap().workspaces(), [512, 2]);
    let mut fallible = plain.fallible();
    let outcome = fallible.tile(&[half(&[2])], &[]).unwrap();
    assert_eq!(outcome.status(), 0);
    assert!(matches!(outcome, Outcome::Tiled(tiled) if tiled.workspaces() == [512]));
    assert_eq!(fallible.tile(&[half(&[REFUSED])], &[]).unwrap().status(), 1);
    assert_eq!(fallible.tile_symbolic(&[1], &[half(&[REFUSED])], &[]).unwrap().status(), 1);
    assert_eq!(fallible.tile(&[half(&[PANICS])], &[]).unwrap_err().kind(), ErrorKind::Bug);

    let mut overflowing = node(&[i64::MAX], Options::default()).fallible();
    assert_eq!(overflowing.tile(&[half(&[2])], &[]).unwrap_err().culprits(), ["workspaces"]);
}

#[test]
fn a_panic_is_an_error_and_leaves_the_node_usable() {
    let mut node = node(&[], Options::default());
    let before = node.tile(&[half(&[2])], &[]).unwrap().data().to_vec();
    for _ in 0..2 {
        let error = node.tile(&[half(&[PANICS])], &[]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Bug);
        assert!(error.message().ends_with("very unlucky"), "{error}");
    }
    let after = node.tile(&[half(&[2])], &[]).unwrap();
    assert_eq!((after.cache(), after.data()), (Hit, &before[..]));
    assert_eq!(node.tile(&[half(&[4])], &[]).unwrap().cache(), Missed);
}

#[test]
fn nodes_move_between_threads_and_share_a_sink() {
    let records = Arc::new(Records::default());
    let work = |rows: i64| {
        let options = Options::default().exception_dump(records.clone());
        thread::spawn(move || {
            let mut node = node(&[], options);
            let index = |cols| {
                let data = node.tile(&[half(&[rows, cols])], &[]).unwrap().data();
                (rows, cols, u64::from_le_bytes(*data.last_chunk().unwrap()))
            };
            (Vec::from_iter((1..=50).map(index)), node, rows)
        })
    };
    for thread in [1, 2, 4, 5].map(work) {
        let (indices, mut node, rows) = thread.join().unwrap();
        assert_eq!(node.tile(&[half(&[rows, 50])], &[]).unwrap().cache(), Hit);
        for (rows, cols, index) in indices {
            let record = &records.0.lock().unwrap()[index as usize - 0xa0];
            assert_eq!(record[2..], [2, rows as u64, cols as u64, 0]);
        }
    }
}
