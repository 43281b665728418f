//! The two kinds of line in a journal: headers and records.

use super::routes::{RouteKind, Routes};
use crate::board::{Lines, Problem};
use crate::method::{Part, Plan, Route};
use crate::run::runner::Record;
use crate::{Board, Kernel, Method, Shard};
use crc32fast::Hasher;
use std::io::Write;
use std::time::SystemTime;

/// Every header starts with this.
pub const MAGIC: &str = "nqueens-journal ";
const VERSION: &str = "1";

/// What a journal is of. Journals with the same subject combine.
#[derive(Clone, PartialEq, Eq)]
pub struct Subject {
    pub problem: Problem,
    pub part: Part,
    pub method: Method,
    pub units: usize,
    /// A checksum of the definition of the units.
    list: u32,
}

impl Subject {
    pub fn of(plan: &Plan) -> Self {
        let mut list = Hasher::new();
        plan.units.definition().iter().for_each(|number| list.update(&number.to_le_bytes()));
        Self {
            problem: plan.problem.clone(),
            part: plan.part,
            method: plan.method,
            units: plan.units.len(),
            list: list.finalize(),
        }
    }

    fn text(&self) -> String {
        let Self { problem, part, method, units, list } = self;
        let n = problem.size();
        let rows = || problem.rows.iter().map(|row| format!("{:x}", row.0)).collect::<Vec<_>>().join(",");
        let squares = if problem.is_open() { "all".into() } else { rows() };
        let part = if *part == Part::All { String::new() } else { format!(" part={part}") };
        format!(
            "{MAGIC}{VERSION} n={n} squares={squares} method={method} units={units} list={list:08x}{part}"
        )
    }

    /// For messages.
    pub fn describe(&self) -> String {
        let board = if self.problem.is_open() { "" } else { " with constraints" };
        format!("n = {}{board} by the {} method", self.problem.size(), self.method)
    }

    pub fn seal(&self) -> Seal {
        let mut hasher = Hasher::new();
        hasher.update(format!("{} ", self.text()).as_bytes());
        Seal(hasher)
    }
}

/// A subject, and what wrote the records that follow.
#[derive(Clone, PartialEq, Eq)]
pub struct Header {
    pub subject: Subject,
    pub program: String,
    pub kernel: String,
    pub route: RouteKind,
    /// What the run was to count, on how many threads, and from which second of Unix time.
    pub shard: Option<Shard>,
    pub threads: Option<usize>,
    pub began: Option<u64>,
}

pub enum BadHeader {
    Damaged,
    /// Intact, but in this other version of the format.
    Version(String),
}

impl Header {
    /// For a run that begins now.
    pub fn new(plan: &Plan, route: Route, shard: Option<Shard>, threads: usize) -> Self {
        let (route, kernel) = RouteKind::of(route, plan.method);
        Self {
            subject: Subject::of(plan),
            program: env!("CARGO_PKG_VERSION").into(),
            kernel: kernel.to_string(),
            route,
            shard,
            threads: Some(threads),
            began: SystemTime::UNIX_EPOCH.elapsed().ok().map(|time| time.as_secs()),
        }
    }

    /// That of the same run's records by another route.
    pub fn by(&self, route: Route) -> Self {
        let (route, kernel) = RouteKind::of(route, self.subject.method);
        Self { route, kernel: kernel.to_string(), ..self.clone() }
    }

    /// All kernels that this version does not know pass for one.
    pub fn routes(&self) -> Routes {
        Routes::only(self.route, self.kernel.parse().unwrap_or(Kernel::Auto), self.subject.method)
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        let optional = [
            (
                "route",
                Some(self.route).filter(|&route| route != RouteKind::Fastest).map(|route| route.to_string()),
            ),
            ("shard", self.shard.map(|shard| shard.to_string())),
            ("threads", self.threads.map(|threads| threads.to_string())),
            ("began", self.began.map(|began| began.to_string())),
        ];
        let optional: String =
            optional.into_iter().filter_map(|(name, value)| Some(format!(" {name}={}", value?))).collect();
        let Self { subject, program, kernel, .. } = self;
        Seal(Hasher::new())
            .write(format_args!("{} program={program} kernel={kernel}{optional}", subject.text()), out);
    }

    pub fn parse(line: &[u8]) -> Result<Self, BadHeader> {
        let body = Seal(Hasher::new())
            .open(line)
            .and_then(|body| body.strip_prefix(MAGIC))
            .ok_or(BadHeader::Damaged)?;
        match body.split_once(' ') {
            Some((VERSION, fields)) => Self::parse_fields(fields).ok_or(BadHeader::Damaged),
            Some((version, _)) => Err(BadHeader::Version(version.into())),
            None => Err(BadHeader::Damaged),
        }
    }

