//! Rewrites the arithmetic inside `checked!` as steps that note overflow.

use proc_macro2::{TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::parse::{ParseStream, Parser};
use syn::{BinOp, Expr, Lit, Token, UnOp};

const METHODS: [&str; 5] = ["min", "max", "ceil_div", "align_up", "align_down"];

/// The input is `$crate, expression`.
pub(crate) fn expand(input: TokenStream) -> syn::Result<TokenStream> {
    let parser = |input: ParseStream<'_>| {
        let core: TokenTree = input.parse()?;
        input.parse::<Token![,]>()?;
        steps(&input.parse()?, &quote!(#core::__private::Checked))
    };
    parser.parse2(input)
}

fn steps(expr: &Expr, checked: &TokenStream) -> syn::Result<TokenStream> {
    let (left, step, right) = match expr {
        Expr::Paren(inner) => return steps(&inner.expr, checked),
        Expr::Group(inner) => return steps(&inner.expr, checked),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
            let operand = steps(&unary.expr, checked)?;
            return Ok(quote!(#checked::new(0).minus(#operand)));
        }
        Expr::Binary(binary) => {
            let step = match binary.op {
                BinOp::Add(_) => "plus",
                BinOp::Sub(_) => "minus",
                BinOp::Mul(_) => "times",
                BinOp::Div(_) => "over",
                BinOp::Rem(_) => "modulo",
                other => {
                    return Err(syn::Error::new_spanned(
                        other,
                        "`checked!` follows only `+ - * / %`",
                    ));
                }
            };
            (&*binary.left, format_ident!("{step}"), &*binary.right)
        }
        Expr::MethodCall(call)
            if call.args.len() == 1 && METHODS.iter().any(|name| call.method == name) =>
        {
            (&*call.receiver, call.method.clone(), &call.args[0])
        }
        // Left to inference, a literal would be an `i32`.
        Expr::Lit(literal) if matches!(&literal.lit, Lit::Int(int) if int.suffix().is_empty()) => {
            return Ok(quote!(#checked::new::<::core::primitive::i64>(#literal)));
        }
        operand => return Ok(quote!(#checked::new(#operand))),
    };
    let (left, right) = (steps(left, checked)?, steps(right, checked)?);
    Ok(quote!(#left.#step(#right)))
}
