//! What follows the struct in the data: sizes for memory checks, and the index of a dump record.

use super::Options;
use super::key::Request;
use super::tiled::Results;
use crate::op::{Signature, TensorParam, Tiler};
use crate::{Error, Operand, Result, TensorDesc, TensorRef, ensure};

/// The bytes in which a kernel reports the shape of one output.
const SHAPE_BYTES: u64 = 72;

/// The bytes of a size, and of an index.
const WORD: usize = 8;

/// Keeps the records from which a host explains a kernel's exception. Any number of nodes on any
/// threads may share one.
pub trait DumpSink: Send + Sync {
    /// Keeps a record, and returns the index that the kernel is to get.
    ///
    /// A record has the argument sizes, the workspace sizes, and then for each tensor argument its
    /// rank and storage dims, or 0 for an output. That of a cache hit ends after the sizes.
    fn record(&self, record: &[u64]) -> u64;
}

/// One argument of a kernel that has an explicit argument format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Argument {
    /// Each tensor of the input with this index, or a size of 0 if it is absent.
    Input(usize),
    /// Each tensor of the output with this index.
    Output(usize),
    /// No tensor, but this many bytes: 0 for a hidden input, or the size of a list's descriptor.
    Bytes(u64),
}

impl Argument {
    pub(super) fn validate(self, signature: &Signature) -> Result<()> {
        let (side, index, count) = match self {
            Self::Input(index) => ("input", index, signature.inputs.len()),
            Self::Output(index) => ("output", index, signature.outputs.len()),
            Self::Bytes(_) => return Ok(()),
        };
        let name = signature.name;
        ensure!(
            index < count || signature.takes_anything(),
            [arguments],
            "one is {side} {index}, but the {side}s of {name} end before {count}"
        );
        Ok(())
    }
}

/// Appends what `options` ask for. `padding` is the SoC's, for each tensor.
pub(super) fn append(
    results: &mut Results,
    request: Request<'_>,
    (tiler, options, padding): (&Tiler, &Options, u64),
) -> Result<()> {
    let mut list = ArgumentList { padding, sizes: &mut results.sizes, shapes: Vec::new() };
    list.fill(request, tiler, options)?;
    let shapes = list.shapes;
    let Results { data, sizes, launch, .. } = results;
    if sizes.is_empty() {
        return Ok(());
    }
    sizes.extend(launch.workspaces());

    let (length, capacity) = (data.len(), options.capacity);
    let (start, checked) = match (options.memcheck, options.original_size) {
        (false, _) => (length, &[][..]),
        (true, 0) => (length.next_multiple_of(WORD), &sizes[..]),
        (true, original) => (original, &sizes[..]),
    };
    ensure!(length <= start, [original_size], "is {start} bytes, but the struct has {length}");
    let end = start + WORD * (checked.len() + usize::from(options.dump.is_some()));
    ensure!(end <= capacity, [capacity], "is {capacity} bytes, but the appendices end at {end}");

    data.resize(start, 0);
    data.extend(checked.iter().flat_map(|size| size.to_le_bytes()));
    if let Some(sink) = &options.dump {
        data.extend(sink.record(&[&sizes[..], &shapes].concat()).to_le_bytes());
    }
    Ok(())
}

/// Gives a plan from the cache a record of its own.
#[inline(never)]
pub(super) fn dump_again(results: &mut Results, sink: &dyn DumpSink) {
    if let Some(index) = results.data.last_chunk_mut().filter(|_| !results.sizes.is_empty()) {
        *index = sink.record(&results.sizes).to_le_bytes();
    }
}

/// The kernel's arguments, as the appendices describe them.
struct ArgumentList<'a> {
    padding: u64,
    sizes: &'a mut Vec<u64>,
    shapes: Vec<u64>,
}

impl ArgumentList<'_> {
    fn fill(&mut self, request: Request<'_>, tiler: &Tiler, options: &Options) -> Result<()> {
        let Request { inputs, outputs: given, .. } = request;
        let inferred = tiler.infer(inputs, given)?;
        let declared =
            inferred.iter().map(|it| it.tensors.iter().map(TensorDesc::to_ref).collect());
        let undeclared = given.iter().skip(inferred.len()).map(|it| it.tensors().to_vec());
        let outputs: Vec<Vec<TensorRef<'_>>> = declared.chain(undeclared).collect();

        let input = |index: usize| inputs.get(index).map_or(&[][..], Operand::tensors);
        let arguments = options.arguments.clone().unwrap_or_else(|| {
            let present = (0..inputs.len()).filter(|&index| !input(index).is_empty());
            present.map(Argument::Input).chain((0..outputs.len()).map(Argument::Output)).collect()
        });
        let signature = tiler.operator().signature();
        self.sizes.clear();
        for argument in arguments {
            match argument {
                Argument::Bytes(bytes) => self.sizes.push(bytes),
                Argument::Input(index) if input(index).is_empty() => self.sizes.push(0),
                Argument::Input(index) => {
                    for tensor in input(index) {
                        self.push(tensor, tensor.shape, signature.inputs.get(index))?;
                    }
                }
                Argument::Output(index) => {
                    for tensor in outputs.get(index).into_iter().flatten() {
                        self.push(tensor, &[], signature.outputs.get(index))?;
                    }
                }
            }
        }
        if options.late_output_shapes {
            self.sizes.push(SHAPE_BYTES * outputs.iter().flatten().count() as u64);
        }
        Ok(())
    }

    fn push(
        &mut self,
        tensor: &TensorRef<'_>,
        dumped_dims: &[i64],
        param: Option<&TensorParam>,
    ) -> Result<()> {
        self.sizes.push(allocated(tensor, self.padding).ok_or_else(|| {
            let message = format!("is {tensor}, but its size must be known and under 2^63 bytes");
            Error::refused(&[param.map_or("arguments", |param| param.name)], message)
        })?);
        self.shapes.push(dumped_dims.len() as u64);
        self.shapes.extend(dumped_dims.iter().map(|dim| dim.cast_unsigned()));
        Ok(())
    }
}

/// The bytes that the graph engine allocates for `tensor`. It may be one that no operator checked.
fn allocated(tensor: &TensorRef<'_>, padding: u64) -> Option<u64> {
    let bits = u128::try_from(tensor.dtype.bits()).ok().filter(|&bits| bits > 0)?;
    let times = |bits: u128, &dim: &i64| bits.checked_mul(dim.try_into().ok()?);
    let bytes = i64::try_from(tensor.shape.iter().try_fold(bits, times)?.div_ceil(8)).ok()?;
    match bytes.cast_unsigned().next_multiple_of(32) + padding {
        0 => Some(32),
        size => i64::try_from(size).is_ok().then_some(size),
    }
}
