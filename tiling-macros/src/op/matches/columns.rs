//! Checks that the rules take every column of the `OpDef`.
//!
//! A constant cannot run all that a rule may hold. A rule that it cannot run counts as allowing
//! anything here; the registry then tries the columns on the real rules.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{BinOp, Expr, Pat, Stmt};

use super::Matches;
use crate::op::Declaration;
use crate::op::param::{Param, Role};
use crate::tokens::{optional, ungrouped};

impl Matches {
    /// The columns as data, for the signature.
    pub(in crate::op) fn configs(&self, ours: &Declaration) -> TokenStream {
        let configs = self.def.configs.iter().map(|config| {
            let inputs = (0..ours.inputs().count()).map(|index| config.inputs.get(index));
            let outputs = (0..ours.outputs().count()).map(|index| config.outputs.get(index));
            let tensors = inputs.chain(outputs).map(|tensor| {
                optional(tensor.map(|it| {
                    let (place, dtypes, formats) = (self.source.place(&it.dtypes_location), &it.dtypes, &it.formats);
                    quote!(__tiling::matches::Cells { place: #place, dtypes: &[#(#dtypes),*], formats: &[#(#formats),*] })
                }))
            });
            let first = config.inputs.iter().chain(&config.outputs).next();
            let (soc, columns) = (&config.soc, first.map_or(0, |tensor| tensor.dtypes.len()));
            quote!(__tiling::matches::Config { soc: #soc, columns: #columns, tensors: &[#(#tensors),*] })
        });
        quote!(&[#(#configs),*])
    }
}

/// One constant that finds the first refusal, and one for each tensor that reports its own.
pub(super) fn check(ours: &Declaration, families: &TokenStream) -> TokenStream {
    let (core, tables) = (&ours.core, 0..ours.combinations.len());
    let ruled = ours.tensors().enumerate().map(|(position, (Param { ident, .. }, rules))| {
        let allowed =
            match rules.dtype.as_ref().and_then(|rule| constant(ours, allowed_by(ours, rule)?)) {
                Some(rule) => quote!(__tiling::matches::Allowed(#rule).dtypes()),
                None => quote!(#core::DTypeSet::ALL),
            };
        quote!(let #ident = __column.cell(#position); __ruled[#position] = #allowed;)
    });
    let count = ours.tensors().count();
    let reports = ours.tensors().enumerate().map(|(position, (param, _))| {
        quote_spanned!(param.ident.span()=> const _: () = __tiling::report(__COLUMNS.fault_of(#position));)
    });
    quote! {
        #[allow(long_running_const_eval, non_snake_case, unused)]
        const __COLUMNS: __tiling::matches::Columns = {
            let mut __columns = __tiling::matches::Columns::new(&__SIGNATURE, #families);
            while let ::core::option::Option::Some(__column) = __columns.next_column() {
                let mut __ruled = [#core::DTypeSet::ALL; #count];
                #(#ruled)*
                let mut __ties = [#(__columns.tie(__column, #tables)),*];
                __columns.check(__column, &__ruled, &mut __ties);
            }
            __columns
        };
        #(#reports)*
    }
}

fn named<'a>(ours: &'a Declaration, expr: &Expr) -> Option<&'a Param> {
    let Expr::Path(path) = ungrouped(expr) else { return None };
    ours.params.iter().find(|param| path.path.is_ident(&param.ident))
}

/// A tensor whose dtype is an attr may have any that the attr may.
fn allowed_by<'a>(ours: &'a Declaration, rule: &'a Expr) -> Option<&'a Expr> {
    match named(ours, rule).map(|param| &param.role) {
        Some(Role::Attr(rules)) => rules.one_of.as_ref(),
        _ => Some(rule),
    }
}

/// `expr` for a constant, if it is made of constants, tensors' dtypes, arrays, `if` and `match`.
fn constant(ours: &Declaration, expr: &Expr) -> Option<TokenStream> {
    let part = |expr: &Expr| constant(ours, expr);
    let block = |statements: &[Stmt]| match statements {
        [Stmt::Expr(value, None)] => part(value).map(|value| quote!({ #value })),
        _ => None,
    };
    Some(match ungrouped(expr) {
        Expr::Path(_) if named(ours, expr).is_some_and(|it| it.tensor_rules().is_none()) => {
            return None;
        }
        Expr::Path(_) | Expr::Lit(_) => quote!(#expr),
        Expr::Array(array) => {
            let items = array.elems.iter().map(part).collect::<Option<Vec<_>>>()?;
            quote!([#(#items),*])
        }
        Expr::Reference(reference) => part(&reference.expr).map(|inner| quote!(&#inner))?,
        Expr::MethodCall(call) if call.method == "dtype" || call.method == "get" => {
            named(ours, &call.receiver)?.tensor_rules()?;
            call.args.iter().all(|it| matches!(it, Expr::Lit(_))).then(|| quote!(#call))?
        }
        Expr::Binary(binary) => {
            let (left, op, right) = (part(&binary.left)?, binary.op, part(&binary.right)?);
            match op {
                BinOp::And(_) | BinOp::Or(_) => quote!((#left #op #right)),
                BinOp::Eq(_) | BinOp::Ne(_)
                    if [&binary.left, &binary.right].iter().any(|it| is_dtype(it)) =>
                {
                    quote!(((#left).code() #op (#right).code()))
                }
                _ => return None,
            }
        }
        Expr::Block(it) => block(&it.block.stmts)?,
        Expr::If(it) => {
            let (condition, then) = (part(&it.cond)?, block(&it.then_branch.stmts)?);
            let otherwise = part(&it.else_branch.as_ref()?.1)?;
            quote!(if #condition #then else { #otherwise })
        }
        Expr::Match(it)
            if is_dtype(&it.expr)
                && !it.arms.iter().any(|arm| matches!(arm.pat, Pat::Guard(_))) =>
        {
            let (subject, patterns) = (part(&it.expr)?, it.arms.iter().map(|arm| &arm.pat));
            let bodies = it.arms.iter().map(|arm| part(&arm.body)).collect::<Option<Vec<_>>>()?;
            quote!(match #subject { #(#patterns => #bodies,)* })
        }
        _ => return None,
    })
}

fn is_dtype(expr: &Expr) -> bool {
    matches!(ungrouped(expr), Expr::MethodCall(call) if call.method == "dtype")
}
