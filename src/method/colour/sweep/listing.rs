//! Listing a quarter's placements in all of a lattice's targets at once.

use super::code::{Code, WIDEST};
use crate::Error;
use crate::error::grow;
use crate::method::colour::lattice::Lattice;
use crate::method::colour::quarter::{Diagonals, Row};
use crate::simd::Simd;
use std::ops::Range;

/// The most placements in a vector.
const STRIDE: usize = 8;

/// A list for each set of columns.
#[derive(Default)]
pub struct Listing {
    pub diagonals: Vec<Diagonals>,
    pub codes: Vec<Code>,
    /// By set, where its list starts. The last is where the stale entries do.
    starts: Vec<u32>,
}

/// The end of a listing, with room for what is to be added.
pub struct Tail<'a> {
    diagonals: &'a mut [Diagonals],
    codes: &'a mut [Code],
    pub len: usize,
}

impl Listing {
    #[inline(always)]
    pub fn of_sets(&self, sets: Range<usize>) -> Range<usize> {
        self.starts[sets.start] as usize..self.starts[sets.end] as usize
    }

    /// The most placements in a list.
    pub fn longest(&self) -> usize {
        self.starts.array_windows().map(|[start, end]| end - start).max().unwrap_or(0) as usize
    }

    /// Becomes that of the sets of one column a row which the first `reach` targets need. `codes` says by row and column what a queen adds to a code,
    /// and `spare` is room to work in.
    #[inline(always)]
    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        spare: &mut Self,
        rows: &[&Row],
        codes: impl Fn(usize) -> [Code; WIDEST],
        lattice: &Lattice,
        reach: usize,
    ) -> Result<(), Error> {
        debug_assert!(rows.len() <= lattice.size());
        self.after(0, 1)?;
        self.diagonals[0] = Diagonals::NONE;
        self.codes[0] = Code::default();
        self.starts.splice(.., [0, 1]);
        for (place, row) in rows.iter().enumerate().rev() {
            std::mem::swap(self, spare);
            self.add_row(simd, spare, rows.len() - place, (row, &codes(place)), lattice, reach)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn add_row<S: Simd>(
        &mut self,
        simd: S,
        parents: &Self,
        size: usize,
        (row, queens): (&Row, &[Code; WIDEST]),
        lattice: &Lattice,
        reach: usize,
    ) -> Result<(), Error> {
        let mut len = 0;
        self.starts.splice(.., [0]);
        let room = size * parents.longest();
        for set in 0..lattice.sets(size, reach) {
            let mut tail = self.after(len, room)?;
            for link in lattice.links(size, set).iter().filter(|link| row.usable.contains(link.column.into()))
            {
                let column = usize::from(link.column);
                tail.add(simd, parents, link.parent as usize, row.diagonals(column), queens[column % WIDEST]);
            }
            len = tail.len;
            self.starts.push(len as u32);
        }
        Ok(())
    }

    /// Keeps `len` placements, and makes room for `more`. Vectors are read and written whole.
    #[inline(always)]
    pub fn after(&mut self, len: usize, more: usize) -> Result<Tail<'_>, Error> {
        let room = len + more + STRIDE;
        if room > self.codes.len() {
            grow(&mut self.diagonals, 2 * room, Diagonals::NONE)?;
            grow(&mut self.codes, 2 * room, Code::default())?;
        }
        Ok(Tail { codes: &mut self.codes[..self.diagonals.len()], diagonals: &mut self.diagonals, len })
    }
}

impl Tail<'_> {
    /// ```text
    /// for placement in parents[set]: if placement & queens == 0: push(placement | queens, its code + code)
    /// ```
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, parents: &Listing, set: usize, queens: Diagonals, code: Code) {
        let elements = S::BYTES / size_of::<Diagonals>();
        let Range { start: mut first, end } = parents.of_sets(set..set + 1);
        let queens = simd.load(&[queens; STRIDE]);
        let code = simd.load(&[code; STRIDE]);
        let from_diagonals = &parents.diagonals[..];
        let from_codes = &parents.codes[..from_diagonals.len()];
        loop {
            let placements = simd.load(&from_diagonals[first..]);
            let spared =
                simd.disjoint_u64(placements, queens) & ((1u32 << (end - first).min(elements)) - 1) as u8;
            let coded = simd.saturating_add_u16(simd.load(&from_codes[first..]), code);
            simd.store(simd.pack_u64(simd.or(placements, queens), spared), &mut self.diagonals[self.len..]);
            simd.store(simd.pack_u64(coded, spared), &mut self.codes[self.len..]);
            self.len += spared.count_ones() as usize;
            first += elements;
            if first >= end {
                break;
            }
        }
    }

    /// Pads it to a multiple of `len`, which is a power of two up to a stride.
    #[inline(always)]
    pub fn pad(&mut self, len: usize) {
        self.diagonals[self.len..][..STRIDE].fill(Diagonals::ALL);
        self.len += self.len.wrapping_neg() & (len - 1);
    }
}
