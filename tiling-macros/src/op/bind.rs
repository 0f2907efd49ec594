//! The code that binds and checks a call's arguments.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::Expr;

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
            // Compile info comes first, so that it can be checked before the attrs are known.
            let at = if matches!(param.role, Role::CompileInfo) { 0 } else { stores.len() };
            stores.insert(at, quote!(let #stored = __preparation.#store;));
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
        let dtypes = rules.dtype.iter().map(|dtypes| self.dtype_set(dtypes));
        let shape = rules.shape.iter();
        let evaluate = quote!(#(let __dtypes = #dtypes;)* #(let __shape = #shape;)*);
        let mentions_itself =
            |rule: &Expr| mentioned(rule, &self.params).iter().any(|it| it.ident == *ident);
        let late = rules.shape.iter().chain(&rules.dtype).any(mentions_itself);
        let (before, after) = if late { (None, Some(evaluate)) } else { (Some(evaluate), None) };

        let shaped = rules.shape.is_some() && !late;
        let bind = if usual {
            let expected = if shaped { quote!(__shape) } else { quote!(__tiling::AnyShape) };
            quote! {
                let ::core::option::Option::Some(#ident) =
                    <#ty as __tiling::Input>::bind_usual(#fetch, #name, #expected)
                else { break '__usual };
            }
        } else if shaped && rules.dtype.is_some() && matches!(param.role, Role::Output(_)) {
            quote! {
                #room = ::core::default::Default::default();
                let #ident = __tiling::bind_or_infer::<#ty>(#fetch, #name, (__dtypes, __shape), &mut #room)?;
            }
        } else {
            quote!(let #ident = <#ty as __tiling::Input>::bind(#fetch, #name)?;)
        };
        let check = self.check(param, rules, usual && shaped);
        let check = match &rules.written {
            Some(written) => quote!(if #written { #check }),
            None => check,
        };
        quote!(#before #bind #after #check)
    }

    fn check(&self, param: &Param, rules: &TensorRules, shape_is_checked: bool) -> TokenStream {
        let (core, Param { ident, ty, .. }) = (&self.core, param);
        let mut checks = Vec::new();
        if let Some(rule) = &rules.dtype {
            let culprits = self.culprits(param, rule);
            checks.push(quote!(check_dtype(__tensor, __dtypes, #culprits)));
        }
        if rules.rank.is_some() {
            let ranks = rules.ranks(core);
            checks.push(quote!(check_rank(__tensor, #ranks)));
        }
        if rules.format.is_some() {
            let formats = rules.formats(core);
            checks.push(quote!(check_format(__tensor, #formats)));
        }
        if rules.nonempty {
            checks.push(quote!(check_nonempty(__tensor)));
        }
        if let Some(rule) = rules.shape.as_ref().filter(|_| !shape_is_checked) {
            let culprits = self.culprits(param, rule);
            checks.push(quote!(check_shape(__tensor, __shape, #culprits)));
        }
        quote! {
            for __tensor in <#ty as __tiling::Input>::tensors(#ident) {
                #(__tiling::#checks?;)*
            }
        }
    }

    /// The tensor, and the first other argument that its rule depends on.
    fn culprits(&self, param: &Param, rule: &Expr) -> TokenStream {
        let others =
            mentioned(rule, &self.params).into_iter().filter(|other| other.ident != param.ident);
        let names = [param].into_iter().chain(others).take(2).map(Param::name);
        quote!(&[#(#names),*])
    }
}
