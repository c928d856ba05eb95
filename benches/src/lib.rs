//! The suites of `cuesta bench`, and the scenes and the stopwatch that they share with `cargo bench`.
//!
//! This crate is a part of those tools and has no stable interface of its own.
//!
//! ```
//! use cuesta_benches::{Scene, race};
//! use cuesta_mesher::MeshOptions;
//!
//! let scene = Scene::named("sphere").unwrap();
//! let timings = race(&mut [scene.mesher(MeshOptions::new())], 1);
//! assert!(timings[0].best > 0.0);
//! ```

mod arrays;
mod files;
mod horizon;
mod machine;
mod noise_race;
mod scenes;
mod stopwatch;
pub mod suites;
mod varied;

pub use arrays::{Array, cut_arrays, opacity_table};
pub use files::box_round_blocks;
pub use horizon::{Horizon, HorizonRace, hills, race_horizon};
pub use machine::processor;
pub use noise_race::{NoiseJob, NoiseRace, race_noise};
pub use scenes::Scene;
pub use stopwatch::{Runner, Timing, percentile, race};
