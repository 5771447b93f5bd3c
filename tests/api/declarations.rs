//! A declaration means what its chain of setters means.

use std::sync::LazyLock;

use texref::descriptor::{BoundaryMode, Sampler};
use texref::markers::{NoMipmaps, Unset};
use texref::prelude::*;
use texref::{CoordMode, Error, ReadMode};

/// Declared with nothing imported.
#[forbid(unsafe_code)]
mod library {
    pub const AIR: f32 = -1000.0;

    texref::texture! {
        /// Every option at once.
        pub Sky<[u8; 4], Cube> {
            coords: Normalized,
            address_mode: (Mirror, Border),
            filter_mode: texref::Linear,
            read_mode: Srgb,
            mipmap_filter_mode: Point,
            border_color: [0.0, 0.25, 0.5, 1.0],
            mipmap_level_bias: -1.5,
            mipmap_level_clamp: (1.0, f32::INFINITY),
            max_anisotropy: 2 * 4,
            seamless: true,
        }

        pub(crate) Slice<f32, D2> { address_mode: UnnormalizedBorder, border_color: AIR, gather }

        #[cfg(test)]
        pub(super) Either<u8, D1> { seamless: false };
        #[cfg(not(test))]
        pub(super) Either<f64, Nonsense> { not: compiled }
    }

    texref::surface! {
        /// With the default boundary.
        pub Canvas<[u8; 4], D2>;
        pub Field<f32, D3> { boundary: Zero }
    }

    texref::kernels! { pub Painter { fn paint(sky: &Sky, canvas: &mut Canvas); } }
}
use library::*;

#[test]
fn a_declaration_and_its_chain_agree() {
    let chain = texture!(<[u8; 4], Cube>)
        .set_coords(Normalized)
        .set_address_mode((Mirror, Border))
        .set_filter_mode(Linear)
        .set_read_mode(Srgb)
        .set_mipmap_filter_mode(Point)
        .set_border_color([0.0_f32, 0.25, 0.5, 1.0])
        .set_mipmap_level_bias(-1.5)
        .set_mipmap_level_clamp(1.0, f32::INFINITY)
        .set_max_anisotropy(8)
        .set_seamless();
    assert_eq!(Sky::builder().descriptor(), chain.descriptor());
    // Both went through the same setters, so they would also agree if those did nothing.
    let sky = chain.descriptor().sampler;
    assert_eq!(sky.address, [AddressMode::Mirror, AddressMode::Border, AddressMode::Clamp]);
    assert_eq!((sky.coords, sky.read), (CoordMode::Normalized, ReadMode::Srgb));
    assert_eq!((sky.filter, sky.mipmap_filter), (FilterMode::Linear, Some(FilterMode::Point)));
    assert_eq!(sky.border_color.map(f32::from_bits), [0.0, 0.25, 0.5, 1.0]);
    assert_eq!((sky.level_bias, sky.level_clamp), (-1.5, [1.0, f32::INFINITY]));
    assert_eq!((sky.max_anisotropy, sky.seamless), (8, true));

    let Sampler { border_color, gather, .. } = Slice::builder().descriptor().sampler;
    assert_eq!((border_color, gather), ([AIR.to_bits(), 0, 0, 0], true));
    assert_eq!(Either::builder().descriptor().sampler, Sampler::DEFAULT);
    assert_eq!(
        [Canvas::SIGNATURE.boundary, Field::SIGNATURE.boundary],
        [BoundaryMode::Trap, BoundaryMode::Zero]
    );
}

#[test]
fn a_users_own_macro_can_declare() {
    macro_rules! smooth {
        ($visibility:vis $name:ident, $texel:ty, $shape:ty, $mode:path, $samples:expr) => {
            texture! {
                $visibility $name<$texel, $shape> {
                    coords: Normalized, address_mode: $mode, filter_mode: Linear, read_mode: AsFloat, max_anisotropy: $samples
                }
            }
        };
    }
    smooth!(Bytes, [u8; 2], D3, Wrap, 4);
    smooth!(pub Halves, f16, D1, Mirror, 1);
    assert_eq!(
        [Bytes::SIGNATURE.read, Halves::SIGNATURE.read],
        [ReadMode::NormalizedFloat, ReadMode::Element]
    );
    assert_eq!(Bytes::builder().descriptor().sampler.max_anisotropy, 4);
}

#[test]
fn an_option_may_be_any_expression() {
    static GREY: f32 = 0.5;
    static THEME: LazyLock<[f32; 2]> = LazyLock::new(|| [0.25, 0.75]);
    texture! {
        Named<[f32; 2], D1> { address_mode: UnnormalizedBorder, border_color: [-library::AIR, GREY] }
        Repeated<[i8; 2], D1> { address_mode: UnnormalizedBorder, read_mode: AsFloat, border_color: [-(1.0 / 2.0); 2] }
        Own<[f32; 2], D1> { address_mode: UnnormalizedBorder, border_color: Self::COLOR }
        Lazy<[f32; 2], D1> { address_mode: UnnormalizedBorder, border_color: *THEME }
        Indexed<[f32; 2], D1> { address_mode: UnnormalizedBorder, border_color: [THEME[1], GREY.sqrt().floor()] }
    }
    impl Own {
        const COLOR: [f32; 2] = [1.0, 2.0];
    }
    fn color<D: Texture>() -> [f32; 2] {
        let [first, second, ..] = D::builder().descriptor().sampler.border_color;
        [first, second].map(f32::from_bits)
    }
    assert_eq!(
        [color::<Named>(), color::<Repeated>(), color::<Own>(), color::<Lazy>(), color::<Indexed>()],
        [[1000.0, 0.5], [-0.5; 2], [1.0, 2.0], [0.25, 0.75], [0.75, 0.0]]
    );
}

#[test]
fn a_declarations_types_can_be_named_and_bounded() {
    fn border<D>(texels: &[<D as Texture>::Texel]) -> [u32; 4]
    where
        D: Texture<Texel = f32, Shape = D2, Mipmaps = NoMipmaps>,
    {
        D::host(texels, [1, 1]).unwrap().descriptor().sampler.border_color
    }
    let _: <Canvas as Surface>::Texel = [0_u8; 4];
    assert_eq!(border::<Slice>(&[0.0]), [AIR.to_bits(), 0, 0, 0]);
}

#[test]
fn the_macros_trait_written_by_hand_cannot_part_a_sampler_from_its_signature() {
    enum Forged {}
    impl texref::DeclaredTexture for Forged {
        type Texel = f32;
        type Shape = D1;
        type Coords = Unnormalized;
        type Address = Clamp;
        type Filter = FilterMode;
        type Read = Element;
        type Mipmaps = NoMipmaps;
        type BorderColor = Unset;
        type LevelOptions = Unset;
        type Anisotropy = Unset;
        type Seamless = Unset;
        type Gather = Unset;
    }
    assert_eq!(Forged::builder().descriptor().sampler.filter, Forged::SIGNATURE.filter);
}

#[test]
fn a_missing_driver_or_device_is_an_error_not_a_panic() {
    assert!(matches!(texref::context(4096), Err(Error::NoDriver | Error::NoDevice { ordinal: 4096, .. })));
}

mod own_names {
    use texref::prelude::*;

    #[expect(dead_code)]
    struct Texture;

    #[test]
    fn a_programs_own_texture_type_does_not_hide_the_methods() {
        assert_eq!(super::Either::builder().descriptor().sampler, texref::descriptor::Sampler::DEFAULT);
    }
}
