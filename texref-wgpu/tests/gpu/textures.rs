//! Writes and reads any texture through wgpu alone.

/// A 2D texture of one level, which is only copied.
pub fn descriptor(format: wgpu::TextureFormat, size: [u32; 3]) -> wgpu::TextureDescriptor<'static> {
    let [width, height, depth_or_array_layers] = size;
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::COPY_SRC | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

/// A level's size in whole blocks, and its layout with packed rows.
fn packed(texture: &wgpu::Texture, level: u32) -> (wgpu::Extent3d, wgpu::TexelCopyBufferLayout) {
    let (format, size) = (texture.format(), texture.size().mip_level_size(level, texture.dimension()));
    let (size, (side, _)) = (size.physical_size(format), format.block_dimensions());
    let bytes_per_row = Some(size.width / side * format.block_copy_size(None).unwrap());
    (size, wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: Some(size.height / side) })
}

/// Leaves the write for the next submission.
pub fn write(queue: &wgpu::Queue, texture: &wgpu::Texture, mip_level: u32, bytes: &[u8]) {
    let (size, layout) = packed(texture, mip_level);
    queue.write_texture(
        wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() },
        bytes,
        layout,
        size,
    );
}

/// Waits for a level's packed bytes.
pub fn read(device: &wgpu::Device, texture: &wgpu::Texture, mip_level: u32) -> Vec<u8> {
    let (size, layout) = packed(texture, mip_level);
    let (row, rows) =
        (layout.bytes_per_row.unwrap(), layout.rows_per_image.unwrap() * size.depth_or_array_layers);
    let pitch = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(pitch * rows),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(pitch), ..layout };
    let source = wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() };
    encoder.copy_texture_to_buffer(source, wgpu::TexelCopyBufferInfo { buffer: &buffer, layout }, size);
    device.queue().submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    let padded = buffer.get_mapped_range(..).unwrap();
    Vec::from_iter(padded.chunks(pitch as usize).map(|padded| &padded[..row as usize])).concat()
}
