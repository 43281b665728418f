//! The few vector operations that the searches need, and the run-time choice among instruction sets.
//!
//! All of the library's `unsafe` is in this module. A value of a [`Simd`] type can only come from
//! its `detect` function, so holding one proves that the CPU has its instructions.

#![allow(unsafe_code)]

/// Defines trait methods that are one intrinsic expression each.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! intrinsics {
    ($(fn $name:ident $(<$word:ident>)? $([$flag:ident])? ($($arg:ident: $type:ty),*) -> $output:ty = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name $(<$word: Word>)? $(<const $flag: bool>)? (self, $($arg: $type),*) -> $output {
            // SAFETY: `self` comes from `detect`, which found the instructions, and none reads or writes memory.
            unsafe { $body }
        }
    )*};
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod kernel;
#[cfg(test)]
mod model;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod shuffles;
mod streamed;

use bytemuck::{Pod, Zeroable};
pub use kernel::Kernel;
pub(crate) use kernel::{Cpu, WithSimd};
pub(crate) use streamed::Streamed;

/// Evaluates an expression with an instruction set enabled. What it calls must be `#[inline(always)]`
/// to be compiled for that set.
macro_rules! vectorised {
    ($simd:expr, $work:expr) => {
        $simd.enable(
            #[inline(always)]
            || $work,
        )
    };
}
pub(crate) use vectorised;

/// A loop that is written out, where the compiler would keep it and with it an array of vectors in memory.
macro_rules! unrolled {
    ($index:ident in [$($value:literal),*] $body:block) => {
        $({
            let $index: usize = $value;
            $body
        })*
    };
}
pub(crate) use unrolled;

