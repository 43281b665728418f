//! Slots: for one slab, the lanes that each placement of a group of the probes' rows spares.

use super::quarter::{Diagonals, Placement, Row, place};
use crate::board::Lines;
use crate::simd::{Block, Simd};
use std::ops::Range;

/// Where a slot starts, in units of eight bytes, which an x86 address scales for free.
type Offset = u16;
const SLOT: usize = Block::BYTES / 8;
const SLOTS: usize = (Offset::MAX as usize + 1) / SLOT;
/// One spare slot makes a load at any offset provably in bounds.
const BYTES: usize = (SLOTS + 1) * Block::BYTES;

/// Slot 0 holds every real lane, the next ones single squares, and the rest groups of two or three rows.
const MOST_COLUMNS: usize = 16;
const MOST_ROWS: usize = 12;
const FIRST_PRODUCT: usize = 1 + MOST_ROWS * MOST_COLUMNS;

/// A probe, as the slot of each of its groups.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(8))]
pub struct Code([Offset; 4]);

impl From<u64> for Code {
    #[inline(always)]
    fn from(code: u64) -> Self {
        Self([0, 16, 32, 48].map(|shift| (code >> shift) as Offset))
    }
}

/// A way to cut some rows into groups whose slots can all be addressed.
#[derive(Clone, Copy)]
pub struct Grouping {
    rows: usize,
    groups: usize,
}

impl Grouping {
    pub fn new(rows: usize, n: usize, groups: usize) -> Option<Self> {
        let (grouping, width) = (Self { rows, groups }, n.div_ceil(2));
        let fits =
            || FIRST_PRODUCT + grouping.sizes().map(|rows| width.pow(rows as u32)).sum::<usize>() <= SLOTS;
        (rows <= 3 * groups && fits()).then_some(grouping)
    }

    /// The larger groups come first, since a prefix attacks the central rows most.
    pub fn sizes(self) -> impl Iterator<Item = usize> + Clone {
        (0..self.groups).map(move |group| (self.rows + self.groups - 1 - group) / self.groups)
    }
}

/// The slot `to` is the AND of the slots `from`.
#[derive(Clone, Copy)]
struct Product<const N: usize> {
    from: [Offset; N],
    to: Offset,
}

/// Some products, and those of them that the current prefix spares.
#[derive(Default)]
struct Products<const N: usize> {
    all: Vec<(Diagonals, Product<N>)>,
    live: Vec<Product<N>>,
    live_len: usize,
}

impl<const N: usize> Products<N> {
    fn keep_sparing(&mut self, queens: Diagonals) {
        self.live.resize(self.all.len(), Product { from: [0; N], to: 0 });
        let mut kept = 0;
        for &(diagonals, product) in &self.all {
            self.live[kept] = product;
            kept += usize::from(diagonals.spares(queens));
        }
        self.live_len = kept;
    }

    #[inline(always)]
    fn fill<S: Simd>(&self, simd: S, bytes: &mut [u8; BYTES]) {
        for product in &self.live[..self.live_len] {
            for part in 0..S::PER_BLOCK {
                let all = and_all::<S, N>(simd, bytes, &product.from, part);
                simd.store(all, &mut bytes[8 * product.to as usize + part * S::BYTES..]);
            }
        }
    }
}

#[inline(always)]
fn and_all<S: Simd, const N: usize>(
    simd: S,
    bytes: &[u8; BYTES],
    slots: &[Offset],
    part: usize,
) -> S::Vector {
    let mut all = simd.load(&bytes[8 * slots[0] as usize + part * S::BYTES..]);
    for &slot in &slots[1..N] {
        all = simd.and(all, simd.load(&bytes[8 * slot as usize + part * S::BYTES..]));
    }
    all
}

pub struct Slots {
    blocks: Box<[Block]>,
    /// A square's slot is the AND of two of the slab's planes.
    squares: Products<2>,
    pairs: Products<2>,
    triples: Products<3>,
}

/// The filled slots of one slab.
#[derive(Clone, Copy)]
pub struct Filled<'a>(&'a [u8; BYTES]);

