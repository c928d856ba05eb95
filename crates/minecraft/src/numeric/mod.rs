//! The names of the numeric ids that were used before 1.13.

mod neighbors;

use std::{collections::BTreeMap, sync::LazyLock};

use cuesta_world::BlockId;
use rustc_hash::FxHashMap;

pub(crate) use self::neighbors::{Completions, Incomplete};
use crate::{Cause, blocks::Blocks, state::State, tables::rows};

/// By id and data value.
static NAMES: LazyLock<BTreeMap<(u16, u8), &str>> = LazyLock::new(|| {
    let row = |line: &'static str| {
        let mut fields = line.split('\t');
        Some(((fields.next()?.parse().ok()?, fields.next()?.parse().ok()?), fields.next()?))
    };
    let rows = rows(include_str!("../../data/numeric_ids.tsv"));
    rows.map(|line| row(line).expect("the table has three columns")).collect()
});

/// An id of 12 bits, and under it a data value of 4.
#[derive(Clone, Copy)]
pub(crate) struct Numeric(u16);

impl Numeric {
    pub(crate) fn new(high: u8, low: u8, data: u8) -> Self {
        Self(u16::from(high & 15) << 12 | u16::from(low) << 4 | u16::from(data & 15))
    }
}

/// What a numeric id stands for.
#[derive(Clone, Copy)]
pub(crate) struct Meaning {
    pub(crate) block: BlockId,
    /// Whether its neighbours have a say in its state, so that it belongs in an [`Incomplete`].
    pub(crate) is_incomplete: bool,
}

/// Turns numeric ids into blocks, and remembers those that it has met.
pub(crate) struct NumericIds {
    /// The names that a file gives to the ids of mods.
    mods: FxHashMap<u16, String>,
    met: Box<[Option<Meaning>; 1 << 16]>,
}

impl NumericIds {
    pub(crate) fn new(mods: FxHashMap<u16, String>) -> Self {
        Self { mods, met: Box::new([None; 1 << 16]) }
    }

    #[inline]
    pub(crate) fn meaning(&mut self, numeric: Numeric, blocks: &Blocks) -> Result<Meaning, Cause> {
        self.met[usize::from(numeric.0)].map_or_else(|| self.meet(numeric, blocks), Ok)
    }

    #[cold]
    fn meet(&mut self, numeric: Numeric, blocks: &Blocks) -> Result<Meaning, Cause> {
        let state = self.state(numeric.0 >> 4, numeric.0 as u8 & 15);
        let meaning =
            Meaning { block: blocks.id(&state)?, is_incomplete: neighbors::have_a_say(&state) };
        Ok(*self.met[usize::from(numeric.0)].insert(meaning))
    }

    /// A data value that the game never gives a block stands for the block's first.
    fn state(&self, id: u16, data: u8) -> State {
        if let Some(name) = self.mods.get(&id) {
            return State::parse(&format!("{name}[data={data}]"));
        }
        let first = || NAMES.range((id, 0)..=(id, 15)).next().map(|(_, name)| name);
        match NAMES.get(&(id, data)).or_else(first) {
            Some(name) => State::parse(name),
            None => State::parse(&format!("legacy:{id}[data={data}]")),
        }
    }
}
