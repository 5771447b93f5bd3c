//! A kernel's signature as data, and its check against PTX.

use texref_ptx::{Boundary, Declared, Evidence, Geometry, Reads};

use super::element::{Element, Number};
use crate::rules::{ExclusiveParameter, KernelValue, SharedParameter, WorksOnReference};
use crate::vocabulary::{BoundaryMode, ReadMode, ScalarKind, ShapeKind};
use crate::{Error, Result, Surface, SurfaceSignature, Texture, TextureSignature};

/// The size of `texref::Table`.
const TABLE_BYTES: usize = 16;

/// One `fn` of `kernels!`.
#[derive(Debug)]
pub struct Signature {
    /// The kernel's name in the module.
    pub name: &'static str,
    /// In the order written, references included.
    pub parameters: &'static [Parameter],
}

/// One parameter of a [`Signature`].
#[derive(Debug)]
pub struct Parameter {
    /// Its name in Rust.
    pub name: &'static str,
    /// Its type, as written.
    pub ty: &'static str,
    /// The name that its declaration gets in a `.cu` file.
    pub alias: &'static str,
    /// For a `#[reference]`, the name of the module's global.
    pub reference: Option<&'static str>,
    /// What it is.
    pub kind: Kind,
}

/// What a [`Parameter`] is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Kind {
    Texture(TextureSignature),
    Surface(SurfaceSignature),
    Table(TextureSignature),
    Pointer(Element),
    Pitched { texel: Element, writes: bool },
    Value(Element),
}

impl Kind {
    /// The kind of `&P`.
    pub const fn shared<P: SharedParameter + ?Sized>() -> Self {
        P::KIND.0
    }

    /// The kind of `&mut P`.
    pub const fn exclusive<P: ExclusiveParameter + ?Sized>() -> Self {
        P::KIND.0
    }

    /// The kind of `T`.
    pub const fn value<T: KernelValue>() -> Self {
        Self::Value(Element::of::<T>())
    }

    /// The kind of `#[reference] &D`.
    pub const fn texture_reference<D: Texture<Seamless: WorksOnReference>>() -> Self {
        Self::Texture(D::SIGNATURE)
    }

    /// The kind of `#[reference] &mut D`.
    pub const fn surface_reference<D: Surface>() -> Self {
        Self::Surface(D::SIGNATURE)
    }

    /// Adds the number that the type is made of, which only code that names the type can find.
    pub const fn made_of(mut self, number: Option<Number>) -> Self {
        if let Self::Pointer(element) | Self::Pitched { texel: element, .. } | Self::Value(element) =
            &mut self
        {
            element.number = number;
        }
        self
    }

    /// The same, in the checker's terms.
    pub const fn declared(self) -> Declared {
        match self {
            Self::Texture(TextureSignature { format, shape, read, gather, .. }) => {
                let reads = match (read, format.scalar()) {
                    (ReadMode::NormalizedFloat | ReadMode::Srgb, _) => Reads::NormalizedFloats,
                    (_, ScalarKind::F16 | ScalarKind::F32) => Reads::Floats,
                    (_, ScalarKind::I8 | ScalarKind::I16 | ScalarKind::I32) => Reads::Signed,
                    (_, ScalarKind::U8 | ScalarKind::U16 | ScalarKind::U32) => Reads::Unsigned,
                };
                Declared::Texture { geometry: geometry(shape), reads, gather }
            }
            Self::Surface(SurfaceSignature { format, shape, boundary }) => {
                let boundary = match boundary {
                    BoundaryMode::Trap => Boundary::Trap,
                    BoundaryMode::Clamp => Boundary::Clamp,
                    BoundaryMode::Zero => Boundary::Zero,
                };
                Declared::Surface { geometry: geometry(shape), bytes: format.size(), boundary }
            }
            // The checker does not follow handles that are loaded from memory.
            Self::Table(_) => Declared::Value { bytes: TABLE_BYTES, is_float: Some(false) },
            Self::Pointer(_) => Declared::Pointer,
            Self::Pitched { .. } => Declared::Pitched,
            Self::Value(value) => Declared::Value { bytes: value.bytes, is_float: value.is_float() },
        }
    }
}

const fn geometry(shape: ShapeKind) -> Geometry {
    match shape {
        ShapeKind::Buffer => Geometry::Buffer,
        ShapeKind::D1 => Geometry::D1,
        ShapeKind::D2 => Geometry::D2,
        ShapeKind::D3 => Geometry::D3,
        ShapeKind::D1Layered => Geometry::D1Layered,
        ShapeKind::D2Layered => Geometry::D2Layered,
        ShapeKind::Cube => Geometry::Cube,
        ShapeKind::CubeLayered => Geometry::CubeLayered,
    }
}

impl Signature {
    /// Refuses a kernel that differs from this signature, and gives the evidence for each parameter.
    pub(super) fn check(&self, module: &texref_ptx::Module<'_>) -> Result<Vec<Evidence>> {
        let parameters = self.parameters.iter();
        let parameters: Vec<_> = parameters
            .map(|&Parameter { name, ty, reference, .. }| texref_ptx::Parameter { name, ty, reference })
            .collect();
        let evidence = module.inspect(self.name, &parameters).map_err(mismatch)?;
        let mut pairs = evidence.iter().zip(self.parameters);
        match pairs.find_map(|(evidence, parameter)| evidence.check(parameter.kind.declared())) {
            Some(refusal) => Err(mismatch(refusal.as_str())),
            None => Ok(evidence),
        }
    }
}

pub(super) fn mismatch(message: impl ToString) -> Error {
    Error::KernelMismatch { message: message.to_string() }
}
