//! Host memory for large copies, with the hints to the CPU and the operating system that speed them up.

/// Like `to.copy_from_slice(from)`, but it leaves `to` out of the CPU's caches. A GPU reads lines that a core has
/// just written, and still holds, several times slower than it reads memory.
#[cfg(target_arch = "x86_64")]
pub(crate) fn copy_past_caches(from: &[u8], to: &mut [u8]) {
    use std::arch::x86_64::{__m128i, _MM_HINT_T0, _mm_prefetch, _mm_sfence, _mm_stream_si128};

    /// The CPU's own prefetching stops at the end of each page.
    const BYTES_AHEAD: usize = 1024;

    let (head, lines, tail) = bytemuck::pod_align_to_mut::<u8, [__m128i; 4]>(to);
    let (from_head, rest) = from.split_at(head.len());
    let (from_lines, from_tail) = rest.split_at(size_of_val(lines));
    head.copy_from_slice(from_head);
    tail.copy_from_slice(from_tail);
    for (line, bytes) in lines.iter_mut().zip(from_lines.as_chunks::<64>().0) {
        // SAFETY: it is a hint, which any address may be given.
        unsafe { _mm_prefetch(bytes.as_ptr().wrapping_add(BYTES_AHEAD).cast(), _MM_HINT_T0) };
        for (vector, value) in line.iter_mut().zip(bytemuck::cast::<_, [__m128i; 4]>(*bytes)) {
            // SAFETY: the pointer is valid and aligned, and the fence below precedes any other access.
            unsafe { _mm_stream_si128(vector, value) };
        }
    }
    // SAFETY: every x86-64 processor has it.
    unsafe { _mm_sfence() };
}

/// Like `to.copy_from_slice(from)`.
#[cfg(not(target_arch = "x86_64"))]
pub(crate) fn copy_past_caches(from: &[u8], to: &mut [u8]) {
    to.copy_from_slice(from);
}

/// Asks Linux to back new memory, which is about to be written in full, with huge pages. Faulting in small ones takes
/// several times as long as the download.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub(crate) fn prefer_huge_pages(bytes: &mut [u8]) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let skipped = bytes.as_ptr().align_offset(HUGE_PAGE).min(bytes.len());
        let pages = bytes[skipped..].as_chunks_mut::<HUGE_PAGE>().0;
        if !pages.is_empty() {
            // SAFETY: the range is borrowed, and this advice does not change its contents. It may be refused.
            unsafe { libc::madvise(pages.as_mut_ptr().cast(), size_of_val(pages), libc::MADV_HUGEPAGE) };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_alignment_and_length_is_copied() {
        let from: Vec<u8> = (1..=200).collect();
        for (start, length) in (0..17).flat_map(|start| (0..180).map(move |length| (start, length))) {
            let (mut found, mut expected) = ([0; 200], [0; 200]);
            copy_past_caches(&from[3..][..length], &mut found[start..][..length]);
            expected[start..][..length].copy_from_slice(&from[3..][..length]);
            assert_eq!(found, expected);
        }
    }
}
