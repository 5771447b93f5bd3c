//! Which expressions `cargo check` can evaluate. Only their tokens can tell, so any doubt leaves them to the run.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::{Path, Token};

/// Whether it is arithmetic on literals, a constant's name, or an array of those.
pub fn is_constant(expression: &TokenStream) -> bool {
    match &expression.clone().into_iter().collect::<Vec<_>>()[..] {
        [TokenTree::Group(group)] if group.delimiter() != Delimiter::Brace => {
            let tokens: Vec<_> = group.stream().into_iter().collect();
            let is_separator = |token: &TokenTree| matches!(token, TokenTree::Punct(mark) if matches!(mark.as_char(), ',' | ';'));
            tokens.split(is_separator).all(|element| is_constant(&element.iter().cloned().collect()))
        }
        _ => has_only_literals(expression.clone()) || is_name(expression.clone()),
    }
}

fn has_only_literals(tokens: TokenStream) -> bool {
    tokens.into_iter().all(|token| match token {
        TokenTree::Literal(_) | TokenTree::Punct(_) => true,
        TokenTree::Group(group) => has_only_literals(group.stream()),
        TokenTree::Ident(_) => false,
    })
}

/// A declaration sees no variables, so a name is a constant or a static. The check is an item, which has no `Self`.
fn is_name(tokens: TokenStream) -> bool {
    let name = |input: ParseStream| {
        input.parse::<Option<Token![-]>>()?;
        input.call(Path::parse_mod_style)
    };
    name.parse2(tokens).is_ok_and(|path| path.segments[0].ident != "Self")
}
