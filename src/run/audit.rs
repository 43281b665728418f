//! Recomputing recorded units by another route.

use super::counter::Counter;
use super::journal::{Journalling, Journals, Ledger, Recorder, Request, Routes};
use super::progress::Stage;
use super::runner::Record;
use crate::method::{Part, Route};
use crate::simd::Cpu;
use crate::{Error, Kernel, Notice, Shard};
use fastrand::Rng;
use std::collections::BTreeMap;

/// Which recorded units to recompute, and how.
#[derive(Clone, Debug, Default)]
pub struct Audit {
    /// Units to check in any case, as those are whose records disagree.
    pub units: Vec<usize>,
    /// How many others to draw, each with a chance that grows with its cost.
    pub sample: usize,
    /// The same seed draws the same sample from the same records.
    pub seed: u64,
    /// Use the plain search that shares no code with the fast one, and is many times slower.
    pub scalar: bool,
}

/// What an audit found.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct AuditReport {
    /// The number of units recomputed.
    pub checked: usize,
    /// The kernels that recomputed them; none for a scalar search.
    pub kernels: Vec<Kernel>,
    /// The records that came out differently.
    pub differences: Vec<Difference>,
}

/// A record that an audit could not reproduce.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Difference {
    /// The unit's number.
    pub unit: usize,
    /// The record's file and line.
    pub place: String,
    /// The sum in the record.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::serial::text"))]
    pub recorded: u128,
    /// The sum that the audit got.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::serial::text"))]
    pub recomputed: u128,
}

/// An audit under way.
struct Auditor<'a> {
    ledger: &'a Ledger,
    /// In order of preference.
    routes: Vec<Route>,
    recorder: Option<Recorder>,
    report: AuditReport,
    /// The units that have differed from some record, with the sum and the route that showed it.
    differing: BTreeMap<usize, (u128, Routes)>,
}

impl Counter<'_> {
    /// Recomputes recorded units, each by a route that has not computed it yet: with other tuning and, if this CPU
    /// has one and none is forced, another kernel.
    ///
    /// With a [`journal`](Self::journal) it records the sums, skips the units that two routes agree on, and settles a
    /// difference by a third route. An audit of all units then keeps to the fastest kernel. Each difference is a
    /// [`Notice`] as soon as it is found, so that an audit which is stopped hides none.
    pub fn audit(&mut self, journals: &Journals, audit: &Audit) -> Result<AuditReport, Error> {
        self.audit_shard(journals, audit, Shard::WHOLE)
    }

    /// The same for the units of one shard. Those that `audit` names are checked in any case.
    pub fn audit_shard(
        &mut self,
        Journals(ledger): &Journals,
        audit: &Audit,
        shard: Shard,
    ) -> Result<AuditReport, Error> {
        let is_mine = shard.members(&*ledger.plan.units, &self.runner.cancel)?;
        let mut chosen = choose(ledger, audit, &is_mine)?;
        let is_recorded = matches!(self.journalling, Journalling::File(_));
        let routes = self.routes(ledger, audit.scalar, is_recorded && audit.sample == usize::MAX)?;
        let recorder = is_recorded.then(|| self.open_audit_journal(ledger, routes[0])).transpose()?;
        if let Some(Recorder { ledger: own, .. }) = &recorder {
            let agrees = |unit: usize| {
                let both =
                    ledger.entry(unit).zip(own.entry(unit)).filter(|(first, second)| first.sum == second.sum);
                both.is_some_and(|(first, second)| first.routes.with(second.routes).len() > 1)
                    && !ledger.is_disputed(unit)
            };
            chosen.retain(|&unit| audit.units.contains(&unit) || !(ledger.is_verified(unit) || agrees(unit)));
        }
        let report = AuditReport::default();
        let mut auditor = Auditor { ledger, routes, recorder, report, differing: BTreeMap::new() };
        let mut outcome = self.recompute(&mut auditor, &chosen);
        if outcome.is_ok() && is_recorded {
            let is_alone = |unit: usize, sum: u128| ledger.entries(unit).all(|entry| entry.sum != sum);
            let unsettled: Vec<usize> = auditor
                .differing
                .iter()
                .filter(|&(&unit, &(sum, _))| is_alone(unit, sum))
                .map(|(&unit, _)| unit)
                .collect();
            outcome = self.recompute(&mut auditor, &unsettled);
        }
        let Auditor { recorder, mut report, differing, .. } = auditor;
        recorder.map_or(Ok(()), |mut recorder| recorder.close(&mut self.on_notice))?;
        if let Err(error) = outcome {
            (self.on_notice)(Notice::AuditStopped {
                checked: report.checked,
                differing: differing.len(),
                chosen: chosen.len(),
            });
            return Err(error);
        }
        if report.checked != chosen.len() {
            return Err(Error::CheckFailed("some unit was not recomputed exactly once".into()));
        }
        report.differences.sort_by_key(|difference| difference.unit);
        Ok(report)
    }

    /// In order of preference. `is_whole` puts speed before another kernel.
    fn routes(&self, ledger: &Ledger, is_scalar: bool, is_whole: bool) -> Result<Vec<Route>, Error> {
        let preferred = Cpu::select(self.kernel)?;
        let mut cpus: Vec<Cpu> =
            if self.kernel == Kernel::Auto { Cpu::all().collect() } else { vec![preferred] };
        let has_written = |cpu: &Cpu| {
            ledger.sections.iter().any(|section| {
                section.header.routes() == Routes::of(Route::Fastest(*cpu), ledger.plan.method)
            })
        };
        cpus.sort_by_key(|cpu| has_written(cpu) && !is_whole);
        let detours = cpus.iter().copied().map(Route::Detour);
        let others = detours.chain(cpus.iter().copied().map(Route::Fastest)).chain([Route::Scalar]);
        Ok(is_scalar.then_some(Route::Scalar).into_iter().chain(others).collect())
    }

    fn open_audit_journal(&mut self, ledger: &Ledger, route: Route) -> Result<Recorder, Error> {
        let request = Request {
            problem: &ledger.plan.problem,
            part: Part::All,
            method: ledger.plan.method,
            route,
            shard: None,
            allowance: self.allowance()?,
            cancel: &self.runner.cancel,
        };
        Recorder::open(&self.journalling, &request, &mut self.on_notice)
    }

    fn recompute(&mut self, auditor: &mut Auditor, units: &[usize]) -> Result<(), Error> {
        let method = auditor.ledger.plan.method;
        let by_route: Vec<usize> = units.iter().map(|&unit| auditor.route_for(unit)).collect();
        let ledger = auditor.ledger;
        for (number, route) in auditor.routes.clone().into_iter().enumerate() {
            let units: Vec<usize> = units
                .iter()
                .zip(&by_route)
                .filter(|(_, own)| **own == number)
                .map(|(&unit, _)| unit)
                .collect();
            if units.is_empty() {
                continue;
            }
            let kernel = match route {
                Route::Detour(cpu) if method.splits_colours() => Some(cpu.kernel()),
                Route::Fastest(cpu) if method.uses_kernel() => Some(cpu.kernel()),
                _ => None,
            };
            let kernels = &mut auditor.report.kernels;
            kernels.extend(kernel.filter(|kernel| !kernels.contains(kernel)));
            self.run(
                &*ledger.plan.units,
                route,
                units.iter().copied(),
                0.0,
                Stage::only(),
                |news, notify| {
                    news.records.iter().for_each(|record| auditor.compare(record, route, notify));
                    let Some(recorder) = &mut auditor.recorder else { return Ok(()) };
                    recorder.add(route, &news.records, notify).and_then(|()| recorder.tend(notify))
                },
            )?;
        }
        Ok(())
    }
}

