//! Programs written against the first release. They are never edited.
#![allow(deprecated, clippy::all, reason = "they cannot be changed to suit a later compiler")]

mod formats;
mod ground;
mod mesher;
mod renderer;
mod terrain;
mod world;

type Outcome = Result<(), Box<dyn std::error::Error>>;
