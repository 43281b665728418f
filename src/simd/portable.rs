//! Plain Rust on 16-byte arrays, which the compiler vectorises as far as the target allows.

use super::Simd;
use bytemuck::{Pod, cast};

type V = [u16; 8];

#[derive(Clone, Copy, Debug)]
pub struct Portable;

#[inline(always)]
fn each<T: Pod, const N: usize>(a: V, b: V, operation: impl Fn(T, T) -> T) -> V {
    let (mut a, b): ([T; N], [T; N]) = (cast(a), cast(b));
    for i in 0..N {
        a[i] = operation(a[i], b[i]);
    }
    cast(a)
}

macro_rules! lane_by_lane {
    ($($name:ident: [$lane:ty; $lanes:literal] = $operation:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, a: V, b: V) -> V {
            each::<$lane, $lanes>(a, b, $operation)
        }
    )*};
}

impl Simd for Portable {
    type Vector = V;
    const NATIVE_POPCOUNT: bool = false;

    #[inline(never)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    lane_by_lane! {
        and: [u64; 2] = |a, b| a & b;
        or: [u64; 2] = |a, b| a | b;
        xor: [u64; 2] = |a, b| a ^ b;
        add_u8: [u64; 2] = u64::wrapping_add;
        saturating_add_u8: [u8; 16] = u8::saturating_add;
        saturating_add_u16: [u16; 8] = u16::saturating_add;
    }

    #[inline(always)]
    fn is_zero(self, a: V) -> bool {
        cast::<V, u128>(a) == 0
    }

    #[inline(always)]
    fn popcount_u8(self, a: V) -> V {
        const EACH_BYTE: u64 = u64::MAX / 255;
        each::<u64, 2>(a, a, |bits, _| {
            let pairs = bits - (bits >> 1 & (0x55 * EACH_BYTE));
            let nibbles = (pairs & (0x33 * EACH_BYTE)) + (pairs >> 2 & (0x33 * EACH_BYTE));
            (nibbles + (nibbles >> 4)) & (0x0f * EACH_BYTE)
        })
    }

    #[inline(always)]
    fn split_u16(self, a: V) -> [V; 2] {
        [
            each::<u16, 8>(a, a, |word, _| word.to_le() & 255),
            each::<u16, 8>(a, a, |word, _| word.to_le() >> 8),
        ]
    }

    #[inline(always)]
    fn interleave_u16(self, a: V, b: V) -> [V; 2] {
        [[a[0], b[0], a[1], b[1], a[2], b[2], a[3], b[3]], [a[4], b[4], a[5], b[5], a[6], b[6], a[7], b[7]]]
    }

    #[inline(always)]
    fn join_pieces(self, pieces: [[u8; 16]; 4]) -> V {
        cast(pieces[0])
    }
}
