//! The client's side.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::{
    ShareError, check_length,
    wire::{self, ColumnHeader},
};
use crate::{
    BlockId, BlockPos, Chunk, Column, ColumnPos, EditError, Registry, StoreError, World,
    persist::{
        message::{Kind, unwrap},
        patch::Patch,
    },
};

/// Even a column of air takes room in several tables.
const LEAST_COLUMN_BYTES: usize = 4096;

/// Keeps a client's world the same as the server's, from the messages of a [`Peer`](crate::Peer).
///
/// Give it a world with no edits and no store: one with the server's generator, which is then sent only the
/// edits, or [`World::new`], which is sent every block. Blocks that its registry lacks arrive with their
/// textures. Change that world only through [requests](Replica::requests), and run no ticks on it.
#[derive(Debug)]
pub struct Replica {
    memory: Memory,
    arriving: Option<Arriving>,
}

/// The columns that have arrived, and the bytes that their chunks hold.
#[derive(Debug)]
struct Memory {
    columns: FxHashMap<ColumnPos, usize>,
    total: usize,
    limit: usize,
}

impl Memory {
    /// Takes note of a column's size, unless that would be too much.
    fn set(&mut self, pos: ColumnPos, column: &Column) -> Result<(), ShareError> {
        self.total = self.total_with(pos, column)?;
        self.columns.insert(pos, column.bytes().max(LEAST_COLUMN_BYTES));
        Ok(())
    }

    fn total_with(&self, pos: ColumnPos, column: &Column) -> Result<usize, ShareError> {
        let others = self.total - self.columns.get(&pos).unwrap_or(&0);
        let total = others + column.bytes().max(LEAST_COLUMN_BYTES);
        if total > self.limit { Err(ShareError::TooMuchMemory(self.limit)) } else { Ok(total) }
    }

    fn remove(&mut self, pos: ColumnPos) {
        self.total -= self.columns.remove(&pos).unwrap_or(0);
    }
}

/// A column some of whose chunks are still to come.
#[derive(Debug)]
struct Arriving {
    pos: ColumnPos,
    column: Column,
    heights: VecDeque<i32>,
    is_patched: bool,
}

impl Replica {
    /// The longest message that it takes, in bytes. Refuse a longer one before reading it.
    pub const MAX_MESSAGE: usize = 64 << 20;
    /// The memory that the server's columns may hold, unless it is given [another limit](Replica::with_memory).
    pub const MEMORY: usize = 1 << 30;

    /// One that has been sent nothing.
    pub fn new() -> Self {
        let memory = Memory { columns: FxHashMap::default(), total: 0, limit: Self::MEMORY };
        Self { memory, arriving: None }
    }

    /// Sets the bytes that the server's columns may hold.
    #[must_use]
    pub fn with_memory(mut self, bytes: usize) -> Self {
        self.memory.limit = bytes;
        self
    }

    /// The first message to send, for [`Peer::accept`](crate::Peer::accept). It names the world's generator.
    pub fn greeting(world: &World) -> Vec<u8> {
        wire::greeting(world.identity(), world.registry())
    }

    /// Messages that ask the server for edits, 1,024 in each. Those that it makes come back as changes.
    pub fn requests(world: &World, edits: &[(BlockPos, BlockId)]) -> Vec<Vec<u8>> {
        edits.chunks(wire::MAX_EDITS).map(|edits| wire::request(edits, world.registry())).collect()
    }

    /// Whether a column has arrived. Any other is as the client generates it, or air.
    pub fn has(&self, column: ColumnPos) -> bool {
        self.memory.columns.contains_key(&column)
    }

