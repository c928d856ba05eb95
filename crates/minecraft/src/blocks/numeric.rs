//! The names of the numeric ids that were used before 1.13.

use std::{collections::BTreeMap, sync::LazyLock};

use cuesta_world::BlockId;
use rustc_hash::FxHashMap;

use super::{Blocks, State};
use crate::{Cause, look::tables::rows};

/// By id and data value.
static NAMES: LazyLock<BTreeMap<(u16, u8), &str>> = LazyLock::new(|| {
    let row = |line: &'static str| {
        let mut fields = line.split('\t');
        Some(((fields.next()?.parse().ok()?, fields.next()?.parse().ok()?), fields.next()?))
    };
    let rows = rows(include_str!("../../data/numeric_ids.tsv"));
    rows.map(|line| row(line).expect("the table has three columns")).collect()
});

/// Turns numeric ids into blocks, and remembers those that it has met.
pub(crate) struct NumericIds<'a> {
    blocks: &'a Blocks,
    /// The names that a file gives to the ids of mods.
    mods: FxHashMap<u16, String>,
    met: FxHashMap<(u16, u8), BlockId>,
}

impl<'a> NumericIds<'a> {
    pub(crate) fn new(blocks: &'a Blocks, mods: FxHashMap<u16, String>) -> Self {
        Self { blocks, mods, met: FxHashMap::default() }
    }

    pub(crate) fn block(&mut self, id: u16, data: u8) -> Result<BlockId, Cause> {
        if let Some(&block) = self.met.get(&(id, data)) {
            return Ok(block);
        }
        let block = self.blocks.id(&self.state(id, data))?;
        self.met.insert((id, data), block);
        Ok(block)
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
