//! Answers JSON lines on several threads. Reading a case costs far more than planning it.

use std::io::Write;
use std::ops::Range;
use std::sync::Mutex;
use std::thread;

use super::lines::{Line, Lines};
use super::{Case, Context, stream};
use crate::error::Result;
use crate::output::Stdout;

/// The most lines that are answered at once, which bounds the memory of their replies.
const MAX_LINES: usize = 2048;
/// With more, the one thread that reads and prints is the limit.
const MAX_THREADS: usize = 4;
/// Fewer lines are not worth a thread.
const MIN_SHARE: usize = 32;

/// Answers the lines that can be read without waiting, prints the replies, and goes on so.
pub(super) fn answer_lines<W: Default + Send>(
    mut lines: Lines<'_>,
    context: &Context,
    out: &mut Stdout,
    answer: &(impl Fn(&mut W, Case<'_>, &mut Vec<u8>) -> Result<()> + Sync),
) -> Result<bool> {
    let (mut block, mut positions) = (Block::default(), 1..);
    let threads = thread::available_parallelism().map_or(1, |it| it.get().min(MAX_THREADS));
    let worker = |_| Worker {
        state: W::default(),
        replies: Vec::new(),
        warnings: Vec::new(),
        result: Ok(()),
    };
    let mut workers = Vec::from_iter((0..threads).map(worker));
    loop {
        block.refill(&mut lines)?;
        let path = lines.path;
        let cases = Vec::from_iter(block.lines.iter().zip(&mut positions));
        let shares = cases.chunks(cases.len().div_ceil(workers.len()).max(MIN_SHARE));
        let jobs = shares.zip(&mut workers);
        let count = jobs.len();
        in_parallel(jobs, |(share, Worker { state, replies, warnings, result })| {
            replies.clear();
            *result = share.iter().try_for_each(|&(&(number, ref range), position)| {
                let line = Line { path, number, bytes: &block.bytes[range.clone()] };
                stream::line(line, position, context, |case| {
                    warnings.extend(case.warnings.iter().map(|it| (case.label(), it.clone())));
                    answer(state, case, replies)
                })
            });
        });
        for Worker { replies, warnings, result, .. } in &mut workers[..count] {
            warnings.drain(..).for_each(|(case, text)| context.warnings.tell(path, &case, &text));
            out.write_all(replies)?;
            std::mem::replace(result, Ok(()))?;
        }
        // The writer of the input may be waiting for these replies.
        out.flush()?;
        if !lines.advance()? {
            return Ok(true);
        }
    }
}

/// What one thread writes to, on cache lines of its own.
#[repr(align(128))]
struct Worker<W> {
    state: W,
    replies: Vec<u8>,
    /// Each with the label of its case.
    warnings: Vec<(String, String)>,
    result: Result<()>,
}

#[derive(Default)]
struct Block {
    bytes: Vec<u8>,
    /// Each line's number, and where it is in `bytes`.
    lines: Vec<(usize, Range<usize>)>,
}

impl Block {
    /// Takes the current line, and those after it that have arrived.
    fn refill(&mut self, lines: &mut Lines<'_>) -> Result<()> {
        self.bytes.clear();
        self.lines.clear();
        loop {
            let (Line { number, bytes, .. }, start) = (lines.current(), self.bytes.len());
            self.bytes.extend_from_slice(bytes);
            self.lines.push((number, start..self.bytes.len()));
            if self.lines.len() == MAX_LINES || lines.may_block() || !lines.advance()? {
                return Ok(());
            }
        }
    }
}

/// This thread works too, so one job needs no other, and a host that grants none only takes longer.
fn in_parallel<J>(jobs: impl ExactSizeIterator<Item = J> + Send, run: impl Fn(J) + Sync) {
    let (count, jobs) = (jobs.len(), Mutex::new(jobs));
    let work = || std::iter::from_fn(|| jobs.lock().ok()?.next()).for_each(&run);
    thread::scope(|scope| {
        for _ in 1..count {
            _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
}
