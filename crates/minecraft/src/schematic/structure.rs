//! The files that the game's structure blocks save: a list of blocks, each with its position.

use serde::Deserialize;

use super::canvas::{Canvas, Size};
use crate::{
    Cause,
    blocks::{Blocks, past_the_palette},
    nbt::Nbt,
    state::State,
};

#[derive(Deserialize)]
struct Structure {
    size: Vec<i32>,
    palette: Option<Vec<State>>,
    /// In place of that, several for the game to choose from, as for the wood of a shipwreck.
    #[serde(default)]
    palettes: Vec<Vec<State>>,
    blocks: Vec<Placed>,
}

#[derive(Deserialize)]
struct Placed {
    pos: Vec<i32>,
    state: usize,
}

fn three(numbers: &[i32]) -> Result<[i32; 3], Cause> {
    numbers.try_into().map_err(|_| Cause::damaged("a size or a position is not three numbers"))
}

pub(super) fn read(nbt: Nbt, blocks: &Blocks) -> Result<Canvas, Cause> {
    let file: Structure = nbt.parse()?;
    let mut canvas = Canvas::new(Size::new(three(&file.size)?.map(i64::from))?);
    let states = file.palette.as_ref().or(file.palettes.first());
    let palette = blocks.palette(states.ok_or_else(|| Cause::damaged("it has no palette"))?)?;
    for placed in &file.blocks {
        canvas
            .put(three(&placed.pos)?, *palette.get(placed.state).ok_or_else(past_the_palette)?)?;
    }
    Ok(canvas)
}
