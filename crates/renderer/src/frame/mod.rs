//! The renderer from frame to frame.
//!
//! `state` is all that it holds, with the bookkeeping of frames in flight. A frame begins with
//! `upload`. For each of its views, `plan` then finds memory and decides what is drawn, and `prepare`
//! records all that comes before the host's pass.

mod plan;
mod prepare;
mod state;
mod upload;

pub(crate) use state::State;
