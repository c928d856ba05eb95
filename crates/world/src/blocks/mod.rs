//! What kinds of block there are.
//!
//! ```text
//! block, model, look, property   a block as its maker defines it
//! registry                       all the blocks of a world; `states` reads their names
//! shape                          what a definition comes to, for meshing, light, rays and collision
//! atlas, derived                 their pictures
//! pack, extras                   blocks from TOML, and the second set of built-in ones
//! ```

pub(crate) mod atlas;
pub(crate) mod block;
mod derived;
mod extras;
mod import;
pub(crate) mod look;
pub(crate) mod model;
pub(crate) mod pack;
pub(crate) mod property;
pub(crate) mod registry;
pub(crate) mod shape;
pub(crate) mod states;
