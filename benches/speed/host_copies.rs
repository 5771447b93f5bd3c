//! Copies between the host and arrays, and the constructors that make them.

use texref::prelude::*;
use texref::{ArrayShape, Transfer};

use crate::bench::{Bench, NO_LOSS, Result, Row, describe, noise, same_bits};
use crate::raw::{self, Memory};

const LARGE: [f64; 2] = [4.0, 2.5];
const SMALL: [f64; 2] = [NO_LOSS; 2];

pub fn rows(bench: &mut Bench) -> Result {
    pageable::<f32, D2>(bench, [8192, 8192], LARGE)?;
    pageable::<f32, D3>(bench, [512; 3], LARGE)?;
    pageable::<f32, D2>(bench, [3840, 2160], LARGE)?;
    pageable::<u8, D2>(bench, [7001, 5003], LARGE)?;
    pageable::<f32, D2>(bench, [1920, 1080], [2.0, NO_LOSS])?;
    pageable::<u8, D2>(bench, [2048, 1024], SMALL)?;
    pageable::<f32, D2>(bench, [512, 512], SMALL)?;
    pageable::<u8, D2>(bench, [641, 97], SMALL)?;
    pageable::<f32, D2>(bench, [16, 16], SMALL)?;
    pageable::<f32, D3>(bench, [64; 3], SMALL)?;
    pageable::<f32, D3>(bench, [61, 73, 61], SMALL)?;
    pageable::<u8, D3>(bench, [33, 31, 17], SMALL)?;
    pageable::<f32, D3>(bench, [16, 16, 8], SMALL)?;
    pageable::<f32, D3>(bench, [6, 6, 4], SMALL)?;
    pageable::<f32, D2>(bench, [202, 43], SMALL)?;
    pageable::<[u8; 4], D2>(bench, [643, 701], SMALL)?;
    pinned(bench, [3840, 2160])?;
    pinned(bench, [512, 512])?;
    pinned(bench, [16, 16])?;
    constructors(bench, [8192, 8192])?;
    constructors(bench, [3840, 2160])?;
    constructors(bench, [16, 16])
}

fn pageable<T: Texel, S: ArrayShape>(bench: &mut Bench, extent: S::Extent, targets: [f64; 2]) -> Result {
    let count: usize = extent.as_ref().iter().product();
    let rows = [("upload", targets[0]), ("download", targets[1])].map(|(work, target)| {
        let name = format!("{work} {}", describe::<T>(extent.as_ref()));
        Row::new(name, "pageable `cuMemcpy3D`").bytes(count * size_of::<T>()).target(target)
    });
    if bench.wants_any(&rows) {
        both_ways::<T, S>(bench, &rows, extent, &mut noise(count), &mut vec![T::zeroed(); count])?;
    }
    Ok(())
}

pub fn both_ways<T: Texel, S: ArrayShape>(
    bench: &mut Bench,
    [upload, download]: &[Row; 2],
    extent: S::Extent,
    source: &mut [T],
    target: &mut [T],
) -> Result {
    let stream = bench.stream();
    let array = || CudaArray::<T, S>::zeros(&stream, extent);
    let (theirs, mut ours) = (array()?, array()?);
    let (host, device) = (Memory::host(source), Memory::Array(theirs.cu_array()));
    // The wait is part of both, because texref's copy is finished with host memory when it returns.
    let by_hand = |from, to| {
        // SAFETY: both sides have that extent, and the stream is idle before either is used again.
        unsafe { raw::copy::<T>(&stream, from, to, extent.as_ref()) }?;
        raw::synchronize(&stream)
    };
    bench.compare(upload, || by_hand(host, device), || ours.copy_from(&stream, source))?;
    // Both write one buffer, because its place in memory changes the time of a small copy.
    let host = Memory::host(target);
    bench.compare(download, || by_hand(device, host), || ours.copy_to(&stream, target))?;
    target.fill(T::zeroed());
    ours.copy_to(&stream, target)?;
    bench.check(download, same_bits(source, target));
    Ok(())
}

