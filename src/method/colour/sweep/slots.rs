//! For each placement of a part of the probes' rows, the lanes of a slab that it spares.

use super::code::{Code, Coding, LONGEST_PART, MOST_PARTS, MOST_ROWS, WIDEST};
use crate::method::colour::aligned::Block;
use crate::method::colour::quarter::{Diagonals, Packed, Row};
use crate::simd::Simd;

/// The blocks on the way to the slots come first. This one stands for a row that a part lacks, and spares every lane.
const NO_SQUARE: usize = 0;
/// Then come those of the squares, and those of the first two rows of each long part.
const SQUARES: usize = 1 + MOST_ROWS * WIDEST;
const INTERIM: usize = SQUARES + MOST_PARTS * WIDEST * WIDEST;
/// From one part's slots to the next's. The odd ones let them fall in different sets of the cache.
const PART_SLOTS: usize = WIDEST.pow(LONGEST_PART as u32) + 21;
/// Enough for a load at any [`Code`] to need no check. The pages that no slot lies in are never touched.
const BYTES: usize = (Code::SCALE << 16) + size_of::<Block>() * first_slot(MOST_PARTS);

const fn first_slot(part: usize) -> usize {
    INTERIM + part * PART_SLOTS
}

pub struct Slots {
    /// With room to begin on a cache line.
    bytes: Vec<u8>,
    /// The diagonals of each usable square, from number 1 on.
    squares: Vec<[u8; 2]>,
    /// For each later block: the diagonals of its queens, and a code of the two blocks that make it and of itself.
    pub recipes: Vec<(Diagonals, Code)>,
}

#[derive(Clone, Copy)]
pub struct Filled<'a>(&'a [u8; BYTES]);

/// A placement of some of a part's rows.
#[derive(Clone, Copy)]
struct Queens {
    columns: Packed,
    diagonals: Diagonals,
    /// What they add to the number of a slot.
    digits: usize,
    /// That of the lanes which they spare.
    block: usize,
}

impl Slots {
    pub fn new() -> Self {
        Self { bytes: vec![0; BYTES + size_of::<Block>()], squares: vec![], recipes: vec![] }
    }

    /// Turns to a job's first rows.
    pub fn begin(&mut self, rows: &[Row], coding: Coding) {
        self.squares.clear();
        self.recipes.clear();
        let mut interim = SQUARES..INTERIM;
        for part in 0..coding.parts {
            let none = || {
                vec![Queens { columns: Packed(0), diagonals: Diagonals::NONE, digits: 0, block: NO_SQUARE }]
            };
            let mut by_row = coding.rows_of(part).map(|row| {
                let codes = coding.queens(row);
                let queen = |column: usize| {
                    self.squares.push(rows[row].diagonal_bits(column));
                    Queens {
                        columns: Packed::only(column),
                        diagonals: rows[row].diagonals(column),
                        digits: codes[column].field(part) / Code::SCALE,
                        block: self.squares.len(),
                    }
                };
                (rows[row].usable & coding.columns()).iter().map(queen).collect()
            });
            let mut first = by_row.next().unwrap_or_else(none);
            let mut last = by_row.next().unwrap_or_else(none);
            if let Some(third) = by_row.next() {
                first = self.combine(&first, &last, |_| interim.next().expect("sized for this"));
                last = third;
            }
            self.combine(&first, &last, |digits| first_slot(part) + digits);
        }
    }

    /// Writes recipes for the placements that are one of each. `block` says by their digits where they go.
    fn combine(
        &mut self,
        first: &[Queens],
        second: &[Queens],
        mut block: impl FnMut(usize) -> usize,
    ) -> Vec<Queens> {
        let mut all = Vec::with_capacity(first.len() * second.len());
        for b in second {
            for a in first
                .iter()
                .filter(|a| a.columns & b.columns == Packed(0) && a.diagonals.0 & b.diagonals.0 == 0)
            {
                let digits = a.digits + b.digits;
                let diagonals = a.diagonals | b.diagonals;
                let made = block(digits);
                let [from_a, from_b] = [a, b].map(|queens| queens.block * size_of::<Block>() / Code::SCALE);
                self.recipes.push((diagonals, Code::new([from_a, from_b, 0, made])));
                all.push(Queens { columns: a.columns | b.columns, diagonals, digits, block: made });
            }
        }
        all
    }

