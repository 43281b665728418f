//! The worker of the methods whose units are sums of the multiplier's products.

use super::colour::{Choose, Multiplier, NewMultiplier};
use super::pace::{Pace, Thinning};
use super::{Route, Worker};
use crate::simd::Cpu;
use crate::{Cancel, Error};
use fastrand::Rng;
use std::time::Instant;

/// A method's way from a unit to the multiplier.
pub trait Products {
    fn sum(&mut self, unit: usize, multiplier: &mut dyn Multiplier, pace: &mut Pace) -> Result<u128, Error>;
}

struct ProductWorker<'a, P> {
    products: P,
    multiplier: Box<dyn Multiplier + 'a>,
}

/// `scalar` gives a unit's sum without the multiplier.
pub fn worker<'a>(
    route: Route,
    products: impl Products + 'a,
    scalar: impl FnMut(usize, &Cancel) -> Result<u128, Error> + 'a,
) -> Box<dyn Worker + 'a> {
    let (cpu, choose): (Cpu, Choose) = match route {
        Route::Fastest(cpu) => (cpu, &|_| 0),
        Route::Detour(cpu) => (cpu, &|choices| 1.min(choices - 1)),
        Route::Scalar => return Box::new(scalar),
    };
    Box::new(ProductWorker { products, multiplier: cpu.run(NewMultiplier(choose)) })
}

impl<P: Products> Worker for ProductWorker<'_, P> {
    fn count_at(&mut self, batch: &[usize], pace: &mut Pace) -> Result<Vec<u128>, Error> {
        let share = 1.0 / batch.len() as f64;
        let sum = |(index, &unit): (usize, &usize)| {
            pace.cancel.check()?;
            pace.part(index as f64 * share, share, |pace| {
                self.products.sum(unit, &mut *self.multiplier, pace)
            })
        };
        batch.iter().enumerate().map(sum).collect()
    }

    /// Takes some of the units, and if one is still too much, some of its bases.
    fn sample(&mut self, batch: &[usize], share: f64, rng: &mut Rng, cancel: &Cancel) -> Result<f64, Error> {
        let mut of_units = Thinning::new(share, rng.fork());
        let mut of_bases = Thinning::new(share * batch.len() as f64, rng.fork());
        let start = Instant::now();
        let timed = of_units.run(batch.to_vec(), |units| {
            let pace = &mut Pace { cancel, threads: 1, report: &mut drop, thinning: &mut of_bases };
            self.count_at(&units, pace).map(|_| units.len())
        })?;
        let skipped = of_units.saved_seconds + of_bases.saved_seconds * batch.len() as f64 / timed as f64;
        Ok(start.elapsed().as_secs_f64() + skipped)
    }
}
