//! Recomputing recorded units by another route.

use super::counter::Counter;
use super::journal::Journals;
use crate::method::Route;
use crate::simd::Cpu;
use crate::{Error, Kernel};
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
    /// The kernels that recomputed them; none for the scalar route.
    pub kernels: Vec<Kernel>,
    /// The records that came out differently.
    pub differences: Vec<Difference>,
}

/// A record that an audit could not reproduce.
#[derive(Clone, Debug)]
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
    pub fn audit(&mut self, journals: &Journals, audit: &Audit) -> Result<AuditReport, Error> {
        let (ledger, preferred) = (&journals.0, Cpu::select(self.kernel)?);
        let (chosen, may_choose) = (choose(journals, audit)?, self.kernel == Kernel::Auto && !audit.scalar);
        let other_kernel = |unit: usize| {
            let other = Cpu::all()
                .map(Cpu::kernel)
                .find(|kernel| kernel.to_string() != ledger.header_of(unit).kernel);
            other.filter(|_| may_choose).unwrap_or(preferred.kernel())
        };
        let mut report = AuditReport { checked: chosen.len(), kernels: vec![], differences: vec![] };
        for cpu in Cpu::all() {
            let units: Vec<usize> =
                chosen.iter().copied().filter(|&unit| other_kernel(unit) == cpu.kernel()).collect();
            if units.is_empty() {
                continue;
            }
            report.kernels.extend((!audit.scalar).then_some(cpu.kernel()));
            let route = if audit.scalar { Route::Scalar } else { Route::Detour(cpu) };
            self.run(&*ledger.plan.units, route, units.iter().copied(), 0.0, |news, _| {
                for new in &news.records {
                    let (unit, recorded) =
                        (new.unit, ledger.record(new.unit).expect("chosen from the records").sum);
                    if recorded != new.sum {
                        report.differences.push(Difference {
                            unit,
                            place: ledger.place_of(unit),
                            recorded,
                            recomputed: new.sum,
                        });
                    }
                }
                Ok(())
            })?;
        }
        report.differences.sort_by_key(|difference| difference.unit);
        Ok(report)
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
