//! Makes a name that is no declared texture one error, by putting a checked type in its place. See src/checked.rs of
//! `texref`.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::{GenericArgument, PathArguments, Type};

use super::model::{Kernel, Kind};

/// Checks each declaration in the model, and returns the constants that do it, and the function with the same in its
/// signature.
pub fn check_textures(kernel: &mut Kernel, function: TokenStream) -> [TokenStream; 2] {
    let (private, name) = (kernel.private(), kernel.plain_name());
    let (mut constants, mut parameters) = (TokenStream::new(), kernel.position.clone());
    for parameter in &mut kernel.parameters {
        let mut written = parameter.written.clone();
        if let Kind::Texture(declaration) | Kind::Table(declaration) = &mut parameter.kind {
            let number = format_ident!("__{name}_texture_{}", parameter.index);
            constants.extend(quote! {
                #[allow(non_upper_case_globals)]
                const #number: usize = #private::texture_number::<#declaration>();
            });
            *declaration = Type::Verbatim(quote!(#private::CheckedTexture<#declaration, { #number }>));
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
    [constants, TokenStream::from_iter(tokens)]
}

fn replace_argument(ty: &mut Type, declaration: &Type) {
    let Type::Path(path) = ty else { return };
    let Some(PathArguments::AngleBracketed(list)) =
        path.path.segments.last_mut().map(|last| &mut last.arguments)
    else {
        return;
    };
    if let Some(argument) = list.args.iter_mut().find(|argument| matches!(argument, GenericArgument::Type(_)))
    {
        *argument = GenericArgument::Type(declaration.clone());
    }
}
