//! Writing every solution in order, on many threads and in constant memory.

use super::iterator::is_least;
use super::layout::Layout;
use super::parts::Parts;
use super::search::{Search, Step};
use crate::board::{Lines, Problem};
use crate::run::runner::Runner;
use crate::{Board, Cancel, Error};
use std::io::Write;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Mutex;
use std::sync::mpsc::sync_channel;
use std::time::{Duration, Instant};

const CHUNK_BYTES: usize = 1 << 16;
/// How far the workers may run ahead of the writer: batches a thread, and chunks a batch.
const BATCHES_AHEAD: usize = 4;
const CHUNKS_AHEAD: usize = 16;
/// A thread takes as many tasks at once as last about this long, since those of a constrained board can be tiny.
const BATCH_TIME: Duration = Duration::from_millis(1);
const LARGEST_BATCH: usize = 1024;

/// Writes a board's solutions in lexicographic order.
///
/// ```
/// use n_queens::{Board, Layout, Lister};
///
/// let mut text = vec![];
/// Lister::new(Layout::Columns).write(&Board::new(4)?, &mut text)?;
/// assert_eq!(text, b"1 3 0 2\n2 0 3 1\n");
/// # Ok::<(), n_queens::Error>(())
/// ```
#[must_use]
pub struct Lister {
    layout: Layout,
    unique: bool,
    limit: u64,
    runner: Runner,
}

/// Solutions as text, each after its separator.
#[derive(Default)]
struct Chunk {
    text: Vec<u8>,
    solutions: u64,
}

impl Lister {
    /// Lists every solution, on the CPUs that the process may use.
    pub fn new(layout: Layout) -> Self {
        Self { layout, unique: false, limit: u64::MAX, runner: Runner::default() }
    }

    /// Keeps only the least of each symmetry class. The board must have no constraints.
    pub fn unique(self, unique: bool) -> Self {
        Self { unique, ..self }
    }

    /// Stops after this many solutions.
    pub fn limit(self, limit: u64) -> Self {
        Self { limit, ..self }
    }

    /// Sets the number of threads that search.
    pub fn threads(mut self, threads: usize) -> Self {
        self.runner.threads = Some(threads);
        self
    }

    /// Lets this switch stop the work.
    pub fn cancel_on(mut self, cancel: Cancel) -> Self {
        self.runner.cancel = cancel;
        self
    }

    /// Writes the solutions as they are found, and returns their number.
    pub fn write(&self, board: &Board, out: &mut impl Write) -> Result<u64, Error> {
        if self.unique {
            board.check_symmetric()?;
        }
        let threads = self.runner.thread_limit()?;
        let [before, between, after] = self.layout.punctuation();
        let mut written = 0;
        let mut outcome = out.write_all(before);
        let mut sink = |Chunk { text, solutions }| {
            let wanted = solutions.min(self.limit - written);
            let start = if written == 0 { between.len() } else { 0 };
            outcome = out
                .write_all(&text[start..text.len() / solutions as usize * wanted as usize])
                .and_then(|()| out.flush());
            written += wanted;
            if written < self.limit && outcome.is_ok() { Continue(()) } else { Break(()) }
        };
        let stop = self.runner.cancel.child();
        let n = board.size();
        // A task leaves enough rows to be worth handing out, and few enough that its text can wait in memory.
        let depth = n.saturating_sub(6 + 2 * n / 5);
        let mut tasks =
            Parts::new(board, self.unique, stop.clone()).flat_map(|part| tasks(part, depth, &stop));
        if self.limit > 0 && (threads == 1 || depth == 0) {
            let _ = tasks.try_for_each(|task| self.search(&[task], &stop, &mut sink));
        } else if self.limit > 0 {
            self.search_in_parallel(tasks, threads, &stop, sink)?;
        }
        outcome?;
        self.runner.cancel.check()?;
        out.write_all(after).and_then(|()| out.flush())?;
        Ok(written)
    }

    /// Each batch of tasks has a channel of its own, and the channels reach the calling thread in order.
    fn search_in_parallel(
        &self,
        tasks: impl Iterator<Item = Problem> + Send,
        threads: usize,
        stop: &Cancel,
        sink: impl FnMut(Chunk) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let (channels, in_order) = sync_channel(BATCHES_AHEAD * threads);
        let queue = Mutex::new((tasks, Some(channels)));
        let take = |len: usize| {
            let (tasks, channels) = &mut *queue.lock().ok()?;
            let batch = Vec::from_iter(tasks.take(len));
            if batch.is_empty() {
                return channels.take().and(None);
            }
            let (sender, receiver) = sync_channel(CHUNKS_AHEAD);
            channels.as_ref()?.send(receiver).ok().map(|()| (batch, sender))
        };
        self.runner.pool(threads)?.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, _| {
                let mut len = 1;
                while let Some((batch, sender)) = take(len) {
                    let start = Instant::now();
                    let _ = self
                        .search(&batch, stop, &mut |chunk| sender.send(chunk).map_or(Break(()), Continue));
                    len = if start.elapsed() < BATCH_TIME {
                        LARGEST_BATCH.min(2 * len)
                    } else {
                        len.div_ceil(2)
                    };
                }
            });
            // After a cancellation, a task may have been cut short: what follows it would leave a gap.
            let _ = in_order.into_iter().flatten().take_while(|_| !stop.is_cancelled()).try_for_each(sink);
            stop.cancel();
        });
        Ok(())
    }

    fn search(
        &self,
        batch: &[Problem],
        stop: &Cancel,
        sink: &mut impl FnMut(Chunk) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut chunk = Chunk::default();
        for task in batch {
            let mut search = Search::new(&task.rows);
            loop {
                let step = search.advance();
                if matches!(step, Step::Found) && (!self.unique || is_least(search.columns())) {
                    chunk.text.extend(self.layout.punctuation()[1]);
                    self.layout
                        .write_item(search.columns(), &mut chunk.text)
                        .expect("a vector takes any write");
                    chunk.solutions += 1;
                }
                if chunk.solutions > 0 && (chunk.text.len() >= CHUNK_BYTES || matches!(step, Step::Paused)) {
                    sink(std::mem::take(&mut chunk))?;
                }
                match step {
                    _ if stop.is_cancelled() => return Break(()),
                    Step::Finished => break,
                    _ => {}
                }
            }
        }
        if chunk.solutions > 0 { sink(chunk) } else { Continue(()) }
    }
}

/// The problem with its first `depth` queens fixed, in each way in order.
fn tasks(problem: Problem, depth: usize, stop: &Cancel) -> impl Iterator<Item = Problem> + Send {
    let mut prefixes = Search::new(&problem.rows[..depth]);
    std::iter::from_fn(move || {
        while !stop.is_cancelled() {
            match prefixes.advance() {
                Step::Found => {
                    let fixed = prefixes.columns().iter().map(|&column| Lines::only(column.into()));
                    return Some(Problem {
                        rows: fixed.chain(problem.rows[depth..].iter().copied()).collect(),
                    });
                }
                Step::Paused => {}
                Step::Finished => break,
            }
        }
        None
    })
}
