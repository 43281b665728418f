//! A plain model of the 512-bit instruction set, so that its widths are tested on every CPU.

use super::portable::{Pieces, Portable, each};
use super::{Compress, Simd, Word};

pub type Model = Portable<4, 8>;
/// That of Skylake, which differs only in the multiplier.
pub type BasicModel = Portable<4, 4>;
type V = Pieces<4>;

fn by_lane<W: Word>(a: V, b: V, operation: impl Fn(u32, u32) -> u32) -> V {
    match W::NARROW {
        true => each::<u16, 8, 4>(a, b, |a, b| operation(a.into(), b.into()) as u16),
        false => each::<u32, 4, 4>(a, b, operation),
    }
}

impl Compress for Model {
    /// Not zero in the chosen elements.
    type Choice = V;

    fn splat<W: Word>(self, word: u32) -> V {
        by_lane::<W>(V::default(), V::default(), |_, _| word)
    }

    fn subtract<W: Word>(self, a: V, b: V) -> V {
        by_lane::<W>(a, b, u32::wrapping_sub)
    }

    fn min<W: Word>(self, a: V, b: V) -> V {
        by_lane::<W>(a, b, u32::min)
    }

    fn shift_left<W: Word>(self, a: V, by: u32) -> V {
        by_lane::<W>(a, a, |element, _| element.unbounded_shl(by))
    }

    fn shift_right<W: Word>(self, a: V, by: u32) -> V {
        by_lane::<W>(a, a, |element, _| element.unbounded_shr(by))
    }

    fn keep_where_nonzero<W: Word>(self, a: V, test: V) -> V {
        by_lane::<W>(a, test, |element, test| if test == 0 { 0 } else { element })
    }

    fn nonzero<W: Word>(self, a: V) -> (V, usize) {
        (a, chosen::<W>(&a, &a).count())
    }

    fn store_chosen<W: Word>(self, a: V, choice: V, items: &mut [W]) {
        let mut packed = a;
        let elements = bytemuck::bytes_of_mut(&mut packed).chunks_mut(size_of::<W>());
        elements.zip(chosen::<W>(&a, &choice)).for_each(|(element, kept)| element.copy_from_slice(kept));
        self.store(packed, items);
    }
}

fn chosen<'a, W>(a: &'a V, choice: &'a V) -> impl Iterator<Item = &'a [u8]> {
    let [elements, choices] = [a, choice].map(|vector| bytemuck::bytes_of(vector).chunks(size_of::<W>()));
    elements
        .zip(choices)
        .filter(|(_, choice)| choice.iter().any(|&byte| byte != 0))
        .map(|(element, _)| element)
}
