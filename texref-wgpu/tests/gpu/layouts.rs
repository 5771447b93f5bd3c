//! Both APIs find each texel in the same place, whatever the shape, format, size and usage.

use texref::bytemuck::{Pod, cast_slice, pod_collect_to_vec};
use texref::prelude::*;
use texref::rules::{StoredAs, UsageFor};
use texref_wgpu::{Result, SharedShape, SharedTexture};
use wgpu::{TextureDescriptor, TextureDimension, TextureFormat, TextureUsages};

use crate::validation::Validation;
use crate::{Gpu, random_bytes, textures, validated};

/// Passes random bytes each way through every level, and returns the first step that changed them.
fn first_difference<T: Pod, S, U>(gpu: &Gpu, shared: &mut SharedTexture<T, S, U>) -> Result<Option<String>> {
    let (levels, stream) = (0..shared.texture().mip_level_count(), &gpu.stream);
    let read_by_wgpu =
        |texture| Vec::from_iter(levels.clone().map(|level| textures::read(&gpu.device, texture, level)));
    let texture = shared.texture().clone();
    let zeros = read_by_wgpu(&texture);
    let [from_wgpu, from_cuda] =
        [(); 2].map(|()| Vec::from_iter(zeros.iter().map(|level| random_bytes(level.len()))));
    levels
        .clone()
        .zip(&from_wgpu)
        .for_each(|(level, bytes)| textures::write(&gpu.queue, &texture, level, bytes));

    let (mut image, mut read_by_cuda) = (shared.acquire(stream)?, Vec::new());
    for level in 0..from_cuda.len() {
        read_by_cuda.push(cast_slice::<T, u8>(&image.mip_chain().level(level)?.to_vec(stream)?).to_vec());
    }
    for (level, bytes) in from_cuda.iter().enumerate() {
        image.level_mut(level)?.copy_from(stream, &pod_collect_to_vec::<u8, T>(bytes))?;
    }
    image.release()?;

    let differs = |step: &str, read: &[Vec<u8>], written: &[Vec<u8>]| {
        read.iter()
            .zip(written)
            .position(|(read, written)| read != written)
            .map(|level| format!("{step}, level {level}"))
    };
    let is_zeroed = zeros.iter().flatten().all(|&byte| byte == 0);
    Ok(differs("wgpu to CUDA", &read_by_cuda, &from_wgpu)
        .or(differs("CUDA to wgpu", &read_by_wgpu(&texture), &from_cuda))
        .or((!is_zeroed).then(|| "the first zeros".into())))
}

/// Tries textures, and lists all that fail.
struct Survey<'a> {
    gpu: &'a Gpu,
    tried: usize,
    failures: Vec<String>,
}

