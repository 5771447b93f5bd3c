//! `kernels! { pub Kernels from crate }`: the type that loads a crate's PTX. Each `#[kernel]` adds a method to it.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Error, Ident, Visibility};

use super::built::{self, Built};
use crate::crate_path::CratePath;

/// How each kernel names the type. It is worded for the error of a crate that lacks it.
pub const ALIAS: &str = "the_type_of_kernels_from_crate";

pub fn crate_kernels(input: TokenStream) -> TokenStream {
    let (krate, input) = CratePath::split(input);
    let head = |input: ParseStream| {
        Ok((input.call(Attribute::parse_outer)?, input.parse::<Visibility>()?, input.parse::<Ident>()?))
    };
    let (attributes, visibility, name) = match head.parse2(input) {
        Ok(head) => head,
        Err(error) => return error.into_compile_error(),
    };
    let root = krate.at(Span::call_site());
    let on_host = quote!(#[cfg(not(target_arch = "nvptx64"))]);
    match built::find() {
        Some(built) => {
            let (load, alias) = (load(&krate, &built), Ident::new(ALIAS, Span::call_site()));
            quote! {
                #on_host
                #(#attributes)*
                #[derive(::core::fmt::Debug)]
                #visibility struct #name(#root::__private::Module);

                #on_host
                #[allow(dead_code, non_camel_case_types)]
                type #alias = #name;

                #on_host
                impl #name {
                    /// Loads the crate's kernels, whose PTX is part of the program. It needs only the driver.
                    pub fn load(
                        context: &#root::__private::Arc<#root::cudarc::driver::CudaContext>,
                    ) -> #root::Result<Self> {
                        #load
                    }
                }
            }
        }
        None => {
            let message = "no build script has compiled this library's kernels; add a build.rs that calls \
                           `texref_build::RustKernels`, and keep this line in the library's root file";
            let stub = crate::stub::erroneous_type(&visibility, &name, &Error::new(name.span(), message));
            quote!(#on_host #stub)
        }
    }
}

fn load(krate: &CratePath, Built { variable, header }: &Built) -> TokenStream {
    let root = krate.at(Span::call_site());
    if header.failure.is_empty() {
        let names = header.kernels.iter().map(|(name, _)| name);
        return quote! {
            let ptx = ::core::include_str!(::core::env!(#variable));
            #root::__private::Module::from_rust(context, ::core::env!("CARGO_PKG_NAME"), ptx, &[#(#names),*]).map(Self)
        };
    }
    // A mistake in a kernel is most often one on the host too, and should be reported once, at its place. So the GPU's
    // failure comes as a lint, which the compiler runs only if it has found no error. Cargo silences the lints of a
    // dependency, and the constant stops that build instead.
    let log =
        format!("the kernels compile for the host, but not for the GPU:\n{}", header.failure.join("\n"));
    quote! {
        #[must_use = #log]
        struct FailedBuildForTheGpu;
        #[deny(unused_must_use)]
        (|| FailedBuildForTheGpu)();
        let _ = context;
        const { ::core::panic!("{}", #log) }
    }
}
