//! Buildings of real blocks, which stand on a grid in a world.
//!
//! The world's notes are the truth about them, so undo and saving take blocks and buildings
//! together. A [`Ground`] is an index of those notes.
//!
//! ```text
//! blueprint      what can be built
//! building       what has been built, and its notes
//! damaged        a building whose note cannot be read
//! notes          the notes' names
//! ground         the index, and what it can answer
//! site           the rule for sites, and the verdict on one
//! land           the top of the ground, under any plants and water
//! survey         whether a building can stand somewhere
//! construction   placing, moving and removing buildings
//! block_data     the data of a building's blocks, and of those that it replaced
//! felling        clearing the leaves of trees that stood on a site
//! paint          resurfacing cells
//! paths          routes over the land, and painting along them
//! ```

mod block_data;
mod blueprint;
mod building;
mod construction;
mod damaged;
mod felling;
mod ground;
mod land;
mod notes;
mod paint;
mod paths;
mod site;
mod survey;

pub use blueprint::Blueprint;
pub use building::Building;
pub use ground::Ground;
pub use site::{Site, SiteRule};
