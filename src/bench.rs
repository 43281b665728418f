//! What benches/ needs of the library's insides. None of it is part of the API.

#![allow(missing_docs)]

use crate::board::Problem;
use crate::method::split::stages::{LayerWork, Measure, Stages, WorkByLayer};
use crate::method::{Plan, Route, Units, Worker};
use crate::run::schedule::{Batch, Schedule};
use crate::simd::Cpu;
use crate::{Cancel, Kernel, Method, Shard};
use std::time::Instant;

pub fn stages(kernel: Kernel, measure: Measure) {
    Cpu::select(kernel).unwrap().run(Stages(measure));
}

pub fn work_by_layer(n: usize, kernel: Kernel) -> Vec<LayerWork> {
    let batches = |units: &dyn Units, pending: Vec<usize>| {
        Schedule::new(units, pending.into_iter(), 0.0, 1).map(|batch| batch.units).collect()
    };
    Cpu::select(kernel).unwrap().run(WorkByLayer { n, batches })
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
    let units = Plan::new(Problem::open(n), method).units;
    let (pending, cost) = (0..units.len(), units.total_cost());
    let mut recording = Recording { serial_seconds: start.elapsed().as_secs_f64(), batches: vec![] };
    let mut worker = worker(&*units);
    let (mut schedule, mut rng) =
        (Schedule::new(&*units, pending, cost, workers), fastrand::Rng::with_seed(0));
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
    let (units, mut batches) = (Plan::new(Problem::open(n), Method::Split).units, vec![]);
    for index in 0..shares {
        let members = Shard::new(index, shares).unwrap().members(&*units);
        let schedule = Schedule::new(&*units, (0..units.len()).filter(|&unit| members[unit]), 0.0, 1);
        batches.extend(schedule.map(|batch| (index, batch)));
    }
    batches.sort_by_key(|(_, batch)| batch.units[0]);
    let (mut worker, mut totals) = (worker(&*units), vec![0.0; shares]);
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

/// The model's seconds for the dearest unit and for all of them.
pub fn unit_costs(n: usize) -> [f64; 2] {
    let units = Plan::new(Problem::open(n), Method::Split).units;
    [(0..units.len()).map(|unit| units.cost(unit)).fold(0.0, f64::max), units.total_cost()]
        .map(|cost| cost / 1e9)
}