impl Filled<'_> {
    /// One vector of the lanes that a probe spares.
    #[inline(always)]
    pub fn spared<S: Simd, const GROUPS: usize>(self, simd: S, probe: &Code, part: usize) -> S::Vector {
        and_all::<S, GROUPS>(simd, self.0, &probe.0, part)
    }
}

impl Slots {
    pub fn new() -> Self {
        let blocks = vec![Block::ZERO; BYTES / Block::BYTES].into();
        Self {
            blocks,
            squares: Products::default(),
            pairs: Products::default(),
            triples: Products::default(),
        }
    }

    /// Gives a slot to each placement of each group. Sets the code steps of `rows`, and returns the
    /// code to start from, so that a placement's code is its [`Code`].
    pub fn assign(&mut self, rows: &mut [Row], grouping: Grouping) -> u64 {
        let width = rows.iter().map(|row| 32 - row.usable.0.leading_zeros() as usize).max().unwrap_or(0);
        let square = |row: usize, column: usize| (SLOT * (1 + row * MOST_COLUMNS + column)) as Offset;
        self.squares.all.clear();
        for (index, row) in rows.iter().enumerate() {
            self.squares.all.extend(Lines(row.usable.0.into()).iter().map(|column| {
                let from = [row.falling, row.rising].map(|plane| (plane as usize + column) as Offset);
                (row.diagonals(column), Product { from, to: square(index, column) })
            }));
        }
        self.pairs.all.clear();
        self.triples.all.clear();
        let (mut start, mut first_row, mut first_slot) = (0, 0, FIRST_PRODUCT);
        for (group, size) in grouping.sizes().enumerate() {
            let members = first_row..first_row + size;
            let base = match size {
                0 => 0,
                1 => square(first_row, 0),
                _ => (SLOT * first_slot) as Offset,
            };
            match size {
                2 => list_products(&mut self.pairs, rows, members.clone(), (base, width), square),
                3 => list_products(&mut self.triples, rows, members.clone(), (base, width), square),
                _ => {}
            }
            for (digit, row) in rows[members].iter_mut().enumerate() {
                row.code_step = ((SLOT * width.pow(digit as u32)) as u64) << (16 * group);
            }
            start += u64::from(base) << (16 * group);
            first_row += size;
            first_slot += width.pow(size as u32);
        }
        start
    }

    /// Leaves unfilled from now on the slots that no probe which spares these queens can use.
    pub fn keep_sparing(&mut self, queens: Diagonals) {
        self.squares.keep_sparing(queens);
        self.pairs.keep_sparing(queens);
        self.triples.keep_sparing(queens);
    }

    /// `slab` is a plane for each diagonal, then the plane of real lanes.
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, slab: &[Block]) -> Filled<'_> {
        self.blocks[0] = slab[slab.len() - 1];
        let bytes: &mut [u8; BYTES] =
            bytemuck::cast_slice_mut(&mut self.blocks).try_into().expect("sized in `new`");
        for &Product { from: [falling, rising], to } in &self.squares.live[..self.squares.live_len] {
            let (falling, rising) = (&slab[falling as usize].0, &slab[rising as usize].0);
            for part in 0..S::PER_BLOCK {
                let word = part * S::BYTES / 8;
                let both = simd.and(simd.load(&falling[word..]), simd.load(&rising[word..]));
                simd.store(both, &mut bytes[8 * to as usize + part * S::BYTES..]);
            }
        }
        self.pairs.fill(simd, bytes);
        self.triples.fill(simd, bytes);
        Filled(bytes)
    }
}

/// Lists the placements of a group, whose slots lie from `base` on like numbers in base `width`.
fn list_products<const N: usize>(
    products: &mut Products<N>,
    rows: &[Row],
    members: Range<usize>,
    (base, width): (Offset, usize),
    square: impl Fn(usize, usize) -> Offset,
) {
    let group: [Row; N] = std::array::from_fn(|i| Row { code_step: 1 << (8 * i), ..rows[members.start + i] });
    place(&group, Placement::default(), &mut |placed| {
        let columns = placed.code.to_le_bytes().map(usize::from);
        let index = columns[..N].iter().rev().fold(0, |index, column| index * width + column);
        let from = std::array::from_fn(|i| square(members.start + i, columns[i]));
        products.all.push((placed.diagonals, Product { from, to: base + (SLOT * index) as Offset }));
    });
}
