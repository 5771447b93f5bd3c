//! The kernel's method on its crate's `Kernels`, and the comparison of its parameters with the PTX's.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::Ident;
use syn::spanned::Spanned;
use texref_ptx::rust::Header;

use super::model::{Kernel, Kind, Parameter};

const FIX: &str =
    "both sides must see the same types, so look for a `cfg` or a feature that differs between them";

/// Nothing, unless the kernel is in the crate's PTX. One under `cfg(test)` is not.
pub fn method(kernel: &Kernel, header: &Header) -> Option<TokenStream> {
    let plain_name = kernel.plain_name();
    let (index, checks) = match header.kernels.iter().position(|(name, _)| *name == plain_name) {
        Some(index) => (index, comparisons(kernel, &header.kernels[index].1)),
        None if header.failure.is_empty() => return None,
        // The module cannot be loaded, and says why.
        None => (0, TokenStream::new()),
    };
    let (Kernel { root, visibility, name, axes, .. }, private) = (kernel, kernel.private());
    let inputs = kernel.given().map(|Parameter { name, kind, .. }| {
        let any = quote!(?::core::marker::Sized);
        match kind {
            Kind::Texture(declaration) => quote!(#name: &(impl #root::launch::Input<#declaration> + #any)),
            Kind::Table(declaration) => quote!(#name: &impl #root::launch::TableInput<#declaration>),
            Kind::Value(ty) => quote!(#name: #ty),
            Kind::Slice(ty) => quote!(#name: &impl #root::launch::SliceInput<#ty>),
            Kind::Output(ty) => quote!(#name: &mut (impl #root::kernel::DeviceOutput<#ty, #axes> + #any)),
            Kind::Frame | Kind::Extent => quote!(#name: &impl #root::kernel::DeviceVideo),
        }
    });
    let preparations = kernel.given().filter_map(|Parameter { name, kind, .. }| {
        let prepared = match kind {
            Kind::Texture(_) => quote!(#root::launch::Input::argument(#name, &mut __launch, 0)),
            Kind::Table(_) => quote!(#root::launch::TableInput::argument(#name, &mut __launch, 0)),
            Kind::Slice(_) => quote!(#root::launch::SliceInput::argument(#name, &mut __launch, 0)),
            Kind::Output(_) => quote!(#root::kernel::DeviceOutput::elements(#name, &mut __launch)),
            Kind::Frame => quote!(#root::kernel::DeviceVideo::planes(#name, &mut __launch)),
            Kind::Value(_) | Kind::Extent => return None,
        };
        Some(quote!(let #name = #prepared?;))
    });
    let fields = kernel.given().map(|parameter @ Parameter { name, kind, .. }| {
        let value = match kind {
            Kind::Texture(_) => quote!(#private::handle_of(&#name)),
            Kind::Table(_) => quote!(#private::table_of(&#name)),
            Kind::Slice(ty) => quote!(#private::span_of::<#ty>(&#name)?),
            Kind::Output(_) => quote!(#name.target),
            Kind::Frame => quote!(#name.frame),
            Kind::Value(_) | Kind::Extent => quote!(#name),
        };
        let field = parameter.field();
        quote!(#field: #value)
    });
    let arguments = kernel.given().filter_map(|Parameter { name, kind, .. }| match kind {
        Kind::Value(_) | Kind::Extent => None,
        Kind::Output(_) => Some(quote!(&#name.argument)),
        Kind::Frame => Some(quote!(&#name.arguments[0], &#name.arguments[1], &#name.arguments[2])),
        _ => Some(quote!(&#name)),
    });
    let docs = kernel.attributes.iter().filter(|attribute| attribute.path().is_ident("doc"));
    // If it is missing, the compiler quotes this name.
    let (own_crate, module) = (quote!(crate), Ident::new(super::module::ALIAS, name.span()));
    let extent = kernel.common_extent();
    Some(quote! {
        #checks
        #[allow(non_local_definitions)]
        impl #own_crate::#module {
            #(#docs)*
            ///
            /// Queues the kernel for each element of the outputs, after conflicting uses of its memory on any stream.
            #visibility fn #name(
                &self,
                stream: &#private::Arc<#root::cudarc::driver::CudaStream>,
                #(#inputs),*
            ) -> #root::Result<()> {
                let mut __launch = self.0.launch(#index, stream)?;
                #(#preparations)*
                #extent
                let __parameters = __Parameters { extent: __extent, #(#fields),* };
                // The numbers of the parameters were compared with the PTX's, so the kernel takes this struct.
                unsafe { #private::launch_over(__launch, __extent, &__parameters, &[#(#arguments),*]) }
            }
        }
    })
}

/// A constant for each parameter, which fails where the PTX has another number.
fn comparisons(kernel: &Kernel, built: &[u64]) -> TokenStream {
    let name = kernel.plain_name();
    let position = (kernel.name.span(), format!("the PTX of `{name}` was built for another position; {FIX}"));
    let parameters = kernel.given().zip(built.iter().skip(1)).map(|(parameter, &number)| {
        let (written, was) = (parameter.written.to_token_stream().to_string(), describe(number));
        let written = written.replace(' ', "").replace("&mut", "&mut ").replace(';', "; ");
        (
            parameter.written.span(),
            format!("the PTX of `{name}` was built for {was}, which `{written}` is not; {FIX}"),
        )
    });
    if built.len() != kernel.given().count() + 1 {
        let message = format!("the PTX of `{name}` was built for other parameters; {FIX}");
        return syn::Error::new(kernel.name.span(), message).into_compile_error();
    }
    let compare = |(index, (span, message)): (usize, (_, String))| {
        let number = built[index];
        quote_spanned!(span=> const _: () = if __NUMBERS[#index] != #number { ::core::panic!("{}", #message) };)
    };
    std::iter::once(position).chain(parameters).enumerate().map(compare).collect()
}

fn describe(number: u64) -> String {
    match texref_types::device::Role::data_of(number) {
        Some([size, alignment]) => format!("data of {size} bytes that is aligned to {alignment}"),
        None => "another declaration or kind of parameter".into(),
    }
}
