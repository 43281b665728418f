//! Printing finished counts.

use super::output::{self, Format, print};
use anyhow::Result;
use n_queens::{Classes, Count};
use serde::Serialize;

/// The fields of a CSV row. Counts are strings, because many JSON readers round beyond 2^53.
#[derive(Clone, Serialize)]
struct Row {
    n: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<usize>,
    count: String,
    method: String,
    kernel: String,
    threads: usize,
    seconds: f64,
}

#[derive(Serialize)]
struct Symmetric {
    total: String,
    half_turn: String,
    quarter_turn: String,
}

#[derive(Serialize)]
pub struct Total {
    #[serde(flatten)]
    row: Row,
    standing: &'static str,
    resumed_units: usize,
    #[serde(flatten)]
    symmetric: Option<Symmetric>,
    #[serde(skip_serializing_if = "Option::is_none")]
    by_column: Option<Vec<String>>,
}

impl Total {
    pub fn new(n: usize, count: &Count, classes: Option<Classes>, by_column: Option<Vec<u128>>) -> Self {
        let work = &count.work;
        let row = Row {
            n,
            column: None,
            count: classes.as_ref().map_or(count.total, |classes| classes.classes).to_string(),
            method: work.method.to_string(),
            kernel: work.kernel.to_string(),
            threads: work.threads,
            seconds: work.elapsed.as_micros() as f64 / 1e6,
        };
        let symmetric = classes.map(|classes| Symmetric {
            total: count.total.to_string(),
            half_turn: classes.half_turn.to_string(),
            quarter_turn: classes.quarter_turn.to_string(),
        });
        Self {
            row,
            standing: output::judge(n, count.standing, work.journal.as_slice()),
            resumed_units: work.resumed_units,
            symmetric,
            by_column: by_column.map(|counts| counts.iter().map(u128::to_string).collect()),
        }
    }

    fn rows(&self) -> Vec<Row> {
        let Some(counts) = &self.by_column else { return vec![self.row.clone()] };
        counts
            .iter()
            .cloned()
            .enumerate()
            .map(|(column, count)| Row { column: Some(column), count, ..self.row.clone() })
            .collect()
    }
}

/// Prints each total as it comes, so that stopping a range keeps those that are done.
pub struct Printer {
    format: Format,
    is_range: bool,
    printed: usize,
}

impl Printer {
    pub fn new(format: Format, is_range: bool) -> Self {
        Self { format, is_range, printed: 0 }
    }

    pub fn add(&mut self, total: Total) -> Result<()> {
        let is_first = self.printed == 0;
        self.printed += 1;
        print(match self.format {
            Format::Json if self.is_range => {
                format!("{}\n  {}", if is_first { '[' } else { ',' }, serde_json::to_string(&total)?)
            }
            Format::Json => output::json(&total)?,
            Format::Csv => {
                output::csv(total.rows())?.split_inclusive('\n').skip(usize::from(!is_first)).collect()
            }
            Format::Text if self.is_range => {
                let Row { n, count, method, seconds, .. } = &total.row;
                let heading = format!("{:>2}  {:>23}  {:<8}  {:>11}\n", "n", "count", "method", "seconds");
                let resumed = if total.resumed_units > 0 { " (resumed)" } else { "" };
                format!(
                    "{}{n:>2}  {count:>23}  {method:<8}  {seconds:>11.4}{resumed}\n",
                    if is_first { &heading } else { "" }
                )
            }
            Format::Text => match total.by_column {
                Some(counts) => {
                    let rows =
                        counts.into_iter().enumerate().map(|(column, count)| vec![column.to_string(), count]);
                    output::table(
                        &[vec!["column".into(), "count".into()]].into_iter().chain(rows).collect::<Vec<_>>(),
                    )
                }
                None => total.row.count + "\n",
            },
        })
    }

    pub fn finish(self) -> Result<()> {
        if self.format == Format::Json && self.printed > 0 && self.is_range { print("\n]\n") } else { Ok(()) }
    }
}
