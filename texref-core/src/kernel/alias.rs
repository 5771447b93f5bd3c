//! A signature as a type of `texref.cuh`.

use crate::check::name;
use crate::vocabulary::*;
use crate::{Result, SurfaceSignature, TextureSignature};

impl TextureSignature {
    /// The line of CUDA C++ that gives this texture's device type the name `name`.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidName`](crate::Error::InvalidName) unless `name` is an identifier.
    pub fn cuda_alias(&self, name: &str) -> Result<String> {
        let options = [
            ("texref::Normalized", self.coords == CoordMode::Normalized),
            ("texref::Linear", self.filter == FilterMode::Linear),
            ("texref::NormalizedFloat", self.read == ReadMode::NormalizedFloat),
            ("texref::Srgb", self.read == ReadMode::Srgb),
            ("texref::Mipmapped", self.mipmapped),
            ("texref::Gather", self.gather),
        ];
        let options: Vec<_> = options.into_iter().filter_map(|(option, on)| on.then_some(option)).collect();
        let options = if options.is_empty() { "0".into() } else { options.join(" | ") };
        alias(name, "Texture", self.format, self.shape, &options)
    }
}

impl SurfaceSignature {
    /// Like [`TextureSignature::cuda_alias`].
    pub fn cuda_alias(&self, name: &str) -> Result<String> {
        alias(name, "Surface", self.format, self.shape, &format!("texref::{:?}", self.boundary))
    }
}

fn alias(name: &str, template: &str, format: Format, shape: ShapeKind, options: &str) -> Result<String> {
    name::symbol(name)?;
    let (scalar, vector) = match format.scalar() {
        ScalarKind::U8 => ("unsigned char", "uchar"),
        ScalarKind::I8 => ("signed char", "char"),
        ScalarKind::U16 => ("unsigned short", "ushort"),
        ScalarKind::I16 => ("short", "short"),
        ScalarKind::U32 => ("unsigned", "uint"),
        ScalarKind::I32 => ("int", "int"),
        ScalarKind::F16 => ("texref::f16", "texref::f16x"),
        ScalarKind::F32 => ("float", "float"),
    };
    let texel = if format.channels() == 1 { scalar.into() } else { format!("{vector}{}", format.channels()) };
    Ok(format!("using {name} = texref::{template}<{texel}, texref::{shape:?}, {options}>;\n"))
}