    fn parse_fields(fields: &str) -> Option<Self> {
        let mut fields = fields.split(' ').map(|field| field.split_once('=').unwrap_or_default()).peekable();
        let mut field = |name: &str| fields.next_if(|field| field.0 == name).map(|field| field.1);
        let n = field("n")?.parse().ok().filter(|&n| n <= Board::MAX_SIZE)?;
        let row = |hex| u64::from_str_radix(hex, 16).ok().filter(|&row| row <= Lines::first(n).0).map(Lines);
        let problem = match field("squares")? {
            "all" => Problem::open(n),
            rows => Problem {
                rows: rows.split(',').map(row).collect::<Option<Vec<_>>>().filter(|rows| rows.len() == n)?,
            },
        };
        let method: Method = field("method")?.parse().ok().filter(|&method| method != Method::Auto)?;
        let units = field("units")?.parse().ok()?;
        let list = u32::from_str_radix(field("list")?, 16).ok()?;
        let part = field("part")
            .map_or(Some(Part::All), |name| Part::all(n).find(|part| part.to_string() == name))?;
        let searcher = match part {
            Part::Fixed(_) => Method::Bitboard,
            Part::Columns(_) => Method::Split,
            Part::All | Part::Column(_) => method,
        };
        searcher.check(&part.of(&problem)).ok()?;
        let subject = Subject { problem, part, method, units, list };
        Some(Self {
            subject,
            program: field("program")?.into(),
            kernel: field("kernel")?.into(),
            route: field("route").map_or(Ok(RouteKind::Fastest), str::parse).ok()?,
            shard: field("shard").map(str::parse).transpose().ok()?,
            threads: field("threads").map(str::parse).transpose().ok()?,
            began: field("began").map(str::parse).transpose().ok()?,
        })
    }

    /// Whether some header begins with this text and goes on.
    pub fn may_begin_with(text: &[u8]) -> bool {
        let Ok(text) = str::from_utf8(text) else { return false };
        let starts = [
            MAGIC.trim_end(),
            VERSION,
            "n=",
            "squares=",
            "method=",
            "units=",
            "list=",
            "part=",
            "program=",
            "kernel=",
        ];
        let last = ["route=", "shard=", "threads=", "began="];
        let is_value = |value: &str| {
            value.chars().all(|letter| letter.is_ascii_alphanumeric() || ",.-+/".contains(letter))
        };
        let mut words = text.split(' ').peekable();
        for start in starts.into_iter().chain(last) {
            let Some(&word) = words.peek() else { return true };
            let is_whole = word
                .strip_prefix(start)
                .is_some_and(|value| value.is_empty() || start.ends_with('=') && is_value(value));
            if is_whole || start.starts_with(word) && words.clone().count() == 1 {
                words.next();
            } else if start != "part=" && !last.contains(&start) {
                return false;
            }
        }
        let checksum = words.next().unwrap_or_default();
        words.next().is_none()
            && checksum.len() < 8
            && checksum.chars().all(|digit| digit.is_ascii_hexdigit())
    }
}

/// Ends lines with a checksum. That of a record starts from its subject, which binds it to the header.
pub struct Seal(Hasher);

impl Seal {
    fn checksum(&self, body: &[u8]) -> u32 {
        let mut hasher = self.0.clone();
        hasher.update(body);
        hasher.finalize()
    }

    fn write(&self, body: std::fmt::Arguments, out: &mut Vec<u8>) {
        let start = out.len();
        out.write_fmt(body).expect("a vector takes any write");
        let checksum = self.checksum(&out[start..]);
        writeln!(out, " {checksum:08x}").expect("a vector takes any write");
    }

    /// The line without its checksum, if that is right.
    fn open<'a>(&self, line: &'a [u8]) -> Option<&'a str> {
        let (body, checksum) = str::from_utf8(line).ok()?.rsplit_once(' ')?;
        (checksum.len() == 8 && u32::from_str_radix(checksum, 16) == Ok(self.checksum(body.as_bytes())))
            .then_some(body)
    }

    pub fn write_record(&self, Record { unit, sum, seconds }: Record, out: &mut Vec<u8>) {
        self.write(format_args!("{unit} {sum} {seconds:.4}"), out);
    }

    /// Whether a record that was cut short could look like this.
    pub fn may_begin_with(text: &[u8]) -> bool {
        let is_number =
            |word: &[u8]| word.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f' | b'.'));
        let mut words = text.split(|&byte| byte == b' ');
        text.first().is_none_or(u8::is_ascii_digit)
            && words.by_ref().take(4).all(is_number)
            && words.next().is_none()
    }

    pub fn parse_record(&self, line: &[u8]) -> Option<Record> {
        let (unit, rest) = self.open(line)?.split_once(' ')?;
        let (sum, seconds) = rest.split_once(' ')?;
        let seconds = seconds.parse().ok().filter(|seconds| (0.0..1e12).contains(seconds))?;
        Some(Record { unit: unit.parse().ok()?, sum: sum.parse().ok()?, seconds })
    }
}
