//! The renderer from frame to frame.
//!
//! `state` is all that it holds, with the bookkeeping of frames in flight. A frame begins with
//! `upload`, and `prepare` then gets each of its views ready to be drawn.

mod prepare;
mod state;
mod upload;

pub(crate) use state::State;
