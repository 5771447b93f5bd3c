//! Tokens to the model. The function's body stays tokens, which the compiler reads.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{
    Attribute, Error, Expr, ExprLit, GenericArgument, Ident, Lit, Path, PathArguments, Result, Token, Type,
    Visibility, parenthesized, parse_quote, token,
};

use super::model::{Kernel, Kind, Parameter};

const POSITION: &str =
    "a kernel's first parameter is its element's position: `[u32; 2]`, `[u32; 3]`, or for one axis `u32`";

/// After an error, it also gives the function's name, if it got that far.
pub fn kernel(
    options: TokenStream,
    function: TokenStream,
) -> std::result::Result<Kernel, (Error, Option<(Visibility, Ident)>)> {
    let mut named = None;
    let parser = |input: ParseStream| {
        let (attributes, visibility) = (input.call(Attribute::parse_outer)?, input.parse::<Visibility>()?);
        let qualifier = (!input.peek(Token![fn])).then(|| input.span());
        while !input.peek(Token![fn]) {
            input
                .parse::<TokenTree>()
                .map_err(|_| Error::new(Span::call_site(), "`#[kernel]` goes on a function"))?;
        }
        let (_, name) = (input.parse::<Token![fn]>()?, input.parse::<Ident>()?);
        named = Some((visibility.clone(), name.clone()));
        if let Some(span) = qualifier {
            return Err(Error::new(
                span,
                "a kernel is a plain `fn`, since its launch is safe and it runs to its end",
            ));
        }
        if !name.to_string().is_ascii() {
            return Err(Error::new(
                name.span(),
                "a kernel's name must be ASCII, as PTX has no other letters",
            ));
        }
        if input.peek(Token![<]) {
            return Err(input.error(
                "a kernel cannot be generic, since its PTX is built once; call a generic function from a kernel for \
                 each type",
            ));
        }
        let list;
        let parentheses = parenthesized!(list in input);
        if !input.peek(token::Brace) && !input.peek(Token![where]) {
            return Err(
                input.error("a kernel returns nothing; write its result to a parameter `out: &mut T`")
            );
        }
        input.parse::<TokenStream>()?;

        let mut written = list.parse_terminated(parameter, Token![,])?.into_iter();
        let (_, pattern, position) =
            written.next().ok_or_else(|| Error::new(parentheses.span.join(), POSITION))?;
        let (axes, is_position_bare) =
            axes(&position).ok_or_else(|| Error::new_spanned(&position, POSITION))?;
        let parameters = written.zip(1..).map(|((name, pattern, written), index)| {
            let name = name.unwrap_or_else(|| format_ident!("parameter_{index}"));
            Ok(Parameter { name: hygienic(name), pattern, index, kind: kind(&written)?, written })
        });
        let parameters = parameters.collect::<Result<_>>()?;
        let kernel = Kernel {
            root: root.parse2(options)?,
            attributes,
            visibility,
            name,
            position: quote!(#pattern: #position),
            axes,
            is_position_bare,
            parameters,
        };
        if kernel.outputs().next().is_none() {
            let message =
                "a kernel needs an output such as `out: &mut f32`, whose extent is that of the launch";
            return Err(Error::new(kernel.name.span(), message));
        }
        Ok(kernel)
    };
    parser.parse2(function).map_err(|error| (error, named))
}

fn root(input: ParseStream) -> Result<Path> {
    if input.is_empty() {
        return Ok(parse_quote!(::texref));
    }
    let expected = |_| input.error("the only option is `crate = path`, for a texref that is renamed");
    input.parse::<Token![crate]>().map_err(expected)?;
    input.parse::<Token![=]>()?;
    input.parse()
}

fn hygienic(mut name: Ident) -> Ident {
    name.set_span(Span::mixed_site().located_at(name.span()));
    name
}

/// Its name if its pattern is no more, all that stands before its colon, and its type.
fn parameter(input: ParseStream) -> Result<(Option<Ident>, TokenStream, Type)> {
    let attributes = input.call(Attribute::parse_outer)?;
    if let Some(cfg) = attributes.iter().find(|attribute| attribute.path().is_ident("cfg")) {
        let message = "both sides of a kernel need the same parameters; put `cfg` on the kernel";
        return Err(Error::new_spanned(cfg, message));
    }
    let (start, mut pattern) = (input.span(), TokenStream::new());
    while input.peek(Token![::]) || !input.peek(Token![:]) {
        if input.is_empty() || input.peek(Token![,]) {
            return Err(Error::new(
                start,
                "a kernel is a free function, and each of its parameters has a type",
            ));
        }
        match input.parse::<Option<Token![::]>>()? {
            Some(separator) => separator.to_tokens(&mut pattern),
            None => input.parse::<TokenTree>()?.to_tokens(&mut pattern),
        }
    }
    input.parse::<Token![:]>()?;
    let name = |input: ParseStream| input.parse::<Option<Token![mut]>>().and_then(|_| input.parse());
    Ok((name.parse2(pattern.clone()).ok(), quote!(#(#attributes)* #pattern), input.parse()?))
}

/// A type from a macro's `$ty` comes in a group.
fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(group) => bare(&group.elem),
        _ => ty,
    }
}

fn axes(position: &Type) -> Option<(usize, bool)> {
    let is_u32 = |ty| matches!(bare(ty), Type::Path(path) if path.path.is_ident("u32"));
    let Type::Array(array) = bare(position) else { return is_u32(position).then_some((1, true)) };
    let length = if let Expr::Group(group) = &array.len { &*group.expr } else { &array.len };
    let Expr::Lit(ExprLit { lit: Lit::Int(length), .. }) = length else { return None };
    let axes = length.base10_parse().ok().filter(|axes| (1..=3).contains(axes) && is_u32(&array.elem))?;
    Some((axes, false))
}

fn kind(written: &Type) -> Result<Kind> {
    let refuse = |message| Err(Error::new_spanned(written, message));
    match bare(written) {
        Type::Reference(borrow) => match (&borrow.lifetime, borrow.mutability, bare(&borrow.elem)) {
            (Some(lifetime), ..) if lifetime.ident != "_" => {
                refuse("a kernel borrows only for its call; leave out the lifetime")
            }
            (_, None, Type::Slice(slice)) => Ok(Kind::Slice((*slice.elem).clone())),
            (_, Some(_), Type::Slice(_)) => refuse(
                "a kernel writes only its own element, so that no two threads race; take `&mut T`, or write \
                 scattered elements in CUDA C++",
            ),
            (_, Some(_), element) => Ok(Kind::Output(element.clone())),
            (_, None, _) => {
                refuse("a kernel borrows only slices; take a texture as `Tex<Name>`, and plain data by value")
            }
        },
        Type::ImplTrait(_) => refuse("a kernel cannot be generic, since its PTX is built once"),
        Type::Path(path) => {
            let last =
                path.path.segments.last().ok_or_else(|| Error::new(written.span(), "expected a type"))?;
            let arguments = match &last.arguments {
                PathArguments::AngleBracketed(arguments) => Vec::from_iter(&arguments.args),
                _ => Vec::new(),
            };
            let declaration = arguments.iter().find_map(|argument| match argument {
                GenericArgument::Type(ty) => Some(ty.clone()),
                _ => None,
            });
            Ok(match (last.ident.to_string().as_str(), declaration) {
                ("Tex", Some(declaration)) => Kind::Texture(declaration),
                ("Table", Some(declaration)) => Kind::Table(declaration),
                ("Video", None) => Kind::Frame,
                ("Extent", _) if !arguments.is_empty() => Kind::Extent,
                _ => Kind::Value(written.clone()),
            })
        }
        _ => Ok(Kind::Value(written.clone())),
    }
}
