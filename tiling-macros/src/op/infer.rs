//! Each rule as a function of its own, for inference.
//!
//! A rule is plain Rust over `Tensor`s and `i64`s, and stays so. Its function binds the arguments
//! that it mentions, whose dims may be unknown, and asks before each part of it whether what that
//! part reads is known. So no arithmetic ever sees a −1.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::spanned::Spanned;
use syn::{Block, Expr, ExprCall, ExprIndex, Item, Stmt};

use super::Declaration;
use super::param::{Param, Role, TensorRules};
use super::reads::{Read, functions};
use crate::tokens::{optional, ungrouped};

/// What a dtype rule may do with a tensor, or with an `Option` or a list of them, and see no shape.
const SHAPELESS: &[&str] = &[
    "and",
    "dtype",
    "get",
    "is_empty",
    "is_none",
    "is_some",
    "iter",
    "last",
    "len",
    "map",
    "map_or",
    "next",
    "or",
    "unwrap_or",
];

impl Declaration {
    /// The `Rules` of the tensor at `position`.
    pub(super) fn rule_functions(
        &self,
        position: usize,
        param: &Param,
        rules: &TensorRules,
    ) -> TokenStream {
        let scope = Scope { declaration: self, position };
        let function = |rule: &Option<Expr>, body: fn(&Scope<'_>, &Expr) -> Option<TokenStream>| {
            optional(rule.as_ref().map(|rule| {
                body(&scope, rule)
                    .map_or(quote!(|_| __tiling::unknown()), |body| quote!(|__scope| { #body }))
            }))
        };
        let dtype = function(&rules.dtype, |scope, rule| scope.dtype(rule));
        let shape = function(&rules.shape, |scope, rule| scope.shape(rule));
        let used = function(&rules.used, |scope, rule| scope.condition(rule));

        let read = rules.dtype.as_ref().map(|rule| self.mentioned(rule)).unwrap_or_default();
        let attrs = self
            .attrs()
            .enumerate()
            .filter(|(_, (attr, _))| read.iter().any(|it| it.ident == attr.ident));
        let attrs = attrs.map(|(index, _)| index);
        let [dtype_culprits, shape_culprits] =
            [&rules.dtype, &rules.shape].map(|rule| self.culprits(param, rule.as_ref()));
        quote! {
            __tiling::Rules {
                dtype: #dtype,
                dtype_attrs: &[#(#attrs),*],
                dtype_culprits: #dtype_culprits,
                shape: #shape,
                shape_culprits: #shape_culprits,
                used: #used,
            }
        }
    }
}

/// What the rules of one tensor see. Its methods return `None` for what can never be known.
struct Scope<'a> {
    declaration: &'a Declaration,
    position: usize,
}

impl Scope<'_> {
    /// No shape is known here, but the platform is: dtypes are inferred for each family in turn.
    fn dtype(&self, rule: &Expr) -> Option<TokenStream> {
        let mut conditions = Vec::new();
        for (param, read) in self.declaration.reads(rule) {
            match (self.position_of(param), read) {
                _ if matches!(param.role, Role::CompileInfo | Role::Refused) => return None,
                (None, _) | (_, Read::Count) => continue,
                (Some(position), Read::DType) => {
                    conditions.push(quote!(__scope.knows_dtype(#position)))
                }
                (Some(position), _)
                    if functions(rule).iter().all(|it| SHAPELESS.contains(&&**it)) =>
                {
                    conditions.push(quote!(__scope.knows_dtype(#position)));
                }
                _ => return None,
            }
        }
        let arguments = self.arguments(rule, true);
        Some(returning(rule, quote!(__tiling::DTypes::of), arguments, require(&conditions), rule))
    }

    fn shape(&self, rule: &Expr) -> Option<TokenStream> {
        // A copy of a tensor or a list carries unknown ranks too.
        let carried = if self.tensor(rule).is_some() { rule.clone() } else { self.carried(rule)? };
        Some(returning(
            rule,
            quote!(__tiling::Shapes::of),
            self.arguments(rule, false),
            TokenStream::new(),
            &carried,
        ))
    }

    fn condition(&self, rule: &Expr) -> Option<TokenStream> {
        let required = require(&self.conditions(rule)?);
        Some(returning(rule, TokenStream::new(), self.arguments(rule, false), required, rule))
    }

    /// Binds the parameters that `rule` mentions.
    fn arguments(&self, rule: &Expr, has_platform: bool) -> TokenStream {
        let mentioned = self.declaration.mentioned(rule);
        let is_mentioned = |param: &&Param| mentioned.iter().any(|it| it.ident == param.ident);
        let argument = |param: &Param| {
            let Param { ident, ty, .. } = param;
            let stored = format_ident!("__stored_{}", param.rust_name());
            let (store, value) = match param.role {
                Role::Attr(_) => {
                    let index = self.declaration.attrs().position(|(attr, _)| attr.ident == *ident);
                    (
                        quote!(let #stored = __scope.attr::<#ty>(#index)?;),
                        quote!(<#ty as __tiling::Attr>::load(&#stored)),
                    )
                }
                Role::Context if has_platform => (
                    quote!(let #stored = __scope.context::<#ty>()?;),
                    quote!(<#ty as __tiling::Context>::load(&#stored)),
                ),
                _ => {
                    let position = self.position_of(param)?;
                    (TokenStream::new(), quote!(__scope.tensor::<#ty>(#position)))
                }
            };
            Some(quote!(#store #[allow(unused_variables)] let #ident = #value;))
        };
        self.declaration.params.iter().filter(is_mentioned).filter_map(argument).collect()
    }

    /// The position of a tensor that is in scope. The name of a later one stands for something else.
    fn position_of(&self, param: &Param) -> Option<usize> {
        self.declaration
            .tensors()
            .take(self.position + 1)
            .position(|(it, _)| it.ident == param.ident)
    }

    /// The position of the tensor that `expr` is, if it is one.
    fn tensor(&self, expr: &Expr) -> Option<usize> {
        let Expr::Path(path) = ungrouped(expr) else { return None };
        self.position_of(self.declaration.params.iter().find(|it| path.path.is_ident(&it.ident))?)
    }

    /// The conditions under which `expr` reads nothing unknown.
    fn conditions(&self, expr: impl ToTokens) -> Option<Vec<TokenStream>> {
        let mut conditions = Vec::new();
        // Backwards, since the axis in `x.dim(y.rank() - 1)` must be known before it is asked about.
        for (param, read) in self.declaration.reads(expr).into_iter().rev() {
            if matches!(param.role, Role::Context | Role::CompileInfo | Role::Refused) {
                return None;
            }
            let Some(at) = self.position_of(param) else { continue };
            conditions.push(match read {
                Read::Count => continue,
                Read::DType => quote!(__scope.knows_dtype(#at)),
                Read::Rank => quote!(__scope.knows_rank(#at)),
                Read::Dim(axis) => quote!(__scope.knows_dim(#at, #axis)),
                Read::Rows => quote!(__scope.knows_rows(#at)),
                Read::Dims => quote!(__scope.knows_dims(#at)),
                Read::All => quote!(__scope.knows_dims(#at) && __scope.knows_all_but_dims(#at)),
            });
        }
        Some(conditions)
    }

    /// An expression of the same type as the shape `expr`, with −1 for each dim that depends on an
    /// unknown one. It returns from the rule's function if even the rank does.
    fn carried(&self, expr: &Expr) -> Option<Expr> {
        let mut expr = expr.clone();
        let conditions = match &mut expr {
            Expr::Group(it) => self.carry([&mut *it.expr], Vec::new())?,
            Expr::Paren(it) => self.carry([&mut *it.expr], Vec::new())?,
            Expr::Tuple(it) => self.carry(&mut it.elems, Vec::new())?,
            Expr::Reference(it) => match &mut *it.expr {
                array @ Expr::Array(_) => self.carry([array], Vec::new())?,
                Expr::Index(ExprIndex { expr: base, index, .. })
                    if matches!(**base, Expr::Array(_) | Expr::MethodCall(_))
                        && matches!(**index, Expr::Range(_)) =>
                {
                    self.carry([&mut **base], self.conditions(index)?)?
                }
                other => self.conditions(other)?,
            },
            Expr::Block(it) => self.carry_block(&mut it.block).map(|()| Vec::new())?,
            Expr::If(it) => {
                self.carry_block(&mut it.then_branch)?;
                let otherwise = it.else_branch.iter_mut().map(|(_, branch)| &mut **branch);
                self.carry(otherwise, self.conditions(&it.cond)?)?
            }
            Expr::Match(it) => {
                let (subject, patterns) = (&it.expr, it.arms.iter().map(|arm| &arm.pat));
                let conditions = self.conditions(quote!(#subject; #(#patterns;)*))?;
                self.carry(it.arms.iter_mut().map(|arm| &mut *arm.body), conditions)?
            }
            Expr::Array(it) => {
                it.elems.iter_mut().for_each(|dim| *dim = self.dim(dim));
                Vec::new()
            }
            _ => return self.piece(expr),
        };
        Some(guarded(&conditions, expr))
    }

    /// Applies [`Self::carried`] to each part, and passes `conditions` on.
    fn carry<'e>(
        &self,
        parts: impl IntoIterator<Item = &'e mut Expr>,
        conditions: Vec<TokenStream>,
    ) -> Option<Vec<TokenStream>> {
        for part in parts {
            *part = self.carried(part)?;
        }
        Some(conditions)
    }

    /// What the statements before its value bind is known, if all that they read is.
    fn carry_block(&self, block: &mut Block) -> Option<()> {
        let value = block.stmts.pop_if(|last| matches!(last, Stmt::Expr(_, None)));
        let statements = &block.stmts;
        let required = require(&self.conditions(quote!(#(#statements)*))?);
        block.stmts.insert(0, Stmt::Item(Item::Verbatim(required)));
        if let Some(Stmt::Expr(value, _)) = value {
            block.stmts.push(Stmt::Expr(self.carried(&value)?, None));
        }
        Some(())
    }

    fn dim(&self, dim: &Expr) -> Expr {
        let core = &self.declaration.core;
        let unknown = quote!(#core::UNKNOWN_DIM);
        match self.conditions(dim).as_deref() {
            None => Expr::Verbatim(unknown),
            Some([]) => dim.clone(),
            Some(all) => Expr::Verbatim(
                quote!(if #(#all)&&* { __tiling::known_dim(#dim)? } else { #unknown }),
            ),
        }
    }

    /// As [`Self::carried`], for an expression that has no shapes or dims as its parts.
    fn piece(&self, mut expr: Expr) -> Option<Expr> {
        if let Some(at) = self.tensor(&expr) {
            return Some(guarded(&[quote!(__scope.knows_rank(#at))], expr));
        }
        if let Expr::MethodCall(call) = &expr
            && ["shape", "leading", "trailing"].iter().any(|it| call.method == it)
            && let Some(at) = self.tensor(&call.receiver)
        {
            let conditions = [self.conditions(&call.args)?, vec![quote!(__scope.knows_rank(#at))]];
            return Some(guarded(&conditions.concat(), expr));
        }
        let untried = if let Expr::Try(tried) = &mut expr { &mut *tried.expr } else { &mut expr };
        match untried {
            Expr::Call(call) if is_named(call, &["Some"]) || is_named(call, &["Shape", "new"]) => {
                self.carry(&mut call.args, Vec::new())?;
                Some(expr)
            }
            Expr::Call(call) => self.call(&call.clone(), expr),
            _ => Some(guarded(&self.conditions(&expr)?, expr)),
        }
    }

    /// `expr` is `call`, or `call?`. The tensors that it takes may have unknown dims if it is
    /// `broadcast`, or if its type says so.
    fn call(&self, call: &ExprCall, expr: Expr) -> Option<Expr> {
        let (mut conditions, mut dims_are_known) = (self.conditions(&call.func)?, Vec::new());
        let arguments = call.args.iter().flat_map(|argument| match ungrouped(argument) {
            Expr::Array(array) => array.elems.iter().collect(),
            other => vec![other],
        });
        for argument in arguments {
            let Some(at) = self.tensor(argument) else {
                conditions.extend(self.conditions(argument)?);
                continue;
            };
            conditions.push(quote!(__scope.knows_all_but_dims(#at)));
            dims_are_known.push(quote!(__scope.knows_dims(#at)));
        }
        if dims_are_known.is_empty() || is_named(call, &["broadcast"]) {
            return Some(guarded(&conditions, expr));
        }
        let call = quote! {
            match __tiling::call_with_dims(#(#dims_are_known)&&*, || ::core::result::Result::Ok(#expr))? {
                ::core::option::Option::Some(__shape) => __shape,
                ::core::option::Option::None => return __tiling::unknown(),
            }
        };
        Some(guarded(&conditions, Expr::Verbatim(call)))
    }
}

/// The body of a rule's function, which converts `value` with `convert`.
fn returning(
    rule: &Expr,
    convert: TokenStream,
    arguments: TokenStream,
    required: TokenStream,
    value: &Expr,
) -> TokenStream {
    // Located at the rule, so that a wrong type is reported as in binding, and so only once.
    let holder = Ident::new("__value", Span::call_site().located_at(rule.span()));
    quote! {
        #arguments
        #required
        let #holder = #value;
        let __converted = #convert(#holder);
        ::core::result::Result::Ok(::core::option::Option::Some(__converted))
    }
}

/// A statement that returns from a rule's function unless all `conditions` hold.
fn require(conditions: &[TokenStream]) -> TokenStream {
    if conditions.is_empty() {
        return TokenStream::new();
    }
    quote!(if !(#(#conditions)&&*) { return __tiling::unknown(); })
}

fn guarded(conditions: &[TokenStream], expr: Expr) -> Expr {
    let required = require(conditions);
    if conditions.is_empty() { expr } else { Expr::Verbatim(quote!(({ #required #expr }))) }
}

/// Whether the function's path ends with these names.
fn is_named(call: &ExprCall, names: &[&str]) -> bool {
    let Expr::Path(function) = ungrouped(&call.func) else { return false };
    let path = Vec::from_iter(function.path.segments.iter().map(|it| it.ident.to_string()));
    Vec::from_iter(path.iter().map(String::as_str)).ends_with(names)
}
