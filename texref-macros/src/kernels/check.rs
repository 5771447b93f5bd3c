//! Checks kernels against a `.ptx` file. What needs a declaration's contents is left to the compiler, as constants.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Error;
use syn::spanned::Spanned;
use texref_ptx::Evidence;

use super::model::{Kernel, Parameter};
use super::tokens::{option, private};
use crate::crate_path::CratePath;

/// `kinds` are expressions for the parameters' kinds.
pub fn kernel(
    krate: &CratePath,
    ptx: &texref_ptx::Module,
    kernel: &Kernel,
    kinds: &[TokenStream],
) -> TokenStream {
    let words: Vec<_> = kernel.parameters.iter().map(|one| (one.plain_name(), one.written())).collect();
    let parameters = kernel.parameters.iter().zip(&words);
    let parameters: Vec<_> = parameters
        .map(|(one, (name, ty))| texref_ptx::Parameter { name, ty, reference: one.reference.as_deref() })
        .collect();
    match ptx.inspect(&kernel.link_name, &parameters) {
        Ok(evidence) => {
            let all = kernel.parameters.iter().zip(&evidence).zip(kinds);
            all.map(|((parameter, evidence), kind)| assertion(krate, parameter, evidence, kind)).collect()
        }
        Err(mismatch) => {
            let culprit = mismatch.parameter.map_or(&kernel.name, |index| &kernel.parameters[index].name);
            Error::new(culprit.span(), mismatch.message).into_compile_error()
        }
    }
}

fn assertion(
    krate: &CratePath,
    parameter: &Parameter,
    evidence: &Evidence,
    kind: &TokenStream,
) -> TokenStream {
    let Evidence { subject, ty, bytes, place, untyped_normalized, has_dead_code, accesses } = evidence;
    let span = parameter.ty.span();
    let (private, bytes) = (private(krate, span), option(*bytes));
    let accesses = accesses.iter().map(|(opcode, place)| quote!((#opcode, #place)));
    let usage = quote!(#private::PtxUsage {
        subject: #subject,
        ty: #ty,
        bytes: #bytes,
        place: #place,
        untyped_normalized: #untyped_normalized,
        has_dead_code: #has_dead_code,
        accesses: &[#(#accesses),*],
    });
    // An item, because `cargo check` does not evaluate an inline `const` block.
    quote_spanned! {span=>
        const _: () = if let ::core::option::Option::Some(why) = (#usage).check(#kind.declared()) {
            ::core::panic!("{}", why.as_str())
        };
    }
}
