//! 512-bit vectors on x86-64.

use super::shuffles::nibble_counts;
use super::{Compress, Simd, Word};
use bytemuck::cast;
use std::arch::x86_64::*;

type V = __m512i;

/// For each length, the low words of that many 32-bit elements of one vector and then of those of another.
static SPLICES: [[u16; 32]; 17] = {
    let mut splices = [[0; 32]; 17];
    let mut i = 0;
    while i < 17 * 32 {
        let (len, place) = (i / 32, i % 32);
        splices[len][place] = if place < len { 2 * place } else { 32 + 2 * (place - len) } as u16;
        i += 1;
    }
    splices
};

/// `BYTEWISE` is for the byte popcount and word compress of Ice Lake and Zen 4, which Skylake's lacks.
#[derive(Clone, Copy, Debug)]
pub struct Avx512<const BYTEWISE: bool>(());

impl<const BYTEWISE: bool> Avx512<BYTEWISE> {
    pub fn detect() -> Option<Self> {
        let found = super::avx2::Avx2::detect().is_some()
            && is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl");
        let is_bytewise = is_x86_feature_detected!("avx512bitalg")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512vbmi2");
        (found && (is_bytewise || !BYTEWISE)).then_some(Self(()))
    }

    intrinsics! {
        // Merging into `a`, not into zero, avoids a false dependency on Zen 4 and 5.
        fn pack<W>(a: V, choice: (u32, V)) -> V = match (W::NARROW, BYTEWISE) {
            (true, true) => _mm512_mask_compress_epi16(a, choice.0, a),
            (true, false) => _mm512_permutexvar_epi16(choice.1, a),
            (false, _) => _mm512_mask_compress_epi32(a, choice.0 as u16, a),
        };
    }
}

impl<const BYTEWISE: bool> Simd for Avx512<BYTEWISE> {
    type Vector = V;
    const COUNTED_BITS: usize = if BYTEWISE { 8 } else { 4 };

    #[inline(always)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(
            enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512bitalg,avx512vbmi,avx512vbmi2,bmi1,bmi2,popcnt"
        )]
        #[inline(never)]
        fn bytewise<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,bmi1,bmi2,popcnt")]
        #[inline(never)]
        fn basic<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `detect` found each of these features, the last three through `Avx2::detect`.
        unsafe { if BYTEWISE { bytewise(work) } else { basic(work) } }
    }

    intrinsics! {
        fn and(a: V, b: V) -> V = _mm512_and_si512(a, b);
        fn or(a: V, b: V) -> V = _mm512_or_si512(a, b);
        fn xor(a: V, b: V) -> V = _mm512_xor_si512(a, b);
        fn and_not(a: V, b: V) -> V = _mm512_andnot_si512(b, a);
        fn shift_left_u64(a: V, by: u32) -> V = _mm512_sll_epi64(a, _mm_cvtsi32_si128(by as i32));
        fn shift_right_u64(a: V, by: u32) -> V = _mm512_srl_epi64(a, _mm_cvtsi32_si128(by as i32));
        fn sums_u8(vectors: [V; 4]) -> [u16; 8] = {
            let [a, b, c, d] = vectors;
            let zero = _mm512_setzero_si512();
            let first = _mm512_packus_epi32(_mm512_sad_epu8(a, zero), _mm512_sad_epu8(b, zero));
            let second = _mm512_packus_epi32(_mm512_sad_epu8(c, zero), _mm512_sad_epu8(d, zero));
            let eighths = _mm512_packus_epi32(first, second);
            let quarters = _mm256_add_epi16(_mm512_castsi512_si256(eighths), _mm512_extracti64x4_epi64(eighths, 1));
            super::avx2::sums_of_quarters(quarters)
        };
        fn pair_sums_u8(a: V) -> V = _mm512_maddubs_epi16(a, _mm512_set1_epi8(1));
        fn interleave_u8(a: V, b: V) -> [V; 2] = [_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b)];
        fn disjoint_u64(a: V, b: V) -> u8 = _mm512_testn_epi64_mask(a, b);
        fn popcount_u8(a: V) -> V =
            if BYTEWISE { _mm512_popcnt_epi8(a) } else { _mm512_shuffle_epi8(cast(const { [nibble_counts(false); 4] }), a) };
        fn add_u8(a: V, b: V) -> V = _mm512_add_epi8(a, b);
        fn subtract_u8(a: V, b: V) -> V = _mm512_sub_epi8(a, b);
        fn popcount_low_nibbles[TWICE](a: V) -> V = {
            let counts = cast(const { [nibble_counts(TWICE); 4] });
            if BYTEWISE { _mm512_permutexvar_epi8(a, counts) } else { _mm512_shuffle_epi8(counts, _mm512_and_si512(a, _mm512_set1_epi8(15))) }
        };
        fn majority(a: V, b: V, c: V) -> V = _mm512_ternarylogic_epi64(a, b, c, 0xe8);
        fn exchange_bits(pair: [V; 2], mask: V, by: u32) -> [V; 2] = {
            let ([a, b], by) = (pair, _mm_cvtsi32_si128(by as i32));
            [_mm512_ternarylogic_epi64(a, _mm512_sll_epi64(b, by), mask, 0xe4), _mm512_ternarylogic_epi64(_mm512_srl_epi64(a, by), b, mask, 0xe4)]
        };
        fn equal_u8(a: V, b: V) -> u64 = _mm512_cmpeq_epi8_mask(a, b);
        fn saturating_add_u8(a: V, b: V) -> V = _mm512_adds_epu8(a, b);
        fn join_pieces(pieces: [[u8; 16]; 4]) -> V = {
            let two = _mm512_inserti32x4(_mm512_castsi128_si512(cast(pieces[0])), cast(pieces[1]), 1);
            _mm512_inserti32x4(_mm512_inserti32x4(two, cast(pieces[2]), 2), cast(pieces[3]), 3)
        };
        fn saturating_add_u16(a: V, b: V) -> V = _mm512_adds_epu16(a, b);
        fn interleave_u16(a: V, b: V) -> [V; 2] = [_mm512_unpacklo_epi16(a, b), _mm512_unpackhi_epi16(a, b)];
        fn pack_u64(a: V, mask: u8) -> V = _mm512_mask_compress_epi64(a, mask, a);
    }

    #[inline(always)]
    unsafe fn stream(self, vector: V, place: &mut V) {
        // SAFETY: `self` comes from `detect`, a reference is aligned, and the caller sees to the fence.
        unsafe { _mm512_stream_si512(place, vector) }
    }

    #[inline(always)]
    fn prefetch<T>(self, address: *const T) {
        // SAFETY: every x86-64 has the instruction, and it never faults.
        unsafe { _mm_prefetch(address.cast(), _MM_HINT_T0) }
    }
}

