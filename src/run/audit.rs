//! Recomputing recorded units by another route.

use super::counter::Counter;
use super::journal::Journals;
use super::progress::Stage;
use super::runner::Record;
use crate::method::Route;
use crate::simd::Cpu;
use crate::{Error, Kernel, Notice};
use fastrand::Rng;

/// Which recorded units to recompute, and how.
#[derive(Clone, Debug, Default)]
pub struct Audit {
    /// Units to check in any case.
    pub units: Vec<usize>,
    /// How many others to draw, each with a chance that grows with its cost.
    pub sample: usize,
    /// The same seed draws the same sample from the same records.
    pub seed: u64,
    /// Use the plain search that shares no code with the kernels, and is many times slower.
    pub scalar: bool,
}

/// What an audit found.
#[derive(Clone, Debug)]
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
#[non_exhaustive]
pub struct Difference {
    /// The unit's number.
    pub unit: usize,
    /// The record's file and line.
    pub place: String,
    /// The sum in the record.
    pub recorded: u128,
    /// The sum that the audit got.
    pub recomputed: u128,
}

impl Counter<'_> {
    /// Recomputes recorded units with other tuning and, if this CPU has one and none is
    /// forced, another kernel than that which wrote them.
    ///
    /// Each difference is a [`Notice`] as soon as it is found, so that an audit which is stopped hides none.
    pub fn audit(&mut self, journals: &Journals, audit: &Audit) -> Result<AuditReport, Error> {
        let chosen = choose(journals, audit)?;
        let mut report = AuditReport { checked: 0, kernels: vec![], differences: vec![] };
        if let Err(error) = self.recompute(journals, &chosen, audit.scalar, &mut report) {
            let AuditReport { checked, differences, .. } = report;
            (self.on_notice)(Notice::AuditStopped {
                checked,
                differing: differences.len(),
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

    fn recompute(
        &mut self,
        Journals(ledger): &Journals,
        chosen: &[usize],
        is_scalar: bool,
        report: &mut AuditReport,
    ) -> Result<(), Error> {
        let preferred = Cpu::select(self.kernel)?;
        let has_kernel = !is_scalar && ledger.plan.method.splits_colours();
        let may_choose = self.kernel == Kernel::Auto && has_kernel;
        let other_kernel = |unit: usize| {
            let other = Cpu::all()
                .map(Cpu::kernel)
                .find(|kernel| kernel.to_string() != ledger.header_of(unit).kernel);
            other.filter(|_| may_choose).unwrap_or(preferred.kernel())
        };
        for cpu in Cpu::all() {
            let units: Vec<usize> =
                chosen.iter().copied().filter(|&unit| other_kernel(unit) == cpu.kernel()).collect();
            if units.is_empty() {
                continue;
            }
            report.kernels.extend(has_kernel.then_some(cpu.kernel()));
            let route = if is_scalar { Route::Scalar } else { Route::Detour(cpu) };
            self.run(
                &*ledger.plan.units,
                route,
                units.iter().copied(),
                0.0,
                Stage::only(),
                |news, notify| {
                    for &Record { unit, sum: recomputed, .. } in &news.records {
                        let recorded = ledger.record(unit).expect("chosen from the records").sum;
                        report.checked += 1;
                        if recorded != recomputed {
                            let difference =
                                Difference { unit, place: ledger.place_of(unit), recorded, recomputed };
                            notify(Notice::Differs(difference.clone()));
                            report.differences.push(difference);
                        }
                    }
                    Ok(())
                },
            )?;
        }
        Ok(())
    }
}

/// The units to check, in rising order.
fn choose(Journals(ledger): &Journals, audit: &Audit) -> Result<Vec<usize>, Error> {
    if let Some(unit) = audit.units.iter().find(|&&unit| ledger.record(unit).is_none()) {
        return Err(Error::Invalid(format!("unit {unit} is not recorded in these journals")));
    }
    // Each unit draws an exponential waiting time whose rate is its cost, and the first to arrive are taken.
    let mut rng = Rng::with_seed(audit.seed);
    let others = ledger.records().map(|record| record.unit).filter(|unit| !audit.units.contains(unit));
    let mut arrivals: Vec<_> =
        others.map(|unit| (-(1.0 - rng.f64()).ln() / ledger.plan.units.cost(unit), unit)).collect();
    arrivals.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut chosen: Vec<usize> =
        arrivals.iter().take(audit.sample).map(|&(_, unit)| unit).chain(audit.units.clone()).collect();
    chosen.sort_unstable();
    chosen.dedup();
    Ok(chosen)
}
