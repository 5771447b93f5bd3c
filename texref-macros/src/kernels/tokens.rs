//! Tokens that the output and its checks share.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use crate::crate_path::CratePath;

pub fn private(krate: &CratePath, span: Span) -> TokenStream {
    let krate = krate.at(span);
    quote_spanned!(span=> #krate::__private)
}

pub fn option(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}
