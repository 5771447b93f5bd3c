//! Many threads and many rounds.
//!
//! Under a sanitizer, set `TEXREF_SANITIZER=1`. That divides the rounds by 100, and leaves host memory unjudged,
//! because the sanitizer keeps its own records there.

use std::sync::Arc;
use std::thread;

use test_support::is_sanitized;
use texref::Result;
use texref::prelude::*;

use crate::rig::*;

fn rounds(full: usize) -> usize {
    if is_sanitized() || !driver_double::is_real() { full / 100 } else { full }
}

/// Each thread reads its own image and a shared one, through the module's references and through objects.
fn eight_threads(stream_of: fn(&Arc<CudaContext>) -> Arc<CudaStream>) -> Result<()> {
    let (rig, launches) = (&Rig::new()?, rounds(10_000));
    let shared = &rig.array(-1)?;
    let work = |id| -> Result<Vec<i32>> {
        let stream = &stream_of(&rig.ctx);
        let (own, mut counts) = (Array::from_slice(stream, [1, 1], &[id])?, Array::zeros(stream, [2, 1])?);
        for launch in 0..launches {
            let (image, expected) = if launch % 5 == 0 { (shared, -1) } else { (&own, id) };
            if launch % 2 == 0 {
                typed!(rig.kernels, count_references(stream, image, &mut counts, expected))?;
            } else {
                typed!(rig.kernels, count_objects(stream, image, &mut counts, expected))?;
            }
        }
        counts.to_vec(stream)
    };
    thread::scope(|scope| {
        let threads: Vec<_> = (1..=8).map(|id| scope.spawn(move || work(id))).collect();
        for thread in threads {
            assert_eq!(thread.join().unwrap(), Ok(vec![launches as i32, 0]), "right and wrong launches");
        }
    });
    Ok(())
}

#[test]
fn threads_share_a_module_on_their_own_streams() -> Result<()> {
    eight_threads(|ctx| ctx.new_stream().unwrap())
}

#[test]
fn threads_share_a_module_on_the_per_thread_stream() -> Result<()> {
    eight_threads(CudaContext::per_thread_stream)
}

/// Asserts that after a tenth of the rounds, the rest add less than 2 MiB on the host and on the device.
///
/// The host's memory rises by about 1 MiB over the first 60,000 driver objects, and is level from there.
fn assert_flat(rig: &Rig, count: usize, mut round: impl FnMut(usize) -> Result<()>) -> Result<()> {
    let used = || -> Result<[isize; 2]> {
        rig.ctx.synchronize()?;
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let resident = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
        let (free, total) = rig.ctx.mem_get_info()?;
        Ok([resident.trim_end_matches("kB").trim().parse::<isize>().unwrap() << 10, (total - free) as isize])
    };
    let mut after_tenth = |tenth: usize| {
        (count * tenth / 10..count * (tenth + 1) / 10).try_for_each(&mut round).and_then(|()| used())
    };
    let readings = (0..10).map(&mut after_tenth).collect::<Result<Vec<_>>>()?;
    let [host, device] =
        [0, 1].map(|side| Vec::from_iter(readings.iter().map(|used| (used[side] - readings[0][side]) >> 10)));
    println!("{count} rounds, KiB added by each tenth: host {host:?}, device {device:?}");
    assert!((host[9] < 2 << 10 || is_sanitized()) && device[9] < 2 << 10);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_million_views_leave_memory_flat() -> Result<()> {
    let rig = Rig::new()?;
    let (lane, array, count) = (rig.lane()?, rig.array(7)?, rounds(1_000_000));
    let mut counts = Array::zeros(&lane.stream, [2, 1])?;
    assert_flat(&rig, count, |_| {
        let (from, to) = (Cell::object(&lane.stream, &array)?, Target::object(&lane.stream, &mut counts)?);
        launch!(lane.stream, rig.kernels.count_objects_function(), &from, &to, &7)
    })?;
    assert_eq!(counts.to_vec(&lane.stream)?, [count as i32, 0]);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn views_that_all_differ_leave_memory_flat() -> Result<()> {
    let rig = Rig::untracked()?;
    let (mut lane, count) = (rig.lane()?, rounds(100_000));
    let chain = CudaMipmappedArray::<i32, D2>::from_levels(&lane.stream, [2, 1], &[&[1, 1][..], &[2]])?;
    assert_flat(&rig, count, |round| {
        let builder = Chain::builder().set_mipmap_level_bias(round as f32 / count as f32);
        let view = builder.set_mipmapped_array(&chain).object(&lane.stream)?;
        launch!(lane.stream, rig.kernels.read_chain_function(), &view, &mut lane.out)
    })?;
    assert_eq!(lane.result()?, 2);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn views_of_slices_and_on_short_lived_streams_leave_memory_flat() -> Result<()> {
    let rig = Rig::untracked()?;
    let (mut lane, array) = (rig.lane()?, rig.array(1)?);
    let slice = lane.stream.clone_htod(&[7])?;
    assert_flat(&rig, rounds(50_000), |_| {
        drop(Cell::object(&rig.ctx.new_stream()?, &array)?);
        typed!(rig.kernels, read_buffer(&lane.stream, &slice, &mut lane.out))
    })?;
    assert_eq!(lane.result()?, 7);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_million_short_lived_arrays_leave_memory_flat() -> Result<()> {
    let rig = Rig::new()?;
    let (lane, count) = (rig.lane()?, rounds(1_000_000));
    let mut counts = Array::zeros(&lane.stream, [2, 1])?;
    assert_flat(&rig, count, |round| {
        let mut array = Array::zeros(&lane.stream, [1 + round % 40, 3])?;
        if round % 8 != 0 {
            return Ok(());
        }
        typed!(rig.kernels, count_objects(&lane.stream, &array, &mut counts, 0))?;
        array.fill(&lane.stream, 7)
    })?;
    assert_eq!(counts.to_vec(&lane.stream)?, [count.div_ceil(8) as i32, 0]);
    Ok(())
}
