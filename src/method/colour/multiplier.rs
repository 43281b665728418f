//! Where the methods ask for a product, and the choice of a way to it.

use super::job::{Pairing, Product};
use super::lists::Lists;
use super::shape::Shape;
use super::sweep::Sweep;
use super::tuning::{Approach, Choose, Widths};
use crate::Error;
use crate::method::pace::Pace;
use crate::simd::{Simd, WithSimd};

/// The multiplier on one instruction set, with its working memory.
pub trait Multiplier {
    /// One for each stream.
    fn sums(&mut self, product: &Product, pace: &mut Pace) -> Result<Vec<u128>, Error>;
}

pub struct NewMultiplier<'a>(pub Choose<'a>);

impl<'a> WithSimd for NewMultiplier<'a> {
    type Output = Box<dyn Multiplier + 'a>;

    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        Box::new(Engines { simd, choose: self.0, lists: None, sweep: None })
    }
}

/// Each takes its memory when it is first needed.
struct Engines<'a, S: Simd> {
    simd: S,
    choose: Choose<'a>,
    lists: Option<Lists<S>>,
    sweep: Option<Sweep<S>>,
}

impl<S: Simd> Multiplier for Engines<'_, S> {
    fn sums(&mut self, product: &Product, pace: &mut Pace) -> Result<Vec<u128>, Error> {
        let shapes: Vec<Shape> = product.jobs().map(Shape::of).collect();
        let is_crosswise =
            product.streams.iter().all(|stream| matches!(stream.pairing, Pairing::Crosswise(_)));
        match Approach::choose(&shapes, is_crosswise, Widths::of::<S>(shapes[0].n), self.choose) {
            Approach::Sweep(options) => {
                self.sweep.get_or_insert_with(|| Sweep::new(self.simd)).sums(product, &options, pace)
            }
            Approach::Lists(tunings) => {
                self.lists.get_or_insert_with(|| Lists::new(self.simd)).sums(product, &shapes, &tunings, pace)
            }
        }
    }
}
