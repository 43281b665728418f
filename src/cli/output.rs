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

/// Columns aligned to the right.
pub fn table(rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max().unwrap_or(0)
    };
    let line = |row: &Vec<String>| {
        let cells = row.iter().enumerate().map(|(column, cell)| format!("{cell:>0$}", width(column)));
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

pub fn duration(seconds: f64) -> String {
    let units = [(3.15576e7, "years"), (86400.0, "days"), (3600.0, "h"), (60.0, "min")];
    let (size, unit) = units.into_iter().find(|(size, _)| seconds >= 2.0 * size).unwrap_or((1.0, "s"));
    format!("{} {unit}", rounded(seconds / size))
}

/// Three significant digits, or all the whole ones.
pub fn rounded(value: f64) -> String {
    format!("{value:.*}", (2.0 - value.log10().floor()).clamp(0.0, 9.0) as usize * usize::from(value > 0.0))
}

/// A path as one word of a shell command.
pub fn shell_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    let text = if text.starts_with('-') { format!("./{text}").into() } else { text };
    shlex::try_quote(&text).map_or_else(|_| "FILE".into(), Into::into)
}

/// Says what a total is worth where that is in doubt, and returns a word for it.
pub fn judge(n: usize, standing: Standing, journals: &[impl AsRef<Path>]) -> &'static str {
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
    standing.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_read_well_at_every_scale() {
        let texts = [0.0, 0.01234, 7.0, 119.0, 600.0, 9000.0, 1e6, 1e10].map(duration);
        assert_eq!(
            texts,
            ["0 s", "0.0123 s", "7.00 s", "119 s", "10.0 min", "2.50 h", "11.6 days", "317 years"]
        );
    }

    #[test]
    fn a_path_in_a_suggested_command_stays_one_word() {
        assert_eq!(shell_word(Path::new("a b; $(c).journal")), "'a b; $(c).journal'");
        assert_eq!(shell_word(Path::new("-x")), "./-x");
    }
}
