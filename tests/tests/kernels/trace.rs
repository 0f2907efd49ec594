//! What the harness says that the cores did.

use std::ops::Range;

/// One launch.
#[derive(Debug, Default)]
pub(crate) struct Trace {
    pub reads: Vec<Access>,
    pub writes: Vec<Access>,
    pub buffers: Vec<Buffers>,
    /// Why the launch failed, or how its result differs from the reference.
    pub fault: Option<String>,
}

/// All that one core read or wrote of one tensor in one stage.
#[derive(Debug)]
pub(crate) struct Access {
    pub stage: usize,
    pub core: i64,
    pub tensor: String,
    pub runs: Vec<Range<i64>>,
}

/// Buffers that one core held at once.
#[derive(Debug)]
pub(crate) struct Buffers {
    pub stage: usize,
    pub core: i64,
    pub capacity: i64,
    pub sizes: Vec<i64>,
}

/// The launches that the harness finished.
pub(crate) fn parse(output: &str) -> Vec<Trace> {
    let mut traces = Vec::new();
    let mut trace = Trace::default();
    for line in output.lines() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            [verb @ ("read" | "write"), stage, core, tensor, ref runs @ ..] => {
                let list = if verb == "read" { &mut trace.reads } else { &mut trace.writes };
                list.push(Access {
                    stage: stage.parse().unwrap(),
                    core: number(core),
                    tensor: tensor.into(),
                    runs: runs.iter().map(|run| range(run)).collect(),
                });
            }
            ["ub", stage, core, capacity, ref sizes @ ..] => trace.buffers.push(Buffers {
                stage: stage.parse().unwrap(),
                core: number(core),
                capacity: number(capacity),
                sizes: sizes.iter().map(|size| number(size)).collect(),
            }),
            ["ok"] => traces.push(std::mem::take(&mut trace)),
            ["fault", ref reason @ ..] => {
                traces.push(Trace { fault: Some(reason.join(" ")), ..std::mem::take(&mut trace) });
            }
            _ => panic!("the harness printed `{line}`"),
        }
    }
    traces
}

fn number(text: &str) -> i64 {
    text.parse().unwrap()
}

fn range(text: &str) -> Range<i64> {
    let (start, end) = text.split_once("..").unwrap();
    number(start)..number(end)
}
