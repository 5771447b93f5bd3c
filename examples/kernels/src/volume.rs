//! Marches rays through a volume.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use texref::kernel::math::mul_add;
use texref::prelude::*;

texture! {
    pub Density<u16, D3> { coords: Normalized, address_mode: Border, filter_mode: Linear, read_mode: NormalizedFloat }
    /// The colour, and the opacity of one step, for each density.
    pub Transfer<[f32; 4], D1> { coords: Normalized, filter_mode: Linear }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Camera {
    /// Where the ray of the top left pixel starts. The next three lead from one pixel, or one step, to the next.
    pub corner: Vec3,
    pub right: Vec3,
    pub down: Vec3,
    pub step: Vec3,
    /// A short way towards the light.
    pub light: Vec3,
    pub steps: u32,
}

/// Draws what each pixel's ray passes through.
#[texref::kernel]
pub fn render(
    [x, y]: [u32; 2],
    density: Tex<Density>,
    transfer: Tex<Transfer>,
    camera: Camera,
    out: &mut [u8; 4],
) {
    let start = camera.corner + x as f32 * camera.right + y as f32 * camera.down;
    let (mut color, mut clear) = (Vec3::ZERO, 1.0);
    for step in 0..camera.steps {
        let point = moved(start, step as f32, camera.step);
        let here = density.sample(point.into());
        let matter = Vec4::from(transfer.sample([here]));
        // With `continue` instead, the GPU's threads would fall out of step, and take up to three times as long.
        if matter.w != 0.0 {
            // Matter is bright where it thins out towards the light.
            let lit = density.sample((point + camera.light).into());
            let brightness = mul_add(9.0, here - lit, 0.55).clamp(0.0, 1.0);
            color = moved(color, clear * matter.w * brightness, matter.truncate());
        }
        clear *= 1.0 - matter.w;
    }
    *out = color.extend(1.0).to_array().normalized();
}

/// `start + distance * direction`, in three instructions where the operators take six.
#[inline(always)]
fn moved(start: Vec3, distance: f32, direction: Vec3) -> Vec3 {
    let along = |axis: usize| mul_add(distance, direction[axis], start[axis]);
    Vec3::new(along(0), along(1), along(2))
}
