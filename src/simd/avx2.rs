//! 256-bit vectors on x86-64.

use super::shuffles::{front_packing, nibble_counts};
use super::{Compress, Simd, Word};
use bytemuck::cast;
use std::arch::x86_64::*;

type V = __m256i;

static PACK_WORDS: [[u8; 16]; 256] = front_packing();
static PACK_DOUBLE_WORDS: [[u32; 8]; 256] = widened(front_packing());
static PACK_QUAD_WORDS: [[u32; 8]; 16] = widened(front_packing());

const fn widened<const MASKS: usize>(patterns: [[u8; 8]; MASKS]) -> [[u32; 8]; MASKS] {
    let mut wide = [[0; 8]; MASKS];
    let mut i = 0;
    while i < 8 * MASKS {
        wide[i / 8][i % 8] = patterns[i / 8][i % 8] as u32;
        i += 1;
    }
    wide
}

/// Each piece has two words for each of four sums. Gives those sums, and then four zeros.
#[inline]
#[target_feature(enable = "avx2")]
pub fn sums_of_quarters(quarters: V) -> [u16; 8] {
    let halves = _mm_add_epi16(_mm256_castsi256_si128(quarters), _mm256_extracti128_si256(quarters, 1));
    cast(_mm_packus_epi32(_mm_madd_epi16(halves, _mm_set1_epi16(1)), _mm_setzero_si128()))
}

#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        found.then_some(Self(()))
    }

    intrinsics! {
        fn shuffle<W>(a: V, by: V) -> V = if W::NARROW { _mm256_shuffle_epi8(a, by) } else { _mm256_permutevar8x32_epi32(a, by) };
    }
}

impl Simd for Avx2 {
    type Vector = V;
    const COUNTED_BITS: usize = 4;

    #[inline(always)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        #[inline(never)]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `detect` found each of these features.
        unsafe { enabled(work) }
    }

    intrinsics! {
        fn and(a: V, b: V) -> V = _mm256_and_si256(a, b);
        fn or(a: V, b: V) -> V = _mm256_or_si256(a, b);
        fn xor(a: V, b: V) -> V = _mm256_xor_si256(a, b);
        fn and_not(a: V, b: V) -> V = _mm256_andnot_si256(b, a);
        fn shift_left_u64(a: V, by: u32) -> V = _mm256_sll_epi64(a, _mm_cvtsi32_si128(by as i32));
        fn shift_right_u64(a: V, by: u32) -> V = _mm256_srl_epi64(a, _mm_cvtsi32_si128(by as i32));
        fn sums_u8(vectors: [V; 4]) -> [u16; 8] = {
            let [a, b, c, d] = vectors;
            let zero = _mm256_setzero_si256();
            let first = _mm256_packus_epi32(_mm256_sad_epu8(a, zero), _mm256_sad_epu8(b, zero));
            let second = _mm256_packus_epi32(_mm256_sad_epu8(c, zero), _mm256_sad_epu8(d, zero));
            sums_of_quarters(_mm256_packus_epi32(first, second))
        };
        fn pair_sums_u8(a: V) -> V = _mm256_maddubs_epi16(a, _mm256_set1_epi8(1));
        fn interleave_u8(a: V, b: V) -> [V; 2] = [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)];
        fn disjoint_u64(a: V, b: V) -> u8 = {
            let disjoint = _mm256_cmpeq_epi64(_mm256_and_si256(a, b), _mm256_setzero_si256());
            _mm256_movemask_pd(_mm256_castsi256_pd(disjoint)) as u8
        };
        fn popcount_u8(a: V) -> V = _mm256_shuffle_epi8(cast(const { [nibble_counts(false); 2] }), a);
        fn popcount_low_nibbles[TWICE](a: V) -> V =
            _mm256_shuffle_epi8(cast(const { [nibble_counts(TWICE); 2] }), _mm256_and_si256(a, _mm256_set1_epi8(15)));
        fn equal_u8(a: V, b: V) -> u64 = (_mm256_movemask_epi8(_mm256_cmpeq_epi8(a, b)) as u32).into();
        fn add_u8(a: V, b: V) -> V = _mm256_add_epi8(a, b);
        fn subtract_u8(a: V, b: V) -> V = _mm256_sub_epi8(a, b);
        fn saturating_add_u8(a: V, b: V) -> V = _mm256_adds_epu8(a, b);
        fn join_pieces(pieces: [[u8; 16]; 4]) -> V = _mm256_setr_m128i(cast(pieces[0]), cast(pieces[1]));
        fn saturating_add_u16(a: V, b: V) -> V = _mm256_adds_epu16(a, b);
        fn interleave_u16(a: V, b: V) -> [V; 2] = [_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b)];
        fn pack_u64(a: V, mask: u8) -> V = _mm256_permutevar8x32_epi32(a, cast(PACK_QUAD_WORDS[mask as usize % 16]));
    }

    #[inline(always)]
    unsafe fn stream(self, vector: V, place: &mut V) {
        // SAFETY: `self` comes from `detect`, a reference is aligned, and the caller sees to the fence.
        unsafe { _mm256_stream_si256(place, vector) }
    }

    #[inline(always)]
    fn prefetch<T>(self, address: *const T) {
        // SAFETY: every x86-64 has the instruction, and it never faults.
        unsafe { _mm_prefetch(address.cast(), _MM_HINT_T0) }
    }
}

