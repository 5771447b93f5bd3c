// C++ accepts the page's aliases beside those that `kernels!` writes only if they name the same types.
texture! { Photo<[u8; 4], D2> { coords: Normalized, filter_mode: Linear, read_mode: NormalizedFloat } }
surface! { Canvas<[u8; 4], D2>; }
kernels! { Shade from "kernels/shade.cu" { fn enlarge(src: &Photo, dst: &mut Canvas); } }
