//! MCEdit's schematics, which WorldEdit and Schematica also wrote until 1.13: a numeric id for each block.

use fastnbt::ByteArray;
use serde::Deserialize;

use super::canvas::{Canvas, Size, wrong_length};
use crate::{
    Cause, bits,
    blocks::Blocks,
    nbt::{Entries, Nbt},
    numeric::{Completions, Incomplete, Numeric, NumericIds},
};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct McEdit {
    width: i32,
    height: i32,
    length: i32,
    /// Which game's ids it has.
    materials: Option<String>,
    /// The low 8 bits of each id.
    blocks: ByteArray,
    /// The high 4 bits, two to a byte.
    add_blocks: Option<ByteArray>,
    data: ByteArray,
    #[serde(default)]
    schematica_mapping: Entries<String, u16>,
    #[serde(rename = "WEOriginX")]
    world_edit_origin: Option<i32>,
}

pub(super) fn read(nbt: Nbt, blocks: &Blocks) -> Result<Canvas, Cause> {
    let file: McEdit = nbt.parse()?;
    if let Some(materials @ ("Pocket" | "Classic")) = file.materials.as_deref() {
        let problem = format!("it has the ids of Minecraft {materials}, not those of Java Edition");
        return Err(Cause::Unsupported(problem));
    }
    let size = Size::from_shorts([file.width, file.height, file.length])?;
    let volume = size.volume()?;
    let high_bits = file.add_blocks.as_deref().filter(|bytes| !bytes.is_empty());
    let lacks_high_bits = high_bits.is_some_and(|bytes| bytes.len() < volume.div_ceil(2));
    if file.blocks.len() != volume || file.data.len() != volume || lacks_high_bits {
        return Err(wrong_length());
    }
    let is_of_a_mod = |name: &str| name.contains(':') && !name.starts_with("minecraft:");
    let mods = file.schematica_mapping.0.into_iter().filter(|(name, _)| is_of_a_mod(name));
    let mut ids = NumericIds::new(mods.map(|(name, id)| (id, name)).collect());
    // WorldEdit puts the low half of a byte first, and the others the high half.
    let swap = usize::from(file.world_edit_origin.is_none());
    let mut canvas = Canvas::new(size);
    let mut incomplete = Incomplete::default();
    canvas.fill([0; 3], size, |place| {
        let high = high_bits.map_or(0, |bytes| bits::nibble(bytes[place / 2] as u8, place ^ swap));
        let meaning = ids.meaning(
            Numeric::new(high, file.blocks[place] as u8, file.data[place] as u8),
            blocks,
        )?;
        incomplete.0.extend(meaning.is_incomplete.then(|| (size.position(place), meaning.block)));
        Ok(meaning.block)
    })?;
    for (pos, block) in incomplete.complete(&mut Completions::default(), blocks)? {
        canvas.put(pos.to_array(), block)?;
    }
    Ok(canvas)
}
