use example_kernels::{Kernels, rotate::Turn};
let (pixels, [w, h]): (Vec<[u8; 4]>, [usize; 2]) = given();
