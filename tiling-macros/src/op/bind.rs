//! The code that binds and checks a call's arguments.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::Expr;
use syn::spanned::Spanned;

use super::Declaration;
use super::param::{Param, Role, TensorRules};

impl Declaration {
    /// The body of a strategy's `prepare`. It settles the attrs and the platform, and returns a
    /// closure that binds each parameter under its own name and then evaluates `finish`.
    pub(super) fn prepare(&self, finish: TokenStream) -> TokenStream {
        let (settle, bind) = self.binding();
        quote! {
            #settle
            ::core::result::Result::Ok(__tiling::run(move |__frame| {
                let __operands = __frame.operands;
                #bind
                #finish
            }))
        }
    }

    /// As [`Self::prepare`], for a closure that returns the outputs.
    pub(super) fn prepare_outputs(&self) -> TokenStream {
        let (settle, bind) = self.binding();
        let outputs = self.outputs().map(|(Param { ident, .. }, rules)| {
            let written = rules.used.as_ref().map_or(quote!(true), |it| quote!(#it));
            quote!(__tiling::output(#ident, #written)?)
        });
        quote! {
            #settle
            #[allow(unused_variables)]
            let __bind = __tiling::outputs(move |__operands| {
                #bind
                ::core::result::Result::Ok(::core::convert::From::from([#(#outputs),*]))
            });
            ::core::result::Result::Ok(__bind)
        }
    }

    /// The statements for once a node, and those for each call.
    fn binding(&self) -> (TokenStream, TokenStream) {
        let (inputs, outputs) = (self.inputs().count(), self.outputs().count());
        let mut settle = TokenStream::new();
        let mut bind = quote! {
            let mut __room = ::core::option::Option::None;
            let (__inputs, __outputs) = __operands.declared::<#inputs, #outputs>(&__SIGNATURE, &mut __room)?;
        };
        let mut attrs = 0usize..;
        for (position, Param { ident, ty, role, .. }) in self.params.iter().enumerate() {
            let stored = format_ident!("__stored_{position}");
            let (store, load) = match role {
                Role::Attr(_) => {
                    let index = attrs.next();
                    (quote!(attr::<#ty>(#index)?), quote!(<#ty as __tiling::Attr>::load(&#stored)))
                }
                Role::Context => {
                    (quote!(context::<#ty>()), quote!(<#ty as __tiling::Context>::load(&#stored)))
                }
                Role::CompileInfo => (
                    quote!(compile_info::<<#ty as ::core::ops::Deref>::Target>()?),
                    quote!(&*#stored),
                ),
                Role::Refused => {
                    bind.extend(quote!(let #ident: #ty = __tiling::refused();));
                    continue;
                }
                Role::Input(_) | Role::Output(_) => continue,
            };
            settle.extend(quote!(let #stored = __preparation.#store;));
            bind.extend(quote!(let #ident = #load;));
        }
        for index in 0..self.combinations.len() {
            let (family, fitting) = (format_ident!("__family_{index}"), fitting(index));
            settle
                .extend(quote!(let #family = __preparation.family_under(&__COMBINATIONS[#index]);));
            bind.extend(quote!(let mut #fitting = __tiling::Fitting::new(&__SIGNATURE, &__COMBINATIONS[#index], #family);));
        }
        for (index, (param, rules)) in self.inputs().enumerate().chain(self.outputs().enumerate()) {
            bind.extend(self.bind(index, param, rules));
        }
        (settle, bind)
    }

    /// Binds one tensor under its name, and checks its rules.
    fn bind(&self, index: usize, param: &Param, rules: &TensorRules) -> TokenStream {
        let (name, Param { ident, ty, .. }) = (param.name(), param);
        // Located at their rules, so that a wrong type is reported there, and once.
        let holder =
            |name, rule: &Option<Expr>| Ident::new(name, Span::call_site().located_at(rule.span()));
        let (dtypes, shapes) = (holder("__dtypes", &rules.dtype), holder("__shapes", &rules.shape));
        let (dtype_rule, shape_rule) = (rules.dtype.iter(), rules.shape.iter());
        let evaluate = quote!(#(let #dtypes = #dtype_rule;)* #(let #shapes = #shape_rule;)*);
        let reads_itself = (rules.shape.iter().chain(&rules.dtype))
            .any(|rule| self.mentioned(rule).iter().any(|it| it.ident == *ident));
        let (fittings, places): (Vec<_>, Vec<_>) = (self.combinations.iter().enumerate())
            .filter_map(|(index, table)| {
                Some((fitting(index), table.tensors.iter().position(|it| it == ident)?))
            })
            .unzip();

        let is_shaped = rules.shape.is_some() && !reads_itself;
        let expected = if is_shaped { quote!(#shapes) } else { quote!(__tiling::ANY_SHAPE) };
        let bind = match param.role {
            Role::Output(_) if is_shaped => {
                let dtypes =
                    rules.dtype.as_ref().map_or(quote!(__tiling::ANY_DTYPE), |_| quote!(#dtypes));
                let formats = rules.formats(&self.core);
                quote! {
                    let __rules = __tiling::Inferable {
                        dtypes: #dtypes, shapes: #shapes, formats: #formats, ties: [#((#fittings, #places)),*],
                    };
                    let mut __room = ::core::option::Option::None;
                    let (#ident, __has_shape): (#ty, _) =
                        __tiling::bind_or_infer(&__outputs[#index], #name, __rules, &mut __room)?;
                }
            }
            _ => {
                let side = if matches!(param.role, Role::Input(_)) {
                    quote!(__inputs)
                } else {
                    quote!(__outputs)
                };
                quote!(let (#ident, __has_shape) = __tiling::bind::<#ty>(&#side[#index], #name, #expected)?;)
            }
        };

        let own = self.check_own(ident, rules);
        let dtype = rules.dtype.as_ref().map(|rule| {
            let culprits = self.culprits(param, Some(rule));
            quote!(__tiling::check_dtype(#ident, #dtypes, #culprits)?;)
        });
        let dtype = quote!(#dtype #(#fittings.narrow(#places, #ident)?;)*);
        let shape = rules.shape.as_ref().map(|rule| {
            let culprits = self.culprits(param, Some(rule));
            quote!(__tiling::check_shape(#ident, #shapes, #culprits)?;)
        });
        // A rule that reads the tensor itself may rely on its rank.
        let (before, checks) = match reads_itself {
            true => (None, quote!(#own #evaluate #dtype #shape)),
            false => (Some(evaluate), quote!(#dtype #own if !__has_shape { #shape })),
        };
        match &rules.used {
            Some(used) => quote!(#before #bind if #used { #checks }),
            None => quote!(#before #bind #checks),
        }
    }

    /// The checks that depend on no other argument.
    fn check_own(&self, ident: &Ident, rules: &TensorRules) -> TokenStream {
        let (ranks, formats) = (rules.ranks(), rules.formats(&self.core));
        let checks = [
            rules.rank.is_some().then(|| quote!(check_rank(#ident, #ranks))),
            rules.format.is_some().then(|| quote!(check_format(#ident, #formats))),
            rules.nonempty.then(|| quote!(check_nonempty(#ident))),
        ];
        checks.into_iter().flatten().map(|check| quote!(__tiling::#check?;)).collect()
    }

    /// The tensor, and the first other argument that its rule depends on.
    pub(super) fn culprits(&self, param: &Param, rule: Option<&Expr>) -> TokenStream {
        let mentioned = rule.into_iter().flat_map(|rule| self.mentioned(rule));
        let others = mentioned.filter(|other| other.ident != param.ident);
        let names = [param].into_iter().chain(others).take(2).map(Param::name);
        quote!(&[#(#names),*])
    }
}

/// The variable with the rows of a `#[combinations]` table that still fit.
fn fitting(index: usize) -> Ident {
    format_ident!("__fitting_{index}")
}
