//! Generator 1. Its blocks and far spans are frozen bit for bit, so even the order of its float
//! arithmetic must stay as it is.
//!
//! ```text
//! blockland   a small world of random blocks, the mesher's worst case
//! hills       the default heights
//! landscape   the generator that layers blocks under any heights
//! surface     its choice of snow, rock, sand or grass
//! uplands     moss and dry grass on the high ground of a map
//! life        climates, trees, plants and caves
//! material    a block with its mean colours
//! math        step functions and chances
//! ```

mod blockland;
mod hills;
mod landscape;
mod life;
mod material;
mod math;
mod surface;
mod uplands;

pub use blockland::Blockland;
pub use hills::{Hills, Relief};
pub use landscape::Landscape;