impl<const BYTEWISE: bool> Compress for Avx512<BYTEWISE> {
    /// A mask, and where no instruction packs by it, the places of the chosen elements.
    type Choice = (u32, V);

    intrinsics! {
        fn splat<W>(word: u32) -> V =
            if W::NARROW { _mm512_set1_epi16(word as i16) } else { _mm512_set1_epi32(word as i32) };
        fn subtract<W>(a: V, b: V) -> V = if W::NARROW { _mm512_sub_epi16(a, b) } else { _mm512_sub_epi32(a, b) };
        fn min<W>(a: V, b: V) -> V = if W::NARROW { _mm512_min_epu16(a, b) } else { _mm512_min_epu32(a, b) };
        fn shift_left<W>(a: V, by: u32) -> V = if W::NARROW {
            _mm512_sllv_epi16(a, _mm512_set1_epi16(by as i16))
        } else {
            _mm512_sllv_epi32(a, _mm512_set1_epi32(by as i32))
        };
        fn shift_right<W>(a: V, by: u32) -> V = if W::NARROW {
            _mm512_srlv_epi16(a, _mm512_set1_epi16(by as i16))
        } else {
            _mm512_srlv_epi32(a, _mm512_set1_epi32(by as i32))
        };
        fn keep_where_nonzero<W>(a: V, test: V) -> V = if W::NARROW {
            _mm512_maskz_mov_epi16(_mm512_test_epi16_mask(test, test), a)
        } else {
            _mm512_maskz_mov_epi32(_mm512_test_epi32_mask(test, test), a)
        };
        fn nonzero<W>(a: V) -> (Self::Choice, usize) = {
            let mask = if W::NARROW { _mm512_test_epi16_mask(a, a) } else { _mm512_test_epi32_mask(a, a).into() };
            let places = if W::NARROW && !BYTEWISE { places_of(mask) } else { a };
            ((mask, places), mask.count_ones() as usize)
        };
    }

    #[inline(always)]
    fn store_chosen<W: Word>(self, a: V, choice: Self::Choice, items: &mut [W]) {
        self.store(self.pack::<W>(a, choice), items);
    }
}

/// The numbers of a mask's bits, in 16-bit elements from the front.
#[inline]
#[target_feature(enable = "avx512f,avx512bw,popcnt")]
fn places_of(mask: u32) -> V {
    let [first, second]: [V; 2] = cast(std::array::from_fn::<u32, 32, _>(|place| place as u32));
    let low = _mm512_maskz_compress_epi32(mask as u16, first);
    let high = _mm512_maskz_compress_epi32((mask >> 16) as u16, second);
    _mm512_permutex2var_epi16(low, cast(SPLICES[(mask as u16).count_ones() as usize]), high)
}
