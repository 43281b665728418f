//! Placements on their way into a list that is sorted by cell.

use super::quarter::{Diagonals, Placement, Row, place};
use super::side::Packed;
use crate::Error;
use crate::error::{grow, refill};

#[derive(Clone, Copy, Default)]
pub struct Find {
    pub diagonals: Diagonals,
    pub code: u64,
    cell: usize,
}

/// A counting sort: `clear`, then `add`, then turn `sizes` into starts, then `deal`.
#[derive(Default)]
pub struct Found {
    finds: Vec<Find>,
    len: usize,
    /// By cell. `deal` takes each for where the cell starts, and leaves where it ends.
    pub sizes: Vec<u32>,
}

impl Found {
    pub fn clear(&mut self, cells: usize) -> Result<(), Error> {
        self.len = 0;
        refill(&mut self.sizes, cells, 0)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Adds each way to fill `rows` whose columns belong to one of the cells.
    pub fn add(
        &mut self,
        rows: &[Row],
        start: Placement,
        cell_of: impl Fn(Packed) -> usize,
    ) -> Result<(), Error> {
        let (first, cells, mut room) = (self.len, self.sizes.len(), Ok(()));
        let Self { finds, len, sizes } = self;
        place(rows, start, &mut |Placement { columns, diagonals, code }| {
            if *len == finds.len() && room.is_ok() {
                room = grow(finds, *len + 4096, Find::default());
            }
            // Written in any case and kept only if wanted, which saves a branch that cannot be predicted.
            if let Some(find) = finds.get_mut(*len) {
                *find = Find { diagonals, code, cell: cell_of(columns) };
                *len += usize::from(find.cell < cells);
            }
        });
        finds[first..*len].iter().for_each(|find| sizes[find.cell] += 1);
        room
    }

    /// Calls `put` with each placement and its place in the sorted list.
    pub fn deal(&mut self, mut put: impl FnMut(&Find, usize)) {
        for find in &self.finds[..self.len] {
            let next = &mut self.sizes[find.cell];
            put(find, *next as usize);
            *next += 1;
        }
    }
}