impl Compress for Avx2 {
    /// The shuffle. 16-bit elements only shuffle inside a piece, so it comes with the number that the first piece keeps.
    type Choice = (V, usize);

    intrinsics! {
        fn splat<W>(word: u32) -> V =
            if W::NARROW { _mm256_set1_epi16(word as i16) } else { _mm256_set1_epi32(word as i32) };
        fn subtract<W>(a: V, b: V) -> V = if W::NARROW { _mm256_sub_epi16(a, b) } else { _mm256_sub_epi32(a, b) };
        fn min<W>(a: V, b: V) -> V = if W::NARROW { _mm256_min_epu16(a, b) } else { _mm256_min_epu32(a, b) };
        fn shift_left<W>(a: V, by: u32) -> V = {
            let by = _mm_cvtsi32_si128(by as i32);
            if W::NARROW { _mm256_sll_epi16(a, by) } else { _mm256_sll_epi32(a, by) }
        };
        fn shift_right<W>(a: V, by: u32) -> V = {
            let by = _mm_cvtsi32_si128(by as i32);
            if W::NARROW { _mm256_srl_epi16(a, by) } else { _mm256_srl_epi32(a, by) }
        };
        fn keep_where_nonzero<W>(a: V, test: V) -> V = {
            let zero = _mm256_setzero_si256();
            _mm256_andnot_si256(if W::NARROW { _mm256_cmpeq_epi16(test, zero) } else { _mm256_cmpeq_epi32(test, zero) }, a)
        };
        fn nonzero<W>(a: V) -> (Self::Choice, usize) = {
            let zero = _mm256_setzero_si256();
            if W::NARROW {
                let masks = !_mm256_movemask_epi8(_mm256_packs_epi16(_mm256_cmpeq_epi16(a, zero), zero));
                let [low, high] = [masks as u8, (masks >> 16) as u8];
                let shuffle = _mm256_setr_m128i(cast(PACK_WORDS[low as usize]), cast(PACK_WORDS[high as usize]));
                ((shuffle, low.count_ones() as usize), (low.count_ones() + high.count_ones()) as usize)
            } else {
                let mask = !_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(a, zero))) as u8;
                ((cast(PACK_DOUBLE_WORDS[mask as usize]), 0), mask.count_ones() as usize)
            }
        };
    }

    #[inline(always)]
    fn store_chosen<W: Word>(self, a: V, (shuffle, first): Self::Choice, items: &mut [W]) {
        let packed = self.shuffle::<W>(a, shuffle);
        if W::NARROW {
            let [low, high]: [[u16; 8]; 2] = cast(packed);
            let words: &mut [u16] = bytemuck::cast_slice_mut(&mut items[..16]);
            words[..8].copy_from_slice(&low);
            words[first..][..8].copy_from_slice(&high);
        } else {
            self.store(packed, items);
        }
    }
}
