//! The fixed work that a score times: evenly spaced units of a large count.
//!
//! Scores are compared between machines, so a workload never changes under its name.

use anyhow::{Result, bail, ensure};
use n_queens::{Method, UnitCounter};

pub struct Workload {
    pub method: Method,
    pub n: usize,
    /// It has the middle one of every so many units.
    pub stride: usize,
    /// What the units' sums must add up to. It is only compared with.
    sum: u128,
}

/// Each takes about two seconds on a core with AVX2, which leaves room for machines ten times slower.
const WORKLOADS: [Workload; 5] = [
    Workload { method: Method::Split, n: 23, stride: 887, sum: 23_328_673_316 },
    Workload { method: Method::Ring, n: 22, stride: 61, sum: 523_943_682_524 },
    Workload { method: Method::Bitboard, n: 19, stride: 29, sum: 508_462_720 },
    Workload { method: Method::Flags, n: 16, stride: 29, sum: 452_602 },
    Workload { method: Method::Swap, n: 15, stride: 7, sum: 327_193 },
];

impl Workload {
    pub fn of(method: Method) -> Result<&'static Self> {
        match WORKLOADS.iter().find(|workload| method == workload.method || method == Method::Auto) {
            Some(workload) => Ok(workload),
            None => bail!("the {method} method has no score, which is of an empty board"),
        }
    }

    pub fn name(&self) -> String {
        format!("{}-{}/{}", self.method, self.n, self.stride)
    }

    /// Of a count with so many.
    pub fn units(&self, len: usize) -> Vec<usize> {
        (self.stride / 2..len).step_by(self.stride).collect()
    }

    /// Counts its units, in any order, and checks the result.
    pub fn run(&self, counter: &mut UnitCounter, units: &[usize]) -> Result<()> {
        let sum = units.iter().map(|&unit| counter.count(unit)).sum::<Result<u128, _>>()?;
        ensure!(
            sum == self.sum,
            "the units of {} add up to {sum}, and should to {}: this machine or this build miscounts, and gets no score",
            self.name(),
            self.sum
        );
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use n_queens::{Board, Kernel, Units};

    #[test]
    fn a_wrong_sum_gives_no_score() {
        let units = Units::new(&Board::new(8).unwrap(), Method::Flags).unwrap();
        let run = |sum| {
            let workload = Workload { method: Method::Flags, n: 8, stride: 1, sum };
            workload.run(&mut units.counter(Kernel::Auto).unwrap(), &workload.units(units.len()))
        };
        assert!(run(92).is_ok() && run(91).unwrap_err().to_string().contains("miscounts"));
    }

    #[test]
    #[ignore = "slow: scripts/slow-tests.sh runs it"]
    fn every_workload_adds_up_on_the_portable_kernel() {
        for workload in &WORKLOADS {
            let units = Units::new(&Board::new(workload.n).unwrap(), workload.method).unwrap();
            workload
                .run(&mut units.counter(Kernel::Portable).unwrap(), &workload.units(units.len()))
                .unwrap();
        }
    }
}
