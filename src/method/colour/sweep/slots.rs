//! For each placement of a pair of the probes' rows, the lanes of a slab that it spares.

use super::probes::Code;
use crate::method::colour::aligned::Block;
use crate::method::colour::quarter::{Packed, Row};
use crate::simd::Simd;

const SLOTS: usize = Code::slot(Code::PAIRS, [0, 0]);
/// Enough for a load at any [`Code`] to need no check. The pages that no slot lies in are never touched.
const BYTES: usize = (8 << 16) + 64 * SLOTS;

pub struct Slots {
    /// With room to begin on a cache line.
    bytes: Vec<u8>,
}

#[derive(Clone, Copy)]
pub struct Filled<'a>(&'a [u8; BYTES]);

impl Slots {
    pub fn new() -> Self {
        Self { bytes: vec![0; BYTES + size_of::<Block>()] }
    }

    /// Fills the first `WIDTH` bytes of each. `free` has by row the columns that spare the head.
    /// A row that is missing has one column, which spares every lane.
    #[inline(always)]
    pub fn fill<S: Simd, const WIDTH: usize>(
        &mut self,
        simd: S,
        planes: &[Block],
        rows: &[Row],
        free: &[Packed],
    ) -> Filled<'_> {
        let (_, blocks, _) = bytemuck::pod_align_to_mut::<u8, Block>(&mut self.bytes);
        let slots: &mut [Block; SLOTS] = blocks.first_chunk_mut().expect("there is room for more");
        let free = |row: usize| if row < rows.len() { free[row] } else { Packed(1) };
        let mut firsts = [Block([0; _]); 16];
        for pair in 0..rows.len().div_ceil(2).max(2) {
            let mut columns = [0; 16];
            for (place, column) in free(2 * pair).iter().enumerate() {
                columns[place % 16] = column as u8;
                square::<S, WIDTH>(simd, planes, rows.get(2 * pair), column, &mut firsts[place % 16]);
            }
            let mut spared = Block([0; _]);
            for second in free(2 * pair + 1).iter() {
                square::<S, WIDTH>(simd, planes, rows.get(2 * pair + 1), second, &mut spared);
                for (first, &column) in firsts.iter().zip(&columns).take(free(2 * pair).len()) {
                    let slot = Code::slot(pair % Code::PAIRS, [usize::from(column) % 16, second % 16]);
                    both::<S, WIDTH>(simd, first, &spared, &mut slots[slot]);
                }
            }
        }
        Filled(bytemuck::cast_slice(blocks).first_chunk().expect("sized for this"))
    }
}

impl Filled<'_> {
    /// One vector of the lanes that a probe spares.
    #[inline(always)]
    pub fn spared<S: Simd, const PAIRS: usize>(self, simd: S, code: &Code, part: usize) -> S::Vector {
        let mut spared = simd.load(&self.0[code.start(0) + part * S::BYTES..]);
        for pair in 1..PAIRS {
            spared = simd.and(spared, simd.load(&self.0[code.start(pair) + part * S::BYTES..]));
        }
        spared
    }

    /// One of the eight words of the same.
    #[inline(always)]
    pub fn spared_word<const PAIRS: usize>(self, code: &Code, word: usize) -> u64 {
        let slot = |pair: usize| &self.0[code.start(pair) + 8 * (word % 8)..];
        (0..PAIRS).fold(!0, |all, pair| {
            all & u64::from_le_bytes(*slot(pair).first_chunk().expect("a slot has eight"))
        })
    }
}

#[inline(always)]
fn both<S: Simd, const WIDTH: usize>(simd: S, a: &Block, b: &Block, both: &mut Block) {
    for at in (0..WIDTH).step_by(S::BYTES) {
        simd.store(simd.and(simd.load(&a.0[at..]), simd.load(&b.0[at..])), &mut both.0[at..]);
    }
}

/// The lanes that leave a square free. In a row that is missing, that is all of them.
#[inline(always)]
fn square<S: Simd, const WIDTH: usize>(
    simd: S,
    planes: &[Block],
    row: Option<&Row>,
    column: usize,
    free: &mut Block,
) {
    let Some(row) = row else { return *free = Block([u8::MAX; _]) };
    let [falling, rising] = row.diagonal_bits(column);
    both::<S, WIDTH>(simd, &planes[usize::from(falling)], &planes[usize::from(rising)], free);
}
