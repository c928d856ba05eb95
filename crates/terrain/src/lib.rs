//! Terrain from heights, and the streaming of it round a viewer. No graphics API is involved.
//!
//! A [`HeightSource`] gives the shape of the land: an [`Fbm`], any `noise::NoiseFn` through
//! [`NoiseHeights`], or a closure. A [`Landscape`] layers blocks under it, and a [`Terrain`] loads
//! and meshes what is near.
//!
//! ```
//! use cuesta_mesher::{MeshOptions, Pool};
//! use cuesta_terrain::{Fbm, Landscape, Terrain};
//! use cuesta_world::{Registry, World};
//!
//! let registry = Registry::standard();
//! let heights = Fbm::builder(42).octaves(5).frequency(1.0 / 200.0).amplitude(60.0).build()?;
//! let landscape = Landscape::new(heights, &registry)?;
//! let mut world = World::generated(registry, landscape);
//!
//! let mut terrain = Terrain::new(&Pool::new(1)?, MeshOptions::new(), 100.0)?;
//! while !terrain.is_settled() {
//!     let batches = terrain.update(&mut world, [0.0, 80.0, 0.0])?; // hand these to a renderer
//!     terrain.wait(); // a game draws a frame instead
//! }
//! assert!(world.height(0, 0).is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blockland;
mod error;
mod fbm;
mod heights;
mod hills;
mod landscape;
mod region;
mod terrain;

pub use blockland::Blockland;
pub use error::TerrainError;
pub use fbm::{Fbm, FbmBuilder};
pub use heights::{HeightSource, NoiseHeights, Samples};
pub use hills::Hills;
pub use landscape::Landscape;
pub use noise;
pub use region::load_region;
pub use terrain::Terrain;
