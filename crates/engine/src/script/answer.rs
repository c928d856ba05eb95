//! What a command answers, as a value, as JSON and in words.

use std::fmt;

use cuesta_world::BlockPos;
use serde_json::{Value, json};

/// What an edit command answers. It displays as `cuesta edit` prints it, such as `changed 8`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Answer {
    /// The command has nothing to tell.
    Done,
    /// How many blocks `set`, `fill`, `sphere`, `stamp` or `paint` changed.
    Changed(u64),
    /// The name of the block that `get` found.
    Block(String),
    /// One above the highest block that `height` found, or `None` if there is only air.
    Height(Option<i32>),
    /// A `ray` hit a block.
    #[non_exhaustive]
    Hit {
        /// The block.
        pos: BlockPos,
        /// The normal of the face that it entered by, or zero if it began inside.
        normal: [i32; 3],
    },
    /// A `ray` hit nothing.
    Miss,
    /// `place` made a building.
    #[non_exhaustive]
    Placed {
        /// Its number.
        id: u64,
        /// The size of its footprint.
        cells: [u32; 2],
    },
    /// How many buildings `occupancy` found on a cell.
    Occupancy(usize),
    /// How many far summaries `repair` made again.
    Repaired(u64),
    /// How many chunks `recover` put back.
    Recovered(u64),
    /// What `tick` did.
    #[non_exhaustive]
    Ticked {
        /// How many times a block changed.
        changed: u64,
        /// How many blocks are still due.
        active: u64,
    },
    /// The places for a walker's feet that `route` found, with both ends, or `None` if there is no way.
    Route(Option<Vec<BlockPos>>),
}

impl Answer {
    /// An object with the fields that `cuesta edit --json` prints after `"ok"`.
    pub fn to_json(&self) -> Value {
        match self {
            Self::Done => json!({}),
            Self::Changed(blocks) => json!({ "changed": blocks }),
            Self::Block(name) => json!({ "block": name }),
            Self::Height(height) => json!({ "height": height }),
            Self::Hit { pos, normal } => json!({ "hit": pos.to_array(), "normal": normal }),
            Self::Miss => json!({ "hit": null, "normal": null }),
            Self::Placed { id, cells } => json!({ "id": id, "cells": cells }),
            Self::Occupancy(count) => json!({ "count": count }),
            Self::Repaired(summaries) => json!({ "rebuilt": summaries }),
            Self::Recovered(chunks) => json!({ "chunks": chunks }),
            Self::Ticked { changed, active } => json!({ "changed": changed, "active": active }),
            Self::Route(None) => json!({ "steps": null }),
            Self::Route(Some(steps)) => {
                json!({ "steps": steps.iter().map(|pos| pos.to_array()).collect::<Vec<_>>() })
            }
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Done => f.write_str("ok"),
            Self::Changed(blocks) => write!(f, "changed {blocks}"),
            Self::Block(name) => write!(f, "block {name}"),
            Self::Height(Some(height)) => write!(f, "height {height}"),
            Self::Height(None) => f.write_str("height none"),
            Self::Hit { pos, normal: [nx, ny, nz] } => {
                write!(f, "hit {} {} {}, normal {nx} {ny} {nz}", pos.x, pos.y, pos.z)
            }
            Self::Miss => f.write_str("hit none, normal none"),
            Self::Placed { id, cells: [x, z] } => write!(f, "id {id}, cells {x} {z}"),
            Self::Occupancy(count) => write!(f, "count {count}"),
            Self::Repaired(summaries) => write!(f, "rebuilt {summaries}"),
            Self::Recovered(chunks) => write!(f, "chunks {chunks}"),
            Self::Ticked { changed, active } => write!(f, "changed {changed}, active {active}"),
            Self::Route(None) => f.write_str("steps none"),
            Self::Route(Some(steps)) => {
                let steps: Vec<_> =
                    steps.iter().map(|at| format!("{} {} {}", at.x, at.y, at.z)).collect();
                write!(f, "steps {}", steps.join(", "))
            }
        }
    }
}
