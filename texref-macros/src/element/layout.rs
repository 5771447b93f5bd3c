//! What both sides compile: the checks of the parameters, their struct, and their numbers.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::model::{Kernel, Kind};

pub fn items(kernel: &Kernel) -> TokenStream {
    let (private, axes) = (kernel.private(), kernel.axes);
    let witnesses = kernel.given().filter_map(|parameter| {
        let (Kind::Value(ty) | Kind::Slice(ty) | Kind::Output(ty)) = &parameter.kind else { return None };
        let name = parameter.witness();
        Some(quote!(const #name: #private::device::IsData<#ty> = #private::device::is_data::<#ty>();))
    });
    let fields = kernel.given().map(|parameter| {
        let ty = match &parameter.kind {
            Kind::Value(ty) => quote!(#ty),
            Kind::Slice(_) | Kind::Table(_) => quote!(#private::device::DeviceSpan),
            Kind::Output(_) => quote!(#private::device::DeviceTarget),
            Kind::Frame => quote!(#private::device::DeviceFrame),
            Kind::Texture(_) | Kind::Extent => quote!(#private::DeviceHandle),
        };
        let field = parameter.field();
        quote!(#field: #ty)
    });
    let numbers = kernel.given().map(|parameter| {
        let (role, witness) = (quote!(#private::device::Role), parameter.witness());
        match &parameter.kind {
            Kind::Value(_) => quote!(#role::Value.of_data(#witness)),
            Kind::Slice(_) => quote!(#role::Slice.of_data(#witness)),
            Kind::Output(_) => quote!(#role::Output.of_data(#witness)),
            Kind::Texture(declaration) => quote!(#role::Texture.of_texture::<#declaration>()),
            Kind::Table(declaration) => quote!(#role::Table.of_texture::<#declaration>()),
            Kind::Frame | Kind::Extent => quote!(#role::Frame.of(0)),
        }
    });
    let count = kernel.given().count() + 1;
    let refusal = quote!(#private::device::parameters_refusal::<__Parameters>());
    let check = quote_spanned! {kernel.name.span()=>
        const _: () = if let ::core::option::Option::Some(__why) = #refusal { ::core::panic!("{}", __why) };
    };
    quote! {
        #(#witnesses)*
        #[repr(C)]
        struct __Parameters { extent: [u32; #axes], #(#fields),* }
        const __NUMBERS: [u64; #count] = [#private::device::Role::Position.of(#axes as u64), #(#numbers),*];
        #check
    }
}
