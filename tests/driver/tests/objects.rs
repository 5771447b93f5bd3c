//! The short path of a view that was made before.

use texref::Result;
use texref::prelude::*;

use crate::support::{gpu, on_new_thread, second_context};

#[test]
#[ignore = "needs a GPU"]
fn a_kept_view_needs_no_current_context() -> Result<()> {
    texture! { Image<f32, D2>; }
    let stream = &gpu();
    let array = &CudaArray::<f32, D2>::zeros(stream, [4, 4])?;
    let handle = move || Image::object(stream, array).map(|view| view.cu_tex_object());
    let first = on_new_thread(handle)?;
    let _current = second_context();
    assert_eq!(handle()?, first);
    Ok(())
}