impl Auditor<'_> {
    /// The first that has not computed this unit, or just the first if two agree on it already.
    fn route_for(&self, unit: usize) -> usize {
        let earlier = self.differing.get(&unit).map(|&(_, routes)| routes);
        let used = self.ledger.routes(unit).with(earlier.unwrap_or_default());
        if earlier.is_none() && self.ledger.is_verified(unit) {
            return 0;
        }
        self.routes
            .iter()
            .position(|&route| !used.contains(Routes::of(route, self.ledger.plan.method)))
            .unwrap_or(0)
    }

    fn compare(
        &mut self,
        &Record { unit, sum: recomputed, .. }: &Record,
        route: Route,
        notify: &mut dyn FnMut(Notice),
    ) {
        if self.differing.contains_key(&unit) {
            return;
        }
        self.report.checked += 1;
        // A record that has been overruled is no news.
        let standing = if self.ledger.is_disputed(unit) { usize::MAX } else { 1 };
        for entry in self.ledger.entries(unit).take(standing).filter(|entry| entry.sum != recomputed) {
            let difference =
                Difference { unit, place: self.ledger.place(entry), recorded: entry.sum, recomputed };
            notify(Notice::Differs(difference.clone()));
            self.report.differences.push(difference);
            self.differing.insert(unit, (recomputed, Routes::of(route, self.ledger.plan.method)));
        }
    }
}

/// The units to check, in rising order.
fn choose(ledger: &Ledger, audit: &Audit, is_mine: &[bool]) -> Result<Vec<usize>, Error> {
    if let Some(unit) = audit.units.iter().find(|&&unit| ledger.record(unit).is_none()) {
        return Err(Error::Invalid(format!("unit {unit} is not recorded in these journals")));
    }
    // Each unit draws an exponential waiting time whose rate is its cost, and the first to arrive are taken.
    let mut rng = Rng::with_seed(audit.seed);
    let others = ledger
        .records()
        .map(|record| record.unit)
        .filter(|&unit| is_mine[unit] && !audit.units.contains(&unit));
    let mut arrivals: Vec<_> =
        others.map(|unit| (-(1.0 - rng.f64()).ln() / ledger.plan.units.cost(unit), unit)).collect();
    arrivals.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut chosen: Vec<usize> =
        arrivals.iter().take(audit.sample).map(|&(_, unit)| unit).chain(audit.units.clone()).collect();
    chosen.extend(ledger.disputed().filter(|&unit| is_mine[unit]));
    chosen.sort_unstable();
    chosen.dedup();
    Ok(chosen)
}
