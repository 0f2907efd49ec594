//! `static_assert`s that hold a kernel to what its engine's plans assume.

use std::collections::BTreeSet;

use super::{Source, text};
use crate::op::{Arity, Operator, Signature, TensorParam};
use crate::unwind::contain;
use crate::{DType, Error, Result};

/// A header that fails the kernel's build unless its types are what the operator's
/// [`Engine`](crate::op::Engine) plans for. Each build of the kernel checks its own dtypes.
///
/// # Errors
///
/// If the operator has no engine, its dtypes cannot be listed, or an assumption is no expression.
pub fn assertions(operator: &Operator) -> Result<String> {
    let text = of_source(operator, &operator.into())?;
    let message = "has no `engine`, so its plans assume nothing that a compiler can check";
    text.ok_or_else(|| Error::refused(&[operator.name()], message))
}

pub(super) fn of_source(operator: &Operator, source: &Source) -> Result<Option<String>> {
    let groups = groups(operator, source)?;
    if groups.is_empty() {
        return Ok(None);
    }
    let (operator, macros) = (source.name, dtype_macros(operator.signature()));
    let mut out = text::banner(operator);
    // The preprocessor takes a name that it does not know for 0, which is the code of float32.
    let needed = macros.iter().flatten().map(|name| format!(" || !defined({name})"));
    put!(out, "\n#if !defined(DT_FLOAT16){}", String::from_iter(needed));
    put!(
        out,
        "#error \"Include this in the kernel, after kernel_operator.h and the DAG's header.\""
    );
    for (assumptions, columns) in &groups {
        let conditions = Vec::from_iter(columns.iter().map(|dtypes| condition(&macros, dtypes)));
        put!(out, "\n#elif {}", conditions.join(" || \\\n      "));
        for dtypes in columns {
            put!(out, "// {}", Vec::from_iter(dtypes.iter().map(|it| it.name())).join(", "));
        }
        for assumption in assumptions {
            check_is_expression(operator, assumption)?;
            put!(out, "static_assert({assumption},");
            put!(out, "              \"the tiling of {operator} assumes this\");");
        }
    }
    put!(out, "\n#else\n#error \"The tiling of {operator} does not take these dtypes.\"\n#endif");
    Ok(Some(out))
}

fn condition(macros: &[Option<String>], dtypes: &[DType]) -> String {
    let tests = (macros.iter().zip(dtypes))
        .filter_map(|(name, dtype)| Some(format!("{} == {}", name.as_ref()?, dtype.code())));
    format!("({})", Vec::from_iter(tests).join(" && "))
}

/// Lists of assumptions, each with the dtypes that have it.
type Groups = Vec<(Vec<String>, Vec<Vec<DType>>)>;

fn groups(operator: &Operator, source: &Source) -> Result<Groups> {
    let mut groups = Groups::new();
    if source.strategies.iter().all(|strategy| strategy.0.assumptions.is_none()) {
        return Ok(groups);
    }
    let mut columns = BTreeSet::new();
    for family in operator.families() {
        columns.extend(operator.columns(family)?.into_iter().map(|column| column.dtypes));
    }
    for dtypes in columns {
        let mut all = Vec::new();
        for strategy in &source.strategies {
            let Some(assumptions) = strategy.0.assumptions else { continue };
            let message = "has too many possible keys to check; give it a `#[tiling_key]` key";
            for key in strategy.keys().ok_or_else(|| Error::refused(&[source.name], message))? {
                for assumption in contain(|| assumptions(operator.signature(), &dtypes, key))? {
                    if !all.contains(&assumption) {
                        all.push(assumption);
                    }
                }
            }
        }
        match groups.iter_mut().find(|(assumptions, _)| *assumptions == all) {
            Some((_, columns)) => columns.push(dtypes),
            None => groups.push((all, vec![dtypes])),
        }
    }
    Ok(groups)
}

/// For each tensor, the macro in which CANN's build gives its dtype, if it surely has one.
fn dtype_macros(signature: &Signature) -> Vec<Option<String>> {
    let macro_of = |param: &TensorParam| {
        // An output in place of an input has that name in CANN.
        let is_there = param.arity != Arity::Optional && param.in_place.is_none();
        is_there.then(|| format!("ORIG_DTYPE_{}", param.name.to_ascii_uppercase()))
    };
    signature.inputs.iter().chain(signature.outputs).map(macro_of).collect()
}

/// Nothing may end the assertion or hide the rest of it.
fn check_is_expression(operator: &str, text: &str) -> Result<()> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || " _:<>,=!+-*&|()".contains(c);
    let depth = text.chars().try_fold(0u32, |depth, c| match c {
        '(' => Some(depth + 1),
        ')' => depth.checked_sub(1),
        _ => is_allowed(c).then_some(depth),
    });
    match depth {
        Some(0) => Ok(()),
        _ => Err(Error::refused(&[operator], format_args!("{text:?} is not a C++ expression"))),
    }
}
