//! The dot product of two of the sweep's tables.

use super::table::{SATURATED, Table, transpose};
use crate::method::colour::job::{Crosswise, Job};
use crate::simd::Simd;
use std::ops::Range;

/// One term's counts.
pub struct Factor<'a> {
    pub job: &'a Job<'a>,
    pub table: &'a Table,
    pub row_set: usize,
}

pub struct Joiner<S: Simd> {
    /// For each vector of streamed bases, the stored counts of sixteen streamed targets.
    transposed: Vec<[S::Vector; 16]>,
    /// By streamed base, in sixteens of bytes, where the line of its stored target starts.
    lines: Vec<u32>,
    /// By streamed base. A byte's square, times the targets, fits.
    products: Vec<u32>,
}

impl<S: Simd> Joiner<S> {
    pub fn new() -> Self {
        Self { transposed: vec![], lines: vec![], products: vec![] }
    }

    /// ```text
    /// for target in the streamed job's: for base in the streamed job's:
    ///     sum += streamed[target][base] * stored[stored_targets[base]][target] * weight(base, target)
    /// ```
    #[inline(always)]
    pub fn sum(&mut self, simd: S, factors: &[Factor; 2], term: usize, join: &Crosswise) -> u128 {
        let [streamed, stored] = factors;
        self.transposed.resize(streamed.table.width / S::BYTES, [simd.zero(); 16]);
        self.products.resize(streamed.table.width, 0);
        self.lines
            .splice(.., join.stored_targets.iter().map(|target| (target * stored.table.stride / 16) as u32));
        self.lines.resize(streamed.table.width, 0);
        let mut sum = 0;
        for alike in &join.alike_targets {
            self.products.fill(0);
            let mut first = alike.start;
            while first < alike.end {
                let targets = first..alike.end.min((first + 1).next_multiple_of(16));
                if first % 16 == 0 {
                    self.transpose_stored(simd, stored, first);
                }
                self.multiply(streamed, targets.clone());
                if factors.iter().any(|factor| factor.table.is_saturated) {
                    sum += self.recount(factors, targets.clone(), term, join);
                }
                first = targets.end;
            }
            for bases in &join.alike_bases {
                let products: u64 = self.products[bases.clone()].iter().copied().map(u64::from).sum();
                sum += u128::from(products) * u128::from((join.weight)(bases.start, alike.start, term));
            }
        }
        sum
    }

    #[inline(always)]
    fn transpose_stored(&mut self, simd: S, stored: &Factor, first_target: usize) {
        let pieces: &[[u8; 16]] =
            bytemuck::cast_slice(&stored.table.of_row_set(stored.row_set)[first_target..]);
        for (lines, transposed) in self.lines.chunks_exact(S::BYTES).zip(&mut self.transposed) {
            transpose(
                simd,
                #[inline(always)]
                |line| pieces[lines[line] as usize],
                #[inline(always)]
                |line, vector| transposed[line] = vector,
            );
        }
    }

    /// For some of the transposed targets.
    #[inline(always)]
    fn multiply(&mut self, streamed: &Factor, targets: Range<usize>) {
        let lines = streamed.table.of_row_set(streamed.row_set);
        for (tile, (transposed, products)) in
            self.transposed.iter().zip(self.products.chunks_exact_mut(S::BYTES)).enumerate()
        {
            let mut sums = [0; 64];
            for target in targets.clone() {
                let own = &lines[target * streamed.table.stride + tile * S::BYTES..][..S::BYTES];
                for ((sum, &own), &other) in
                    sums.iter_mut().zip(own).zip(bytemuck::bytes_of(&transposed[target % 16]))
                {
                    *sum += u32::from(u16::from(own) * u16::from(other));
                }
            }
            products.iter_mut().zip(sums).for_each(|(product, sum)| *product += sum);
        }
    }

    /// Takes back the products that have a saturated factor, and returns their true weighted sum.
    #[cold]
    fn recount(
        &mut self,
        factors: &[Factor; 2],
        targets: Range<usize>,
        term: usize,
        join: &Crosswise,
    ) -> u128 {
        let [streamed, stored] = factors;
        let mut sum = 0;
        for target in targets {
            let line = &streamed.table.of_row_set(streamed.row_set)[target * streamed.table.stride..];
            for (base, (product, &own)) in
                self.products.iter_mut().zip(line).enumerate().take(join.stored_targets.len())
            {
                let other =
                    bytemuck::bytes_of(&self.transposed[base / S::BYTES][target % 16])[base % S::BYTES];
                if own.max(other) == SATURATED {
                    *product -= u32::from(own) * u32::from(other);
                    let exact = streamed.job.count(base, target, term)
                        * stored.job.count(target, join.stored_targets[base], term);
                    sum += exact * u128::from((join.weight)(base, target, term));
                }
            }
        }
        sum
    }
}
