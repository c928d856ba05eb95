//! Litematica's files: any number of boxes, each with its own palette.

use fastnbt::LongArray;
use serde::{Deserialize, de::IgnoredAny};

use super::canvas::{Canvas, Size, VOLUME, wrong_length};
use crate::{
    Cause, bits,
    blocks::{Blocks, past_the_palette},
    nbt::{Entries, Nbt},
    state::State,
};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Litematic {
    regions: Entries<IgnoredAny, Region>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Region {
    /// The corner at which the selection was begun. Its size is negative along each axis that it went down.
    position: Vector,
    size: Vector,
    block_state_palette: Vec<State>,
    block_states: LongArray,
}

#[derive(Deserialize)]
struct Vector {
    x: i32,
    y: i32,
    z: i32,
}

impl Vector {
    fn to_array(&self) -> [i64; 3] {
        [self.x, self.y, self.z].map(i64::from)
    }
}

impl Region {
    /// Where its data starts, whatever the signs of its size.
    fn lowest(&self) -> [i64; 3] {
        let (position, size) = (self.position.to_array(), self.size.to_array());
        [0, 1, 2].map(|axis| position[axis] + (size[axis] + 1).min(0))
    }

    fn sides(&self) -> [i64; 3] {
        self.size.to_array().map(i64::abs)
    }

    fn put(&self, canvas: &mut Canvas, origin: [i64; 3], blocks: &Blocks) -> Result<(), Cause> {
        let size = Size::new(self.sides())?;
        let palette = blocks.palette(&self.block_state_palette)?;
        let bits = bits::for_palette(palette.len()).max(2);
        if self.block_states.len() != (size.volume()? * bits).div_ceil(64) {
            return Err(wrong_length());
        }
        let corner = [0, 1, 2].map(|axis| (self.lowest()[axis] - origin[axis]) as i32);
        canvas.fill(corner, size, |place| {
            let index = bits::spanning(&self.block_states, bits, place);
            palette.get(index).copied().ok_or_else(past_the_palette)
        })
    }
}

/// Where regions overlap, the later one's blocks win.
pub(super) fn read(nbt: Nbt, blocks: &Blocks) -> Result<Canvas, Cause> {
    let regions: Vec<Region> =
        nbt.parse::<Litematic>()?.regions.0.into_iter().map(|(_, it)| it).collect();
    if regions.is_empty() {
        return Err(Cause::Unsupported("it has no regions".into()));
    }
    let (mut origin, mut end, mut volume) = ([i64::MAX; 3], [i64::MIN; 3], 0);
    for region in &regions {
        volume += Size::new(region.sides())?.volume()? as u64;
        VOLUME.check(volume)?;
        origin = [0, 1, 2].map(|axis| origin[axis].min(region.lowest()[axis]));
        end = [0, 1, 2].map(|axis| end[axis].max(region.lowest()[axis] + region.sides()[axis]));
    }
    let mut canvas = Canvas::new(Size::new([0, 1, 2].map(|axis| end[axis] - origin[axis]))?);
    regions.iter().try_for_each(|region| region.put(&mut canvas, origin, blocks))?;
    Ok(canvas)
}
