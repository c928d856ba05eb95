//! Giving freed memory back to the system, when a software driver shares the program's heap.
//!
//! Such a driver takes its buffers and images from `malloc`, and up to 200 MB more within a frame. glibc
//! keeps much of that after it is freed, so a long stay would grow with nothing leaked. Other C libraries
//! are left as they are.
#![allow(unsafe_code, reason = "system calls")]

use std::time::{Duration, Instant};

/// A trim takes some milliseconds.
const TRIM_EVERY: Duration = Duration::from_secs(1);

pub(crate) struct HeapTrimmer {
    last_trim: Instant,
}

impl HeapTrimmer {
    /// From now on, a block of a MiB or more is mapped by itself, and leaves no hole in the heap.
    /// glibc would otherwise raise that size to 32 MiB as such blocks are freed.
    pub(crate) fn new() -> Self {
        // SAFETY: it changes only where later blocks are put.
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        unsafe {
            libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        }
        Self { last_trim: Instant::now() }
    }

    /// Gives back the free pages between blocks, if that is due.
    pub(crate) fn tend(&mut self) {
        if self.last_trim.elapsed() >= TRIM_EVERY {
            self.last_trim = Instant::now();
            // SAFETY: it touches only free memory, under the allocator's locks.
            #[cfg(all(target_os = "linux", target_env = "gnu"))]
            unsafe {
                libc::malloc_trim(0);
            }
        }
    }
}
