//! Runs a sweep's jobs on worker threads, and names the call of one that hangs or aborts.

use std::cell::OnceCell;
use std::panic;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::{Sweep, abort};
use crate::Call;
use crate::unwind::quietly;

/// How often the workers are looked at. Time is counted in these, so a process that was suspended
/// does not seem to hang.
const TICK: Duration = Duration::from_millis(50);

/// That of a main thread, on which `tiling plan` repeats a call.
const STACK: usize = 8 << 20;

/// The call that a worker is in, and for how long it has been seen there.
#[derive(Default)]
struct Slot(Mutex<Option<(Call, Duration)>>);

impl Slot {
    fn lock(&self) -> MutexGuard<'_, Option<(Call, Duration)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// No other live worker has this number.
    fn number(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }
}

thread_local! {
    static SLOT: OnceCell<Arc<Slot>> = const { OnceCell::new() };
}

/// Runs the operator's code for `call`, which is blamed if that never returns.
pub(super) fn during<T>(call: &Call, run: impl FnOnce() -> T) -> T {
    let Some(slot) = SLOT.with(|slot| slot.get().cloned()) else { return run() };
    slot.lock().replace((call.clone(), Duration::ZERO));
    let result = run();
    slot.lock().take();
    result
}

/// Runs `job` for each index below `jobs`, and hands the results to `done` in any order.
///
/// It returns at once with a call that hangs. That thread cannot be stopped, and is left running.
pub(super) fn run<T: Send + 'static>(
    sweep: &Sweep,
    jobs: u64,
    job: impl Fn(u64) -> T + Send + Sync + 'static,
    mut done: impl FnMut(T),
) -> Option<Call> {
    let (sender, results) = mpsc::channel();
    let (job, next) = (Arc::new(job), Arc::new(AtomicU64::new(0)));
    let work = move || {
        let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < jobs);
        quietly(|| while claim().is_some_and(|index| sender.send(job(index)).is_ok()) {});
    };
    let threads = jobs.min(sweep.threads.get() as u64);
    let workers = Vec::from_iter((0..threads).map_while(|_| spawn(work.clone())));
    // A host that grants no thread still gets its sweep, though unwatched.
    if workers.is_empty() {
        work();
    }
    drop(work);

    let mut looked = Instant::now();
    loop {
        match results.recv_timeout(TICK) {
            Ok(result) => done(result),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        if looked.elapsed() >= TICK {
            looked = Instant::now();
            if let Some(call) = workers.iter().find_map(|(slot, _)| hung_call(sweep, slot)) {
                return Some(call);
            }
        }
    }
    for (_, thread) in workers {
        thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload));
    }
    None
}

fn spawn(work: impl FnOnce() + Send + 'static) -> Option<(Arc<Slot>, JoinHandle<()>)> {
    let slot = Arc::new(Slot::default());
    let own = slot.clone();
    let thread = thread::Builder::new().name("sweep".to_owned()).stack_size(STACK);
    let work = move || abort::holding(SLOT.with(|slot| slot.get_or_init(|| own).number()), work);
    Some((slot, thread.spawn(work).ok()?))
}

/// Ends the process if the worker aborts, since it may hold a lock that any other thread needs.
fn hung_call(sweep: &Sweep, slot: &Slot) -> Option<Call> {
    let mut current = slot.lock();
    let (call, seen) = current.as_mut()?;
    abort::exit_if_held(slot.number(), || {
        format!("failure: a stack overflow or an abort ends the sweep\n  {}", sweep.command(call))
    });
    *seen += TICK;
    (*seen > sweep.timeout).then(|| call.clone())
}
