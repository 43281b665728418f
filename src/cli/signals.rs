//! The signals that stop a count, and ending by them.

use n_queens::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};
use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

/// The number of the signal that arrived, or 0.
static ARRIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// A switch that SIGINT and SIGTERM throw, in place of ending the process. One that is ignored stays so.
pub fn cancel_on_signals() -> anyhow::Result<Cancel> {
    let flag = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal)) {
        signal_hook::flag::register_usize(signal, ARRIVED.clone(), signal as usize)?;
        signal_hook::flag::register(signal, flag.clone())?;
    }
    Ok(flag.into())
}

/// Lets a signal that has arrived end the process, which is how a shell knows to stop its loop. Where it cannot,
/// this returns the status that a shell would show.
pub fn end_if_signalled() -> Option<u8> {
    let signal = u8::try_from(ARRIVED.load(Ordering::Relaxed)).ok().filter(|&signal| signal != 0)?;
    // A container's first process cannot be ended by a signal, and trying would abort it.
    if cfg!(unix) && std::process::id() != 1 {
        let _ = signal_hook::low_level::emulate_default_handler(signal.into());
    }
    Some(128 + signal)
}

/// Makes a write past the limit on file size an error like any other, in place of a silent end.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills in that one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_: c_int) -> bool {
    false
}