    /// Fills the first `WIDTH` bytes of the slots that have these recipes.
    ///
    /// ```text
    /// for square in squares: blocks[square] = planes[square.falling] & planes[square.rising]
    /// for (a, b, made) in recipes: blocks[made] = blocks[a] & blocks[b]
    /// ```
    #[inline(always)]
    pub fn fill<S: Simd, const WIDTH: usize>(
        &mut self,
        simd: S,
        planes: &[Block],
        recipes: &[Code],
    ) -> Filled<'_> {
        let (_, blocks, _) = bytemuck::pod_align_to_mut::<u8, Block>(&mut self.bytes);
        blocks[NO_SQUARE] = Block([u8::MAX; _]);
        for (free, &[falling, rising]) in blocks[1..SQUARES].iter_mut().zip(&self.squares) {
            let spared =
                both::<S, WIDTH>(simd, &planes[usize::from(falling)].0, &planes[usize::from(rising)].0);
            put::<S, WIDTH>(simd, spared, &mut free.0);
        }
        let bytes: &mut [u8; BYTES] =
            bytemuck::cast_slice_mut(blocks).first_chunk_mut().expect("sized for this");
        let mut make = |recipe: Code| {
            let spared = both::<S, WIDTH>(
                simd,
                &bytes[Code::SCALE * recipe.field(0)..],
                &bytes[Code::SCALE * recipe.field(1)..],
            );
            // The remainder changes nothing, and spares a bounds check.
            put::<S, WIDTH>(simd, spared, &mut bytes[size_of::<Block>() * (recipe.field(3) % (1 << 14))..]);
        };
        // Four are read at once, so that reading one does not wait for the store before it.
        let (fours, rest) = recipes.as_chunks::<4>();
        for &[a, b, c, d] in fours {
            make(a);
            make(b);
            make(c);
            make(d);
        }
        for &a in rest {
            make(a)
        }
        Filled(bytes)
    }
}

#[inline(always)]
fn both<S: Simd, const WIDTH: usize>(simd: S, a: &[u8], b: &[u8]) -> [S::Vector; 4] {
    let mut both = [simd.zero(); 4];
    for (both, at) in both.iter_mut().zip((0..WIDTH).step_by(S::BYTES)) {
        *both = simd.and(simd.load(&a[at..]), simd.load(&b[at..]));
    }
    both
}

#[inline(always)]
fn put<S: Simd, const WIDTH: usize>(simd: S, vectors: [S::Vector; 4], block: &mut [u8]) {
    for (&vector, at) in vectors.iter().zip((0..WIDTH).step_by(S::BYTES)) {
        simd.store(vector, &mut block[at..]);
    }
}

impl<'a> Filled<'a> {
    #[inline(always)]
    fn slot(self, code: Code, part: usize) -> &'a [u8] {
        &self.0[size_of::<Block>() * first_slot(part) + Code::SCALE * code.field(part)..]
    }

    /// One vector of the lanes that a probe spares.
    #[inline(always)]
    pub fn spared<S: Simd, const PARTS: usize>(self, simd: S, code: Code, vector: usize) -> S::Vector {
        let mut spared = simd.load(&self.slot(code, 0)[vector * S::BYTES..]);
        for part in 1..PARTS {
            spared = simd.and(spared, simd.load(&self.slot(code, part)[vector * S::BYTES..]));
        }
        spared
    }

    /// One of the eight words of the same.
    #[inline(always)]
    pub fn spared_word<const PARTS: usize>(self, code: Code, word: usize) -> u64 {
        (0..PARTS).fold(!0, |all, part| {
            all & u64::from_le_bytes(
                *self.slot(code, part)[8 * (word % 8)..].first_chunk().expect("a slot has eight"),
            )
        })
    }
}
