//! Chunks as bit planes, the form in which a world stores them, and the way there from an array of
//! ids and back.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod batch;
mod cache;
mod dispatch;
mod pack;
mod palette;
mod plane;
mod portable;
mod summary;
mod transpose;
mod unpack;

pub use pack::Packer;
pub use plane::{Plane, Planes, ROWS, copy_sides, entry_bit, only_entry, row_and_bit};
pub use summary::summarize_layers;
pub use unpack::unpack;
