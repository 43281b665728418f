//! The dense sweep: each probe meets the 512 lanes of a slab, and the hits are counted by the byte.

use super::lanes::LaneCell;
use super::probes::{CELLS_PER_BAND, Run};
use super::slots::{Code, Filled};
use super::table::Table;
use crate::simd::{Block, Simd};

/// A probe adds at most 8 to a byte, so this many cannot overflow it.
const SAFE_RUN: usize = 31;

/// A block in registers: the first `S::PER_BLOCK` vectors.
type Parts<S> = [<S as Simd>::Vector; 4];

/// For each cell of a band, a byte for each eight lanes.
pub type Counters = [Block; CELLS_PER_BAND];

/// Sets the counters of a band's cells, saturating at 255. Returns false if none can have saturated.
#[inline(always)]
pub fn count_hits<S: Simd, const GROUPS: usize>(
    simd: S,
    slots: Filled,
    codes: &[Code],
    band: &[Run],
    counters: &mut Counters,
    before_run: impl Fn(usize),
) -> bool {
    let mut long_runs = simd.zero();
    for (index, run) in band.iter().enumerate() {
        before_run(index);
        let codes = &codes[run.start as usize..][..run.len as usize];
        let mut sums = [simd.zero(); 4];
        if codes.len() <= SAFE_RUN {
            sums = count_safe_run::<S, GROUPS>(simd, slots, codes);
        } else {
            for codes in codes.chunks(SAFE_RUN - 1) {
                let more = count_safe_run::<S, GROUPS>(simd, slots, codes);
                for part in 0..S::PER_BLOCK {
                    sums[part] = simd.saturating_add_u8(sums[part], more[part]);
                }
            }
            for &sum in &sums[..S::PER_BLOCK] {
                long_runs = simd.or(long_runs, sum);
            }
        }
        store(simd, sums, &mut counters[run.cell as usize % CELLS_PER_BAND]);
    }
    !simd.is_zero(simd.and(long_runs, simd.load(&[0x80u8; Block::BYTES])))
}

#[inline(always)]
fn count_safe_run<S: Simd, const GROUPS: usize>(simd: S, slots: Filled, mut codes: &[Code]) -> Parts<S> {
    let mut sums = [simd.zero(); 4];
    // Where popcount is dear, a full adder turns three probes into two popcounts.
    if !S::NATIVE_POPCOUNT {
        let mut twos = sums;
        while let [a, b, c, rest @ ..] = codes {
            for part in 0..S::PER_BLOCK {
                let (a, b) =
                    (slots.spared::<S, GROUPS>(simd, a, part), slots.spared::<S, GROUPS>(simd, b, part));
                let (c, either) = (slots.spared::<S, GROUPS>(simd, c, part), simd.xor(a, b));
                sums[part] = simd.add_u8(sums[part], simd.popcount_u8(simd.xor(either, c)));
                twos[part] =
                    simd.add_u8(twos[part], simd.popcount_u8(simd.or(simd.and(a, b), simd.and(either, c))));
            }
            codes = rest;
        }
        for part in 0..S::PER_BLOCK {
            sums[part] = simd.add_u8(sums[part], simd.add_u8(twos[part], twos[part]));
        }
    }
    for probe in codes {
        for (part, sum) in sums.iter_mut().enumerate().take(S::PER_BLOCK) {
            *sum = simd.add_u8(*sum, simd.popcount_u8(slots.spared::<S, GROUPS>(simd, probe, part)));
        }
    }
    sums
}

/// Adds to the table what saturated counters left out.
#[inline(always)]
pub fn add_overflow<S: Simd, const GROUPS: usize>(
    simd: S,
    slots: Filled,
    (codes, band): (&[Code], &[Run]),
    counters: &Counters,
    (cells, table): (&[LaneCell], &mut Table),
) {
    for run in band {
        if !bytemuck::bytes_of(&counters[run.cell as usize % CELLS_PER_BAND]).contains(&u8::MAX) {
            continue;
        }
        let (mut exact, mut counter) = ([0u64; Block::BYTES], Block::ZERO);
        for codes in codes[run.start as usize..][..run.len as usize].chunks(SAFE_RUN) {
            store(simd, count_safe_run::<S, GROUPS>(simd, slots, codes), &mut counter);
            exact
                .iter_mut()
                .zip(bytemuck::bytes_of(&counter))
                .for_each(|(sum, &count)| *sum += u64::from(count));
        }
        for (&cell, count) in cells.iter().zip(exact) {
            table.add(
                cell,
                run.cell.into(),
                count.saturating_sub(u8::MAX.into()).try_into().unwrap_or(u16::MAX),
            );
        }
    }
}

#[inline(always)]
fn store<S: Simd>(simd: S, parts: Parts<S>, block: &mut Block) {
    for (part, &vector) in parts.iter().enumerate().take(S::PER_BLOCK) {
        simd.store(vector, &mut block.0[part * S::BYTES / 8..]);
    }
}
