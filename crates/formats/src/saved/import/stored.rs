//! The record of one imported column, and the generator that reads such records.
//!
//! ```text
//! the y of its lowest chunk │ its tints │ a chunk of what is under it │ each chunk, from the lowest
//! ```
//!
//! Each piece after the first has its length before it. Those numbers are little-endian, of 32 bits.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cuesta_world::{
    BlockBox, Chunk, Column, ColumnPos, Generated, Generator, PlaceTint, Registry, StoreError,
    Tints,
};
use miniz_oxide::{deflate::compress_to_vec_zlib, inflate::decompress_to_vec_zlib_with_limit};
use rustc_hash::FxHashMap;

/// The tints of so many columns are kept unpacked.
const KEPT_TINTS: usize = 4096;
const TINTS: [PlaceTint; 3] = [PlaceTint::Grass, PlaceTint::Foliage, PlaceTint::Water];

/// The colour of each of [`TINTS`] at every fourth z and x of a column.
type ColumnTints = [[[[u8; 3]; 16]; 16]; 3];

pub(in crate::saved) fn key(pos: ColumnPos) -> String {
    format!("import/{}/{}", pos.x, pos.z)
}

pub(super) fn malformed() -> StoreError {
    StoreError::new("its imported blocks are malformed")
}

pub(super) fn column_at(x: i64, z: i64) -> ColumnPos {
    ColumnPos::new((x >> 6) as i32, (z >> 6) as i32)
}

pub(super) fn pack_tints(tints: Option<&dyn Tints>, pos: ColumnPos) -> Vec<u8> {
    let Some(tints) = tints else { return Vec::new() };
    let place = |chunks: i32, step: usize| 64 * i64::from(chunks) + 4 * step as i64;
    let samples: ColumnTints = TINTS.map(|tint| {
        let row = |z| std::array::from_fn(|x| tints.color(tint, place(pos.x, x), place(pos.z, z)));
        std::array::from_fn(row)
    });
    compress_to_vec_zlib(bytemuck::bytes_of(&samples), 3)
}

/// `None` if its source had none.
fn unpack_tints(bytes: &[u8]) -> Result<Option<Box<ColumnTints>>, StoreError> {
    if bytes.is_empty() {
        return Ok(None);
    }
    let samples = decompress_to_vec_zlib_with_limit(bytes, size_of::<ColumnTints>());
    let samples = bytemuck::try_pod_read_unaligned(&samples.map_err(|_| malformed())?);
    Ok(Some(Box::new(samples.map_err(|_| malformed())?)))
}

pub(super) fn pack_column(column: &Column, registry: &Registry, tints: &[u8]) -> Vec<u8> {
    let below = Chunk::filled(column.below());
    let chunks = [&below].into_iter().chain(column.stored().map(|y| column.chunk(y)));
    let mut record = Vec::from(column.stored().start.to_le_bytes());
    for piece in [tints.to_vec()].into_iter().chain(chunks.map(|chunk| chunk.to_bytes(registry))) {
        record.extend((piece.len() as u32).to_le_bytes());
        record.extend(piece);
    }
    record
}

/// A column's record, taken apart.
struct Pieces<'a> {
    bottom: i32,
    tints: &'a [u8],
    below: &'a [u8],
    chunks: Vec<&'a [u8]>,
}

impl<'a> Pieces<'a> {
    fn split(record: &'a [u8]) -> Option<Self> {
        let (bottom, mut rest) = record.split_first_chunk()?;
        let mut pieces = Vec::new();
        while !rest.is_empty() {
            let (length, after) = rest.split_first_chunk()?;
            let (piece, after) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
            pieces.push(piece);
            rest = after;
        }
        let [tints, below, ref chunks @ ..] = pieces[..] else { return None };
        let most = BlockBox::WORLD.size()[1] as usize / 64;
        let bottom = i32::from_le_bytes(*bottom);
        (chunks.len() <= most).then(|| Self { bottom, tints, below, chunks: chunks.to_vec() })
    }
}

/// Gives the record of a column.
pub(in crate::saved) type ReadRecord =
    Box<dyn Fn(ColumnPos) -> Result<Option<Vec<u8>>, StoreError> + Send + Sync>;

/// The columns of a copy.
#[derive(Clone)]
pub(super) struct StoredColumns(Arc<Shared>);

struct Shared {
    read: ReadRecord,
    registry: Registry,
    checksum: u64,
    tints: Mutex<FxHashMap<ColumnPos, Option<Box<ColumnTints>>>>,
}

impl StoredColumns {
    pub(super) fn new(read: ReadRecord, registry: Registry, checksum: u64) -> Self {
        Self(Arc::new(Shared { read, registry, checksum, tints: Mutex::default() }))
    }

    fn kept_tints(&self) -> MutexGuard<'_, FxHashMap<ColumnPos, Option<Box<ColumnTints>>>> {
        self.0.tints.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Reads a column's record, and keeps its tints.
    fn read<T>(
        &self,
        pos: ColumnPos,
        unpack: impl FnOnce(Pieces) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        let record = (self.0.read)(pos)?.ok_or_else(|| StoreError::new("its record is missing"))?;
        let pieces = Pieces::split(&record).ok_or_else(malformed)?;
        let tints = unpack_tints(pieces.tints)?;
        let mut kept = self.kept_tints();
        if kept.len() >= KEPT_TINTS {
            kept.clear();
        }
        kept.insert(pos, tints);
        drop(kept);
        unpack(pieces)
    }

    fn unpack(&self, pieces: Pieces) -> Result<Generated, StoreError> {
        let mut registry = self.0.registry.clone();
        let mut chunk = |bytes| Chunk::from_bytes(bytes, &mut registry);
        let below = chunk(pieces.below)?.as_uniform().ok_or_else(malformed)?;
        let chunks = pieces.chunks.into_iter().map(chunk).collect::<Result<_, _>>()?;
        Ok(Generated::Named(Column::from_chunks(below, pieces.bottom, chunks), registry))
    }
}

impl Generator for StoredColumns {
    fn generate(&self, _: ColumnPos) -> Column {
        Column::EMPTY
    }

    fn try_generate(&self, column: ColumnPos) -> Generated {
        match self.read(column, |pieces| self.unpack(pieces)) {
            Ok(generated) => generated,
            Err(error) if error.is_transient() => Generated::Failed(error.into()),
            Err(error) => Generated::Damaged(error.into()),
        }
    }

    fn stamp(&self, _: ColumnPos) -> Option<u64> {
        Some(self.0.checksum)
    }

    fn tints(&self) -> Option<Arc<dyn Tints>> {
        Some(Arc::new(self.clone()))
    }
}

impl Tints for StoredColumns {
    /// A column that cannot be read says so when it is loaded. Here it has the usual colours.
    fn color(&self, tint: PlaceTint, x: i64, z: i64) -> [u8; 3] {
        let pos = column_at(x, z);
        let kind = TINTS.iter().position(|&known| known == tint);
        let [x, z] = [x, z].map(|blocks| (blocks & 63) as usize / 4);
        let kept = || {
            Some(self.kept_tints().get(&pos)?.as_ref().zip(kind).map(|(all, kind)| all[kind][z][x]))
        };
        let color = kept().or_else(|| self.read(pos, |_| Ok(())).ok().and_then(|()| kept()));
        color.flatten().unwrap_or(tint.usual())
    }
}
