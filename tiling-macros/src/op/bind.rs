//! The code that binds and checks a call's arguments.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::Expr;

use super::Declaration;
use super::param::{Param, Role, TensorRules, mentioned};

impl Declaration {
    /// The body of a `prepare` function. It settles the attrs and the platform, and returns a
    /// closure that binds each parameter under its own name and then evaluates `finish`.
    pub(super) fn prepare(&self, finish: TokenStream) -> TokenStream {
        let (mut stores, mut loads) = (Vec::new(), Vec::new());
        let (mut inputs, mut checks, mut outputs, mut reports) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut attrs = 0usize..;
        for (position, param) in self.params.iter().enumerate() {
            let (name, Param { ident, ty, .. }) = (param.name(), param);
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
                Role::Input(rules) => {
                    let index = inputs.len();
                    inputs.push(quote!(let #ident = __frame.input::<#ty>(#index, #name)?;));
                    checks.push(self.check_input(param, rules));
                    continue;
                }
                Role::Output(rules) => {
                    let written = format_ident!("__written_{position}");
                    let condition = rules.written.as_ref().map_or(quote!(true), |it| quote!(#it));
                    let bind = self.bind_output(param, rules, outputs.len(), &quote!(#written));
                    outputs.push(quote!(let #written: __tiling::bool = #condition; #bind));
                    reports.push(quote!(__frame.report(#ident, #written);));
                    continue;
                }
            };
            stores.push(quote!(let #stored = __preparation.#store;));
            loads.push(quote!(let #ident = #load;));
        }
        quote! {
            #(#stores)*
            ::core::result::Result::Ok(__tiling::run(move |__frame| {
                #(#loads)*
                #(#inputs)*
                #(#checks)*
                #(#outputs)*
                if __frame.only_infers() {
                    #(#reports)*
                    return ::core::result::Result::Ok(());
                }
                #finish
            }))
        }
    }

    fn check_input(&self, param: &Param, rules: &TensorRules) -> TokenStream {
        let dtypes = rules.dtype.as_ref().map(|dtypes| self.dtype_set(dtypes));
        let shape = rules.shape.as_ref().map(|shape| quote!(#shape));
        self.check(param, rules, dtypes, shape)
    }

    /// The rules are evaluated once, for inferring as well as for checking.
    fn bind_output(
        &self,
        param: &Param,
        rules: &TensorRules,
        index: usize,
        written: &TokenStream,
    ) -> TokenStream {
        let (name, Param { ident, ty, .. }) = (param.name(), param);
        let dtypes = rules.dtype.iter().map(|dtypes| self.dtype_set(dtypes));
        let shape = rules.shape.iter();
        let infer = (rules.dtype.is_some() && rules.shape.is_some()).then(|| {
            quote! {
                let (mut __dims, mut __desc) = (::core::option::Option::None, ::core::option::Option::None);
                let __tensors = __tiling::given_or_inferred::<#ty>(
                    __tensors, #name, (__dtypes, __shape), (&mut __dims, &mut __desc),
                )?;
            }
        });
        let check = self.check(
            param,
            rules,
            rules.dtype.as_ref().map(|_| quote!(__dtypes)),
            rules.shape.as_ref().map(|_| quote!(__shape)),
        );
        quote! {
            #(let __dtypes = #dtypes;)*
            #(let __shape = #shape;)*
            let __tensors = __frame.given_output(#index);
            #infer
            let #ident = <#ty as __tiling::Input>::bind(__tensors, #name)?;
            if #written {
                #check
            }
        }
    }

    fn check(
        &self,
        param: &Param,
        rules: &TensorRules,
        dtypes: Option<TokenStream>,
        shape: Option<TokenStream>,
    ) -> TokenStream {
        let (core, name, Param { ident, ty, .. }) = (&self.core, param.name(), param);
        let mut checks = Vec::new();
        if let (Some(dtypes), Some(rule)) = (dtypes, &rules.dtype) {
            let culprits = self.culprits(param, rule);
            checks.push(quote!(check_dtype(__tensor, #dtypes, #culprits)));
        }
        if rules.rank.is_some() {
            let ranks = rules.ranks(core);
            checks.push(quote!(check_rank(__tensor, #ranks, #name)));
        }
        if rules.format.is_some() {
            let formats = rules.formats(core);
            checks.push(quote!(check_format(__tensor, #formats, #name)));
        }
        if rules.nonempty {
            checks.push(quote!(check_nonempty(__tensor, #name)));
        }
        if let (Some(shape), Some(rule)) = (shape, &rules.shape) {
            let culprits = self.culprits(param, rule);
            checks.push(quote!(check_shape(__tensor, #shape, #culprits)));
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
