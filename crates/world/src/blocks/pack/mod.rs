//! Block packs: TOML that names blocks and gives them textures and models. `docs/blocks.md` has the format.
//!
//! ```text
//! entry      one block of a pack, in each of its states
//! variants   those states
//! parts      the boxes and planes of its model
//! looks      what is on their faces
//! textures   its pictures
//! fields     values out of TOML
//! ```

mod entry;
mod fields;
mod looks;
mod parts;
mod textures;
mod variants;

use std::sync::OnceLock;

use toml::de::DeTable;

pub(crate) use self::fields::most_similar;
use self::{
    entry::Entry,
    fields::{Fields, Problem},
    textures::Textures,
};
use crate::{Block, BlockId, Registry, RegistryError};

/// What is wrong with a block pack, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
#[non_exhaustive]
pub struct PackError {
    /// Lines count from 1.
    pub line: usize,
    /// What is wrong, and what to do about it.
    pub problem: String,
}

impl Registry {
    /// The default pack: air, then `grass`, `soil`, `rock` and `lava` as blocks 1 to 4, then `path`,
    /// `sand`, `snow`, `wood`, `leaves`, `glass` and `water`, and what buildings are made of.
    pub fn standard() -> Self {
        static STANDARD: OnceLock<Registry> = OnceLock::new();
        let build = || {
            let mut registry = Self::new();
            registry
                .add_pack(cuesta_assets::PACK, built_in_picture)
                .expect("the default pack is sound");
            registry
        };
        STANDARD.get_or_init(build).clone()
    }

    /// Adds the blocks of a pack. One that is here already gets the new look and keeps its id.
    /// `read` gives the bytes of a picture that the pack names, or says why it cannot.
    ///
    /// # Errors
    /// At the first thing that is wrong. Nothing has then changed.
    pub fn add_pack(
        &mut self,
        toml: &str,
        mut read: impl FnMut(&str) -> Result<Vec<u8>, String>,
    ) -> Result<(), PackError> {
        let mut grown = self.clone();
        load(&mut grown, toml, &mut read, &|_| false).map_err(|Problem { at, text, .. }| {
            PackError {
                line: 1 + toml.bytes().take(at).filter(|&byte| byte == b'\n').count(),
                problem: text,
            }
        })?;
        *self = grown;
        Ok(())
    }
}

fn built_in_picture(name: &str) -> Result<Vec<u8>, String> {
    cuesta_assets::file(name).map(Vec::from).ok_or_else(String::new)
}

/// Adds the second built-in pack, without the blocks whose names are taken.
pub(super) fn add_extra_pack(
    registry: &mut Registry,
    is_taken: &dyn Fn(&str) -> bool,
) -> Result<(), RegistryError> {
    load(registry, cuesta_assets::EXTRAS, &mut built_in_picture, is_taken)
        .map_err(|problem| problem.refusal.expect("the pack is sound, so there is only no room"))
}

fn load(
    registry: &mut Registry,
    toml: &str,
    read: &mut textures::Read,
    is_left_out: &dyn Fn(&str) -> bool,
) -> Result<(), Problem> {
    let root = DeTable::parse(toml).map_err(|error| Problem {
        at: error.span().map_or(0, |span| span.start),
        refusal: None,
        text: match error.message() {
            text if text.contains("escape") || text.contains("unicode") => {
                format!("{text}; write paths with / and not \\")
            }
            text => text.to_owned(),
        },
    })?;
    let root = Fields::of_table(root.get_ref(), &["atlas", "blocks", "models"])?;
    let mut textures = Textures::new(root.get("atlas"), read)?;
    let no_blocks = || Problem::new(0, "it has no blocks; start one with [blocks.NAME]");
    let entries: Vec<_> = root.get("blocks").ok_or_else(no_blocks)?.entries()?.collect();
    if let Some((_, item)) = entries.get(usize::from(u16::MAX)) {
        return Err(item.problem(RegistryError::TooManyBlocks));
    }
    for (name, item) in entries.into_iter().filter(|(name, _)| !is_left_out(name)) {
        let known = registry.find_in_any_case(name);
        if known == Some(BlockId::AIR) || name.starts_with('#') {
            return Err(item.problem(format!("{name:?} cannot be defined; choose another name")));
        }
        let name = known.and_then(|id| registry.get(id)).map_or(name, Block::name).to_owned();
        Entry::new(name, item, root.get("models"))?.define(registry, &mut textures)?;
    }
    Ok(())
}