fn pinned(bench: &mut Bench, extent: [usize; 2]) -> Result {
    let (stream, count) = (bench.stream(), extent[0] * extent[1]);
    let rows = ["pinned upload", "pinned download", "async upload", "async download"].map(|work| {
        let name = format!("{work} {}", describe::<f32>(&extent));
        Row::new(name, "pinned `cuMemcpy3DAsync`").bytes(count * 4).target(NO_LOSS)
    });
    if !bench.wants_any(&rows) {
        return Ok(());
    }
    let [upload, download, async_upload, async_download] = rows;
    let texels = noise::<f32>(count);
    let mut source = PinnedBuffer::from_slice(stream.context(), &texels)?;
    let mut target = PinnedBuffer::zeros(stream.context(), count)?;
    both_ways::<f32, D2>(bench, &[upload, download], extent, &mut source, &mut target)?;

    let (theirs, mut ours) = (raw::Array::new(extent)?, CudaArray::<f32, D2>::zeros(&stream, extent)?);
    let (host, device, done) =
        (Memory::host(&mut target), Memory::Array(theirs.0), stream.record_event(None)?);
    let by_hand = |from, to| {
        // SAFETY: both sides have that extent, and the copy is waited for.
        unsafe { raw::copy::<f32>(&stream, from, to, &extent) }?;
        done.record(&stream).and_then(|()| raw::wait(&done))
    };
    let mut buffer = Some(source);
    let mut lend = |start: &mut dyn FnMut(PinnedBuffer<f32>) -> texref::Result<Transfer<f32>>| {
        buffer = Some(start(buffer.take().expect("returned"))?.wait()?);
        Ok::<_, texref::Error>(())
    };
    bench.compare(
        &async_upload,
        || by_hand(host, device),
        || lend(&mut |it| ours.copy_from_async(&stream, it)),
    )?;
    bench.compare(
        &async_download,
        || by_hand(device, host),
        || lend(&mut |it| ours.copy_to_async(&stream, it)),
    )?;
    bench.check(
        &async_download,
        same_bits(&buffer.expect("returned"), &texels) && same_bits(&ours.to_vec(&stream)?, &texels),
    );
    Ok(())
}

fn constructors(bench: &mut Bench, extent: [usize; 2]) -> Result {
    let (stream, count) = (bench.stream(), extent[0] * extent[1]);
    let rows @ [zeros, from_slice, to_vec] = &[
        ("zeros", "create, upload zeros"),
        ("from_slice", "create, upload"),
        ("to_vec", "allocate, download"),
    ]
    .map(|(work, against)| {
        Row::new(format!("{work} {}", describe::<f32>(&extent)), against).bytes(count * 4)
    });
    if !bench.wants_any(rows) {
        return Ok(());
    }
    let (mut texels, mut blank) = (noise::<f32>(count), vec![0.0_f32; count]);
    let create = |from| -> raw::Result<_> {
        let array = raw::Array::new(extent)?;
        // SAFETY: both sides have that extent, and each sample ends with the stream idle.
        unsafe { raw::copy::<f32>(&stream, from, Memory::Array(array.0), &extent) }.map(|()| array)
    };
    let (blank, filled) = (Memory::host(&mut blank), Memory::host(&mut texels));
    bench.compare(zeros, || create(blank), || CudaArray::<f32, D2>::zeros(&stream, extent))?;
    bench.compare(
        from_slice,
        || create(filled),
        || CudaArray::<f32, D2>::from_slice(&stream, extent, &texels),
    )?;

    let array = CudaArray::<f32, D2>::from_slice(&stream, extent, &texels)?;
    let download = || {
        let (from, mut texels) = (Memory::Array(array.cu_array()), vec![0.0_f32; count]);
        // SAFETY: as above, and the texels are dropped after the sample.
        unsafe { raw::copy::<f32>(&stream, from, Memory::host(&mut texels), &extent) }.map(|()| texels)
    };
    bench.compare(to_vec, download, || array.to_vec(&stream))?;
    bench.check(to_vec, same_bits(&array.to_vec(&stream)?, &texels));
    Ok(())
}
