//! What is published of a finished count, so that others can compare theirs with it.

use super::Journals;
use super::routes::RouteKind;
use crate::{Error, Method, Square, Standing};
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, BTreeSet};

/// A finished count, and the evidence for it.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Report {
    /// The size of the board.
    pub n: usize,
    /// The squares on which no queen may stand.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub blocked: Vec<Square>,
    /// The method of the count.
    pub method: Method,
    /// The number of solutions.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::serial::text"))]
    pub total: u128,
    /// How it stands with the published ones.
    pub standing: Standing,
    /// The number of units.
    pub units: usize,
    /// The units' sums add up to this many times the total.
    pub divisor: u128,
    /// The part of the total in each layer, if the method has layers.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::serial::layers"))]
    pub layers: BTreeMap<usize, u128>,
    /// The share of the work, by cost, that two different routes agree on.
    pub verified: f64,
    /// The time of all records, those of audits too.
    #[cfg_attr(feature = "serde", serde(rename = "core_hours", serialize_with = "crate::serial::hours"))]
    pub core_seconds: f64,
    /// The versions of the program that wrote records.
    pub versions: BTreeSet<String>,
    /// The kernels that they used, and `scalar` for that route.
    pub kernels: BTreeSet<String>,
    /// The SHA-256 of the units' sums in order, each in decimal on a line of its own.
    pub digest: String,
}

impl Journals {
    /// The report, or `None` while any unit is missing.
    pub fn report(&self) -> Result<Option<Report>, Error> {
        let Some((total, standing)) = self.total()? else { return Ok(None) };
        let ledger = &self.0;
        let units = &ledger.plan.units;
        let mut hasher = Sha256::new();
        let mut layers = BTreeMap::new();
        for record in ledger.records() {
            hasher.update(itoa::Buffer::new().format(record.sum));
            hasher.update("\n");
            if let Some(layer) = units.layer(record.unit) {
                *layers.entry(layer).or_insert(0) += record.sum;
            }
        }
        if let Some((layer, _)) = layers.iter().find(|&(_, &sum)| sum % units.divisor() != 0) {
            return Err(Error::CheckFailed(format!(
                "the sum of layer {layer} does not divide by {}",
                units.divisor()
            )));
        }
        layers.values_mut().for_each(|sum| *sum /= units.divisor());
        let writers = ledger.by_writer();
        let headers = || writers.iter().filter(|(_, records)| !records.is_empty()).map(|(header, _)| header);
        Ok(Some(Report {
            n: ledger.plan.problem.size(),
            blocked: self.board().blocked().collect(),
            method: self.method(),
            total,
            units: units.len(),
            core_seconds: self.core_seconds(),
            standing,
            divisor: units.divisor(),
            layers,
            verified: self.status(Some(1))?.verified,
            versions: headers().map(|header| header.program.clone()).collect(),
            kernels: headers()
                .map(|header| {
                    if header.route == RouteKind::Scalar {
                        header.route.to_string()
                    } else {
                        header.kernel.clone()
                    }
                })
                .collect(),
            digest: hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect(),
        }))
    }
}
