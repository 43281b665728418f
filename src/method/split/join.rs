//! A term's sum: the weighted dot product of its white table and its black one.

use super::fold::transpose;
use super::layer::{Layer, Reach};
use super::scalar::count_cell;
use super::side::Colour;
use super::table::{SATURATED, Table};
use crate::board::Problem;
use crate::simd::Simd;
use crate::{Cancel, Error};
use std::ops::Range;

pub struct Term<'a> {
    pub problem: &'a Problem,
    pub layer: &'a Layer,
    /// The ranks of its even and its odd rows.
    pub rows: [usize; 2],
    /// Its place in the tables.
    pub index: usize,
}

impl Term<'_> {
    /// White's rows are sets of odd columns and black's are sets of even ones, so white is
    /// transposed into `strip`, eight rows at a time.
    #[inline(always)]
    pub fn join<S: Simd>(
        &self,
        simd: S,
        [white, black]: &[Table; 2],
        strip: &mut Vec<u16>,
        cancel: &Cancel,
    ) -> Result<u128, Error> {
        let Reach { columns: [height, width], untied_odd_columns, .. } = self.layer.reach(self.rows[0]);
        let tile = S::BYTES / 2;
        let white_pieces: &[[u8; 16]] = bytemuck::cast_slice(white.term(self.index));
        let (pieces_per_row, stride) = (white.stride / 8, black.stride);
        strip.resize(8 * stride, 0);
        let mut sum = 0;
        for (piece, black_rows) in black.term(self.index)[..height * stride].chunks(8 * stride).enumerate() {
            cancel.check()?;
            for first in (0..stride).step_by(tile) {
                let vectors = transpose(
                    simd,
                    #[inline(always)]
                    |row| white_pieces[(first + row) * pieces_per_row + piece],
                );
                for (row, vector) in vectors.into_iter().enumerate() {
                    simd.store(vector, &mut strip[row * stride + first..]);
                }
            }
            for (row, (white, black)) in
                strip.chunks_exact(stride).zip(black_rows.chunks_exact(stride)).enumerate()
            {
                let even = 8 * piece + row;
                let all = self.dot(white, black, even, width);
                let tied = self.exact_dot(white, black, even, untied_odd_columns..width);
                let weight =
                    |odd: usize| u128::from(self.layer.weight([self.rows[0], self.rows[1], even, odd]));
                sum += weight(0) * (all - tied) + weight(width - 1) * tied;
            }
        }
        Ok(sum)
    }

    /// The dot product of two padded rows.
    #[inline(always)]
    fn dot(&self, white: &[u16], black: &[u16], even: usize, width: usize) -> u128 {
        let (mut sum, mut white_bits, mut black_bits) = (0i32, 0, 0);
        for (&white, &black) in white.iter().zip(black) {
            sum = sum.wrapping_add(i32::from(white as i16) * i32::from(black as i16));
            (white_bits, black_bits) = (white_bits | white, black_bits | black);
        }
        // An OR is no less than the largest count, so this bounds the sum.
        let fits = u64::from(white_bits) * u64::from(black_bits) * width as u64 <= u32::MAX.into();
        if fits && (white_bits | black_bits) <= i16::MAX as u16 {
            u128::from(sum as u32)
        } else {
            self.exact_dot(white, black, even, 0..width)
        }
    }

    #[inline(always)]
    fn exact_dot(&self, white: &[u16], black: &[u16], even: usize, columns: Range<usize>) -> u128 {
        let product = |odd: usize| match [white[odd], black[odd]] {
            [SATURATED, 1..=SATURATED] | [1..=SATURATED, SATURATED] => {
                self.recount([white[odd], black[odd]], even, odd)
            }
            [white, black] => u128::from(u32::from(white) * u32::from(black)),
        };
        columns.map(product).sum()
    }

    #[cold]
    fn recount(&self, counts: [u16; 2], even: usize, odd: usize) -> u128 {
        let exact = |colour: Colour| match counts[colour as usize] {
            SATURATED => {
                count_cell(self.problem, self.layer, colour, [self.rows[0], self.rows[1], even, odd]).into()
            }
            count => u128::from(count),
        };
        exact(Colour::White) * exact(Colour::Black)
    }
}