impl Survey<'_> {
    fn run(cases: impl FnOnce(&mut Survey<'_>)) -> Result<()> {
        validated(|gpu| {
            let mut survey = Survey { gpu, tried: 0, failures: Vec::new() };
            cases(&mut survey);
            println!("{} textures", survey.tried);
            assert!(survey.failures.is_empty(), "{}", survey.failures.join("\n"));
            Ok(())
        })
    }

    fn check<T: StoredAs<S, U> + Pod, S: SharedShape, U: UsageFor<S>>(
        &mut self,
        descriptor: &TextureDescriptor<'_>,
    ) {
        let TextureDescriptor { size, mip_level_count: levels, format, usage, .. } = descriptor;
        let size = [size.width, size.height, size.depth_or_array_layers];
        let shared = self.gpu.share::<T, S, U>(descriptor);
        let outcome = shared.and_then(|mut shared| first_difference(self.gpu, &mut shared));
        let failure = outcome.unwrap_or_else(|error| Some(error.to_string()));
        self.failures.extend(
            failure.map(|why| {
                format!("{:?} {size:?} × {levels} {format:?} {:#x}: {why}", S::KIND, usage.bits())
            }),
        );
        self.tried += 1;
    }

    /// With one level and with all, and as a plain texture and as one that wgpu draws and stores to.
    fn shape<S: SharedShape>(&mut self, dimension: TextureDimension, sizes: &[[u32; 3]]) {
        let drawn = if dimension == TextureDimension::D2 {
            TextureUsages::RENDER_ATTACHMENT
        } else {
            TextureUsages::empty()
        };
        for &size in sizes {
            let plain =
                TextureDescriptor { dimension, ..textures::descriptor(TextureFormat::Rgba8Unorm, size) };
            for mip_level_count in std::collections::BTreeSet::from([1, plain.size.max_mips(dimension)]) {
                let plain = TextureDescriptor { mip_level_count, ..plain };
                self.check::<[u8; 4], S, Sampled>(&plain);
                let usage = plain.usage | drawn | TextureUsages::STORAGE_BINDING;
                self.check::<[u8; 4], S, LoadStore>(&TextureDescriptor { usage, ..plain });
            }
        }
    }

    fn format<T: StoredAs<D2> + Pod>(&mut self, formats: &[TextureFormat]) {
        for &format in formats {
            self.check::<T, D2, Sampled>(&TextureDescriptor {
                mip_level_count: 7,
                ..textures::descriptor(format, [148, 76, 1])
            });
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn every_shape_passes_both_ways() -> Result<()> {
    Survey::run(|survey| {
        survey.shape::<D1>(TextureDimension::D1, &[[1, 1, 1], [37, 1, 1], [5000, 1, 1]]);
        survey.shape::<D2>(TextureDimension::D2, &[[1, 1, 1], [300, 1, 1], [3, 129, 1], [641, 479, 1]]);
        survey.shape::<D3>(TextureDimension::D3, &[[9, 5, 1], [5, 3, 2], [33, 70, 19], [64, 64, 64]]);
        survey
            .shape::<D2Layered>(TextureDimension::D2, &[[20, 9, 1], [67, 35, 5], [32, 32, 6], [130, 260, 2]]);
        survey.shape::<Cube>(TextureDimension::D2, &[[1, 1, 6], [75, 75, 6]]);
        survey.shape::<CubeLayered>(TextureDimension::D2, &[[16, 16, 6], [37, 37, 18]]);
    })
}

#[test]
#[ignore = "needs a GPU"]
fn every_size_of_texel_and_block_passes_both_ways() -> Result<()> {
    use TextureFormat::*;

    Survey::run(|survey| {
        survey.format::<u8>(&[R8Unorm, R8Uint]);
        survey.format::<[i8; 2]>(&[Rg8Snorm]);
        survey.format::<[u8; 4]>(&[Rgba8UnormSrgb, Rgba8Uint]);
        survey.format::<u16>(&[R16Unorm]);
        survey.format::<[i16; 2]>(&[Rg16Sint]);
        survey.format::<[f16; 4]>(&[Rgba16Float]);
        survey.format::<f32>(&[R32Float]);
        survey.format::<[u32; 2]>(&[Rg32Uint]);
        survey.format::<[f32; 4]>(&[Rgba32Float]);
        survey.format::<Rgb10A2>(&[Rgb10a2Unorm]);
        survey.format::<Bc1>(&[Bc1RgbaUnorm]);
        survey.format::<Bc5Signed>(&[Bc5RgSnorm]);
        survey.format::<Bc6h>(&[Bc6hRgbUfloat]);
        survey.format::<Bc7>(&[Bc7RgbaUnormSrgb]);
        survey.format::<Dyn<[f32; 4]>>(&[Rg8Unorm, Rgba8UnormSrgb, Bc3RgbaUnorm]);
        let viewed = TextureDescriptor {
            view_formats: &[Rgba8UnormSrgb],
            ..textures::descriptor(Rgba8Unorm, [99, 50, 1])
        };
        survey.check::<[u8; 4], D2, LoadStoreGather>(&viewed);
    })
}

#[test]
#[ignore = "needs a GPU"]
fn a_volume_that_wgpu_draws_to_passes_both_ways() -> Result<()> {
    Survey::run(|survey| {
        let plain = textures::descriptor(TextureFormat::Rgba8Unorm, [33, 70, 19]);
        let usage = plain.usage | TextureUsages::RENDER_ATTACHMENT;
        let volume =
            TextureDescriptor { dimension: TextureDimension::D3, usage, mip_level_count: 7, ..plain };
        // Newer layers warn of wgpu's own barriers on such a texture, shared or not.
        let warning = "WARNING-VkImageSubresourceRange-layerCount-compatibility";
        textures::read(&survey.gpu.device, &survey.gpu.device.create_texture(&volume), 0);
        let is_wgpus = Validation::dismiss(warning);
        survey.check::<[u8; 4], D3, LoadStore>(&volume);
        assert!(!Validation::dismiss(warning) || is_wgpus);
    })
}
