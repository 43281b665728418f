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

/// A list for each set of columns. The placements of one are in order of their first row's column, and then of
/// their second's, and so on.
#[derive(Default)]
pub struct Listing {
    pub diagonals: Vec<Diagonals>,
    pub codes: Vec<Code>,
    /// By set, where its list starts. The last is where the stale entries do.
    starts: Vec<u32>,
}

impl Listing {
    #[inline(always)]
    pub fn of_set(&self, set: usize) -> Range<usize> {
        self.starts[set] as usize..self.starts[set + 1] as usize
    }

    /// Becomes that of the first `reach` targets. `codes` says by row and column what a queen adds to a code,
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
        debug_assert_eq!(rows.len(), lattice.size());
        self.make_room(1)?;
        self.diagonals[0] = Diagonals::NONE;
        self.codes[0] = Code::default();
        self.starts.splice(.., [0, 1]);
        for (place, row) in rows.iter().enumerate().rev() {
            std::mem::swap(self, spare);
            self.add_row(simd, spare, rows.len() - place, (row, &codes(place)), lattice, reach)?;
        }
        Ok(())
    }

    /// ```text
    /// for set in sets: for (parent, column) in set's links: for placement in parents[parent]:
    ///     if placement & row.diagonals(column) == 0: push(placement with that queen)
    /// ```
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
        let elements = S::BYTES / size_of::<Diagonals>();
        let mut len = 0;
        self.starts.splice(.., [0]);
        let longest = parents.starts.windows(2).map(|list| list[1] - list[0]).max().unwrap_or(0) as usize;
        let from_diagonals = &parents.diagonals[..];
        let from_codes = &parents.codes[..parents.diagonals.len()];
        for set in 0..lattice.sets(size, reach) {
            self.make_room(len + size * longest)?;
            let diagonals = &mut self.diagonals[..];
            let codes = &mut self.codes[..diagonals.len()];
            for link in lattice.links(size, set).iter().filter(|link| row.usable.contains(link.column.into()))
            {
                let Range { start: mut first, end } = parents.of_set(link.parent as usize);
                let queen = simd.load(&[row.diagonals(link.column.into()); STRIDE]);
                let code = simd.load(&[queens[usize::from(link.column) % WIDEST]; STRIDE]);
                loop {
                    let placements = simd.load(&from_diagonals[first..]);
                    let spared = simd.disjoint_u64(placements, queen)
                        & ((1u32 << (end - first).min(elements)) - 1) as u8;
                    let coded = simd.saturating_add_u16(simd.load(&from_codes[first..]), code);
                    simd.store(simd.pack_u64(simd.or(placements, queen), spared), &mut diagonals[len..]);
                    simd.store(simd.pack_u64(coded, spared), &mut codes[len..]);
                    len += spared.count_ones() as usize;
                    first += elements;
                    if first >= end {
                        break;
                    }
                }
            }
            self.starts.push(len as u32);
        }
        Ok(())
    }

    /// Vectors are read and written whole.
    #[inline(always)]
    fn make_room(&mut self, len: usize) -> Result<(), Error> {
        if len + STRIDE > self.codes.len() {
            grow(&mut self.diagonals, 2 * (len + STRIDE), Diagonals::NONE)?;
            grow(&mut self.codes, 2 * (len + STRIDE), Code::default())?;
        }
        Ok(())
    }
}