/// Vector operations. A *piece* is 16 bytes of a vector; the interleaves work inside each piece.
pub(crate) trait Simd: Copy + Send + Sync + 'static {
    type Vector: Pod + Send;
    /// 16, 32 or 64.
    const BYTES: usize = size_of::<Self::Vector>();
    /// How many of the low bits of each byte one instruction can count: 4 or 8.
    const COUNTED_BITS: usize;

    /// Calls `work` with this instruction set enabled. Use it through `vectorised!`.
    fn enable<R>(self, work: impl FnOnce() -> R) -> R;

    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `a & !b`.
    fn and_not(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn shift_left_u64(self, a: Self::Vector, by: u32) -> Self::Vector;
    fn shift_right_u64(self, a: Self::Vector, by: u32) -> Self::Vector;
    /// Only the low `COUNTED_BITS` of each byte may be set.
    fn popcount_u8(self, a: Self::Vector) -> Self::Vector;
    /// These two wrap around if `COUNTED_BITS` is 8. Otherwise no byte may overflow.
    fn add_u8(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn subtract_u8(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The sum of all the bytes of each vector, and then four zeros.
    fn sums_u8(self, vectors: [Self::Vector; 4]) -> [u16; 8];
    /// The sum of the two bytes of each 16-bit word.
    fn pair_sums_u8(self, a: Self::Vector) -> Self::Vector;
    fn saturating_add_u8(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn saturating_add_u16(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Alternate bytes of `a` and `b`: those of the low halves, then those of the high halves.
    fn interleave_u8(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];
    /// The same for 16-bit words.
    fn interleave_u16(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];
    /// Joins the first `BYTES / 16` pieces into a vector.
    fn join_pieces(self, pieces: [[u8; 16]; 4]) -> Self::Vector;

    /// Counts the low four bits of each byte, whatever the others are.
    #[inline(always)]
    fn popcount_low_nibbles<const TWICE: bool>(self, a: Self::Vector) -> Self::Vector {
        let once = self.popcount_u8(self.and(a, self.load(&[15u8; 64])));
        if TWICE { self.add_u8(once, once) } else { once }
    }

    /// The same for the high four.
    #[inline(always)]
    fn popcount_high_nibbles<const TWICE: bool>(self, a: Self::Vector) -> Self::Vector {
        self.popcount_low_nibbles::<TWICE>(self.shift_right_u64(a, 4))
    }

    /// The bits that are set in two or three of them.
    #[inline(always)]
    fn majority(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> Self::Vector {
        self.or(self.and(a, b), self.and(self.xor(a, b), c))
    }

    /// Exchanges the bits of `b` that `mask` names with those of `a` that lie `by` places higher, which must be all the others.
    #[inline(always)]
    fn exchange_bits(self, [a, b]: [Self::Vector; 2], mask: Self::Vector, by: u32) -> [Self::Vector; 2] {
        let differ = self.and(self.xor(self.shift_right_u64(a, by), b), mask);
        [self.xor(a, self.shift_left_u64(differ, by)), self.xor(b, differ)]
    }

    /// A bit for each byte in which they agree.
    #[inline(always)]
    fn equal_u8(self, a: Self::Vector, b: Self::Vector) -> u64 {
        let differences = self.xor(a, b);
        bytemuck::bytes_of(&differences).iter().rev().fold(0, |mask, &byte| mask << 1 | u64::from(byte == 0))
    }

    /// A bit for each 64-bit element in which `a` and `b` share no bit.
    #[inline(always)]
    fn disjoint_u64(self, a: Self::Vector, b: Self::Vector) -> u8 {
        let both = self.and(a, b);
        let elements = bytemuck::bytes_of(&both).as_chunks::<8>().0;
        elements.iter().rev().fold(0, |mask, element| mask << 1 | u8::from(*element == [0; 8]))
    }

    /// Moves the 64-bit elements in `mask` to the front.
    #[inline(always)]
    fn pack_u64(self, mut a: Self::Vector, mask: u8) -> Self::Vector {
        let elements = bytemuck::bytes_of_mut(&mut a).as_chunks_mut::<8>().0;
        // Places that are known beforehand keep the vector in registers.
        for gap in (0..elements.len()).rev() {
            for at in gap..elements.len() - 1 {
                let [own, next] = [elements[at], elements[at + 1]].map(u64::from_ne_bytes);
                elements[at] = std::hint::select_unpredictable(mask >> gap & 1 == 1, own, next).to_ne_bytes();
            }
        }
        a
    }

    /// In each piece, word `j` of vector `i` becomes word `i` of vector `j`.
    #[inline(always)]
    fn transpose_u16(self, mut vectors: [Self::Vector; 8]) -> [Self::Vector; 8] {
        for _ in 0..3 {
            let from = vectors;
            for i in 0..4 {
                [vectors[2 * i], vectors[2 * i + 1]] = self.interleave_u16(from[i], from[i + 4]);
            }
        }
        vectors
    }

    /// A store that may pass the cache by.
    ///
    /// # Safety
    /// This thread must fence, as [`Streamed`] does, before anything else touches the place.
    #[inline(always)]
    unsafe fn stream(self, vector: Self::Vector, place: &mut Self::Vector) {
        *place = vector;
    }

    /// Hints that some memory will be needed soon. Any address is harmless.
    #[inline(always)]
    fn prefetch<T>(self, _address: *const T) {}

    #[inline(always)]
    fn zero(self) -> Self::Vector {
        Zeroable::zeroed()
    }

    /// The vector at the start of `items`.
    #[inline(always)]
    fn load<T: Pod>(self, items: &[T]) -> Self::Vector {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&items[..Self::BYTES / size_of::<T>()]))
    }

    #[inline(always)]
    fn store<T: Pod>(self, vector: Self::Vector, items: &mut [T]) {
        bytemuck::cast_slice_mut(&mut items[..Self::BYTES / size_of::<T>()])
            .copy_from_slice(bytemuck::bytes_of(&vector));
    }
}

/// The width of a vector's elements: `u16` or `u32`.
pub(crate) trait Word: Pod {
    const NARROW: bool = size_of::<Self>() == 2;
}

impl Word for u16 {}
impl Word for u32 {}

/// Operations on elements of one [`Word`], for instruction sets that can pack chosen elements together.
pub(crate) trait Compress: Simd {
    /// A choice of elements, in whatever form `pack` takes best.
    type Choice: Copy;

    fn splat<W: Word>(self, word: u32) -> Self::Vector;
    fn subtract<W: Word>(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn min<W: Word>(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn shift_left<W: Word>(self, a: Self::Vector, by: u32) -> Self::Vector;
    fn shift_right<W: Word>(self, a: Self::Vector, by: u32) -> Self::Vector;
    /// `a`, with zero in the elements where `test` is zero.
    fn keep_where_nonzero<W: Word>(self, a: Self::Vector, test: Self::Vector) -> Self::Vector;
    /// The elements that are not zero, and their number.
    fn nonzero<W: Word>(self, a: Self::Vector) -> (Self::Choice, usize);
    /// Writes the chosen elements to the front of `items`. The rest of a vector's length may get anything.
    fn store_chosen<W: Word>(self, a: Self::Vector, choice: Self::Choice, items: &mut [W]);
}
