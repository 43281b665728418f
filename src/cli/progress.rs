//! Progress on standard error: a bar on a terminal, and an occasional line elsewhere.

use crate::words::duration;
use indicatif::{ProgressBar, ProgressStyle};
use n_queens::{Notice, Progress};
use std::io::IsTerminal;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

const BAR_DELAY: Duration = Duration::from_secs(1);
const BAR_STEPS: u64 = 10_000;
/// Lines start this far apart, and the gaps double up to the longest.
const FIRST_GAP: Duration = Duration::from_secs(20);
const LONGEST_GAP: Duration = Duration::from_secs(600);
/// A wrecked journal must not flood the log.
const MOST_DAMAGED_LINES: u64 = 20;

pub struct Display {
    quiet: bool,
    on_terminal: bool,
    state: Mutex<State>,
}

struct State {
    bar: Option<ProgressBar>,
    next_line: Duration,
    damaged_lines: u64,
}

impl Display {
    pub fn new(quiet: bool) -> Self {
        Self {
            quiet,
            on_terminal: std::io::stderr().is_terminal(),
            state: Mutex::new(State { bar: None, next_line: FIRST_GAP, damaged_lines: 0 }),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("nothing panics under this lock")
    }

    pub fn show(&self, Progress { fraction, elapsed, remaining, .. }: Progress) {
        let text = || {
            let left = remaining
                .map_or(String::new(), |left| format!(", about {} left", duration(left.as_secs_f64())));
            format!("{:.1}% after {}{left}", 100.0 * fraction, duration(elapsed.as_secs_f64()))
        };
        let mut state = self.state();
        if self.quiet || elapsed < BAR_DELAY {
        } else if self.on_terminal {
            let style = || ProgressStyle::with_template("{bar:36} {wide_msg}").expect("a valid template");
            let bar = state.bar.get_or_insert_with(|| ProgressBar::new(BAR_STEPS).with_style(style()));
            bar.set_position((fraction * BAR_STEPS as f64) as u64);
            bar.set_message(text());
        } else if elapsed >= state.next_line {
            note!("{}", text());
            state.next_line = elapsed + elapsed.min(LONGEST_GAP);
        }
    }

    pub fn tell(&self, notice: &Notice) {
        self.clear();
        if matches!(notice, Notice::DamagedLine { .. }) {
            let mut state = self.state();
            state.damaged_lines += 1;
            match state.damaged_lines - 1 {
                ..MOST_DAMAGED_LINES => {}
                MOST_DAMAGED_LINES => return note!("more lines are damaged"),
                _ => return,
            }
        }
        note!("{notice}");
    }

    /// Takes the bar away, so that something else can be written.
    pub fn clear(&self) {
        self.state().bar.take().iter().for_each(ProgressBar::finish_and_clear);
    }

    /// Ends one run's display.
    pub fn finish(&self) {
        self.clear();
        self.state().next_line = FIRST_GAP;
    }
}
