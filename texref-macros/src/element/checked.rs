//! Makes a name that is no declared texture one error, by putting a checked type in its place. See src/checked.rs of
//! `texref`.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{GenericArgument, PathArguments, Type};

use super::model::{Kernel, Kind};

/// Checks each declaration in the model, and returns the function with the same in its signature.
pub fn check_textures(kernel: &mut Kernel, function: TokenStream) -> TokenStream {
    let private = kernel.private();
    let mut parameters = kernel.position.clone();
    for parameter in &mut kernel.parameters {
        let mut written = parameter.written.clone();
        if let Kind::Texture(declaration) | Kind::Table(declaration) = &mut parameter.kind {
            let span = declaration.span();
            // Errors are merged only if they are at the same place.
            let private = TokenStream::from_iter(private.clone().into_iter().map(|mut token| {
                token.set_span(token.span().located_at(span));
                token
            }));
            *declaration = Type::Verbatim(quote_spanned! {span=>
                #private::CheckedTexture<#declaration, { #private::texture_number::<#declaration>() }>
            });
            replace_argument(&mut written, declaration);
        }
        let pattern = &parameter.pattern;
        parameters.extend(quote!(, #pattern: #written));
    }

    let mut tokens = Vec::from_iter(function);
    let keyword = tokens.iter().position(|token| matches!(token, TokenTree::Ident(word) if word == "fn"));
    if let Some(TokenTree::Group(list)) = keyword.and_then(|keyword| tokens.get_mut(keyword + 2)) {
        let span = list.span();
        *list = Group::new(Delimiter::Parenthesis, parameters);
        list.set_span(span);
    }
    TokenStream::from_iter(tokens)
}

fn replace_argument(ty: &mut Type, declaration: &Type) {
    let Type::Path(path) = ty else { return };
    let Some(PathArguments::AngleBracketed(list)) = path.path.segments.last_mut().map(|last| &mut last.arguments)
    else {
        return;
    };
    if let Some(argument) = list.args.iter_mut().find(|argument| matches!(argument, GenericArgument::Type(_))) {
        *argument = GenericArgument::Type(declaration.clone());
    }
}
