//! The chunks of a file, as models, nodes and a palette.

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    bytes::{Dict, Reader},
    graph::{Node, Transform},
    palette,
};
use crate::VoxError;

/// One box of voxels, in the file's own axes.
#[derive(Clone, Debug)]
pub(super) struct VoxModel {
    pub(super) size: IVec3,
    /// x, y, z and a colour index that is not 0.
    pub(super) voxels: Vec<[u8; 4]>,
    /// The lowest and the highest corner of the voxels.
    pub(super) min: [u8; 3],
    pub(super) max: [u8; 3],
}

/// All that is needed of a file.
pub(super) struct VoxFile {
    pub(super) models: Vec<VoxModel>,
    pub(super) nodes: FxHashMap<u32, Node>,
    pub(super) hidden_layers: FxHashSet<u32>,
    pub(super) palette: [[u8; 4]; 256],
    /// The level of the light that each colour gives.
    pub(super) light_levels: [u8; 256],
}

/// A section of the file, which the format calls a chunk.
struct FileChunk<'a> {
    id: [u8; 4],
    body: Reader<'a>,
    children: Reader<'a>,
}

impl<'a> FileChunk<'a> {
    fn read(reader: &mut Reader<'a>) -> Result<Self, VoxError> {
        let id = reader.four_bytes()?;
        let body_length = reader.u32()?;
        let children_length = reader.u32()?;
        Ok(Self {
            id,
            body: reader.section(body_length)?,
            children: reader.section(children_length)?,
        })
    }
}

pub(super) fn parse(bytes: &[u8]) -> Result<VoxFile, VoxError> {
    let mut chunks = main_chunks(bytes)?;
    let mut file = VoxFile {
        models: Vec::new(),
        nodes: FxHashMap::default(),
        hidden_layers: FxHashSet::default(),
        palette: palette::default_colors(),
        light_levels: [0; 256],
    };
    let mut next_model_size = None;
    let mut alphas = [255; 256];
    while !chunks.is_empty() {
        let FileChunk { id, mut body, .. } = FileChunk::read(&mut chunks)?;
        match &id {
            b"SIZE" => next_model_size = Some(read_size(&mut body)?),
            b"XYZI" => {
                let size =
                    next_model_size.take().ok_or_else(|| body.damaged("a model has no size"))?;
                file.models.push(read_model(&mut body, size)?);
            }
            b"TDCZ" => return Err(VoxError::Unsupported("its voxels are compressed for Teardown")),
            b"RGBA" => {
                // Entry i is colour index i + 1.
                file.palette[1..].as_flattened_mut().copy_from_slice(body.take(255 * 4)?);
            }
            b"MATL" => read_material(&mut body, &mut alphas, &mut file.light_levels)?,
            b"MATT" => read_old_material(&mut body, &mut alphas)?,
            b"LAYR" => {
                let layer = body.u32()?;
                if body.dict()?.is_hidden() {
                    file.hidden_layers.insert(layer);
                }
            }
            b"nTRN" | b"nGRP" | b"nSHP" => {
                let number = body.u32()?;
                if file.nodes.insert(number, read_node(&id, &mut body)?).is_some() {
                    return Err(VoxError::Graph(format!("two nodes have the number {number}")));
                }
            }
            _ => {}
        }
    }
    // MagicaVoxel ignores the palette's own alpha, so exporters leave anything there.
    for ([.., alpha], from_material) in file.palette.iter_mut().zip(alphas) {
        *alpha = from_material;
    }
    Ok(file)
}

/// Checks the header, and returns the children of the MAIN chunk.
fn main_chunks(bytes: &[u8]) -> Result<Reader<'_>, VoxError> {
    if !bytes.starts_with(b"VOX ") {
        return Err(VoxError::Unsupported("it does not start with \"VOX \""));
    }
    let mut reader = Reader::new(bytes);
    let _magic_and_version = reader.take(8)?;
    let main = FileChunk::read(&mut reader)?;
    if &main.id != b"MAIN" {
        return Err(VoxError::Unsupported("its first chunk is not MAIN"));
    }
    // Some exporters never go back to fill in the length.
    Ok(if main.children.is_empty() { reader } else { main.children })
}

