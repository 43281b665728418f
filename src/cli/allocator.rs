//! Running out of memory ends the command with a message and status 1, where Rust would abort it.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering};

struct OrExit;

#[global_allocator]
static ALLOCATOR: OrExit = OrExit;

// SAFETY: each call goes to `System` unchanged, and its result comes back unchanged or not at all.
unsafe impl GlobalAlloc for OrExit {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that `System` needs.
        or_exit(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: likewise.
        or_exit(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: likewise.
        or_exit(unsafe { System.realloc(memory, layout, size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: likewise.
        unsafe { System.dealloc(memory, layout) }
    }
}

/// A journal loses nothing by this: each record has been handed to the system as it came.
fn or_exit(memory: *mut u8) -> *mut u8 {
    static IS_ENDING: AtomicBool = AtomicBool::new(false);
    if memory.is_null() {
        if !IS_ENDING.swap(true, Ordering::Relaxed) {
            // Not through `stderr`, whose lock another thread may hold while it waits below.
            let _ = rustix::io::write(
                std::io::stderr(),
                b"nqueens: out of memory; a count needs less on fewer threads\n",
            );
            signal_hook::low_level::exit(1);
        }
        loop {
            std::thread::sleep(std::time::Duration::MAX);
        }
    }
    memory
}
