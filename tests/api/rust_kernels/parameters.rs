//! Values, slices and tables.

use test_kernels::parameters::*;
use texref::kernel::{KernelError, download, upload};
use texref::prelude::*;
use texref::{Error, Result};

use super::gpu;

const MIXED: Mixed = Mixed { wide: u128::MAX - 5, double: -0.1, single: 3.5, short: 0, bytes: [0; 2] };
const MORE: [Mixed; 2] = [Mixed { short: -9, ..MIXED }, Mixed { wide: 1 << 100, ..MIXED }];
const ECHOED: [Mixed; 3] = [MORE[0], MORE[1], Mixed { short: 3, bytes: [200, 2], ..MIXED }];

#[test]
fn values_and_slices_arrive_on_the_cpu() -> Result<()> {
    let mut found = [Mixed::default(); 3];
    echo::on_cpu(200, (), MIXED, &MORE, &mut found)?;
    assert_eq!(found, ECHOED);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn values_and_slices_arrive_on_the_gpu() -> Result<()> {
    let (stream, kernels) = gpu();
    let mut found = upload(&stream, &[Mixed::default(); 3])?;
    kernels.echo(&stream, 200, (), MIXED, &upload(&stream, &MORE)?, &mut found)?;
    assert_eq!(download(&stream, &found)?, ECHOED);

    let mut none = upload::<Mixed>(&stream, &[])?;
    kernels.echo(&stream, 1, (), MIXED, &none, &mut found)?;
    assert_eq!(download(&stream, &found)?, [Mixed { short: 3, bytes: [1, 0], ..MIXED }; 3]);
    kernels.echo(&stream, 1, (), MIXED, &found, &mut none)?;
    assert_eq!(download(&stream, &none)?, []);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_misaligned_slice_is_refused() -> Result<()> {
    let (stream, kernels) = gpu();
    let (bytes, mut sums) = (stream.alloc_zeros::<u8>(9)?, stream.alloc_zeros::<f32>(2)?);
    // SAFETY: any bytes are floats.
    let floats = unsafe { bytes.slice(1..).transmute::<f32>(2) }.unwrap();
    let refusal = kernels.add(&stream, &floats, &mut sums).unwrap_err();
    assert!(matches!(refusal, Error::Kernel(KernelError::Misaligned { excess: 1, .. })), "{refusal}");
    Ok(())
}

const STRIPS: [&[f32]; 3] = [&[1.0, 2.0], &[0.0], &[3.0, 4.0, 5.0]];
/// From slot -1 on, after the middle one is freed.
const LAST_TEXELS: [f32; 5] = [-3.0, 2.0, -3.0, 5.0, -3.0];

#[test]
fn a_table_on_the_cpu_is_a_list_of_twins() -> Result<()> {
    let (twins, mut found) = (STRIPS.map(|strip| Strip::host(strip, [strip.len()]).unwrap()), [0.0; 5]);
    first_texels::on_cpu(&twins, &mut found[..3])?;
    assert_eq!(found[..3], [1.0, 0.0, 3.0]);
    let mut slots = twins.map(Some);
    slots[1] = None;
    last_texels::on_cpu(&slots, &mut found)?;
    assert_eq!(found, LAST_TEXELS);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_table_on_the_gpu_knows_its_free_slots() -> Result<()> {
    let (stream, kernels) = gpu();
    let owned = |strip: &[f32]| Strip::owned(CudaArray::from_slice(&stream, [strip.len()], strip)?);
    let mut table = TextureTable::<Strip>::new(&stream, STRIPS.map(|strip| owned(strip).unwrap()))?;
    table.remove(&stream, 1)?;
    let mut found = stream.alloc_zeros(5)?;
    kernels.last_texels(&stream, &table, &mut found)?;
    assert_eq!(stream.clone_dtoh(&found)?, LAST_TEXELS);
    Ok(())
}

#[test]
#[should_panic = "slot 1 of this table of 1 has no texture"]
fn a_missing_slot_panics_on_the_cpu() {
    first_texels::on_cpu(&[Strip::host(&[1.0], [1]).unwrap()], &mut [0.0; 2]).unwrap();
}

#[test]
#[should_panic = "the len is 5000 but the index is 5000"]
fn an_overrun_panics_on_the_cpu() {
    add::on_cpu(&[1.0; 5000], &mut [0.0; 5001]).unwrap();
}
