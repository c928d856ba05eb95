//! Cuesta for C and C++. `include/cuesta.h` is generated from this crate, and `CMakeLists.txt` installs both.
//!
//! A Rust program has no use for it, and its Rust items are no promise; the header is.
//!
//! ```
//! use cuesta_capi::{CuestaStatus, world::cuesta_world_save};
//!
//! assert_eq!(cuesta_world_save(None), CuestaStatus::CuestaErrorInvalidArgument);
//! ```
//!
//! A pointer to one thing is taken as an `Option` of a reference, which has the same layout. So only text,
//! arrays, structs that can grow and Vulkan need `unsafe`.
#![allow(unsafe_code, reason = "the C interface")]
#![allow(
    clippy::missing_safety_doc,
    reason = "the header's rules, and each function's own, are the contract"
)]

#[cfg(not(target_pointer_width = "64"))]
compile_error!("the header's Vulkan handles and struct layouts are those of 64-bit systems");

mod arguments;
mod error;
pub mod mesher;
pub mod renderer;
pub mod world;

pub use error::{CuestaStatus, cuesta_last_error};

/// The version of this header. It goes up whenever something is added.
pub const CUESTA_VERSION: u32 = 1;

/// The CUESTA_VERSION that the library was built with. It serves programs of that version and all before.
///
/// Threads: any. Lifetimes: none.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_version() -> u32 {
    CUESTA_VERSION
}
