//! The short messages, each with its writer and its reader side by side.

use super::{Edit, ShareError};
use crate::{
    BlockBox, BlockId, BlockPos, ColumnPos, GeneratorId, Registry, StoreError,
    persist::{
        message::{Kind, open_plain, seal_plain},
        record::{Reader, Writer, malformed},
    },
};

pub(super) const VERSION: u32 = 1;
/// The most edits in one request.
pub(super) const MAX_EDITS: usize = 1024;

/// Reads the whole of a message.
fn read<T>(
    kind: Kind,
    bytes: &[u8],
    registry: &Registry,
    body: impl FnOnce(&mut Reader) -> Result<T, StoreError>,
) -> Result<T, ShareError> {
    let whole = open_plain(kind, bytes, registry).and_then(|mut record| {
        let value = body(&mut record)?;
        record.is_at_end().then_some(value).ok_or_else(malformed)
    });
    whole.map_err(ShareError::Malformed)
}

pub(super) fn greeting(generator: Option<GeneratorId>, registry: &Registry) -> Vec<u8> {
    let mut record = Writer::default();
    record.number(VERSION);
    if let Some(generator) = generator {
        record.text(&generator.name);
        record.number(generator.version);
    }
    seal_plain(Kind::Greeting, record, registry)
}

/// The generator that the client has.
pub(super) fn read_greeting(
    bytes: &[u8],
    registry: &Registry,
) -> Result<Option<GeneratorId>, ShareError> {
    let version =
        open_plain(Kind::Greeting, bytes, registry).and_then(|mut record| record.number());
    match version.map_err(ShareError::Malformed)? {
        VERSION => read(Kind::Greeting, bytes, registry, |record| {
            record.number::<u32>()?;
            if record.is_at_end() {
                return Ok(None);
            }
            Ok(Some(GeneratorId::new(record.text()?.to_owned(), record.number()?)))
        }),
        other => Err(ShareError::Version(other)),
    }
}

pub(super) fn request(edits: &[Edit], registry: &Registry) -> Vec<u8> {
    let mut record = Writer::default();
    let mut last = [0; 3];
    for &(pos, block) in edits {
        for (now, before) in pos.to_array().into_iter().zip(last) {
            record.signed(now.wrapping_sub(before));
        }
        record.block(block);
        last = pos.to_array();
    }
    seal_plain(Kind::Request, record, registry)
}

pub(super) fn read_request(bytes: &[u8], registry: &Registry) -> Result<Vec<Edit>, ShareError> {
    read(Kind::Request, bytes, registry, |record| {
        let mut edits = Vec::new();
        let mut last = [0i32; 3];
        while !record.is_at_end() && edits.len() < MAX_EDITS {
            for coordinate in &mut last {
                *coordinate = coordinate.wrapping_add(record.signed()?);
            }
            edits.push((BlockPos::from(last), record.block()?));
        }
        Ok(edits)
    })
}

fn write_column_pos(pos: ColumnPos, record: &mut Writer) {
    record.signed(pos.x);
    record.signed(pos.z);
}

fn read_column_pos(record: &mut Reader) -> Result<ColumnPos, StoreError> {
    let pos = ColumnPos::new(record.signed()?, record.signed()?);
    BlockBox::WORLD.reaches(pos).then_some(pos).ok_or_else(malformed)
}

pub(super) fn forget(pos: ColumnPos, registry: &Registry) -> Vec<u8> {
    let mut record = Writer::default();
    write_column_pos(pos, &mut record);
    seal_plain(Kind::Forget, record, registry)
}

pub(super) fn read_forget(bytes: &[u8], registry: &Registry) -> Result<ColumnPos, ShareError> {
    read(Kind::Forget, bytes, registry, read_column_pos)
}

/// What comes before the chunks of a column.
pub(super) struct ColumnHeader {
    pub(super) pos: ColumnPos,
    /// What fills the column under its chunks, and the height of the lowest. Without it, each chunk is a patch
    /// over the generated one.
    pub(super) floor: Option<(BlockId, i32)>,
    /// Those of the chunks that follow, from the lowest.
    pub(super) heights: Vec<i32>,
}

impl ColumnHeader {
    pub(super) fn to_bytes(&self, registry: &Registry) -> Vec<u8> {
        let mut record = Writer::default();
        write_column_pos(self.pos, &mut record);
        record.number(self.floor.is_some());
        if let Some((below, bottom)) = self.floor {
            // By name, so that a plain colour can be registered on arrival.
            record.text(registry.get(below).map_or("air", |block| block.name()));
            record.signed(bottom);
        }
        self.heights.iter().for_each(|&y| record.signed(y));
        seal_plain(Kind::Column, record, registry)
    }

    pub(super) fn from_bytes(bytes: &[u8], registry: &mut Registry) -> Result<Self, ShareError> {
        read(Kind::Column, bytes, &registry.clone(), |record| {
            let pos = read_column_pos(record)?;
            let floor = match record.number::<u8>()? {
                0 => None,
                _ => {
                    let below = registry.resolve(record.text()?).map_err(StoreError::new)?;
                    Some((below, record.signed()?))
                }
            };
            let mut heights = Vec::new();
            while !record.is_at_end() {
                let y = record.signed()?;
                if !BlockBox::WORLD.contains(pos.chunk(y).origin()) || heights.last() >= Some(&y) {
                    return Err(malformed());
                }
                heights.push(y);
            }
            Ok(Self { pos, floor, heights })
        })
    }
}
