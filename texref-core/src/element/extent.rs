//! The extent of a launch, which is that of its outputs, and the threads that cover it.

use cudarc::driver::LaunchConfig;

use crate::error::Result;
use crate::error::element::KernelError;

/// The threads of a block.
const THREADS: u32 = 256;
/// The most blocks along y and along z.
const MOST_BLOCKS: usize = 65_535;
/// The longest axes. The CPU has the same limits, so that a test there holds for the GPU.
const LONGEST: [usize; 3] = [i32::MAX as usize, 8 * MOST_BLOCKS, 4 * MOST_BLOCKS];

/// The extent that all the named outputs have.
#[inline]
pub fn common_extent<const N: usize>(
    kernel: &'static str,
    (first_name, first): (&'static str, [usize; N]),
    others: &[(&'static str, [usize; N])],
) -> Result<[u32; N]> {
    if let Some(&(name, extent)) = others.iter().find(|(_, extent)| *extent != first) {
        let (extent, first) = (extent.to_vec(), first.to_vec());
        return Err(KernelError::UnequalOutputs { kernel, name, extent, first_name, first }.into());
    }
    match (0..N).find(|&axis| first[axis] > LONGEST[axis]) {
        Some(axis) => {
            let (value, limit) = (first[axis], LONGEST[axis]);
            Err(KernelError::OutputTooLarge { kernel, axis: ['x', 'y', 'z'][axis], value, limit }.into())
        }
        None => Ok(first.map(|length| length as u32)),
    }
}

/// Blocks that are near square, since neighbours share texels. A short axis gives its threads to the others.
#[inline]
pub(crate) fn config<const N: usize>(extent: [u32; N]) -> LaunchConfig {
    let extent: [u32; 3] = std::array::from_fn(|axis| extent.get(axis).copied().unwrap_or(1));
    let [width, height, depth] = extent.map(u32::next_power_of_two);
    let z = depth.min(4);
    let y = height.min(if z > 1 { 8 } else { 16 });
    let x = width.min(THREADS / (y * z));
    let y = height.min(THREADS / (x * z));
    // No GPU has more than 64 threads along z.
    let z = depth.min(THREADS / (x * y)).min(64);
    let grid_dim = (extent[0].div_ceil(x), extent[1].div_ceil(y), extent[2].div_ceil(z));
    LaunchConfig { grid_dim, block_dim: (x, y, z), shared_mem_bytes: 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_are_full_and_every_allowed_extent_has_a_valid_grid() {
        assert_eq!(config([1000]).block_dim, (256, 1, 1));
        assert_eq!(config([640, 480]).block_dim, (16, 16, 1));
        assert_eq!(config([100; 3]).block_dim, (8, 8, 4));
        assert_eq!([config([3, 9000]).block_dim, config([9000, 2]).block_dim], [(4, 64, 1), (128, 2, 1)]);
        let lengths = |axis: usize| [1, 2, 3, 17, 300, LONGEST[axis] as u32];
        for (x, y) in lengths(0).into_iter().flat_map(|x| lengths(1).map(|y| (x, y))) {
            for z in lengths(2) {
                let LaunchConfig { grid_dim: grid, block_dim: block, .. } = config([x, y, z]);
                assert!(block.0 * block.1 * block.2 <= 256 && block.2 <= 64, "{block:?}");
                assert!(grid.1.max(grid.2) <= 65_535, "{grid:?} for {x} {y} {z}");
                assert!(grid.0 * block.0 >= x && grid.1 * block.1 >= y && grid.2 * block.2 >= z);
            }
        }
    }
}
