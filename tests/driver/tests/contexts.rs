//! Two contexts on one device, and contexts that come and go.

use std::sync::Arc;

use test_support::{distinct, on_new_thread, second_context};
use texref::prelude::*;
use texref::{Error, Result};

use crate::rig::*;

#[test]
fn contexts_refuse_each_others_views() -> Result<()> {
    let (here, there) = (Rig::new()?, Rig::on(second_context())?);
    let (mut lane, foreign_lane) = (here.lane()?, there.lane()?);
    let (mut own, mut foreign) = (here.array(1)?, there.array(2)?);
    let mismatch = |part| Err(Error::ContextMismatch { part });
    for way in [Way::ForgottenObject, Way::Binding, Way::TypedObject, Way::TypedReference] {
        assert_eq!(here.read(way, &mut lane, &foreign), mismatch("storage"), "{way:?}");
        assert_eq!(here.write(way, &mut lane, &mut foreign, 3), mismatch("storage"), "{way:?}");
    }
    assert_eq!(Numbers::object(&lane.stream, &foreign_lane.out).map(drop), mismatch("slice"));
    assert_eq!(there.read(Way::Binding, &mut lane, &own), mismatch("texture reference"));
    assert_eq!(there.write(Way::Binding, &mut lane, &mut own, 3), mismatch("surface reference"));
    assert_eq!(there.read(Way::TypedObject, &mut lane, &own), mismatch("module"));
    assert_eq!((own.to_vec(&lane.stream)?, foreign.to_vec(&foreign_lane.stream)?), (vec![1], vec![2]));
    Ok(())
}

#[test]
fn copies_cross_contexts_on_a_stream_of_either() -> Result<()> {
    let (here, there) = (Rig::new()?, Rig::on(second_context())?);
    let (near, far) = (here.lane()?.stream, there.lane()?.stream);
    for (salt, stream) in [&near, &far].into_iter().enumerate() {
        let texels = distinct::<i32>(35, salt);
        let array = Array::from_slice(&near, [7, 5], &texels)?;
        let (mut far_array, mut near_image) =
            (Array::zeros(&far, [7, 5])?, CudaPitched::zeros(&near, [7, 5])?);
        let (mut far_slice, mut near_array) = (far.alloc_zeros::<i32>(35)?, Array::zeros(&near, [7, 5])?);
        far_array.copy_from(stream, &array)?;
        far_array.copy_to(stream, &mut near_image)?;
        near_image.copy_to(stream, &mut far_slice)?;
        near_array.copy_from(stream, &far_slice)?;
        assert_eq!((near_array.to_vec(&far)?, far_array.to_vec(&near)?), (texels.clone(), texels));
    }
    Ok(())
}

#[test]
fn a_copy_across_contexts_is_ordered_in_both() -> Result<()> {
    let (here, there) = (Rig::new()?, Rig::on(second_context())?);
    let (mut near, mut far, mut far_reader) = (here.lane()?, there.lane()?, there.lane()?);
    let (mut source, mut target) = (here.array(0)?, there.array(0)?);
    here.hold(&near)?;
    here.write(Way::ForgottenObject, &mut near, &mut source, 1)?;
    target.copy_from(&far.stream, &source)?;
    there.read(Way::TypedObject, &mut far_reader, &target)?;
    assert_eq!(far_reader.result()?, 1);

    there.hold(&far)?;
    target.copy_from(&far.stream, &source)?;
    here.write(Way::TypedObject, &mut near, &mut source, 2)?;
    there.read(Way::TypedObject, &mut far, &target)?;
    assert_eq!(far.result()?, 1);
    Ok(())
}

#[test]
fn each_call_works_with_no_context_current_or_with_another() -> Result<()> {
    let (rig, other) = (&Rig::new()?, second_context());
    for current in [None, Some(&other)] {
        let elsewhere = |call: &mut (dyn FnMut() -> Result<()> + Send)| {
            on_new_thread(|| current.map_or(Ok(()), |context| context.bind_to_thread()).map(|()| call()))?
        };
        let (mut lane, mut array) = (rig.lane()?, rig.array(0)?);
        for (way, value) in WAYS.into_iter().zip(1..) {
            elsewhere(&mut || rig.write(way, &mut lane, &mut array, value))?;
            elsewhere(&mut || rig.read(way, &mut lane, &array))?;
            assert_eq!(lane.result()?, value, "{way:?}");
        }
        let (stream, mut seen) = (&lane.stream, [[0.0]; 3]);
        let mut chain = CudaMipmappedArray::<f32, D2>::zeros(stream, [2, 1], Levels::Full)?;
        elsewhere(&mut || chain.level_mut(0)?.copy_from(stream, &[2.0; 2]))?;
        elsewhere(&mut || chain.generate_mipmaps(stream))?;
        elsewhere(&mut || chain.level(1)?.copy_to(stream, &mut seen[0]))?;
        elsewhere(&mut || chain.level_mut(1)?.fill(stream, 4.0))?;
        elsewhere(&mut || chain.level(1)?.copy_to(stream, &mut seen[1]))?;
        elsewhere(&mut || CudaPitched::from_slice(stream, [1, 1], &[6.0])?.copy_to(stream, &mut seen[2]))?;
        assert_eq!(seen, [[2.0_f32], [4.0], [6.0]]);
    }
    Ok(())
}

#[test]
fn contexts_made_and_dropped_in_a_loop_are_freed() -> Result<()> {
    let rig = Rig::new()?;
    let mut free = Vec::new();
    for value in 0..4 {
        let there = Rig::on(second_context())?;
        let (watch, mut lane) = (Arc::downgrade(&there.ctx), there.lane()?);
        let (mut array, slice) = (Array::zeros(&lane.stream, [1, 1])?, lane.stream.clone_htod(&[value])?);
        array.copy_from(&lane.stream, &slice)?;
        // This leaves an idle object behind, which the next context must not touch.
        typed!(there.kernels, read_buffer(&lane.stream, &slice, &mut lane.out))?;
        assert_eq!((lane.result()?, array.to_vec(&lane.stream)?), (value, vec![value]));
        drop((there, lane, array, slice));
        assert_eq!(watch.strong_count(), 0);
        free.push(rig.ctx.mem_get_info()?.0);
    }
    assert!(free[3] + (4 << 20) > free[0], "{free:?}");
    Ok(())
}
