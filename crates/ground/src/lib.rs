//! A ground grid that knows what is occupied, and buildings that stand on it.
//!
//! [`Grid`], [`Footprint`] and [`Occupancy`] need no voxels, and serve a host that draws its own
//! models:
//!
//! ```
//! use cuesta_ground::{Cell, Grid, Occupancy};
//!
//! let grid = Grid::board([64.0, 64.0], [8, 8])?;
//! let base = grid.base_cell([8.0, -8.0]).expect("that is on the board");
//! let barn = grid.footprint([[[-4.0, -4.0], [20.0, 4.0]]], [1.0, 1.0], 0)?.at(base);
//!
//! let mut occupancy = Occupancy::new(grid);
//! occupancy.insert(1, barn.clone());
//! assert_eq!((occupancy.count(Cell::new(7, 3)), occupancy.is_free(&barn)), (1, false));
//! # Ok::<(), cuesta_ground::GridError>(())
//! ```
//!
//! A [`Ground`] puts real blocks into a world, through its undo history:
//!
//! ```
//! use cuesta_ground::{Blueprint, Board, Cell, Ground, Layout};
//! use cuesta_world::{Registry, World};
//!
//! let (layout, registry) = (Layout::board([64, 64], 4)?, Registry::standard());
//! let mut world = World::generated(registry.clone(), Board::new(layout, &registry)?);
//! let mut ground = Ground::new(&world, layout)?;
//!
//! let house = Blueprint::built_in("house", world.registry_mut())?;
//! let id = ground.place(&mut world, &house, Cell::new(30, 30), 0)?;
//! assert!(ground.place(&mut world, &house, Cell::new(31, 30), 1).is_err());
//! ground.move_to(&mut world, id, Cell::new(31, 30), 1)?;
//! # Ok::<(), cuesta_ground::GroundError>(())
//! ```

mod board;
mod buildings;
mod catalog;
mod error;
mod grid;
mod limits;

pub use board::Board;
pub use buildings::{Blueprint, Building, Ground, Site, SiteRule};
pub use error::{GridError, GroundError, Refusal};
pub use glam;
pub use grid::{Cell, Footprint, Grid, Layout, Obstacles, Occupancy};
