//! How many threads there are CPUs and memory for, and starting them.

use crate::Error;
use crate::method::Units;
use std::sync::{Arc, mpsc};

/// Each thread's stack, whatever the environment says. The deepest search needs a tenth of it.
const STACK_BYTES: usize = 2 << 20;
/// What a thread takes beside its stack before it can report an error.
const START_BYTES: usize = 2 << 20;

pub type ThreadHook = Arc<dyn Fn(usize) + Send + Sync>;

/// What a run may use.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub threads: usize,
    /// In bytes.
    pub memory: Option<u64>,
}

impl Allowance {
    /// As many as fit in the memory, but at least one.
    pub fn threads_for(self, units: &dyn Units) -> usize {
        let fitting = self.memory.and_then(|memory| memory.checked_div(units.memory()));
        fitting.map_or(self.threads, |fitting| fitting.clamp(1, self.threads as u64) as usize)
    }
}

/// The CPUs that this process may use: its affinity mask, or a lower quota of its cgroup or of any above that.
pub fn available_cpus() -> usize {
    num_cpus::get().min(std::thread::available_parallelism().map_or(usize::MAX, usize::from))
}

/// A pool of its own, so that rayon's global one is never touched.
pub fn pool(threads: usize, hook: Option<ThreadHook>) -> Result<rayon::ThreadPool, Error> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads).spawn_handler(spawn);
    let builder = builder.start_handler(move |index| hook.iter().for_each(|hook| hook(index)));
    builder.build().map_err(|error| Error::Threads { threads, reason: error.to_string() })
}

/// A thread that gets its stack, but then no memory to start in, aborts the process. So this makes sure of
/// both, and waits until they are taken.
fn spawn(thread: rayon::ThreadBuilder) -> std::io::Result<()> {
    drop(memmap2::MmapMut::map_anon(STACK_BYTES + START_BYTES)?);
    let (started, has_started) = mpsc::sync_channel(1);
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let _ = started.send(());
        thread.run();
    })?;
    has_started.recv().map_err(std::io::Error::other)
}
