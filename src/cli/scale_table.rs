//! Scaling results as text, as Markdown or as CSV.

use super::output;
use crate::scaling::{Benchmark, Comparison, Summary};
use crate::words::{counted, duration, rounded};

type Table = Vec<Vec<String>>;
type Column = (&'static str, fn(&Summary) -> String);

const SPEED_NOTE: &str = "Speeds and scores are in million solutions a second.";

const COLUMNS: [Column; 11] = [
    ("threads", |row| row.threads.to_string()),
    ("median s", |row| rounded(row.median_seconds)),
    ("spread", |row| percent(row.deviation_seconds.map(|deviation| deviation / row.median_seconds))),
    ("speed", |row| rounded(row.speed)),
    ("speed-up", |row| {
        format!(
            "{:.2}{}",
            row.speedup,
            row.speedup_error.map_or(String::new(), |error| format!(" ± {error:.2}"))
        )
    }),
    ("efficiency", |row| percent(Some(row.efficiency))),
    ("serial", |row| percent(row.serial_fraction)),
    ("idle", |row| percent(Some(row.idle_share))),
    ("CPU", |row| percent(row.cpu_share.map(|share| share.min(1.0)))),
    ("runs", |row| row.runs.to_string()),
    ("", |row| {
        let beyond = row.beyond.map(|limit| format!("beyond the {limit}"));
        Vec::from_iter(beyond.into_iter().chain(row.contended.then(|| "contended".into()))).join(", ")
    }),
];

/// Whether `text` or `markdown` wrote this, and nobody has added to it.
pub fn is_table(saved: &str) -> bool {
    let signs = ["%", "n = ", "NUMA node", "CPU quota", "thread", "--:", "not comparable", SPEED_NOTE];
    let is_heading =
        |line: &str| ["median s", "spread", "speed-up", "efficiency"].iter().all(|word| line.contains(word));
    saved.lines().any(is_heading)
        && saved.lines().all(|line| line.is_empty() || signs.iter().any(|sign| line.contains(sign)))
}

pub fn is_csv(saved: &str) -> bool {
    saved.starts_with("result,cpu,n,method,kernel,")
}

pub fn text(comparison: &Comparison) -> String {
    let describe = |[_, benchmark]: [&Benchmark; 2]| {
        let details =
            benchmark.results.machine.details().map_or(String::new(), |details| format!("  {details}\n"));
        format!("{}\n{details}", named(comparison, benchmark))
    };
    let legend = String::from_iter(comparison.ranked().map(describe));
    legend + &sections(comparison, output::table, str::to_owned)
}

pub fn markdown(comparison: &Comparison) -> String {
    let describe = |[_, benchmark]: [&Benchmark; 2]| {
        let details =
            benchmark.results.machine.details().map_or(String::new(), |details| format!(". {details}"));
        format!("- {}\n", escaped(&(named(comparison, benchmark) + &details)))
    };
    let table = |table: &[Vec<String>]| {
        let line = |cells: &Vec<String>| {
            format!("| {} |\n", Vec::from_iter(cells.iter().map(|cell| escaped(cell))).join(" | "))
        };
        line(&table[0])
            + &"|--:".repeat(table[0].len())
            + "|\n"
            + &String::from_iter(table[1..].iter().map(line))
    };
    String::from_iter(comparison.ranked().map(describe)) + "\n" + &sections(comparison, table, escaped)
}

fn named(comparison: &Comparison, benchmark: &Benchmark) -> String {
    match comparison.benchmarks.len() {
        1 => benchmark.description(),
        _ => format!("{}: {}", benchmark.name, benchmark.description()),
    }
}

fn sections(
    comparison: &Comparison,
    table: impl Fn(&[Vec<String>]) -> String,
    prose: fn(&str) -> String,
) -> String {
    let mut sections = vec![table(&rows(comparison))];
    sections.extend(
        match &comparison.benchmarks[..] {
            [only] => scores(only),
            _ => Some(ranking(comparison)),
        }
        .map(|rows| table(&rows) + "\n" + SPEED_NOTE + "\n"),
    );
    sections.extend(comparison.caveat().map(|caveat| prose(&caveat) + "\n"));
    sections.join("\n")
}

fn rows(comparison: &Comparison) -> Table {
    let is_several = comparison.benchmarks.len() > 1;
    let has_cpu = comparison
        .benchmarks
        .iter()
        .flat_map(|benchmark| &benchmark.summary)
        .any(|row| row.cpu_share.is_some());
    let columns = COLUMNS
        .iter()
        .filter(|&&(heading, _)| (heading != "speed" || is_several) && (heading != "CPU" || has_cpu));
    let name = |name: &str| is_several.then(|| name.to_owned()).into_iter();
    let mut table = vec![name("result").chain(columns.clone().map(|&(heading, _)| heading.into())).collect()];
    for [_, benchmark] in comparison.ranked() {
        let cells = |row| name(&benchmark.name).chain(columns.clone().map(|(_, cell)| cell(row))).collect();
        table.extend(benchmark.summary.iter().map(cells));
    }
    table
}

fn ranking(comparison: &Comparison) -> Table {
    let row = |[leader, benchmark]: [&Benchmark; 2]| {
        let best = benchmark.fastest();
        vec![
            benchmark.rank.map_or("-".into(), |rank| rank.to_string()),
            benchmark.name.clone(),
            rounded(benchmark.summary[0].speed),
            rounded(best.speed),
            counted(best.threads, "thread"),
            percent(benchmark.rank.map(|_| best.counts_per_second / leader.fastest().counts_per_second)),
            if benchmark.is_contended() { "contended" } else { "" }.into(),
        ]
    };
    let heading = ["rank", "result", "one thread", "best speed", "on threads", "of the first", ""];
    [heading.map(String::from).to_vec()].into_iter().chain(comparison.ranked().map(row)).collect()
}

fn scores(benchmark: &Benchmark) -> Option<Table> {
    let score = benchmark.score.as_ref()?;
    let predicted = |row: &Summary| {
        format!(
            "n = {} in {} on {}",
            benchmark.results.n,
            duration(1.0 / row.counts_per_second),
            counted(row.threads, "thread")
        )
    };
    let rows = [
        ["".into(), "score".into(), "predicts, for these threads".into()],
        ["one-thread score".into(), rounded(score.single), predicted(&benchmark.summary[0])],
        ["all-thread score".into(), rounded(score.multi), predicted(benchmark.summary.last()?)],
        [
            "ratio".into(),
            format!("{:.2}", score.ratio),
            format!("{} of the ideal", percent(Some(score.ratio / score.threads as f64))),
        ],
    ];
    Some(rows.map(Vec::from).to_vec())
}

fn percent(share: Option<f64>) -> String {
    share.map_or("-".into(), |share| format!("{:.1}%", 100.0 * share))
}

/// Keeps Markdown from taking text for markup, a link or the start of a list.
fn escaped(text: &str) -> String {
    let text = text.trim_start();
    let number = text.len() - text.trim_start_matches(|character: char| character.is_ascii_digit()).len();
    let mut escaped = String::new();
    for (place, character) in text.char_indices() {
        let (before, after) = text.split_at(place);
        let begins_list = place == number && "-+.)".contains(character) && after[1..].starts_with(' ');
        let makes_link = after.starts_with("://") || character == '.' && before.ends_with("www");
        if "\\`*_[]<>|&~#$@".contains(character) || begins_list || makes_link {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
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

#[derive(serde::Serialize)]
struct Standing {
    program: String,
    workload: Option<String>,
    rank: Option<usize>,
}

pub fn csv(comparison: &Comparison) -> anyhow::Result<String> {
    let source = |Benchmark { name, results, .. }: &Benchmark| Source {
        result: inert(name),
        cpu: inert(&results.machine.cpu),
        n: results.n,
        method: inert(&results.method),
        kernel: inert(&results.kernel),
        weak: results.weak,
        pinned: results.pinned,
    };
    let standing = |Benchmark { results, rank, .. }: &Benchmark| Standing {
        program: inert(&results.program),
        workload: results.workload.as_ref().map(|workload| inert(&workload.name)),
        rank: *rank,
    };
    let all = comparison.benchmarks.iter();
    output::csv(all.flat_map(|benchmark| {
        benchmark.summary.iter().map(move |row| (source(benchmark), row, standing(benchmark)))
    }))
}

/// Keeps a spreadsheet from taking text for a formula.
fn inert(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.into() }
}
