//! Printing finished counts.

use super::output::{self, Format, print};
use anyhow::Result;
use n_queens::{Classes, Count};
use serde::Serialize;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Total {
    All(Count),
    Unique(Classes),
    ByColumn {
        #[serde(flatten)]
        count: Count,
        by_column: Vec<String>,
    },
}

impl Total {
    pub fn count(&self) -> &Count {
        match self {
            Self::All(count) | Self::Unique(Classes { count, .. }) | Self::ByColumn { count, .. } => count,
        }
    }

    /// What was asked for.
    fn number(&self) -> u128 {
        if let Self::Unique(classes) = self { classes.classes } else { self.count().total }
    }

    fn csv(&self) -> Result<String> {
        let whole = serde_json::to_value(self)?;
        let Self::ByColumn { by_column, .. } = self else {
            return output::csv_of(&["n", "count", "method", "kernel", "threads", "seconds"], [whole]);
        };
        let row = |(column, count): (usize, &String)| {
            let mut row = whole.clone();
            row["column"] = column.into();
            row["count"] = count.as_str().into();
            row
        };
        let keys = ["n", "column", "count", "method", "kernel", "threads", "seconds"];
        output::csv_of(&keys, by_column.iter().enumerate().map(row))
    }

    fn text(&self) -> String {
        let Self::ByColumn { by_column, .. } = self else { return format!("{}\n", self.number()) };
        let rows =
            by_column.iter().enumerate().map(|(column, count)| vec![column.to_string(), count.clone()]);
        output::table(&Vec::from_iter([vec!["column".into(), "count".into()]].into_iter().chain(rows)))
    }

    fn row_of_range(&self) -> String {
        let Count { n, work, .. } = self.count();
        let resumed = if work.resumed_units > 0 { " (resumed)" } else { "" };
        format!(
            "{n:>2}  {:>23}  {:<8}  {:>11.4}{resumed}\n",
            self.number(),
            work.method,
            work.elapsed.as_secs_f64()
        )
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
            Format::Csv => total.csv()?.split_inclusive('\n').skip(usize::from(!is_first)).collect(),
            Format::Text if self.is_range && is_first => {
                format!(
                    "{:>2}  {:>23}  {:<8}  {:>11}\n{}",
                    "n",
                    "count",
                    "method",
                    "seconds",
                    total.row_of_range()
                )
            }
            Format::Text if self.is_range => total.row_of_range(),
            Format::Text => total.text(),
        })
    }

    pub fn finish(self) -> Result<()> {
        if self.format == Format::Json && self.printed > 0 && self.is_range { print("\n]\n") } else { Ok(()) }
    }
}
