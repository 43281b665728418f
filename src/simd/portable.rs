//! Plain Rust on arrays, which the compiler vectorises as far as the target allows.

use super::Simd;
use bytemuck::{Pod, cast};

/// Vectors of this many pieces. The portable kernel has one, and counts four bits; the tests model other kinds too.
#[derive(Clone, Copy, Debug)]
pub struct Portable<const PIECES: usize, const COUNTED_BITS: usize>;

pub type Pieces<const PIECES: usize> = [[u16; 8]; PIECES];

/// Combines two vectors element by element, where a piece is `N` elements of `T`.
#[inline(always)]
pub fn each<T: Pod, const N: usize, const PIECES: usize>(
    mut a: Pieces<PIECES>,
    b: Pieces<PIECES>,
    operation: impl Fn(T, T) -> T,
) -> Pieces<PIECES> {
    for (piece, other) in a.iter_mut().zip(b) {
        let mut elements: [T; N] = cast(*piece);
        let others: [T; N] = cast(other);
        for i in 0..N {
            elements[i] = operation(elements[i], others[i]);
        }
        *piece = cast(elements);
    }
    a
}

#[inline(always)]
fn interleave<T: Pod, const N: usize, const PIECES: usize>(
    a: Pieces<PIECES>,
    b: Pieces<PIECES>,
) -> [Pieces<PIECES>; 2] {
    let mut halves = [a; 2];
    for piece in 0..PIECES {
        let sources: [[T; N]; 2] = cast([a[piece], b[piece]]);
        for (half, vector) in halves.iter_mut().enumerate() {
            let mut elements = sources[0];
            for (i, element) in elements.iter_mut().enumerate() {
                *element = sources[i % 2][half * N / 2 + i / 2];
            }
            vector[piece] = cast(elements);
        }
    }
    halves
}

const EACH_BYTE: u64 = u64::MAX / 255;
const LOW_NIBBLES: u64 = 0x0f * EACH_BYTE;

/// In each nibble, the number of its bits.
#[inline(always)]
fn nibble_counts(bits: u64) -> u64 {
    let pairs = bits - (bits >> 1 & (0x55 * EACH_BYTE));
    (pairs & (0x33 * EACH_BYTE)) + (pairs >> 2 & (0x33 * EACH_BYTE))
}

macro_rules! lane_by_lane {
    ($($name:ident: [$element:ty; $elements:literal] = $operation:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
            each::<$element, $elements, PIECES>(a, b, $operation)
        }
    )*};
}

impl<const PIECES: usize, const COUNTED_BITS: usize> Simd for Portable<PIECES, COUNTED_BITS> {
    type Vector = Pieces<PIECES>;
    const COUNTED_BITS: usize = COUNTED_BITS;

    #[inline(never)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    lane_by_lane! {
        and: [u64; 2] = |a, b| a & b;
        and_not: [u64; 2] = |a, b| a & !b;
        or: [u64; 2] = |a, b| a | b;
        xor: [u64; 2] = |a, b| a ^ b;
        subtract_u8: [u8; 16] = u8::wrapping_sub;
        saturating_add_u8: [u8; 16] = u8::saturating_add;
        saturating_add_u16: [u16; 8] = u16::saturating_add;
    }

    /// Whole words, where they will do: among words, the compiler takes the bytes apart one by one.
    #[inline(always)]
    fn add_u8(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        let by_bytes = each::<u8, 16, PIECES>(a, b, u8::wrapping_add);
        let by_words = each::<u64, 2, PIECES>(a, b, u64::wrapping_add);
        debug_assert!(COUNTED_BITS == 8 || by_words == by_bytes);
        if COUNTED_BITS == 8 { by_bytes } else { by_words }
    }

    #[inline(always)]
    fn shift_left_u64(self, a: Self::Vector, by: u32) -> Self::Vector {
        each::<u64, 2, PIECES>(a, a, |element, _| element << by)
    }

    #[inline(always)]
    fn shift_right_u64(self, a: Self::Vector, by: u32) -> Self::Vector {
        each::<u64, 2, PIECES>(a, a, |element, _| element >> by)
    }

    #[inline(always)]
    fn popcount_u8(self, a: Self::Vector) -> Self::Vector {
        each::<u64, 2, PIECES>(a, a, |bits, _| {
            debug_assert!(Self::COUNTED_BITS == 8 || bits & !LOW_NIBBLES == 0);
            let nibbles = nibble_counts(bits);
            if Self::COUNTED_BITS == 4 { nibbles } else { (nibbles + (nibbles >> 4)) & LOW_NIBBLES }
        })
    }

    #[inline(always)]
    fn popcount_low_nibbles<const TWICE: bool>(self, a: Self::Vector) -> Self::Vector {
        each::<u64, 2, PIECES>(a, a, |bits, _| (nibble_counts(bits) & LOW_NIBBLES) << u8::from(TWICE))
    }

    /// Shifting last lets the compiler share the counting with the low nibbles.
    #[inline(always)]
    fn popcount_high_nibbles<const TWICE: bool>(self, a: Self::Vector) -> Self::Vector {
        each::<u64, 2, PIECES>(a, a, |bits, _| (nibble_counts(bits) >> 4 & LOW_NIBBLES) << u8::from(TWICE))
    }

    #[inline(always)]
    fn sums_u8(self, vectors: [Self::Vector; 4]) -> [u16; 8] {
        let mut sums = [0; 8];
        for (sum, vector) in sums.iter_mut().zip(&vectors) {
            *sum = bytemuck::bytes_of(vector).iter().map(|&byte| u32::from(byte)).sum::<u32>() as u16;
        }
        sums
    }

    #[inline(always)]
    fn pair_sums_u8(self, a: Self::Vector) -> Self::Vector {
        each::<u16, 8, PIECES>(a, a, |word, _| (word & 255) + (word >> 8))
    }

    #[inline(always)]
    fn join_pieces(self, pieces: [[u8; 16]; 4]) -> Self::Vector {
        std::array::from_fn(|piece| cast(pieces[piece]))
    }

    #[inline(always)]
    fn interleave_u8(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2] {
        interleave::<u8, 16, PIECES>(a, b)
    }

    #[inline(always)]
    fn interleave_u16(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2] {
        interleave::<u16, 8, PIECES>(a, b)
    }
}