    /// Takes the server's next message. The bytes need not be trusted.
    ///
    /// # Errors
    /// If it is damaged, out of order or past a limit, or the world refuses it. The copy can then no longer be
    /// kept the same, so leave the server.
    pub fn receive(&mut self, world: &mut World, bytes: &[u8]) -> Result<(), ShareError> {
        check_length(bytes, Self::MAX_MESSAGE)?;
        let unknown = || ShareError::Malformed(StoreError::new("it is of no known kind"));
        match (Kind::of(bytes).ok_or_else(unknown)?, self.arriving.take()) {
            (Kind::Definitions, None) => {
                add_definitions(world, bytes).map_err(ShareError::Malformed)
            }
            (Kind::Changes, None) => self.apply_changes(world, bytes),
            (Kind::Column, None) => {
                let arriving = Arriving::new(world, bytes)?;
                self.go_on_with(world, arriving)
            }
            (Kind::Chunk | Kind::Patch, Some(mut arriving)) => {
                arriving.add_chunk(world.registry_mut(), bytes).map_err(ShareError::Malformed)?;
                self.go_on_with(world, arriving)
            }
            (Kind::Forget, None) => {
                let pos = wire::read_forget(bytes, world.registry())?;
                self.forget(world, pos)
            }
            _ => Err(ShareError::OutOfOrder),
        }
    }

    /// Puts a column into the world, if all of it has come.
    fn go_on_with(&mut self, world: &mut World, arriving: Arriving) -> Result<(), ShareError> {
        self.memory.total_with(arriving.pos, &arriving.column)?;
        if !arriving.heights.is_empty() {
            self.arriving = Some(arriving);
            return Ok(());
        }
        world.replace_column(arriving.pos, arriving.column.clone())?;
        self.memory.set(arriving.pos, &arriving.column)
    }

    fn apply_changes(&mut self, world: &mut World, bytes: &[u8]) -> Result<(), ShareError> {
        let measured = world.apply_checked_message(bytes, |world, chunk| {
            let pos = chunk.column();
            if !self.has(pos) {
                return Err(ShareError::NotShared(pos));
            }
            world.column(pos).map_or(Ok(()), |column| self.memory.set(pos, column))
        });
        measured.map(drop)
    }

    fn forget(&mut self, world: &mut World, pos: ColumnPos) -> Result<(), ShareError> {
        if !self.has(pos) {
            return Err(ShareError::NotShared(pos));
        }
        let column = generated(world, pos)?;
        world.replace_column(pos, column)?;
        self.memory.remove(pos);
        Ok(())
    }
}

impl Default for Replica {
    fn default() -> Self {
        Self::new()
    }
}

/// A column as the client's own world makes it.
fn generated(world: &mut World, pos: ColumnPos) -> Result<Column, EditError> {
    world.load_temporarily(pos)?;
    Ok(world.generated_column(pos).cloned().unwrap_or_default())
}

fn add_definitions(world: &mut World, bytes: &[u8]) -> Result<(), StoreError> {
    let mut registry = world.registry().clone();
    registry.copy_blocks(&Registry::from_bytes(bytes)?).map_err(StoreError::new)?;
    *world.registry_mut() = registry;
    Ok(())
}

impl Arriving {
    fn new(world: &mut World, header: &[u8]) -> Result<Self, ShareError> {
        let ColumnHeader { pos, floor, heights } =
            ColumnHeader::from_bytes(header, world.registry_mut())?;
        let column = match floor {
            Some((below, bottom)) => Column::from_chunks(below, bottom, Vec::new()),
            None => generated(world, pos)?,
        };
        Ok(Self { pos, column, heights: heights.into(), is_patched: floor.is_none() })
    }

    fn add_chunk(&mut self, registry: &mut Registry, bytes: &[u8]) -> Result<(), StoreError> {
        let Some(y) = self.heights.pop_front() else { return Ok(()) };
        let chunk = if self.is_patched {
            let patch = Patch::Strokes(unwrap(Kind::Patch, bytes)?.into());
            patch.over_adding_colors(self.column.chunk(y), registry)?
        } else {
            Chunk::from_bytes(bytes, registry)?
        };
        self.column.set_chunk(y, chunk);
        Ok(())
    }
}
