//! `texture!` and `surface!`: the grammar, then a model that keeps the user's tokens, then the output.

mod constant;
mod emit;
mod grammar;
mod model;
mod parse;

use proc_macro2::TokenStream;

use self::grammar::Grammar;
pub use self::grammar::{SURFACE, TEXTURE};
use crate::crate_path::CratePath;

pub fn expand(grammar: &'static Grammar, input: TokenStream) -> TokenStream {
    let (krate, input) = CratePath::split(input);
    match parse::input(grammar, input) {
        Ok(input) => emit::input(grammar, &krate, &input),
        Err(error) => error.into_compile_error(),
    }
}
