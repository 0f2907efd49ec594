//! One operator of a graph.

use std::fmt;

use super::cache::Cache;
use super::key::{Key, Request};
use super::tiled::Results;
use super::{CacheStatus, FallibleNode, Options, Tiled, appendix, trace, workspace};
use crate::op::{Launch, Operator, Registry, Setup, Tiler};
use crate::{Error, Operand, Result};

/// One operator of a graph: prepared once, and then tiled for each new set of shapes.
///
/// It can move between threads. Nodes share nothing but the registry and any dump sink.
pub struct Node {
    planner: Planner,
    cache: Option<Cache>,
}

/// A node without its cache.
struct Planner {
    tiler: Tiler,
    options: Options,
    padding: u64,
    /// The bytes that the tiling may write.
    room: usize,
    results: Results,
}

/// Why a call has no plan. A fallible node tells the two apart.
pub(super) enum Failure {
    Tiling(Error),
    Runtime(Error),
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        let (Failure::Tiling(error) | Failure::Runtime(error)) = failure;
        error
    }
}

impl Node {
    /// A node with the default [`Options`]. An unknown `operator` falls back on `DefaultImpl`.
    ///
    /// # Errors
    ///
    /// If neither is linked in, or the operator refuses the platform, an attr or the compile info.
    pub fn new(operator: &str, setup: &Setup) -> Result<Self> {
        Self::with_options(operator, setup, Options::default())
    }

    /// As [`new`](Self::new), with other options.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new), and a refusal that blames an option that is out of range.
    pub fn with_options(operator: &str, setup: &Setup, options: Options) -> Result<Self> {
        let operator = Registry::linked()?.find_or_default(operator)?;
        options.validate(operator.signature())?;
        let tiler = operator.prepare(setup)?;
        let cache = (options.cache_entries > 0)
            .then(|| Cache::new(options.cache_entries, options.cache_evicted));
        let room = operator.max_data_size().min(options.capacity);
        let results = Results {
            strategy: operator.strategies()[0],
            launch: Launch::default(),
            tiled_workspaces: 0,
            data: vec![0; room],
            sizes: Vec::new(),
        };
        let padding = setup.platform.padding_size.cast_unsigned();
        Ok(Self { planner: Planner { tiler, options, padding, room, results }, cache })
    }

    /// The operator: the one named, or `DefaultImpl`.
    pub fn operator(&self) -> &'static Operator {
        self.planner.tiler.operator()
    }

    /// Tiles one call, or finds it in the cache.
    ///
    /// Operands are in the order declared. Outputs that are absent are inferred.
    ///
    /// # Errors
    ///
    /// The operator's refusal or panic, or a refusal that blames `capacity`, `workspaces` or
    /// another option. The cache is unchanged, and the node stays usable.
    pub fn tile(&mut self, inputs: &[Operand<'_>], outputs: &[Operand<'_>]) -> Result<Tiled<'_>> {
        Ok(self.serve(Request { inputs, outputs, symbols: None })?)
    }

    /// As [`tile`](Self::tile), but cached under the values of a fused graph's `symbols` alone.
    ///
    /// The caller promises that equal symbols mean equal tensors: a hit does not look at those.
    ///
    /// # Errors
    ///
    /// As [`tile`](Self::tile).
    pub fn tile_symbolic(
        &mut self,
        symbols: &[i64],
        inputs: &[Operand<'_>],
        outputs: &[Operand<'_>],
    ) -> Result<Tiled<'_>> {
        Ok(self.serve(Request { inputs, outputs, symbols: Some(symbols) })?)
    }

    /// This node for a graph that takes another branch when the tiling refuses. Its cache starts
    /// empty, and it ignores [`Options::known_workspaces`].
    pub fn fallible(mut self) -> FallibleNode {
        self.planner.options.known_workspaces.clear();
        self.cache.iter_mut().for_each(Cache::clear);
        FallibleNode(self)
    }

    #[inline(always)]
    pub(super) fn serve(&mut self, request: Request<'_>) -> Result<Tiled<'_>, Failure> {
        let Self { planner, cache } = self;
        let Some(cache) = cache else { return planner.bypass(request) };
        let signature = planner.tiler.operator().signature();
        let hash = request.hash(signature);
        match cache.find(hash, &request, signature) {
            Some(index) => Ok(planner.hit(cache, index)),
            None => planner.miss(cache, hash, request),
        }
    }
}

impl Planner {
    #[inline(always)]
    fn hit<'a>(&self, cache: &'a mut Cache, index: usize) -> Tiled<'a> {
        let results = cache.promote(index);
        if let Some(sink) = &self.options.dump {
            appendix::dump_again(results, &**sink);
        }
        self.reply(results, CacheStatus::Hit)
    }

    #[inline(never)]
    fn miss<'a>(
        &'a mut self,
        cache: &'a mut Cache,
        hash: u64,
        request: Request<'_>,
    ) -> Result<Tiled<'a>, Failure> {
        let signature = self.tiler.operator().signature();
        if !request.is_cacheable(signature) {
            return self.bypass(request);
        }
        self.plan(request)?;
        cache.insert(hash, Key::new(request, signature), self.results.clone());
        Ok(self.reply(&self.results, CacheStatus::Missed))
    }

    #[inline(never)]
    fn bypass(&mut self, request: Request<'_>) -> Result<Tiled<'_>, Failure> {
        self.plan(request)?;
        Ok(self.reply(&self.results, CacheStatus::Disabled))
    }

    /// Overwrites all of `results`, so that nothing of an earlier call is left.
    fn plan(&mut self, request: Request<'_>) -> Result<(), Failure> {
        let Self { tiler, options, padding, room, results } = self;
        let traced = |error: &Error| trace::failed(tiler.operator().name(), error);
        results.data.resize(*room, 0);
        results.strategy = tiler
            .tile(request.inputs, request.outputs, &mut results.data, &mut results.launch)
            .inspect_err(traced)
            .map_err(Failure::Tiling)?;
        results.data.truncate(results.strategy.data().size);
        results.tiled_workspaces = results.launch.workspace_count;
        let mut finished = workspace::settle(&mut results.launch, &options.known_workspaces);
        if finished.is_ok() && (options.memcheck || options.dump.is_some()) {
            finished = appendix::append(results, request, (tiler, options, *padding));
        }
        finished.inspect_err(traced).map_err(Failure::Runtime)
    }

    fn reply<'a>(&self, results: &'a Results, cache: CacheStatus) -> Tiled<'a> {
        let tiled = Tiled { results, cache };
        if trace::is_on() {
            trace::tiled(self.tiler.operator().name(), tiled, self.options.known_workspaces.len());
        }
        tiled
    }
}

impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Node")
            .field("operator", &self.operator().name())
            .field("options", &self.planner.options)
            .finish_non_exhaustive()
    }
}

static_assertions::assert_impl_all!(Node: Send, Sync);
