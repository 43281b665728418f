//! What benches/ needs of the library's insides. None of it is part of the API.

#![allow(missing_docs)]

use crate::method::{Plan, Route, Units, Worker};
use crate::run::schedule::{Batch, Schedule};
use crate::simd::Cpu;
use crate::{Cancel, Kernel, Method, Shard};
use std::time::Instant;

/// What one layer of a count takes on one thread.
pub struct LayerWork {
    pub layer: usize,
    pub units: usize,
    /// Projected from the samples, and by the cost model.
    pub seconds: f64,
    pub modelled_seconds: f64,
    /// Of the sampled units.
    pub slowest_seconds: f64,
}

/// Times about `seconds` of each of `samples` units of each layer, or of `only` one. They are spread evenly over its shard
/// weights, which are frozen, so that builds can be compared on the same units.
pub fn work_by_layer(
    n: usize,
    method: Method,
    kernel: Kernel,
    samples: usize,
    seconds: f64,
    only: Option<usize>,
) -> Vec<LayerWork> {
    let units = Plan::open(n, method).units;
    let mut worker = units.worker(Route::Fastest(Cpu::select(kernel).unwrap()));
    let measure = |members: &[usize]| {
        let mut weight = 0.0;
        let add = |&unit: &usize| {
            weight += units.shard_weight(unit);
            weight
        };
        let ends: Vec<f64> = members.iter().map(add).collect();
        let mut work = LayerWork {
            layer: units.layer(members[0]).unwrap_or(0),
            units: members.len(),
            seconds: 0.0,
            modelled_seconds: members.iter().map(|&unit| units.cost(unit) / 1e9).sum(),
            slowest_seconds: 0.0,
        };
        for sample in 0..samples {
            let unit =
                members[ends.partition_point(|&end| end < weight * (sample as f64 + 0.5) / samples as f64)];
            let mut rng = fastrand::Rng::with_seed(unit as u64);
            let time =
                worker.sample(&[unit], seconds * 1e9 / units.cost(unit), &mut rng, &Cancel::new()).unwrap();
            work.seconds += time * weight / units.shard_weight(unit) / samples as f64;
            work.slowest_seconds = work.slowest_seconds.max(time);
        }
        work
    };
    let wanted = (0..units.len()).filter(|&unit| only.is_none() || units.layer(unit) == only);
    Vec::from_iter(wanted).chunk_by(|&a, &b| units.layer(a) == units.layer(b)).map(measure).collect()
}

/// The real times of a run's parts, taken one after another on this thread.
pub struct Recording {
    /// Planning, before any worker starts.
    pub serial_seconds: f64,
    /// For each batch in order: the seconds to cut it, for which other workers wait, and to count it.
    pub batches: Vec<[f64; 2]>,
}

/// Records the batches that this many workers would be given. With `share` below 1, only that share is run.
pub fn record(n: usize, method: Method, workers: usize, share: f64) -> Recording {
    let start = Instant::now();
    let units = Plan::open(n, method).units;
    let pending = 0..units.len();
    let cost = total_cost(&*units);
    let mut recording = Recording { serial_seconds: start.elapsed().as_secs_f64(), batches: vec![] };
    let mut worker = worker(&*units);
    let mut schedule = Schedule::new(&*units, pending, cost, workers);
    let mut rng = fastrand::Rng::with_seed(0);
    let mut seconds_per_cost = None;
    loop {
        let start = Instant::now();
        let Some(batch) = schedule.next() else { return recording };
        let cutting = start.elapsed().as_secs_f64();
        // A batch that is not sampled runs at the pace of the last that was.
        if seconds_per_cost.is_none() || rng.f64() < share {
            seconds_per_cost = Some(seconds(&mut *worker, &batch) / batch.cost());
        }
        recording.batches.push([cutting, seconds_per_cost.unwrap_or(0.0) * batch.cost()]);
    }
}

/// The seconds that each shard takes on one thread. Their batches take turns, so that drift in the machine touches them alike.
pub fn shard_seconds(n: usize, shares: usize) -> Vec<f64> {
    let units = Plan::open(n, Method::Auto).units;
    let mut batches = vec![];
    for index in 0..shares {
        let members = Shard::new(index, shares).unwrap().members(&*units, &Cancel::new()).unwrap();
        let schedule = Schedule::new(
            &*units,
            (0..units.len()).filter(|&unit| members[unit]),
            total_cost(&*units) / shares as f64,
            1,
        );
        batches.extend(schedule.map(|batch| (index, batch)));
    }
    batches.sort_by_key(|(_, batch)| batch.units[0]);
    let mut worker = worker(&*units);
    let mut totals = vec![0.0; shares];
    batches.iter().for_each(|(index, batch)| totals[*index] += seconds(&mut *worker, batch));
    totals
}

fn worker(units: &dyn Units) -> Box<dyn Worker + '_> {
    units.worker(Route::Fastest(Cpu::select(Kernel::Auto).unwrap()))
}

fn seconds(worker: &mut dyn Worker, batch: &Batch) -> f64 {
    let start = Instant::now();
    worker.count(&batch.units, &Cancel::new()).unwrap();
    start.elapsed().as_secs_f64()
}

fn total_cost(units: &dyn crate::method::Units) -> f64 {
    (0..units.len()).map(|unit| units.cost(unit)).sum()
}
