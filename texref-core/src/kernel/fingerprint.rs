//! A number for a signature, by which a crate knows that its build script compiled the same declarations.

use texref_types::{Format, SurfaceSignature, TextureSignature};

use super::data_type::DataType;
use super::kind::Kind;
use super::signature::Signature;

impl Signature {
    /// It covers what the compiler is told of each parameter.
    pub const fn fingerprint(&self) -> u64 {
        let (mut hash, mut parameters) = (Hash::START.text(self.name), self.parameters);
        while let [parameter, rest @ ..] = parameters {
            hash = hash.text(parameter.alias).kind(parameter.kind);
            if let Some((space, name)) = parameter.global {
                hash = hash.add(space as usize).text(name);
            }
            parameters = rest;
        }
        hash.0
    }

    /// Whether its fingerprint is one of these.
    pub const fn is_among(&self, mut fingerprints: &[u64]) -> bool {
        let own = self.fingerprint();
        while let [first, rest @ ..] = fingerprints {
            if *first == own {
                return true;
            }
            fingerprints = rest;
        }
        false
    }
}

/// FNV-1a, as a constant cannot use a `Hasher`.
struct Hash(u64);

impl Hash {
    const START: Self = Self(0xcbf2_9ce4_8422_2325);

    const fn add(self, number: usize) -> Self {
        Self((self.0 ^ number as u64).wrapping_mul(0x100_0000_01b3))
    }

    const fn text(mut self, text: &str) -> Self {
        let mut bytes = text.as_bytes();
        while let [byte, rest @ ..] = bytes {
            (self, bytes) = (self.add(*byte as usize), rest);
        }
        self.add(text.len())
    }

    const fn kind(self, kind: Kind) -> Self {
        match kind {
            Kind::Texture(texture) => self.add(0).texture(texture),
            Kind::Table(texture) => self.add(1).texture(texture),
            Kind::Surface(SurfaceSignature { format, shape, boundary, .. }) => {
                self.add(2).format(format).add(shape as usize).add(boundary as usize)
            }
            Kind::Pointer(data) => self.add(3).data(data),
            Kind::Pitched { texel, writes } => self.add(4).data(texel).add(writes as usize),
            Kind::Value(data) => self.add(5).data(data),
            Kind::Variable { data, is_slice } => self.add(6).data(data).add(is_slice as usize),
        }
    }

    const fn texture(self, texture: TextureSignature) -> Self {
        self.add(texture.number() as usize)
    }

    const fn format(self, format: Format) -> Self {
        self.add(format.scalar() as usize).add(format.channels()).add(format.size())
    }

    const fn data(self, data: DataType) -> Self {
        match data.numbers() {
            Some(numbers) => {
                self.add(numbers.is_float as usize).add(numbers.is_signed as usize).add(numbers.bytes)
            }
            None => self,
        }
        .add(data.bytes)
    }
}
