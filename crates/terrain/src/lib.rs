//! Terrain from heights, streamed out to the horizon. No graphics API is involved.
//!
//! A [`HeightSource`] gives the shape of the land: the default [`Hills`], an [`Fbm`], a
//! [`HeightField`], any `noise::NoiseFn` through [`NoiseHeights`], or a closure. A [`Landscape`]
//! layers blocks under it, and a [`Terrain`] keeps a [`Quadtree`] of it meshed round the viewers.
//! For overhangs and caves, a [`Volume`] makes land of a [`Density`], such as an [`Fbm3`].
//!
//! ```
//! use cuesta_mesher::Pool;
//! use cuesta_terrain::{Fbm, Landscape, Terrain, TerrainOptions};
//! use cuesta_world::{BlockBox, Registry, World};
//!
//! let registry = Registry::standard();
//! let heights = Fbm::builder(42).octaves(5).frequency(1.0 / 200.0).amplitude(60.0).build()?;
//! let landscape = Landscape::new(heights, &registry)?;
//! let mut world = World::generated(registry, landscape);
//!
//! let mut terrain = Terrain::new(&world, &Pool::new(1)?, TerrainOptions::new().detail(1.0))?;
//! while !terrain.is_settled() {
//!     let batches = terrain.update(&mut world, &[[0.0, 80.0, 0.0]])?; // hand these to a renderer
//!     terrain.wait(); // a game draws a frame instead
//! }
//! assert!(terrain.is_ready(&world, BlockBox::new([-8, 0, -8], [8, 99, 8])));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod density;
mod error;
mod generators;
// The name `noise` is taken by the crate that is re-exported below.
#[path = "noise/mod.rs"]
mod gradient_noise;
mod heights;
mod quadtree;
mod region;
mod streaming;

pub use density::{Density, Samples3, Spot, Volume};
pub use error::TerrainError;
pub use generators::{Blockland, Hills, Isles, Landscape, Relief};
pub use gradient_noise::{Fbm, Fbm3, FbmBuilder};
pub use heights::{HeightField, HeightSource, NoiseHeights, fine_view};
pub use noise;
pub use quadtree::{Leaf, Quadtree};
pub use region::load_region;
pub use streaming::{FarCache, Lens, Terrain, TerrainOptions, TerrainStats};
