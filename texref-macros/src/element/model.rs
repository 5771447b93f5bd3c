//! What `#[kernel]` was given, with the user's tokens.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Attribute, Ident, Path, Type, Visibility};

pub struct Kernel {
    /// The path of the `texref` crate.
    pub root: Path,
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub name: Ident,
    /// The first parameter, as written.
    pub position: TokenStream,
    pub axes: usize,
    /// Whether its position is a bare `u32`.
    pub is_position_bare: bool,
    /// Those after the position.
    pub parameters: Vec<Parameter>,
}

pub struct Parameter {
    /// Its name in `on_cpu` and in the launch, which hides no item of the user's.
    pub name: Ident,
    /// All that stands before its colon.
    pub pattern: TokenStream,
    pub index: usize,
    pub kind: Kind,
    /// The type as written.
    pub written: Type,
}

pub enum Kind {
    /// `Extent<N>`, which the launch supplies.
    Extent,
    Frame,
    /// With the declaration.
    Texture(Type),
    Table(Type),
    /// With the type of the data.
    Value(Type),
    Slice(Type),
    Output(Type),
}

impl Kernel {
    pub fn plain_name(&self) -> String {
        self.name.unraw().to_string()
    }

    pub fn private(&self) -> TokenStream {
        let root = &self.root;
        quote!(#root::__private)
    }

    /// Those that a caller gives.
    pub fn given(&self) -> impl Iterator<Item = &Parameter> + Clone {
        self.parameters.iter().filter(|parameter| !matches!(parameter.kind, Kind::Extent))
    }

    pub fn outputs(&self) -> impl DoubleEndedIterator<Item = &Parameter> + Clone {
        self.parameters.iter().filter(|parameter| matches!(parameter.kind, Kind::Output(_)))
    }

    /// The call for one element, where `__position` and `__extent` are known.
    pub fn call(&self, argument: impl Fn(&Parameter) -> TokenStream) -> TokenStream {
        let (root, name) = (&self.root, &self.name);
        let position = if self.is_position_bare { quote!(__position[0]) } else { quote!(__position) };
        let arguments = self.parameters.iter().map(|parameter| match parameter.kind {
            Kind::Extent => quote!(#root::kernel::Extent(__extent)),
            _ => argument(parameter),
        });
        quote!(#name(#position, #(#arguments),*))
    }

    /// The statement that finds `__extent`, where each output's name holds something with an `extent`.
    pub fn common_extent(&self) -> TokenStream {
        let (private, kernel) = (self.private(), self.plain_name());
        let mut outputs = self.outputs().map(|Parameter { name, .. }| {
            let text = name.unraw().to_string();
            quote!((#text, #name.extent))
        });
        let first = outputs.next();
        quote!(let __extent = #private::common_extent(#kernel, #first, &[#(#outputs),*])?;)
    }
}

impl Parameter {
    /// Its field among the kernel's parameters.
    pub fn field(&self) -> Ident {
        format_ident!("field_{}", self.index)
    }

    /// The constant that shows its data to be plain.
    pub fn witness(&self) -> Ident {
        format_ident!("__IS_DATA_{}", self.index, span = Span::call_site())
    }
}
