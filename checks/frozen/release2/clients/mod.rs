//! Programs written against the second release, most of them as its guides had them. They are never edited.
#![allow(
    deprecated,
    unused,
    unsafe_code,
    clippy::all,
    clippy::undocumented_unsafe_blocks,
    reason = "they cannot be changed to suit a later compiler"
)]

mod blocks;
mod buildings;
mod game;
mod game_logic;
mod generators;
mod meshing;
mod minecraft;
mod real_land;
mod renderer;
mod saving;
mod stored;

type Outcome = Result<(), Box<dyn std::error::Error>>;