fn read_size(body: &mut Reader) -> Result<IVec3, VoxError> {
    let size = [body.u32()?, body.u32()?, body.u32()?];
    if size.iter().any(|&side| side > 1 << 16) {
        return Err(body.damaged(format!("a model cannot be of size {size:?}")));
    }
    Ok(size.map(|side| side as i32).into())
}

fn read_model(body: &mut Reader, size: IVec3) -> Result<VoxModel, VoxError> {
    let count = body.u32()?;
    let (listed, _) = body.take(4 * u64::from(count))?.as_chunks::<4>();
    // Index 0 is no colour: an empty cell.
    let voxels: Vec<[u8; 4]> = listed.iter().copied().filter(|&[.., color]| color != 0).collect();
    let mut min = [255; 3];
    let mut max = [0; 3];
    for voxel in &voxels {
        for axis in 0..3 {
            min[axis] = min[axis].min(voxel[axis]);
            max[axis] = max[axis].max(voxel[axis]);
        }
    }
    Ok(VoxModel { size, voxels, min, max })
}

fn read_material(
    body: &mut Reader,
    alphas: &mut [u8; 256],
    light_levels: &mut [u8; 256],
) -> Result<(), VoxError> {
    let color = body.u32()? as usize;
    let material = body.dict()?;
    let alpha = palette::alpha(&material)?;
    let light_level = palette::light_level(&material)?;
    if color < 256 {
        alphas[color] = alpha;
        light_levels[color] = light_level;
    }
    Ok(())
}

/// The material chunk of files from before 2018.
fn read_old_material(body: &mut Reader, alphas: &mut [u8; 256]) -> Result<(), VoxError> {
    const GLASS: u32 = 2;
    let color = body.u32()? as usize;
    let kind = body.u32()?;
    let weight = f32::from_bits(body.u32()?);
    if color < 256 && kind == GLASS {
        alphas[color] = palette::alpha_of(weight);
    }
    Ok(())
}

/// A node that shows nothing becomes an empty group.
fn read_node(id: &[u8; 4], body: &mut Reader) -> Result<Node, VoxError> {
    if body.dict()?.is_hidden() {
        return Ok(Node::Group(Vec::new()));
    }
    match id {
        b"nTRN" => read_transform_node(body),
        b"nGRP" => Ok(Node::Group(body.list(Reader::u32)?)),
        _ => read_shape_node(body),
    }
}

fn read_transform_node(body: &mut Reader) -> Result<Node, VoxError> {
    let child = body.u32()?;
    let _reserved = body.u32()?;
    let layer = body.u32()?;
    let frames = body.list(Reader::dict)?;
    let transform = match earliest_frame(frames.iter())? {
        Some(index) => transform_of(&frames[index])?,
        None => Transform::IDENTITY,
    };
    Ok(Node::Transform { child, layer, transform })
}

fn read_shape_node(body: &mut Reader) -> Result<Node, VoxError> {
    struct Frame<'a> {
        model: u32,
        attributes: Dict<'a>,
    }
    let frames = body.list(|body| Ok(Frame { model: body.u32()?, attributes: body.dict()? }))?;
    Ok(match earliest_frame(frames.iter().map(|frame| &frame.attributes))? {
        Some(index) => Node::Shape(frames[index].model as usize),
        None => Node::Group(Vec::new()),
    })
}

/// The index of the key frame with the lowest number.
fn earliest_frame<'a>(
    frames: impl Iterator<Item = &'a Dict<'a>>,
) -> Result<Option<usize>, VoxError> {
    let mut numbers = Vec::new();
    for frame in frames {
        numbers.push(frame.number::<i64>("_f")?.unwrap_or(0));
    }
    Ok((0..numbers.len()).min_by_key(|&index| numbers[index]))
}

fn transform_of(frame: &Dict) -> Result<Transform, VoxError> {
    const NO_ROTATION: u8 = 0b100;
    let translation = frame.numbers::<i32, 3>("_t")?.unwrap_or([0; 3]);
    let rotation = frame.number::<u8>("_r")?.unwrap_or(NO_ROTATION);
    Transform::new(rotation, translation).ok_or_else(|| frame.invalid("_r"))
}
