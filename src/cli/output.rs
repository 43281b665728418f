//! What the commands print alike.

use anyhow::Result;
use n_queens::Standing;
use serde::Serialize;
use std::io::Write;
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Csv,
}

/// Writes to standard output. Unlike `print!`, a closed pipe is no panic.
pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut out = std::io::stdout().lock();
    Ok(out.write_all(text.as_ref()).and_then(|()| out.flush())?)
}

pub fn json(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(value)? + "\n")
}

pub fn csv<T: Serialize>(rows: impl IntoIterator<Item = T>) -> Result<String> {
    let mut writer = csv::Writer::from_writer(vec![]);
    rows.into_iter().try_for_each(|row| writer.serialize(row))?;
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// Some keys of JSON objects.
pub fn csv_of(keys: &[&str], rows: impl IntoIterator<Item = serde_json::Value>) -> Result<String> {
    let cells = |row: serde_json::Value| keys.iter().map(|&key| row[key].clone()).collect::<Vec<_>>();
    Ok(csv([keys])? + &csv(rows.into_iter().map(cells))?)
}

/// Columns aligned to the right.
pub fn table(rows: &[Vec<String>]) -> String {
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
        widths[column] = widths[column].max(cell.chars().count());
    }
    let line = |row: &Vec<String>| {
        let cells =
            row.iter().zip(&widths).map(|(cell, width)| " ".repeat(width - cell.chars().count()) + cell);
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

/// A path as one word of a shell command.
pub fn shell_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    let text = if text.starts_with('-') { format!("./{text}").into() } else { text };
    shlex::try_quote(&text).map_or_else(|_| "FILE".into(), Into::into)
}

/// Says what a total is worth where that is in doubt.
pub fn note_doubt(n: usize, standing: Standing, journals: &[impl AsRef<Path>]) {
    let audit = || match journals.iter().map(|path| shell_word(path.as_ref())).collect::<Vec<_>>().join(" ") {
        files if files.is_empty() => "only `nqueens audit` on a journal of the count can check it".into(),
        files => format!("check it with: nqueens audit {files}"),
    };
    match standing {
        Standing::Agrees => note!("Q({n}) agrees with the only earlier computation"),
        Standing::Differs { published } => {
            note!(
                "Q({n}) differs from the only earlier computation, {published}, and is unconfirmed; {}",
                audit()
            )
        }
        Standing::Unconfirmed => note!("Q({n}) is unconfirmed: no total has been published; {}", audit()),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_in_a_suggested_command_stays_one_word() {
        assert_eq!(shell_word(Path::new("a b; $(c).journal")), "'a b; $(c).journal'");
        assert_eq!(shell_word(Path::new("-x")), "./-x");
    }
}
