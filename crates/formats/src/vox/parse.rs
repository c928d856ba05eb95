//! The chunks of a file, as models, nodes and a palette.

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    VoxError,
    bytes::{Bytes, Dict},
    graph::{Node, Transform},
    palette,
};

#[derive(Clone, Debug)]
pub(super) struct Model {
    pub(super) size: IVec3,
    /// x, y, z and a colour index that is not 0.
    pub(super) voxels: Vec<[u8; 4]>,
    /// The lowest and highest corner of the voxels.
    pub(super) corners: [[u8; 3]; 2],
}

pub(super) struct File {
    pub(super) models: Vec<Model>,
    pub(super) nodes: FxHashMap<u32, Node>,
    pub(super) hidden_layers: FxHashSet<u32>,
    pub(super) palette: [[u8; 4]; 256],
    /// The level of the light that each colour gives.
    pub(super) levels: [u8; 256],
}

pub(super) fn parse(bytes: &[u8]) -> Result<File, VoxError> {
    if !bytes.starts_with(b"VOX ") {
        return Err(VoxError::Unsupported("it does not start with \"VOX \""));
    }
    let mut bytes = Bytes::new(bytes);
    bytes.take(8)?;
    let (id, _, mut chunks) = chunk(&mut bytes)?;
    if &id != b"MAIN" {
        return Err(VoxError::Unsupported("its first chunk is not MAIN"));
    }
    // Some exporters never go back to fill in the length.
    if chunks.is_empty() {
        chunks = bytes;
    }

    let mut file = File {
        models: Vec::new(),
        nodes: FxHashMap::default(),
        hidden_layers: FxHashSet::default(),
        palette: palette::default(),
        levels: [0; 256],
    };
    let (mut size, mut alphas) = (None, [255; 256]);
    while !chunks.is_empty() {
        let (id, mut body, _) = chunk(&mut chunks)?;
        let body = &mut body;
        match &id {
            b"SIZE" => size = Some(model_size(body)?),
            b"XYZI" => {
                let size = size.take().ok_or_else(|| body.damaged("a model has no size"))?;
                file.models.push(model(body, size)?);
            }
            b"TDCZ" => return Err(VoxError::Unsupported("its voxels are compressed for Teardown")),
            // Entry i is colour index i + 1.
            b"RGBA" => file.palette[1..].copy_from_slice(body.take(255 * 4)?.as_chunks().0),
            b"MATL" => {
                let index = body.u32()? as usize;
                let material = body.dict()?;
                let (alpha, level) = (palette::alpha(&material)?, palette::level(&material)?);
                file.levels.get_mut(index).into_iter().for_each(|slot| *slot = level);
                alphas.get_mut(index).into_iter().for_each(|slot| *slot = alpha);
            }
            // The material chunk of files from before 2018. Type 2 is glass.
            b"MATT" => {
                let (index, kind, weight) = (body.u32()? as usize, body.u32()?, body.u32()?);
                if let (Some(slot), 2) = (alphas.get_mut(index), kind) {
                    *slot = palette::alpha_of(f32::from_bits(weight));
                }
            }
            b"LAYR" => {
                let layer = body.u32()?;
                file.hidden_layers.extend(body.dict()?.is_hidden().then_some(layer));
            }
            b"nTRN" | b"nGRP" | b"nSHP" => {
                let number = body.u32()?;
                if file.nodes.insert(number, node(&id, body)?).is_some() {
                    return Err(VoxError::Graph(format!("two nodes have the number {number}")));
                }
            }
            _ => {}
        }
    }
    // MagicaVoxel ignores the palette's own alpha, so exporters leave anything there.
    file.palette.iter_mut().zip(alphas).for_each(|(color, alpha)| color[3] = alpha);
    Ok(file)
}

/// A chunk's id, body and children.
fn chunk<'a>(bytes: &mut Bytes<'a>) -> Result<([u8; 4], Bytes<'a>, Bytes<'a>), VoxError> {
    let (id, body, children) = (bytes.word()?, bytes.u32()?, bytes.u32()?);
    Ok((id, bytes.section(body)?, bytes.section(children)?))
}

fn model_size(body: &mut Bytes) -> Result<IVec3, VoxError> {
    let size = [body.u32()?, body.u32()?, body.u32()?];
    if size.iter().any(|&side| side > 1 << 16) {
        return Err(body.damaged(format!("a model cannot be of size {size:?}")));
    }
    Ok(size.map(|side| side as i32).into())
}

fn model(body: &mut Bytes, size: IVec3) -> Result<Model, VoxError> {
    let count = body.u32()?;
    let listed = body.take(4 * u64::from(count))?.as_chunks::<4>().0;
    // Index 0 is no colour: an empty cell.
    let voxels: Vec<[u8; 4]> = listed.iter().copied().filter(|voxel| voxel[3] != 0).collect();
    let mut corners = [[255; 3], [0; 3]];
    for (voxel, axis) in voxels.iter().flat_map(|voxel| (0..3).map(move |axis| (voxel, axis))) {
        corners[0][axis] = corners[0][axis].min(voxel[axis]);
        corners[1][axis] = corners[1][axis].max(voxel[axis]);
    }
    Ok(Model { size, voxels, corners })
}

fn node(id: &[u8; 4], body: &mut Bytes) -> Result<Node, VoxError> {
    if body.dict()?.is_hidden() {
        return Ok(Node::Group(Vec::new()));
    }
    Ok(match id {
        b"nTRN" => {
            let (child, _reserved, layer) = (body.u32()?, body.u32()?, body.u32()?);
            let frames = body.list(|body| Ok(((), body.dict()?)))?;
            let transform = earliest(frames)?.map_or(Ok(Transform::NONE), |f| transform(&f.1))?;
            Node::Transform { child, layer, transform }
        }
        b"nGRP" => Node::Group(body.list(Bytes::u32)?),
        _ => match earliest(body.list(|body| Ok((body.u32()?, body.dict()?)))?)? {
            Some((model, _)) => Node::Shape(model as usize),
            None => Node::Group(Vec::new()),
        },
    })
}

/// The key frame with the lowest number.
fn earliest<T>(frames: Vec<(T, Dict<'_>)>) -> Result<Option<(T, Dict<'_>)>, VoxError> {
    let number = |frame: &(T, Dict)| Ok(frame.1.numbers::<i64, 1>("_f")?.unwrap_or([0]));
    let numbers = frames.iter().map(number).collect::<Result<Vec<_>, VoxError>>()?;
    Ok(numbers.into_iter().zip(frames).min_by_key(|(number, _)| *number).map(|(_, frame)| frame))
}

fn transform(frame: &Dict) -> Result<Transform, VoxError> {
    let shift = frame.numbers::<i32, 3>("_t")?.unwrap_or([0; 3]);
    let [rotation] = frame.numbers::<u8, 1>("_r")?.unwrap_or([0b100]);
    Transform::new(rotation, shift).ok_or_else(|| frame.invalid("_r"))
}
