@group(0) @binding(0) var image: texture_storage_2d<r32uint, read_write>;
// The stale texels, and the turns that wgpu has taken.
@group(0) @binding(1) var counts: texture_storage_2d<r32uint, read_write>;
@group(0) @binding(2) var<storage, read_write> stale: atomic<u32>;

// Counts the texels that do not show this turn, and makes each show the next. images.cu does the same.
@compute @workgroup_size(16, 16)
fn take_turn(@builtin(global_invocation_id) at: vec3u) {
    let size = textureDimensions(image);
    if any(at.xy >= size) { return; }
    let turn = 2 * textureLoad(counts, vec2(1, 0)).x + 1;
    let step = 2 * (at.y * size.x + at.x) + 1;
    if textureLoad(image, at.xy).x != turn * step { atomicAdd(&stale, 1u); }
    textureStore(image, at.xy, vec4((turn + 1) * step));
}

@compute @workgroup_size(1)
fn count() {
    textureStore(counts, vec2(0, 0), vec4(atomicLoad(&stale)));
    textureStore(counts, vec2(1, 0), textureLoad(counts, vec2(1, 0)) + 1);
}
