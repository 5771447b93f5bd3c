let (pixels, [w, h]): (Vec<[u8; 4]>, [usize; 2]) = given();
let cfg: LaunchConfig = given();
