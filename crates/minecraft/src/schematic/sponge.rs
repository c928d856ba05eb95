//! Sponge schematics, as WorldEdit writes them. Version 3 moved everything into `Schematic`, and the palette
//! and the indices into `Blocks`.

use cuesta_world::BlockId;
use fastnbt::ByteArray;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::canvas::{Canvas, Size, wrong_length};
use crate::{
    Cause,
    blocks::{Blocks, past_the_palette},
    nbt::{Entries, Nbt},
    state::State,
};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Root {
    schematic: Option<Sponge>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Sponge {
    width: i32,
    height: i32,
    length: i32,
    blocks: Option<Container>,
    palette: Option<Entries<State, i32>>,
    block_data: Option<ByteArray>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Container {
    palette: Entries<State, i32>,
    data: ByteArray,
}

pub(super) fn read(nbt: Nbt, blocks: &Blocks) -> Result<Canvas, Cause> {
    let sponge = nbt.parse::<Root>()?.schematic.map_or_else(|| nbt.parse(), Ok)?;
    let size = Size::from_shorts([sponge.width, sponge.height, sponge.length])?;
    let mut canvas = Canvas::new(size);
    let Container { palette, data } = match (sponge.blocks, sponge.palette, sponge.block_data) {
        (Some(container), ..) => container,
        (None, Some(palette), Some(data)) => Container { palette, data },
        _ => return Err(Cause::Unsupported("it has no blocks, or no palette for them".into())),
    };
    if data.len() < size.volume()? {
        return Err(wrong_length());
    }
    let palette = palette.0.iter().map(|(state, index)| Ok((*index, blocks.id(state)?)));
    let palette = palette.collect::<Result<FxHashMap<i32, BlockId>, Cause>>()?;
    let mut bytes = data.iter().map(|&byte| byte as u8);
    canvas.fill([0; 3], size, |_| {
        palette.get(&next_varint(&mut bytes)?).copied().ok_or_else(past_the_palette)
    })?;
    bytes.next().map_or(Ok(canvas), |_| Err(wrong_length()))
}

/// Seven bits a byte, the lowest first. The top bit says that more follow.
fn next_varint(bytes: &mut impl Iterator<Item = u8>) -> Result<i32, Cause> {
    let mut value = 0;
    for shift in (0..32).step_by(7) {
        let byte = bytes.next().ok_or_else(wrong_length)?;
        value |= i32::from(byte & 0x7f) << shift;
        if byte & 0x80 == 0 {
            return Ok(value);
        }
    }
    Err(past_the_palette())
}
