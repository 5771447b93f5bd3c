//! A frame on the CPU.

use texref::Result;
use texref::video::*;

use super::model::{Model, spaces};

pub fn colors<F: FrameFormat>(frame: &HostFrame<'_, F>, positions: &[[f32; 2]]) -> Vec<[f32; 3]> {
    positions.iter().map(|&position| frame.rgb(position)).collect()
}

#[test]
fn each_format_and_colour_space_is_within_a_step_of_the_model() -> Result<()> {
    for (space, extent) in spaces().flat_map(|space| [(space, [64, 48]), (space, [37, 21])]) {
        let (narrow, wide) = (Model::new(extent, 8, space), Model::new(extent, 10, space));
        let positions = narrow.positions();
        narrow.check(&colors(&HostFrame::<Nv12>::new(&narrow.nv12(), extent, space)?, &positions));
        narrow.check(&colors(&HostFrame::<I420>::new(&narrow.i420(), extent, space)?, &positions));
        wide.check(&colors(&HostFrame::<P010>::new(&wide.p010(), extent, space)?, &positions));
    }
    Ok(())
}

#[test]
fn wide_samples_may_come_as_bytes_at_any_address() -> Result<()> {
    let model = Model::new([6, 4], 10, spaces().next().unwrap());
    let file = [&[0], bytemuck::cast_slice::<_, u8>(&model.p010())].concat();
    model.check(&colors(&HostFrame::<P010>::new(&file[1..], model.extent, model.space)?, &model.positions()));
    let refusal = HostFrame::<P010>::new(&file, model.extent, model.space).unwrap_err();
    assert_eq!(
        refusal,
        FrameError::WrongLength { value: 73, expected: 72, format: "P010", extent: [6, 4] }.into()
    );
    Ok(())
}
