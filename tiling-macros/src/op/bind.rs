//! The code that binds and checks a call's arguments.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::Expr;
use syn::spanned::Spanned;

use super::Declaration;
use super::param::{Param, Role, TensorRules, mentioned};

/// A tensor parameter, with how to fetch it from the call.
struct Operand<'a> {
    param: &'a Param,
    rules: &'a TensorRules,
    fetch: TokenStream,
    /// Holds the tensor if it has to be inferred.
    room: Ident,
}

impl Declaration {
    /// The body of a `prepare` function. It settles the attrs and the platform, and returns a
    /// closure that binds each parameter under its own name and then evaluates `finish`.
    pub(super) fn prepare(&self, finish: TokenStream) -> TokenStream {
        let (mut stores, mut loads, mut inputs, mut outputs) = (vec![], vec![], vec![], vec![]);
        let mut attrs = 0usize..;
        for (position, param) in self.params.iter().enumerate() {
            let Param { ident, ty, .. } = param;
            let stored = format_ident!("__stored_{position}");
            let (store, load) = match &param.role {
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
                    loads.push(quote!(let #ident: #ty = __tiling::refused();));
                    continue;
                }
                Role::Input(rules) | Role::Output(rules) => {
                    let (side, all) = match param.role {
                        Role::Input(_) => (quote!(input), &mut inputs),
                        _ => (quote!(output), &mut outputs),
                    };
                    let index = all.len();
                    all.push(Operand {
                        param,
                        rules,
                        fetch: quote!(__frame.#side(#index)),
                        room: stored,
                    });
                    continue;
                }
            };
            stores.push(quote!(let #stored = __preparation.#store;));
            loads.push(quote!(let #ident = #load;));
        }
        let call = self.call(&quote!(#(#loads)*), &inputs, &outputs, &finish);
        quote! {
            #(#stores)*
            ::core::result::Result::Ok(__tiling::run(move |__frame| { #call }))
        }
    }

    /// Plainly valid tensors take a shortcut, which is compiled once for each usual rank of the
    /// first input: its loops then unroll and most shape rules fold away. Any other call starts
    /// over on the general path.
    fn call(
        &self,
        loads: &TokenStream,
        inputs: &[Operand<'_>],
        outputs: &[Operand<'_>],
        finish: &TokenStream,
    ) -> TokenStream {
        let all = || inputs.iter().chain(outputs);
        let rooms = outputs.iter().map(|output| &output.room);
        let usual: TokenStream = all().map(|operand| self.bind(operand, true)).collect();
        let general = all().map(|operand| self.bind(operand, false));
        let reports =
            outputs.iter().map(|Operand { param: Param { ident, .. }, rules, .. }| {
                let written = rules.written.as_ref().map_or(quote!(true), |it| quote!(#it));
                quote!(__frame.report(#ident, #written);)
            });
        let (ranks, input_count, output_count) = (1usize..=4, inputs.len(), outputs.len());
        quote! {
            '__usual: {
                #loads
                match __frame.usual_rank(#input_count, #output_count) {
                    #(::core::option::Option::Some(#ranks) => { #usual return #finish; })*
                    _ => break '__usual,
                }
            }
            __tiling::apart(|| {
                __frame.refuse_surplus(&__SIGNATURE)?;
                #loads
                #(#[allow(unused)] let mut #rooms: __tiling::Room<'_>;)*
                #(#general)*
                if __frame.only_infers() {
                    #(#reports)*
                    return ::core::result::Result::Ok(());
                }
                #finish
            })
        }
    }

    /// Binds one tensor under its name, and checks its rules.
    fn bind(&self, operand: &Operand<'_>, usual: bool) -> TokenStream {
        let Operand { param, rules, fetch, room } = operand;
        let (name, Param { ident, ty, .. }) = (param.name(), param);
        // Located at their rules, so that a wrong type is reported there, and once.
        let holder =
            |name, rule: &Option<Expr>| Ident::new(name, Span::call_site().located_at(rule.span()));
        let (dtypes, shapes) = (holder("__dtypes", &rules.dtype), holder("__shapes", &rules.shape));
        let (dtype_rule, shape_rule) = (rules.dtype.iter(), rules.shape.iter());
        let evaluate = quote!(#(let #dtypes = #dtype_rule;)* #(let #shapes = #shape_rule;)*);
        let mentions_itself =
            |rule: &Expr| mentioned(rule, &self.params).iter().any(|it| it.ident == *ident);
        let late = rules.shape.iter().chain(&rules.dtype).any(mentions_itself);

        let shaped = rules.shape.is_some() && !late;
        let bind = if usual {
            let expected = if shaped { quote!(#shapes) } else { quote!(__tiling::ANY_SHAPE) };
            quote! {
                let ::core::option::Option::Some(#ident) =
                    <#ty as __tiling::Input>::bind_usual(#fetch, #name, #expected)
                else { break '__usual };
            }
        } else if shaped && rules.dtype.is_some() && matches!(param.role, Role::Output(_)) {
            quote! {
                #room = ::core::default::Default::default();
                let #ident = __tiling::bind_or_infer::<#ty>(#fetch, #name, #dtypes, #shapes, &mut #room)?;
            }
        } else {
            quote!(let #ident = <#ty as __tiling::Input>::bind(#fetch, #name)?;)
        };

        let own = self.check_own(ident, rules);
        let dtype = rules.dtype.as_ref().map(|rule| {
            let culprits = self.culprits(param, rule);
            quote!(__tiling::check_dtype(#ident, #dtypes, #culprits)?;)
        });
        let shape = rules.shape.as_ref().filter(|_| !(usual && shaped)).map(|rule| {
            let culprits = self.culprits(param, rule);
            quote!(__tiling::check_shape(#ident, #shapes, #culprits)?;)
        });
        // A rule that reads the tensor itself may rely on its rank.
        let (before, checks) = match late {
            true => (None, quote!(#own #evaluate #dtype #shape)),
            false => (Some(evaluate), quote!(#dtype #own #shape)),
        };
        match &rules.written {
            Some(written) => quote!(#before #bind if #written { #checks }),
            None => quote!(#before #bind #checks),
        }
    }

    /// The checks that depend on no other argument.
    fn check_own(&self, ident: &Ident, rules: &TensorRules) -> TokenStream {
        let (ranks, formats) = (rules.ranks(&self.core), rules.formats(&self.core));
        let checks = [
            rules.rank.is_some().then(|| quote!(check_rank(#ident, #ranks))),
            rules.format.is_some().then(|| quote!(check_format(#ident, #formats))),
            rules.nonempty.then(|| quote!(check_nonempty(#ident))),
        ];
        checks.into_iter().flatten().map(|check| quote!(__tiling::#check?;)).collect()
    }

    /// The tensor, and the first other argument that its rule depends on.
    fn culprits(&self, param: &Param, rule: &Expr) -> TokenStream {
        let others =
            mentioned(rule, &self.params).into_iter().filter(|other| other.ident != param.ident);
        let names = [param].into_iter().chain(others).take(2).map(Param::name);
        quote!(&[#(#names),*])
    }
}
