//! `on_cpu`, which runs the kernel over twins and host memory.

use proc_macro2::TokenStream;
use quote::quote;

use super::model::{Kernel, Kind, Parameter};

/// The type that has the function's name, and holds `on_cpu`.
pub fn marker(kernel: &Kernel) -> TokenStream {
    let Kernel { visibility, name, .. } = kernel;
    let summary = format!("Runs the kernel [`{0}`](fn@{0}) on the CPU.", kernel.plain_name());
    quote! {
        #[doc = #summary]
        #[allow(dead_code, non_camel_case_types)]
        #visibility enum #name {}
    }
}

pub fn on_cpu(kernel: &Kernel) -> TokenStream {
    let (Kernel { root, visibility, name, axes, .. }, private) = (kernel, kernel.private());
    let inputs = kernel.given().map(|Parameter { name, kind, .. }| match kind {
        Kind::Texture(declaration) => quote!(#name: &#root::HostOf<'_, #declaration>),
        Kind::Table(declaration) => quote! {
            #name: impl ::core::iter::IntoIterator<
                Item: ::core::convert::Into<::core::option::Option<&'twins #root::HostOf<'twins, #declaration>>>,
            >
        },
        Kind::Value(ty) => quote!(#name: #ty),
        Kind::Slice(ty) => quote!(#name: &[#ty]),
        Kind::Output(ty) => quote!(#name: &mut (impl #root::kernel::HostOutput<#ty, #axes> + ?::core::marker::Sized)),
        Kind::Frame | Kind::Extent => quote!(#name: &#root::video::HostFrame<'_, impl #root::video::FrameFormat>),
    });
    let preparations = kernel.given().map(|parameter @ Parameter { name, kind, .. }| {
        let witness = parameter.witness();
        match kind {
            Kind::Texture(declaration) => {
                quote!(let #name = #root::kernel::Tex::<#declaration>::of_twin(#name)?;)
            }
            Kind::Table(declaration) => {
                quote!(let #name = #root::kernel::Table::<#declaration>::slots(#name)?;)
            }
            Kind::Value(_) => quote!(let #name = #witness.value(&#name);),
            Kind::Slice(_) => quote!(let #name = #witness.slice(#name);),
            Kind::Output(_) => quote!(let #name = #root::kernel::HostOutput::elements(#name)?;),
            Kind::Frame | Kind::Extent => {
                quote!(let #name = #root::kernel::Video::new(#private::units_of(#name)?);)
            }
        }
    });
    let nested = |each: fn(&Parameter) -> TokenStream| {
        kernel.outputs().rev().map(each).reduce(|rest, first| quote!((#first, #rest)))
    };
    let pattern = nested(|Parameter { name, .. }| quote!(#name));
    let outputs = nested(|parameter| {
        let (name, witness) = (&parameter.name, parameter.witness());
        quote!(#witness.outputs(#name.elements))
    });
    let call = kernel.call(|Parameter { name, kind, .. }| match kind {
        Kind::Value(_) | Kind::Slice(_) => quote!(#name.get()),
        Kind::Table(_) => quote!(#root::kernel::Table::new(&#name)),
        _ => quote!(#name),
    });
    let extent = kernel.common_extent();
    let lifetime =
        kernel.given().any(|parameter| matches!(parameter.kind, Kind::Table(_))).then(|| quote!(<'twins>));
    quote! {
        impl #name {
            /// Runs the kernel for each element of the outputs, and gives the bits that a GPU would. With texref's
            /// feature `rayon`, it uses the current thread pool.
            #visibility fn on_cpu #lifetime(#(#inputs),*) -> #root::Result<()> {
                #(#preparations)*
                #extent
                let __outputs = #outputs;
                #private::run_on_cpu(__extent, __outputs, #[inline(always)] move |__position, #pattern| #call);
                ::core::result::Result::Ok(())
            }
        }
    }
}
