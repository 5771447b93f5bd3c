@group(0) @binding(0) var tile: texture_2d<f32>;
@group(0) @binding(1) var tile_sampler: sampler;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) screen: vec2f,
}

// One triangle that covers the picture.
@vertex
fn corner(@builtin(vertex_index) index: u32) -> Corner {
    let screen = vec2f(vec2(index & 1, index >> 1)) * 4 - 1;
    return Corner(vec4(screen, 0, 1), screen);
}

// A floor that runs to a horizon just above the picture, so that every level of the tile is seen.
@fragment
fn shade(pixel: Corner) -> @location(0) vec4f {
    let distance = 3 / (1.05 - pixel.screen.y);
    return textureSample(tile, tile_sampler, vec2(pixel.screen.x, 1) * distance);
}
