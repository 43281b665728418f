//! Lists of partial placements, one for each set of columns, and the filter that adds a queen to them.

use crate::Error;
use crate::error::grow;
use crate::method::colour::aligned::Block;
use crate::method::colour::quarter::{Diagonals, Row};
use crate::simd::{Simd, Streamed};

/// Placements that the filter takes in one step. Lists are padded to a multiple of it.
pub const STRIDE: usize = 16;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Stretch([Diagonals; STRIDE]);

/// Lists laid end to end. The last is open, and takes the placements that are added.
#[derive(Default)]
pub struct Level {
    /// The first lists, and then the open one.
    stretches: Vec<Stretch>,
    /// The lists between those.
    later: Streamed<Stretch>,
    /// In stretches of both, where each list starts.
    starts: Vec<usize>,
    /// In placements of `stretches`, where the open list starts and ends.
    start: usize,
    end: usize,
}

impl Level {
    pub fn clear(&mut self) {
        self.later.clear();
        self.starts.clear();
        self.starts.push(0);
        (self.start, self.end) = (0, 0);
    }

    /// The placements held, with the padding.
    pub fn len(&self) -> usize {
        self.end + STRIDE * self.later.len()
    }

    /// Call it between closing the last list and reading any.
    pub fn settle(&mut self) {
        self.later.settle();
    }

    #[inline(always)]
    pub fn list(&self, number: u32) -> &[Stretch] {
        let [start, end] = [self.starts[number as usize], self.starts[number as usize + 1]];
        let early = self.start / STRIDE;
        let (stretches, skipped) = std::hint::select_unpredictable(
            start < early,
            (&self.stretches[..], 0),
            (self.later.items(), early),
        );
        &stretches[start - skipped..end - skipped]
    }

    /// Everything held, and room for at least `more` after it.
    #[inline(always)]
    fn with_room(&mut self, more: usize) -> Result<&mut [Diagonals], Error> {
        let stretches = (self.end + more).div_ceil(STRIDE);
        if stretches > self.stretches.len() {
            grow(&mut self.stretches, stretches, Stretch([Diagonals::ALL; STRIDE]))?;
        }
        Ok(bytemuck::cast_slice_mut(&mut self.stretches))
    }

    pub fn extend(&mut self, placements: &[Diagonals]) -> Result<(), Error> {
        let end = self.end;
        self.with_room(placements.len())?[end..][..placements.len()].copy_from_slice(placements);
        self.end += placements.len();
        Ok(())
    }

    /// Lets `keep` move some of the open list to its front and say how many. It gets a multiple of `len` placements.
    #[inline(always)]
    pub fn thin(&mut self, len: usize, keep: impl FnOnce(&mut [Diagonals]) -> usize) -> Result<(), Error> {
        self.end = self.start + keep(self.padded(len)?);
        Ok(())
    }

    pub fn open_len(&self) -> usize {
        self.end - self.start
    }

    /// The open list, padded to a multiple of `len`.
    #[inline(always)]
    pub fn padded(&mut self, len: usize) -> Result<&mut [Diagonals], Error> {
        let (start, open) = (self.start, self.open_len());
        let list = &mut self.with_room(len)?[start..][..open.next_multiple_of(len)];
        list[open..].fill(Diagonals::ALL);
        Ok(list)
    }

    /// Ends the open list, and opens the next. Only the first `most_cached` placements or so go through the cache.
    #[inline(always)]
    pub fn close<S: Simd>(&mut self, simd: S, most_cached: usize) -> Result<(), Error> {
        let end = self.end;
        self.with_room(STRIDE)?[end..][..STRIDE].fill(Diagonals::ALL);
        if self.start > most_cached {
            self.later.append(simd, &self.stretches[self.start / STRIDE..end.div_ceil(STRIDE)])?;
        } else {
            self.start = end.next_multiple_of(STRIDE);
        }
        self.end = self.start;
        self.starts.push(self.len() / STRIDE);
        Ok(())
    }

    /// Adds to the open list the ways to put a queen on a square after those of a parent's `list`. Meanwhile it asks
    /// for the list `ahead`, which is seldom in the cache.
    ///
    /// ```text
    /// queen = row.diagonals(column)
    /// for placement in list:
    ///     if placement & queen == 0: push(placement | queen)
    /// ```
    #[inline(always)]
    pub fn add_queen<S: Simd>(
        &mut self,
        simd: S,
        list: &[Stretch],
        ahead: Option<&[Stretch]>,
        row: &Row,
        column: usize,
    ) -> Result<(), Error> {
        if !row.usable.contains(column) {
            return Ok(());
        }
        let elements = S::BYTES / size_of::<Diagonals>();
        let ahead = ahead.map(|list| list.as_ptr().cast::<Block>());
        let queen = row.diagonals(column);
        debug_assert!(queen != Diagonals::NONE, "padding must not survive");
        let queen = simd.load(&[queen; 8]);
        let mut end = self.end;
        let all = self.with_room((list.len() + 1) * STRIDE)?;
        let last_room = all.len().checked_sub(STRIDE).expect("just made");
        for (index, Stretch(placements)) in list.iter().enumerate() {
            if let Some(ahead) = ahead {
                simd.prefetch(ahead.wrapping_add(2 * index));
                simd.prefetch(ahead.wrapping_add(2 * index + 1));
            }
            let mut parts = [(simd.zero(), 0); STRIDE / 2];
            for (index, part) in parts.iter_mut().enumerate().take(STRIDE / elements) {
                let placements = simd.load(&placements[index * elements..]);
                *part = (simd.or(placements, queen), simd.disjoint_u64(placements, queen));
            }
            assert!(end <= last_room);
            end += append(simd, &parts, &mut all[end..]);
        }
        self.end = end;
        Ok(())
    }
}

/// Writes the elements that each mask names of a stretch's vectors, and returns how many. `room` must hold a stretch.
///
/// All loads come before all stores: some CPUs hold a load back until they know where every earlier store goes.
#[inline(always)]
pub fn append<S: Simd>(simd: S, parts: &[(S::Vector, u8); STRIDE / 2], room: &mut [Diagonals]) -> usize {
    let vectors = STRIDE * size_of::<Diagonals>() / S::BYTES;
    let mut packed = *parts;
    for (placements, mask) in &mut packed[..vectors] {
        *placements = simd.pack_u64(*placements, *mask);
    }
    let room = &mut room[..STRIDE];
    let mut at = 0;
    for &(placements, mask) in &packed[..vectors] {
        simd.store(placements, &mut room[at..]);
        at += u64::from(mask).count_ones() as usize;
    }
    at
}
