//! Holds up a worker that aborts, until the thread that watches it has named its call.
//!
//! A stack overflow, a failed allocation and a panic that cannot unwind all end in `abort`, which
//! nothing but a signal handler sees.

#![allow(unsafe_code, reason = "the C boundary: a signal handler, and the stack that it runs on")]

use std::cell::Cell;
use std::io::{self, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{mem, ptr};

/// How long a worker waits for its watcher to end the process, before the abort goes on.
const GRACE_SECONDS: u32 = 10;

/// After an overflow our handler runs on top of the standard library's, whose stack is too small.
const SIGNAL_STACK: usize = 128 << 10;

static HELD: AtomicUsize = AtomicUsize::new(0);
static PREVIOUS_ACTION: OnceLock<libc::sigaction> = OnceLock::new();

thread_local! {
    static WORKER: Cell<usize> = const { Cell::new(0) };
}

/// If the worker of this number is held in an abort, prints `last_words` and ends the process.
pub(super) fn exit_if_held(worker: usize, last_words: impl FnOnce() -> String) {
    if HELD.load(Ordering::Acquire) == worker {
        // `eprintln!` would go to a test harness, which does not get to print it.
        let _ = writeln!(io::stderr(), "{}", last_words());
        // SAFETY: `_exit` has no precondition. `exit` would wait for locks that the worker holds.
        unsafe { libc::_exit(1) }
    }
}

/// Runs `work` as the worker of this number, which is not 0.
pub(super) fn holding(worker: usize, work: impl FnOnce()) {
    PREVIOUS_ACTION.get_or_init(|| {
        // SAFETY: zeros are a valid `sigaction`, and `hold` does only what a handler may.
        unsafe {
            let [mut action, mut previous]: [libc::sigaction; 2] = mem::zeroed();
            action.sa_sigaction = hold as extern "C" fn(_) as libc::sighandler_t;
            libc::sigaction(libc::SIGABRT, &action, &mut previous);
            previous
        }
    });
    let _stack = SignalStack::install();
    WORKER.set(worker);
    work();
}

/// The abort of any other thread goes straight on to the handler that was there before.
extern "C" fn hold(signal: libc::c_int) {
    // SAFETY: these three functions are async-signal-safe, and the action is one that C gave us.
    unsafe {
        if WORKER.get() != 0 {
            HELD.store(WORKER.get(), Ordering::Release);
            libc::sleep(GRACE_SECONDS);
        }
        if let Some(previous) = PREVIOUS_ACTION.get() {
            libc::sigaction(signal, previous, ptr::null_mut());
            libc::raise(signal);
        }
    }
}

/// The stack of this thread's signal handlers, for as long as it lives.
struct SignalStack {
    _memory: Vec<u8>,
    previous: libc::stack_t,
}

impl SignalStack {
    fn install() -> Self {
        let mut memory = Vec::<u8>::with_capacity(SIGNAL_STACK);
        let ours =
            libc::stack_t { ss_sp: memory.as_mut_ptr().cast(), ss_flags: 0, ss_size: SIGNAL_STACK };
        let mut previous = libc::stack_t { ss_flags: libc::SS_DISABLE, ..ours };
        // SAFETY: `drop` takes the memory back before it is freed.
        unsafe { libc::sigaltstack(&ours, &mut previous) };
        Self { _memory: memory, previous }
    }
}

impl Drop for SignalStack {
    fn drop(&mut self) {
        // SAFETY: the previous stack is the standard library's, which lives as long as the thread.
        unsafe { libc::sigaltstack(&self.previous, ptr::null_mut()) };
    }
}
