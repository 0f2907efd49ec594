//! The runtime's nodes for a stream of cases.

use std::num::NonZeroUsize;

use lru::LruCache;
use tiling_core::op::Setup;
use tiling_core::runtime::{Node, Options, Tiled};
use tiling_core::{Call, DType, Format, OperandDesc, Result};

/// The most nodes that are kept. The least recently used makes room for another.
const MAX_NODES: NonZeroUsize = NonZeroUsize::new(256).unwrap();

/// Gives cases that could be calls of one node of a graph the same node.
pub(super) struct Nodes {
    options: Options,
    nodes: LruCache<Identity, Node>,
}

/// What a graph keeps fixed for a node.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    operator: &'static str,
    /// With every attr, so that neither their order nor a spelled-out default matters.
    setup: Setup,
    inputs: Vec<TensorType>,
    outputs: Vec<TensorType>,
}

/// The operand that a tensor is in, its dtype and its formats.
type TensorType = (usize, DType, Format, Format);

impl Nodes {
    pub(super) fn new(options: Options) -> Self {
        Self { options, nodes: LruCache::new(MAX_NODES) }
    }

    pub(super) fn tile(&mut self, call: &Call) -> Result<Tiled<'_>> {
        let prepare =
            || Node::with_options(call.operator.name(), &call.setup, self.options.clone());
        let node = self.nodes.try_get_or_insert_mut(Identity::of(call), prepare)?;
        call.with_operands(|inputs, outputs| node.tile(inputs, outputs))
    }
}

impl Identity {
    fn of(call: &Call) -> Self {
        let (signature, mut setup) = (call.operator.signature(), call.setup.clone());
        // Attrs that do not resolve are left for the node to refuse, as it does in its own order.
        if let Ok(values) = setup.resolved_attrs(signature) {
            let names = signature.attrs.iter().map(|param| param.name.to_owned());
            setup.attrs = names.zip(values).collect();
        }
        let (inputs, outputs) = (types(&call.inputs), types(&call.outputs));
        Self { operator: signature.name, setup, inputs, outputs }
    }
}

fn types(operands: &[OperandDesc]) -> Vec<TensorType> {
    let of_operand = operands.iter().enumerate().map(|(index, tensors)| {
        tensors.iter().map(move |it| (index, it.dtype, it.format, it.origin_format))
    });
    of_operand.flatten().collect()
}
