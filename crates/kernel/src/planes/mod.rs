//! Chunks as bit planes, the form in which a world stores them.

mod plane;

pub use plane::{Plane, Planes, ROWS, entry_bit, only_entry, row_and_bit};
