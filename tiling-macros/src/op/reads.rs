//! Which parameters an expression reads, and how much of each.
//!
//! This goes by tokens, so that it also sees into macro calls. It errs on the safe side: a use that
//! it does not know reads all of a tensor.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;

use super::Declaration;
use super::param::Param;

/// How much of a parameter one use reads.
pub(super) enum Read {
    /// Only how many tensors there are.
    Count,
    DType,
    Rank,
    /// The length of this axis.
    Dim(TokenStream),
    Rows,
    Dims,
    All,
}

impl Declaration {
    /// The parameters that `expr` refers to, in order of appearance.
    pub(super) fn mentioned(&self, expr: impl ToTokens) -> Vec<&Param> {
        self.reads(expr).into_iter().map(|(param, _)| param).collect()
    }

    /// Each use of a parameter in `expr`, in order of appearance.
    pub(super) fn reads(&self, expr: impl ToTokens) -> Vec<(&Param, Read)> {
        let expr = expr.to_token_stream();
        self.reads_within(expr.clone(), may_bind_names(expr))
    }

    /// If names `may_be_shadowed`, that of a parameter need not stand for it.
    fn reads_within(&self, expr: TokenStream, may_be_shadowed: bool) -> Vec<(&Param, Read)> {
        let tokens = flattened(expr);
        let mut reads = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Group(group) => {
                    reads.extend(self.reads_within(group.stream(), may_be_shadowed))
                }
                TokenTree::Ident(ident) if !is_member(&tokens[..index]) => {
                    let param = self.params.iter().find(|param| param.ident == *ident);
                    reads.extend(
                        param.map(|param| {
                            (param, self.read_by(&tokens[index + 1..], may_be_shadowed))
                        }),
                    );
                }
                // A format string captures by name.
                TokenTree::Literal(literal) => {
                    let text = literal.to_string();
                    let names = Vec::from_iter(
                        text.split('{').skip(1).filter_map(|it| it.split(['}', ':']).next()),
                    );
                    let captured = self
                        .params
                        .iter()
                        .filter(|param| names.iter().any(|name| param.ident == name));
                    reads.extend(captured.map(|param| (param, Read::All)));
                }
                _ => {}
            }
        }
        reads
    }

    /// What is read of a tensor that `rest` follows.
    fn read_by(&self, rest: &[TokenTree], may_be_shadowed: bool) -> Read {
        let [dot, TokenTree::Ident(method), TokenTree::Group(arguments), ..] = rest else {
            return Read::All;
        };
        match &*method.to_string() {
            _ if !is_punct(dot, '.') => Read::All,
            "len" | "is_empty" | "is_some" | "is_none" => Read::Count,
            "dtype" => Read::DType,
            "rank" => Read::Rank,
            "dim" | "dim_or_one" if self.stands_alone(arguments.stream(), may_be_shadowed) => {
                Read::Dim(arguments.stream())
            }
            "rows" => Read::Rows,
            "dim" | "dim_or_one" | "elements" | "shape" | "leading" | "trailing" => Read::Dims,
            _ => Read::All,
        }
    }

    /// Whether an expression can be moved out of its surroundings: it has no variable of theirs.
    fn stands_alone(&self, expr: TokenStream, may_be_shadowed: bool) -> bool {
        let tokens = flattened(expr);
        tokens.iter().enumerate().all(|(index, token)| match token {
            TokenTree::Group(group) => self.stands_alone(group.stream(), may_be_shadowed),
            TokenTree::Ident(ident) => {
                let is_keyword_or_type =
                    ["as", "i32", "i64", "isize", "usize"].iter().any(|it| ident == it);
                is_keyword_or_type
                    || is_member(&tokens[..index])
                    || ident.to_string().starts_with(char::is_uppercase)
                    || (!may_be_shadowed && self.params.iter().any(|param| param.ident == *ident))
            }
            _ => true,
        })
    }
}

/// The functions and methods that `expr` calls or names by a path, such as `Tensor::dtype`.
pub(super) fn functions(expr: impl ToTokens) -> Vec<String> {
    let tokens = flattened(expr.to_token_stream());
    let mut names = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let is_called = matches!(tokens.get(index + 1), Some(TokenTree::Group(it)) if it.delimiter() == Delimiter::Parenthesis);
        let is_in_path = tokens[..index].last().is_some_and(|it| is_punct(it, ':'));
        match token {
            TokenTree::Group(group) => names.extend(functions(group.stream())),
            TokenTree::Ident(ident) if is_called || is_in_path => names.push(ident.to_string()),
            _ => {}
        }
    }
    names.retain(|name| name.starts_with(char::is_lowercase));
    names
}

/// Whether `expr` may have a closure or a pattern.
fn may_bind_names(expr: TokenStream) -> bool {
    expr.into_iter().any(|token| match &token {
        TokenTree::Group(group) => may_bind_names(group.stream()),
        TokenTree::Ident(ident) => ["for", "if", "let", "match"].iter().any(|it| ident == it),
        other => is_punct(other, '|'),
    })
}

/// Whether a name after these tokens is a field or a method. After two dots it ends a range.
fn is_member(before: &[TokenTree]) -> bool {
    before.iter().rev().take_while(|token| is_punct(token, '.')).count() == 1
}

fn is_punct(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

/// Without the unseen group around a fragment of `macro_rules!` that is one token.
fn flattened(tokens: TokenStream) -> Vec<TokenTree> {
    let inside = |token: TokenTree| match &token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
            <[TokenTree; 1]>::try_from(flattened(group.stream())).map_or(token, |[only]| only)
        }
        _ => token,
    };
    tokens.into_iter().map(inside).collect()
}
