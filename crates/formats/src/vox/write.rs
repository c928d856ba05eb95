//! A world as a MagicaVoxel scene.

use std::collections::BTreeMap;

use cuesta_world::{BlockBox, BlockId, BlockKind, Chunk, Face, World};
use glam::IVec3;

use crate::{ExportError, VoxScene};

fn words<const N: usize>(values: [i32; N]) -> Vec<u8> {
    values.into_iter().flat_map(i32::to_le_bytes).collect()
}

fn dict(entries: &[(&str, &str)]) -> Vec<u8> {
    let texts = entries.iter().flat_map(|&(key, value)| [key, value]);
    let sized = texts.flat_map(|text| words([text.len() as i32]).into_iter().chain(text.bytes()));
    words([entries.len() as i32]).into_iter().chain(sized).collect()
}

fn add_chunk(file: &mut Vec<u8>, id: &str, parts: &[&[u8]]) {
    file.extend(id.as_bytes());
    file.extend(words([parts.iter().map(|part| part.len() as i32).sum(), 0]));
    parts.iter().for_each(|part| file.extend(*part));
}

fn add_transform(file: &mut Vec<u8>, node: i32, layer: i32, frame: &[(&str, &str)]) {
    add_chunk(file, "nTRN", &[&words([node, 0, node + 1, -1, layer, 1]), &dict(frame)]);
}

/// The file's colours, from index 1, and the index of each kind of block.
struct Palette<'a> {
    world: &'a World,
    /// Each with the level of its light.
    colors: Vec<([u8; 4], u8)>,
    indices: Vec<u8>,
}

impl Palette<'_> {
    fn index(&mut self, block: BlockId) -> Result<u8, ExportError> {
        let slot = &mut self.indices[usize::from(block.0)];
        if *slot == 0 {
            let registry = self.world.registry();
            let mut color = registry.mean_color(block, Face::PosY);
            if !matches!(registry.kind(block), BlockKind::Translucent | BlockKind::Liquid) {
                color[3] = 255;
            }
            let color = (
                color,
                registry.get(block).map_or(0, |block| block.light().into_iter().fold(0, u8::max)),
            );
            let place = self.colors.iter().position(|&known| known == color).unwrap_or_else(|| {
                self.colors.push(color);
                self.colors.len() - 1
            });
            *slot = u8::try_from(place + 1).map_err(|_| ExportError::TooManyColors)?;
        }
        Ok(*slot)
    }
}

/// The loaded blocks of a world as a `.vox` file, in models of up to 256³. A textured block becomes
/// its mean colour, and a translucent one glass.
///
/// # Errors
/// If there is no block, a chunk is damaged, there are over 255 colours, or [`VoxScene`] could not
/// read it back.
pub fn export_vox(world: &World) -> Result<Vec<u8>, ExportError> {
    const MAX_VOXELS: u64 = VoxScene::MAX_FILE / 4 - (1 << 20);
    ExportError::unless_intact(world, BlockBox::WORLD)?;
    let count = |chunk: &Chunk| Chunk::VOLUME - chunk.count(BlockId::AIR);
    let mut chunks: Vec<_> = world.chunks().filter(|(_, chunk)| count(chunk) > 0).collect();
    chunks.sort_unstable_by_key(|(pos, _)| *pos);
    if chunks.iter().map(|(_, chunk)| count(chunk)).sum::<u64>() > MAX_VOXELS {
        return Err(ExportError::TooLarge { what: "voxels", limit: MAX_VOXELS });
    }
    let blocks = || {
        chunks
            .iter()
            .flat_map(|(pos, chunk)| chunk.blocks().map(|(at, block)| (pos.block(at), block)))
    };
    let bounds = blocks()
        .map(|(pos, _)| BlockBox::new(pos, pos))
        .reduce(BlockBox::union)
        .ok_or(ExportError::Empty)?;
    if bounds.size().iter().any(|&side| side > VoxScene::MAX_SIDE) {
        return Err(ExportError::TooLarge {
            what: "voxels along each axis",
            limit: VoxScene::MAX_SIDE,
        });
    }

    let mut palette = Palette { world, colors: Vec::new(), indices: vec![0; 1 << 16] };
    let mut models: BTreeMap<[i32; 3], Vec<[u8; 4]>> = BTreeMap::new();
    let (low, high) = (bounds.min(), bounds.max());
    for (pos, block) in blocks() {
        let place = [pos.x - low.x, high.z - pos.z, pos.y - low.y];
        let [x, y, z] = place.map(|c| c as u8);
        models.entry(place.map(|c| c & !255)).or_default().push([x, y, z, palette.index(block)?]);
    }

    let whole = IVec3::new(high.x - low.x, high.z - low.z, high.y - low.y) + 1;
    let size = |corner: [i32; 3]| (whole - IVec3::from(corner)).min(IVec3::splat(256));
    let mut file = [b"VOX ".to_vec(), words([150]), b"MAIN".to_vec(), words([0, 0])].concat();
    for (&corner, voxels) in &models {
        add_chunk(&mut file, "SIZE", &[&words(size(corner).into())]);
        add_chunk(&mut file, "XYZI", &[&words([voxels.len() as i32]), voxels.as_flattened()]);
    }
    add_transform(&mut file, 0, -1, &[]);
    let children: Vec<u8> =
        (0..models.len() as i32).flat_map(|model| words([2 + 2 * model])).collect();
    add_chunk(&mut file, "nGRP", &[&words([1, 0, models.len() as i32]), &children]);
    for (model, &corner) in (0..).zip(models.keys()) {
        // A model is placed by its middle. The scene stands centred on the editor's floor.
        let [x, y, z] = (IVec3::from(corner) + size(corner) / 2 - whole.with_z(0) / 2).to_array();
        add_transform(&mut file, 2 + 2 * model, 0, &[("_t", &format!("{x} {y} {z}"))]);
        add_chunk(&mut file, "nSHP", &[&words([3 + 2 * model, 0, 1, model, 0])]);
    }
    add_chunk(&mut file, "LAYR", &[&words([0, 0, -1])]);
    let colors =
        palette.colors.iter().map(|&([r, g, b, _], _)| [r, g, b, 255]).chain([[0, 0, 0, 255]; 256]);
    add_chunk(&mut file, "RGBA", &[colors.take(256).collect::<Vec<_>>().as_flattened()]);
    for (index, &([.., alpha], level)) in (1..).zip(&palette.colors) {
        let [clear, strength] = [1.0 - f32::from(alpha) / 255.0, f32::from(level) / 15.0]
            .map(|share| format!("{share:.4}"));
        let material = match (alpha, level) {
            (255, 0) => continue,
            (255, _) => dict(&[("_type", "_emit"), ("_emit", &strength)]),
            _ => dict(&[("_type", "_glass"), ("_trans", &clear), ("_alpha", &clear)]),
        };
        add_chunk(&mut file, "MATL", &[&words([index]), &material]);
    }
    let length = words([file.len() as i32 - 20]);
    file[16..20].copy_from_slice(&length);
    Ok(file)
}
