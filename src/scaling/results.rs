//! What a benchmark measured, as it is saved. docs/scaling.md defines the schema.

use super::Machine;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub const SCHEMA: u64 = 1;
const NOT_OURS: &str = "not a result saved by `nqueens scale --format json`";

#[derive(Serialize, Deserialize)]
pub struct Results {
    pub schema: u64,
    pub program: String,
    pub machine: Machine,
    pub n: usize,
    pub method: String,
    pub kernel: String,
    pub weak: bool,
    pub pinned: bool,
    pub warmup: usize,
    pub interrupted: bool,
    /// For a score: what each run counted, in place of the whole board.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workload: Option<Sampling>,
    /// By rising thread count, from 1.
    pub measurements: Vec<Measurement>,
}

#[derive(Serialize, Deserialize)]
pub struct Sampling {
    pub name: String,
    /// Of the whole count.
    pub share: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Measurement {
    pub threads: usize,
    pub samples: Vec<Sample>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Sample {
    pub seconds: f64,
    /// The time that the threads spent counting, added up.
    pub busy_seconds: f64,
    /// The time that the system let them run. Version 0.1.0 did not record it.
    pub cpu_seconds: Option<f64>,
}

impl Results {
    /// Whether this is the JSON of one result, or of a comparison.
    pub fn is_saved(text: &str) -> bool {
        let json: Value = serde_json::from_str(text).unwrap_or_default();
        let first = json.get(0).unwrap_or(&json);
        first["schema"].is_u64() && first["measurements"].is_array()
    }

    /// One result, or those of a comparison with their names.
    pub fn parse(text: &str) -> Result<Vec<(Option<String>, Self)>> {
        let named = |json: Value| Ok((json["name"].as_str().map(String::from), Self::from_json(json)?));
        match serde_json::from_str(text).context(NOT_OURS)? {
            Value::Array(all) if !all.is_empty() => all.into_iter().map(named).collect(),
            json => Ok(vec![(None, Self::from_json(json)?)]),
        }
    }

    fn from_json(json: Value) -> Result<Self> {
        let schema = json["schema"].as_u64().context(NOT_OURS)?;
        ensure!(schema == SCHEMA, "its schema is {schema}, and this version of nqueens reads {SCHEMA}");
        let mut results: Self = serde_json::from_value(json).context(NOT_OURS)?;
        let all = &results.measurements;
        ensure!(
            all.first().is_some_and(|first| first.threads == 1)
                && all.is_sorted_by(|a, b| a.threads < b.threads),
            "its thread counts must rise from 1"
        );
        let is_time = |sample: &Sample| {
            (1e-9..1e9).contains(&sample.seconds)
                && sample.busy_seconds.min(sample.cpu_seconds.unwrap_or(0.0)) >= 0.0
        };
        let is_sound = |measurement: &Measurement| {
            !measurement.samples.is_empty() && measurement.samples.iter().all(is_time)
        };
        ensure!(all.iter().all(is_sound), "each thread count needs samples, with times above zero");
        let is_share = |workload: &Sampling| (1e-9..=1.0).contains(&workload.share);
        ensure!(results.workload.iter().all(is_share), "its workload's share must be above 0 and at most 1");
        let texts =
            [&mut results.machine.cpu, &mut results.method, &mut results.kernel, &mut results.program];
        for text in texts.into_iter().chain(results.workload.iter_mut().map(|workload| &mut workload.name)) {
            *text = printable(text);
        }
        Ok(results)
    }
}

/// Control characters would steer a terminal, and XML forbids them.
pub fn printable(text: &str) -> String {
    text.replace(
        |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}
