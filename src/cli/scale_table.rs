//! Scaling results as a table or as CSV.

use super::output::{self, rounded};
use crate::scaling::{Series, Summary};

const HEADING: [&str; 9] =
    ["threads", "median s", "spread", "speed-up", "efficiency", "serial", "idle", "runs", ""];

/// Whether `text` wrote this, and nobody has added to it.
pub fn is_text(saved: &str) -> bool {
    let is_heading = |line: &&str| HEADING[..5].iter().all(|word| line.contains(word));
    let mut rows = saved.lines().skip_while(|line| line.contains("n = "));
    rows.next().as_ref().is_some_and(is_heading) && rows.all(|row| row.contains('%'))
}

pub fn is_csv(saved: &str) -> bool {
    saved.starts_with("result,cpu,n,method,kernel,")
}

pub fn text(all: &[Series]) -> String {
    let mut rows = vec![HEADING.map(String::from).to_vec()];
    rows.extend(all.iter().flat_map(|series| &series.summary).map(cells));
    let mut legend = String::new();
    if let [only] = all {
        legend = only.description() + "\n";
    } else {
        let names = all.iter().flat_map(|series| series.summary.iter().map(|_| series.name.clone()));
        rows.iter_mut()
            .zip(["result".into()].into_iter().chain(names))
            .for_each(|(row, name)| row.insert(0, name));
        all.iter().for_each(|series| legend += &format!("{}: {}\n", series.name, series.description()));
    }
    legend + &output::table(&rows)
}

fn cells(row: &Summary) -> Vec<String> {
    let percent = |share: Option<f64>| share.map_or("-".into(), |share| format!("{:.1}%", 100.0 * share));
    vec![
        row.threads.to_string(),
        rounded(row.median_seconds),
        percent(row.deviation_seconds.map(|deviation| deviation / row.median_seconds)),
        format!(
            "{:.2}{}",
            row.speedup,
            row.speedup_error.map_or(String::new(), |error| format!(" ± {error:.2}"))
        ),
        percent(Some(row.efficiency)),
        percent(row.serial_fraction),
        percent(Some(row.idle_share)),
        row.runs.to_string(),
        row.beyond.map_or(String::new(), |limit| format!("beyond the {limit}")),
    ]
}

#[derive(serde::Serialize)]
struct Source {
    result: String,
    cpu: String,
    n: usize,
    method: String,
    kernel: String,
    weak: bool,
    pinned: bool,
}

pub fn csv(all: &[Series]) -> anyhow::Result<String> {
    let source = |Series { name, results, .. }: &Series| Source {
        result: inert(name),
        cpu: inert(&results.machine.cpu),
        n: results.n,
        method: inert(&results.method),
        kernel: inert(&results.kernel),
        weak: results.weak,
        pinned: results.pinned,
    };
    output::csv(all.iter().flat_map(|series| series.summary.iter().map(move |row| (source(series), row))))
}

/// Keeps a spreadsheet from taking text for a formula.
fn inert(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.into() }
}
