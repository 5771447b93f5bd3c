//! The macros behind the `texref` crate. Depend on that one.
//!
//! They know only grammar. The rules are traits in `texref-types`, which the compiler checks at the user's tokens.
//! Each macro takes `$crate` as its first token, so that it survives a renamed dependency.

mod attributes;
mod crate_path;
mod declare;
mod element;
mod kernels;
mod stub;
mod suggest;

use proc_macro::{Literal, TokenStream, TokenTree};

/// Implements `texref::texture!`.
#[proc_macro]
pub fn texture(input: TokenStream) -> TokenStream {
    declare::expand(&declare::TEXTURE, input.into()).into()
}

/// The table of keys in the docs of `texref::texture!`, as a string.
#[proc_macro]
pub fn texture_keys(_: TokenStream) -> TokenStream {
    TokenTree::from(Literal::string(&declare::TEXTURE.table())).into()
}

/// Implements `texref::surface!`.
#[proc_macro]
pub fn surface(input: TokenStream) -> TokenStream {
    declare::expand(&declare::SURFACE, input.into()).into()
}

/// Implements `texref::kernels!`.
#[proc_macro]
pub fn kernels(input: TokenStream) -> TokenStream {
    kernels::expand(input.into()).into()
}

/// Makes a function for one element into a kernel, which runs on the GPU and on the CPU.
#[proc_macro_attribute]
pub fn kernel(options: TokenStream, function: TokenStream) -> TokenStream {
    element::kernel(options.into(), function.into()).into()
}

/// Implements `texref::kernels!` for `from crate`.
#[proc_macro]
pub fn crate_kernels(input: TokenStream) -> TokenStream {
    element::crate_kernels(input.into()).into()
}
