//! Parallel copies of items whose type is erased.

use super::{Shared, each_chunk};

/// Enough bytes to be worth a task.
const CHUNK_BYTES: usize = 1 << 18;

/// # Safety
///
/// `dst` has `bytes` writable bytes.
pub(crate) unsafe fn zero(dst: *mut u8, bytes: usize) {
    let dst = Shared(dst);
    // SAFETY: the chunks are inside `dst`, and apart.
    each_chunk(bytes, CHUNK_BYTES, &|start, len| unsafe { dst.at(start).write_bytes(0, len) });
}

/// Writes `src[indices[i]]` to `dst[i]`. Null `indices` count up from zero. With a null `src`, an
/// item is an integer that equals its own position.
///
/// # Safety
///
/// Each pointer that is not null has `len` items, `dst` is apart from the others, and the indices,
/// of 4 or 8 bytes, are below `len`. Items are not empty, and integers have at most 16 bytes.
pub(crate) unsafe fn gather(
    src: *const u8,
    dst: *mut u8,
    item_bytes: usize,
    indices: *const u8,
    index_bytes: usize,
    len: usize,
) {
    let (src, dst, indices) = (Shared(src.cast_mut()), Shared(dst), Shared(indices.cast_mut()));
    // SAFETY: the chunks are inside the columns, and apart.
    each_chunk(len, CHUNK_BYTES.div_ceil(item_bytes), &|start, count| unsafe {
        let (has_src, has_indices) = (!src.at(0).is_null(), !indices.at(0).is_null());
        if has_src && !has_indices {
            let at: usize = start * item_bytes;
            return dst.at(at).copy_from_nonoverlapping(src.at(at), count * item_bytes);
        }
        for i in start..start + count {
            let index: usize = match index_bytes {
                _ if !has_indices => i,
                4 => indices.at(i * 4).cast::<u32>().read() as usize,
                _ => indices.at(i * 8).cast::<usize>().read(),
            };
            let position: [u8; 16] = (index as u128).to_le_bytes();
            let from: *const u8 =
                if has_src { src.at(index * item_bytes) } else { position.as_ptr() };
            // The usual sizes are spelt out, so that they are moves and not calls.
            match (dst.at(i * item_bytes), item_bytes) {
                (to, 4) => to.copy_from_nonoverlapping(from, 4),
                (to, 8) => to.copy_from_nonoverlapping(from, 8),
                (to, bytes) => to.copy_from_nonoverlapping(from, bytes),
            }
        }
    });
}
