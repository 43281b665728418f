//! 128-bit vectors on little-endian aarch64.

use super::shuffles::front_packing;
use super::{Compress, Simd, Word};
use bytemuck::cast;
use std::arch::aarch64::*;

type V = uint8x16_t;

static PACK_WORDS: [[u8; 16]; 256] = front_packing();

#[derive(Clone, Copy, Debug)]
pub struct Neon(());

impl Neon {
    pub fn detect() -> Option<Self> {
        (cfg!(target_endian = "little") && std::arch::is_aarch64_feature_detected!("neon"))
            .then_some(Self(()))
    }

    intrinsics! {
        fn shuffle(a: V, pattern: V) -> V = vqtbl1q_u8(a, pattern);
        fn shift<W>(a: V, left: i32) -> V = if W::NARROW {
            cast(vshlq_u16(cast(a), vdupq_n_s16(left as i16)))
        } else {
            cast(vshlq_u32(cast(a), vdupq_n_s32(left)))
        };
    }
}

impl Simd for Neon {
    type Vector = V;
    const COUNTED_BITS: usize = 8;

    #[inline(never)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    intrinsics! {
        fn and(a: V, b: V) -> V = vandq_u8(a, b);
        fn or(a: V, b: V) -> V = vorrq_u8(a, b);
        fn xor(a: V, b: V) -> V = veorq_u8(a, b);
        fn and_not(a: V, b: V) -> V = vbicq_u8(a, b);
        fn shift_left_u64(a: V, by: u32) -> V = cast(vshlq_u64(cast(a), vdupq_n_s64(by.into())));
        fn shift_right_u64(a: V, by: u32) -> V = cast(vshlq_u64(cast(a), vdupq_n_s64(-i64::from(by))));
        fn sums_u8(vectors: [V; 4]) -> [u16; 8] = {
            let first = vpaddq_u16(vpaddlq_u8(vectors[0]), vpaddlq_u8(vectors[1]));
            let halves = vpaddq_u16(first, vpaddq_u16(vpaddlq_u8(vectors[2]), vpaddlq_u8(vectors[3])));
            cast(vpaddq_u16(halves, vdupq_n_u16(0)))
        };
        fn pair_sums_u8(a: V) -> V = cast(vpaddlq_u8(a));
        fn interleave_u8(a: V, b: V) -> [V; 2] = [vzip1q_u8(a, b), vzip2q_u8(a, b)];
        fn popcount_u8(a: V) -> V = vcntq_u8(a);
        fn add_u8(a: V, b: V) -> V = vaddq_u8(a, b);
        fn subtract_u8(a: V, b: V) -> V = vsubq_u8(a, b);
        fn saturating_add_u8(a: V, b: V) -> V = vqaddq_u8(a, b);
        fn saturating_add_u16(a: V, b: V) -> V = cast(vqaddq_u16(cast(a), cast(b)));
        fn interleave_u16(a: V, b: V) -> [V; 2] = cast([vzip1q_u16(cast(a), cast(b)), vzip2q_u16(cast(a), cast(b))]);
    }

    #[inline(always)]
    fn join_pieces(self, pieces: [[u8; 16]; 4]) -> V {
        cast(pieces[0])
    }
}

impl Compress for Neon {
    /// The shuffle. A 32-bit element moves as two 16-bit ones.
    type Choice = V;

    intrinsics! {
        fn splat<W>(word: u32) -> V = if W::NARROW { cast(vdupq_n_u16(word as u16)) } else { cast(vdupq_n_u32(word)) };
        fn subtract<W>(a: V, b: V) -> V =
            if W::NARROW { cast(vsubq_u16(cast(a), cast(b))) } else { cast(vsubq_u32(cast(a), cast(b))) };
        fn min<W>(a: V, b: V) -> V =
            if W::NARROW { cast(vminq_u16(cast(a), cast(b))) } else { cast(vminq_u32(cast(a), cast(b))) };
        fn keep_where_nonzero<W>(a: V, test: V) -> V =
            vbicq_u8(a, if W::NARROW { cast(vceqzq_u16(cast(test))) } else { cast(vceqzq_u32(cast(test))) });
        fn nonzero<W>(a: V) -> (V, usize) = {
            let set = if W::NARROW { vtstq_u16(cast(a), cast(a)) } else { cast(vtstq_u32(cast(a), cast(a))) };
            let mask = vaddvq_u16(vandq_u16(set, cast([1u16, 2, 4, 8, 16, 32, 64, 128]))) as u8;
            (cast(PACK_WORDS[mask as usize]), mask.count_ones() as usize * 2 / size_of::<W>())
        };
    }

    #[inline(always)]
    fn shift_left<W: Word>(self, a: V, by: u32) -> V {
        self.shift::<W>(a, by as i32)
    }

    #[inline(always)]
    fn shift_right<W: Word>(self, a: V, by: u32) -> V {
        self.shift::<W>(a, -(by as i32))
    }

    #[inline(always)]
    fn store_chosen<W: Word>(self, a: V, choice: Self::Choice, items: &mut [W]) {
        self.store(self.shuffle(a, choice), items);
    }
}
