//! Structs that are completed in the host's buffer.

use tiling_core::ErrorKind;
use tiling_core::op::Launch;
use tiling_core::prelude::*;

use crate::call;

#[tiling_data(size = 40)]
struct Padded {
    step: u8,
    multiples: [i64; 4],
}

#[op_tiling(InPlace)]
fn in_place(#[attr] step: i64) -> Result<Plan<Padded>> {
    Ok(Plan::new(1, Padded { step: step.fit()?, ..Default::default() }).fill_in_place(|data| {
        // Assigning the whole struct leaves its padding undefined.
        *data = Padded { multiples: [1, 2, 3, 4].map(|n| n * i64::from(data.step)), ..*data };
        assert_ne!(data.step, 0, "a step of 0");
    }))
}

#[test]
fn a_buffer_of_any_alignment_gets_the_same_bytes() -> Result<()> {
    let call = call("InPlace").attr("step", 5);
    let tiler = call.operator.prepare(&call.setup)?;
    let expected = Padded { step: 5, multiples: [5, 10, 15, 20] }.to_bytes();
    for start in 0..8 {
        let mut buffer = [0xff; 56];
        tiler.tile(&[], &[], &mut buffer[start..], &mut Launch::default())?;
        assert_eq!(buffer[start..][..40], expected);
        assert!(buffer[..start].iter().chain(&buffer[start + 40..]).all(|&byte| byte == 0xff));
    }
    Ok(())
}

#[test]
fn a_panic_while_filling_is_the_operators_bug() {
    let error = call("InPlace").attr("step", 0).plan().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Bug);
    assert!(error.message().contains("a step of 0"), "{error}");
}
