//! The undo history: for each transaction, the steps that take it back.

use std::{collections::VecDeque, sync::Arc};

use super::strokes;
use crate::{
    BlockBox, BlockId, BlockPos, Chunk, Registry,
    persist::{
        patch::Patch,
        record::{Reader, Writer},
    },
    storage::chunk::Stroke,
};

/// One change. Making it gives the step that takes it back.
#[derive(Debug)]
pub(crate) enum Step {
    /// New blocks in one chunk, all within a box.
    Blocks {
        region: BlockBox,
        contents: Contents,
    },
    Note {
        name: Box<str>,
        value: Option<Arc<[u8]>>,
    },
    Data(DataChange),
}

/// New data for one block, or none.
#[derive(Clone, Debug)]
pub(crate) struct DataChange {
    pub(crate) pos: BlockPos,
    /// The block that it is meant for.
    pub(crate) owner: BlockId,
    pub(crate) bytes: Option<Arc<[u8]>>,
}

/// What a step writes. It names the very blocks that its edit wrote, so undoing leaves alone those that
/// a direct write has changed since.
#[derive(Clone, Debug)]
pub(crate) enum Contents {
    Strokes(Vec<Stroke>),
    Packed(Box<[u8]>),
    /// Packed strokes, whose places get their generated blocks back. That spares copying terrain.
    Generated(Box<[u8]>),
    /// All of the chunk, as a patch over the generated one.
    Whole(Patch),
}

/// Up to this many strokes, it is quicker to keep them than to pack them.
const FEW: usize = 256;

fn pack(strokes: &[Stroke], registry: &Registry) -> Box<[u8]> {
    let mut record = Writer::default();
    strokes::write(strokes, &mut record);
    record.finish(registry).into()
}

/// A registry only grows, so this fails only if a host has replaced it.
fn unpack(bytes: &[u8], registry: &Registry) -> Vec<Stroke> {
    let read =
        Reader::new(bytes, strokes::LIMIT, registry).and_then(|mut it| strokes::read(&mut it));
    read.inspect_err(|error| tracing::error!(%error, "an edit is not taken back"))
        .unwrap_or_default()
}

impl Contents {
    /// Writes it into a chunk, and returns what puts the old blocks back.
    pub(crate) fn apply(self, chunk: &mut Chunk, generated: &Chunk, registry: &Registry) -> Self {
        let strokes = match self {
            Self::Strokes(strokes) => strokes,
            Self::Packed(bytes) => unpack(&bytes, registry),
            Self::Generated(bytes) => generated.read(&unpack(&bytes, registry)),
            Self::Whole(patch) => {
                let old = Patch::between(generated, chunk, registry);
                *chunk = patch.over(generated, registry).unwrap_or_else(|_| chunk.clone());
                return Self::Whole(old);
            }
        };
        let old = if strokes.len() <= FEW || !strokes.is_sorted_by_key(|stroke| stroke.row) {
            Self::Strokes(chunk.read(&strokes))
        } else if chunk.is_clone_of(generated) {
            Self::Generated(pack(&strokes, registry))
        } else {
            Self::Packed(pack(&chunk.read(&strokes), registry))
        };
        chunk.write(&strokes);
        old
    }
}

impl Step {
    fn bytes(&self) -> usize {
        let held = match self {
            Self::Note { name, value } => name.len() + value.as_ref().map_or(0, |it| it.len()),
            Self::Data(change) => change.bytes.as_ref().map_or(0, |bytes| bytes.len()),
            Self::Blocks { contents, .. } => match contents {
                Contents::Strokes(strokes) => strokes.capacity() * size_of::<Stroke>(),
                Contents::Packed(bytes) | Contents::Generated(bytes) => bytes.len(),
                Contents::Whole(patch) => patch.bytes(),
            },
        };
        size_of::<Self>() + held
    }
}

/// Steps that are made together, from the last to the first.
#[derive(Debug)]
struct Entry {
    steps: Box<[Step]>,
    bytes: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Direction {
    Undo,
    Redo,
}

impl Direction {
    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::Undo => Self::Redo,
            Self::Redo => Self::Undo,
        }
    }
}

#[derive(Debug)]
pub(crate) struct History {
    undo: VecDeque<Entry>,
    redo: VecDeque<Entry>,
    bytes: usize,
    limit: usize,
}

impl History {
    pub(crate) fn new(limit: usize) -> Self {
        Self { undo: VecDeque::new(), redo: VecDeque::new(), bytes: 0, limit }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(crate) fn clear(&mut self) {
        *self = Self::new(self.limit);
    }

    pub(crate) fn set_limit(&mut self, bytes: usize) {
        self.limit = bytes;
        self.trim();
    }

    fn stack(&mut self, direction: Direction) -> &mut VecDeque<Entry> {
        match direction {
            Direction::Undo => &mut self.undo,
            Direction::Redo => &mut self.redo,
        }
    }

    /// Remembers a new transaction, after which nothing can be redone.
    pub(crate) fn record(&mut self, steps: Vec<Step>) {
        self.bytes -= self.redo.drain(..).map(|entry| entry.bytes).sum::<usize>();
        self.push(Direction::Undo, steps);
    }

    pub(crate) fn push(&mut self, direction: Direction, steps: Vec<Step>) {
        let bytes = size_of::<Entry>() + steps.iter().map(Step::bytes).sum::<usize>();
        self.stack(direction).push_back(Entry { steps: steps.into(), bytes });
        self.bytes += bytes;
        self.trim();
    }

    pub(crate) fn pop(&mut self, direction: Direction) -> Option<Vec<Step>> {
        let entry = self.stack(direction).pop_back()?;
        self.bytes -= entry.bytes;
        Some(entry.steps.into())
    }

    /// Forgets what is furthest from the present, until the rest is within the limit.
    fn trim(&mut self) {
        while self.bytes > self.limit
            && let Some(furthest) = self.undo.pop_front().or_else(|| self.redo.pop_front())
        {
            self.bytes -= furthest.bytes;
        }
    }

    /// Makes the last two transactions one.
    pub(crate) fn join_last(&mut self) {
        if self.undo.len() >= 2
            && let Some(newer) = self.pop(Direction::Undo)
            && let Some(mut steps) = self.pop(Direction::Undo)
        {
            steps.extend(newer);
            self.push(Direction::Undo, steps);
        }
    }
}
