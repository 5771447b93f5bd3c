//! The kernel's entry in the PTX.

use proc_macro2::TokenStream;
use quote::quote;

use super::model::{Kernel, Kind, Parameter};

pub fn entry(kernel: &Kernel) -> TokenStream {
    let (root, private, axes, name) = (&kernel.root, kernel.private(), kernel.axes, kernel.plain_name());
    let count = kernel.given().count() + 1;
    let (symbol, comment) = (texref_ptx::rust::symbol(&name), texref_ptx::rust::kernel_comment(&name, count));
    let numbers = (0..count).map(|index| quote!(const __NUMBERS[#index]));
    // The launch has made each field for what is done with it here. None of the user's tokens is in these blocks.
    let preparations = kernel.given().map(|parameter @ Parameter { name, kind, .. }| {
        let field = parameter.field();
        match kind {
            Kind::Texture(_) => quote! {
                let #name = #root::kernel::Tex::new(unsafe { #private::gpu::Unit::new(__parameters.#field) });
            },
            Kind::Table(_) => {
                quote!(let #name = #root::kernel::Table::new(unsafe { __parameters.#field.slice() });)
            }
            Kind::Value(_) => quote!(let #name = __parameters.#field;),
            Kind::Slice(ty) => quote!(let #name: &[#ty] = unsafe { __parameters.#field.slice() };),
            Kind::Output(ty) => quote!(let mut #name: #ty = unsafe { __parameters.#field.load(__position) };),
            Kind::Frame | Kind::Extent => quote! {
                let #name = #root::kernel::Video::new(unsafe { __parameters.#field.planes() });
            },
        }
    });
    let call = kernel.call(|Parameter { name, kind, .. }| match kind {
        Kind::Output(_) => quote!(&mut #name),
        _ => quote!(#name),
    });
    let stores = kernel.outputs().map(|parameter| {
        let (name, field) = (&parameter.name, parameter.field());
        quote!(unsafe { __parameters.#field.store(__position, #name) };)
    });
    quote! {
        #[unsafe(export_name = #symbol)]
        unsafe extern "ptx-kernel" fn __entry(__parameters: __Parameters) {
            unsafe { ::core::arch::asm!(#comment, #(#numbers,)* options(nomem, nostack)) };
            let __extent = __parameters.extent;
            let ::core::option::Option::Some(__position) = (unsafe { #private::gpu::position::<#axes>(__extent) })
            else {
                return;
            };
            #(#preparations)*
            #call;
            #(#stores)*
        }
    }
}
