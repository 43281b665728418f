//! Noticing solutions that come more than once, in bounded memory.

/// The most solutions that are remembered, at eight bytes each.
pub const MOST_REMEMBERED: usize = 1 << 22;
/// Up to this size a fingerprint has the whole solution.
const LARGEST_PACKED: usize = 16;

#[derive(Default)]
pub struct Repeats {
    /// Fingerprints. The first `sorted` are in order, and differ.
    remembered: Vec<u64>,
    sorted: usize,
    /// The last solution so far in order of size and columns. One beyond it is new, so a sorted list needs no memory.
    greatest: Option<Vec<u32>>,
    pub repeats: u64,
    /// Those that may repeat one which was not remembered.
    pub uncompared: u64,
    has_forgotten: bool,
}

impl Repeats {
    pub fn add(&mut self, columns: impl ExactSizeIterator<Item = usize> + Clone) {
        let narrow = columns.clone().map(|column| column as u32);
        let order = self.greatest.as_ref().map(|greatest| {
            columns.len().cmp(&greatest.len()).then_with(|| narrow.clone().cmp(greatest.iter().copied()))
        });
        let is_new = order.is_none_or(|order| order.is_gt());
        if is_new {
            let greatest = self.greatest.get_or_insert_default();
            greatest.clear();
            greatest.extend(narrow);
        } else if order.is_some_and(|order| order.is_eq()) {
            self.repeats += 1;
            return;
        }
        if self.remembered.len() == MOST_REMEMBERED && !self.has_forgotten {
            self.sort();
            self.has_forgotten = self.remembered.len() > MOST_REMEMBERED / 8 * 7;
        }
        if !self.has_forgotten {
            self.remembered.push(fingerprint(columns));
        } else if is_new {
        } else if self.remembered.binary_search(&fingerprint(columns)).is_ok() {
            self.repeats += 1;
        } else {
            self.uncompared += 1;
        }
    }

    /// Brings `repeats` up to date.
    pub fn sort(&mut self) {
        let before = self.remembered.len();
        if self.sorted < before {
            self.remembered.sort_unstable();
            self.remembered.dedup();
            self.sorted = self.remembered.len();
            self.repeats += (before - self.sorted) as u64;
        }
    }
}

/// Packed ones rise as the solutions do, which makes sorting a sorted list quick.
fn fingerprint(columns: impl ExactSizeIterator<Item = usize>) -> u64 {
    if columns.len() <= LARGEST_PACKED {
        return columns.fold(1, |packed, column| packed << 4 | column as u64);
    }
    columns.fold(0, |hash, column| {
        let product = u128::from(hash ^ column as u64 ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
        (product ^ product >> 64) as u64
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn beyond_its_memory_it_is_exact_on_sorted_lists_and_owns_up_on_others() {
        let mut seen = Repeats::default();
        let digits = |number: usize| (0..6).rev().map(move |place| number >> (4 * place) & 15);
        (0..MOST_REMEMBERED + 10).for_each(|number| seen.add(digits(number)));
        assert_eq!((seen.repeats, seen.uncompared), (0, 0));
        [7, MOST_REMEMBERED + 9, MOST_REMEMBERED + 3].into_iter().for_each(|number| seen.add(digits(number)));
        seen.sort();
        assert_eq!((seen.repeats, seen.uncompared, seen.remembered.len()), (2, 1, MOST_REMEMBERED));
    }
}
