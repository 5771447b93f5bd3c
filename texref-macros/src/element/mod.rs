//! `#[kernel]` and `kernels! { … from crate }`: a model that keeps the user's tokens, then the output for each side.

mod built;
mod checked;
mod cpu;
mod gpu;
mod launch;
mod layout;
mod model;
mod module;
mod parse;

use proc_macro2::TokenStream;
use quote::quote;
use texref_ptx::rust::Header;

use self::model::Kernel;
pub use self::module::crate_kernels;

pub fn kernel(options: TokenStream, function: TokenStream) -> TokenStream {
    let mut kernel = match parse::kernel(options, function.clone()) {
        Ok(kernel) => kernel,
        Err((error, name)) => {
            let stub = match name {
                Some((visibility, name)) => crate::stub::erroneous_type(&visibility, &name, &error),
                None => error.into_compile_error(),
            };
            return quote!(#[allow(dead_code)] #function #[allow(non_camel_case_types)] #stub);
        }
    };
    let header = built::find().map(|built| built.header);
    // Rustdoc is given the types as they were written.
    let documented = items(&kernel, header.as_ref(), &function, &quote!(#[cfg(doc)]));
    let [constants, function] = checked::check_textures(&mut kernel, function);
    let compiled = items(&kernel, header.as_ref(), &function, &quote!(#[cfg(not(doc))]));
    let marker = cpu::marker(&kernel);
    quote!(#documented #constants #compiled #marker)
}

fn items(kernel: &Kernel, header: Option<&Header>, function: &TokenStream, cfg: &TokenStream) -> TokenStream {
    // On the CPU, only inlined code gets the processor's best instructions.
    let has_inline = kernel.attributes.iter().any(|attribute| attribute.path().is_ident("inline"));
    let inline = (!has_inline).then(|| quote!(#[inline(always)]));
    let layout = layout::items(kernel);
    let (on_cpu, launch, entry) =
        (cpu::on_cpu(kernel), header.and_then(|header| launch::method(kernel, header)), gpu::entry(kernel));
    quote! {
        #cfg
        #inline
        #function

        #cfg
        // As any kernel has as many parameters as it needs.
        #[allow(dead_code, unexpected_cfgs, clippy::too_many_arguments)]
        const _: () = {
            #layout
            #[cfg(not(target_arch = "nvptx64"))]
            const _: () = { #on_cpu #launch };
            #[cfg(texref_entries)]
            #entry
        };
    }
}
