//! The server's side.

use std::collections::BTreeSet;

use super::{
    ShareError, check_length,
    wire::{self, ColumnHeader},
};
use crate::{
    Block, BlockBox, BlockId, BlockPos, Column, ColumnChange, ColumnPos, EditError, FeedDetail,
    FeedReader, Registry, World,
    blocks::registry::is_plain,
    persist::{
        message::{Kind, wrap},
        patch::Patch,
    },
};

/// A server's knowledge of one client: which columns it has, and what has changed in them since.
///
/// Carry its messages to the client's [`Replica`](crate::Replica) whole and in order.
///
/// ```
/// use cuesta_world::{BlockId, ColumnPos, Peer, Registry, Replica, World};
///
/// let mut server = World::new(Registry::standard());
/// server.set([1, 2, 3], BlockId(3))?;
///
/// let mut client = World::new(Registry::new());
/// let mut replica = Replica::new();
/// let mut peer = Peer::accept(&mut server, &Replica::greeting(&client))?;
/// for message in peer.update(&mut server, &[ColumnPos::new(0, 0)], 16)? {
///     replica.receive(&mut client, &message)?;
/// }
/// assert_eq!(client.get([1, 2, 3]), client.registry().find("rock"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Peer {
    reader: FeedReader,
    /// Whether it has the same generator, and so needs only the edits.
    has_generator: bool,
    columns: BTreeSet<ColumnPos>,
    /// How many of the registry's blocks it has been told of.
    known_blocks: usize,
}

impl Peer {
    /// The longest message that a client sends, in bytes. Refuse a longer one before reading it.
    pub const MAX_MESSAGE: usize = 1 << 19;

    /// Takes on a client, from its [greeting](crate::Replica::greeting). The bytes need not be trusted.
    ///
    /// # Errors
    /// If they are not a greeting, or are from another version of the protocol.
    pub fn accept(world: &mut World, greeting: &[u8]) -> Result<Self, ShareError> {
        check_length(greeting, Self::MAX_MESSAGE)?;
        let generator = wire::read_greeting(greeting, world.registry())?;
        Ok(Self {
            reader: world.subscribe(FeedDetail::Blocks),
            has_generator: generator.is_some() && generator == world.identity(),
            columns: BTreeSet::new(),
            known_blocks: 1,
        })
    }

    /// Whether the client has been sent a column, and is being kept up to date with it.
    pub fn has(&self, column: ColumnPos) -> bool {
        self.columns.contains(&column)
    }

    /// The messages that bring the client up to date with some columns, and make it forget all others. Of those
    /// that it lacks, the first `most_new` are [loaded](World::load_temporarily) and sent, so put the nearest first.
    ///
    /// Changes are merged between calls. So skip the call for a client that is slow: it misses nothing.
    ///
    /// # Errors
    /// If a column cannot be loaded. Nothing is lost, and the next call tries again.
    pub fn update(
        &mut self,
        world: &mut World,
        wanted: &[ColumnPos],
        most_new: usize,
    ) -> Result<Vec<Vec<u8>>, ShareError> {
        let new_columns = self.load_new(world, wanted, most_new)?;
        let wanted: BTreeSet<ColumnPos> = wanted.iter().copied().collect();
        let mut messages = Vec::from_iter(self.new_definitions(world.registry()));
        let mut changes = world.read_changes(&self.reader).unwrap_or_default();

        // A column that has been replaced is forgotten, and so is sent again by the next call.
        let is_replaced = |pos: ColumnPos| {
            changes.is_far_reset || changes.columns.contains(&(pos, ColumnChange::Replaced))
        };
        let gone = self.columns.extract_if(.., |&pos| !wanted.contains(&pos) || is_replaced(pos));
        messages.extend(gone.map(|pos| wire::forget(pos, world.registry())));

        changes.chunks.retain(|change| self.has(change.pos.column()));
        messages.extend(changes.to_messages(world.registry()).into_iter().flatten());
        for pos in new_columns {
            if let Some((column, generated)) = world.column(pos).zip(world.generated_column(pos)) {
                let generated = Some(generated).filter(|_| self.has_generator);
                add_column(pos, column, generated, world.registry(), &mut messages);
                self.columns.insert(pos);
            }
        }
        Ok(messages)
    }

    /// Loads the columns that are to be sent. One whose source is late is left for later.
    fn load_new(
        &self,
        world: &mut World,
        wanted: &[ColumnPos],
        most: usize,
    ) -> Result<BTreeSet<ColumnPos>, EditError> {
        world.drop_surplus_columns();
        let mut loaded = BTreeSet::new();
        let is_new = |pos: &&ColumnPos| !self.has(**pos) && BlockBox::WORLD.reaches(**pos);
        for &pos in wanted.iter().filter(is_new).take(most) {
            match world.load_temporarily(pos) {
                Ok(()) => _ = loaded.insert(pos),
                Err(error) if error.is_late() => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(loaded)
    }

    /// All definitions, if the registry has gained a block that needs one.
    fn new_definitions(&mut self, registry: &Registry) -> Option<Vec<u8>> {
        let known = std::mem::replace(&mut self.known_blocks, registry.blocks().len());
        let mut new = registry.blocks().iter().skip(known);
        new.any(|block| !is_plain(block.name())).then(|| with_stand_ins(registry).to_bytes())
    }

    /// The edits that one of the client's [requests](crate::Replica::requests) asks for. Make those that your game
    /// allows, as with [`World::set_many_direct`]. The bytes need not be trusted: they add no block to the
    /// registry, and reach no column that the client has not been sent.
    ///
    /// # Errors
    /// If they are not a request, or name such a block or column.
    pub fn read_request(
        &self,
        world: &World,
        bytes: &[u8],
    ) -> Result<Vec<(BlockPos, BlockId)>, ShareError> {
        check_length(bytes, Self::MAX_MESSAGE)?;
        let edits = wire::read_request(bytes, world.registry())?;
        for &(pos, _) in &edits {
            World::check_region(BlockBox::new(pos, pos))?;
            if !self.has(pos.chunk().column()) {
                return Err(ShareError::NotShared(pos.chunk().column()));
            }
        }
        Ok(edits)
    }
}

/// A placeholder has no definition to send, so it goes as an ordinary block of its colour.
fn with_stand_ins(registry: &Registry) -> Registry {
    let mut defined = registry.clone();
    for block in registry.blocks().iter().filter(|block| block.is_placeholder()) {
        let stand_in = Block::colored(block.name(), block.kind(), block.color());
        defined.define(stand_in).expect("a plain cube takes no more room than its placeholder");
    }
    defined
}

/// Adds a column's header and chunks, or for a client that has the `generated` one, how they differ from that.
fn add_column(
    pos: ColumnPos,
    column: &Column,
    generated: Option<&Column>,
    registry: &Registry,
    messages: &mut Vec<Vec<u8>>,
) {
    let message_of = |y: i32| match generated {
        Some(generated) => {
            let patch = Patch::between(generated.chunk(y), column.chunk(y), registry);
            Some((y, wrap(Kind::Patch, &patch.to_record(registry)?)))
        }
        None => Some((y, column.chunk(y).to_bytes(registry))),
    };
    let candidates: Vec<i32> = match generated {
        Some(generated) => column.heights_that_may_differ(generated).collect(),
        None => column.stored().collect(),
    };
    let (heights, chunks): (_, Vec<_>) = candidates.into_iter().filter_map(message_of).unzip();
    let floor = generated.is_none().then(|| (column.below(), column.stored().start));
    messages.push(ColumnHeader { pos, floor, heights }.to_bytes(registry));
    messages.extend(chunks);
}
