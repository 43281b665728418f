//! Moving a band's byte counters into the table, which holds them the other way round.

use super::sweep::Counters;
use crate::simd::Simd;

/// Transposes `S::BYTES / 2` rows of eight 16-bit words into eight vectors.
#[inline(always)]
pub fn transpose<S: Simd>(simd: S, row: impl Fn(usize) -> [u8; 16]) -> [S::Vector; 8] {
    let mut vectors = [simd.zero(); 8];
    for (first, vector) in vectors.iter_mut().enumerate() {
        let mut pieces = [[0; 16]; 4];
        for (index, piece) in pieces.iter_mut().enumerate().take(S::BYTES / 16) {
            *piece = row(first + 8 * index);
        }
        *vector = simd.join_pieces(pieces);
    }
    for _ in 0..3 {
        let from = vectors;
        for i in 0..4 {
            [vectors[2 * i], vectors[2 * i + 1]] = simd.interleave_u16(from[i], from[i + 4]);
        }
    }
    vectors
}

/// Adds byte `b` of the counter of cell `c` to `counts[rows[b] + c]`, for `cells` cells rounded up
/// to a whole vector.
#[inline(always)]
pub fn fold<S: Simd>(simd: S, counters: &Counters, cells: usize, rows: &[usize; 64], counts: &mut [u16]) {
    let width = S::BYTES / 2;
    let counters: &[[[u8; 16]; 4]] = bytemuck::cast_slice(counters);
    for (piece, rows) in rows.as_chunks::<16>().0.iter().enumerate() {
        for (tile, counters) in counters.chunks_exact(width).take(cells.div_ceil(width)).enumerate() {
            let Some(last_start) = counts.len().checked_sub((tile + 1) * width) else { unreachable!() };
            let counts = &mut counts[tile * width..];
            for (pair, bytes) in transpose(
                simd,
                #[inline(always)]
                |cell| counters[cell][piece],
            )
            .into_iter()
            .enumerate()
            {
                for (half, words) in simd.split_u16(bytes).into_iter().enumerate() {
                    let row = rows[2 * pair + half];
                    assert!(row <= last_start);
                    let sums = &mut counts[row..];
                    simd.store(simd.saturating_add_u16(simd.load(sums), words), sums);
                }
            }
        }
    }
}
