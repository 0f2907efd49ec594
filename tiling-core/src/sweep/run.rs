//! Making a sweep's calls, and shrinking those that fail.

use super::draw::Source;
use super::shrink::Shrinker;
use super::tally::Tally;
use super::trial::Outcome;
use super::{Cause, Failure, Summary, Sweep, watch};
use crate::Call;
use crate::unwind::quietly;

/// A thread takes this many calls at a time.
const BATCH: u64 = 64;

impl Sweep {
    /// Makes the calls, and shrinks the failures.
    ///
    /// A call that passes the [`timeout`](Self::timeout) ends the sweep as a failure, and its thread
    /// runs on until the process ends. A stack overflow or an abort ends the process: on Unix with
    /// status 1, once the call has been named on standard error.
    pub fn run(&self) -> Summary {
        self.run_with(|_| {})
    }

    /// As [`run`](Self::run). It tells `progress` from time to time how many more calls are made.
    pub fn run_with(&self, progress: impl Fn(u64) + Sync) -> Summary {
        let (sweep, mut tally) = (self.clone(), Tally::default());
        let batch = move |batch| sweep.tally(batch * BATCH);
        let hung = watch::run(self, self.calls.div_ceil(BATCH), batch, |more| {
            progress(more.calls());
            tally.merge(more);
        });
        let mut summary = tally.summarize(self);
        if let Some(call) = hung.or_else(|| self.shrink_all(&mut summary.failures)) {
            let message =
                format!("the call does not return within {:?}, which ends the sweep", self.timeout);
            summary.calls += 1;
            summary.failures.push(Failure::new(self, (Cause::Hang, None), 1, call, message));
        }
        summary
    }

    /// The calls that [`run`](Self::run) makes and does not skip, in order, for a check of your own.
    pub fn draw(&self) -> impl Iterator<Item = Call> + '_ {
        let source = Source::new(self);
        let tried = (0..self.calls).map(move |index| quietly(|| source.try_call(index)));
        tried.filter(|(_, outcome)| !matches!(outcome, Outcome::Skipped)).map(|(call, _)| call)
    }

    /// Makes `call` as simple as it can be while it `still_fails` a check of your own. The result
    /// is the last call for which that function returned `true`, or else `call` itself.
    pub fn shrink(&self, call: Call, mut still_fails: impl FnMut(&Call) -> bool) -> Call {
        let mut still_fails =
            |call: &Call, outcome| !matches!(outcome, Outcome::Skipped) && still_fails(call);
        Shrinker::new(self, call, &mut still_fails).finish()
    }

    fn tally(&self, first: u64) -> Tally {
        let (source, mut tally) = (Source::new(self), Tally::default());
        for index in first..first + BATCH.min(self.calls - first) {
            let (call, outcome) = source.try_call(index);
            tally.record(index, call, outcome);
        }
        tally
    }

    /// Returns a simpler call that hangs, if it meets one.
    fn shrink_all(&self, failures: &mut [Failure]) -> Option<Call> {
        let (sweep, found) = (self.clone(), failures.to_vec());
        let shrink = move |index| (index as usize, sweep.shrunk(&found[index as usize]));
        watch::run(self, failures.len() as u64, shrink, |(index, failure)| {
            failures[index] = failure
        })
    }

    fn shrunk(&self, failure: &Failure) -> Failure {
        let (group, mut message) = ((failure.cause, failure.strategy), failure.message.clone());
        let mut still_fails = |_: &Call, outcome| match outcome {
            Outcome::Failed { cause, plan, message: simpler }
                if (cause, plan.map(|(strategy, _)| strategy.name())) == group =>
            {
                message = simpler;
                true
            }
            _ => false,
        };
        let call = Shrinker::new(self, failure.call.clone(), &mut still_fails).finish();
        Failure::new(self, group, failure.count, call, message)
    }
}
