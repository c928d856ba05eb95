//! The blocks of the game itself, with their light and their default states.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::{state::State, tables::rows};

/// Each block's old name, and today's.
const RENAMED: [(&str, &str); 5] = [
    ("grass", "short_grass"),
    ("grass_path", "dirt_path"),
    ("sign", "oak_sign"),
    ("wall_sign", "oak_wall_sign"),
    ("chain", "iron_chain"),
];

struct Facts {
    /// In the default state.
    light: u8,
    defaults: Vec<(&'static str, &'static str)>,
}

static FACTS: LazyLock<FxHashMap<&str, Facts>> = LazyLock::new(|| {
    let row = |row: &'static str| {
        let mut fields = row.split('\t');
        let (name, light) = (fields.next()?, fields.next()?.parse().ok()?);
        let defaults = fields.map(|pair| pair.split_once('=')).collect::<Option<_>>()?;
        Some((name, Facts { light, defaults }))
    };
    let rows = rows(include_str!("../data/blocks.tsv"));
    rows.map(|line| row(line).expect("a row is a name, a light and pairs")).collect()
});

/// A state of a vanilla block.
pub(crate) struct Vanilla<'a> {
    /// Today's, with no namespace.
    pub(crate) name: &'static str,
    state: &'a State,
    facts: &'static Facts,
}

impl<'a> Vanilla<'a> {
    pub(crate) fn of(state: &'a State) -> Option<Self> {
        let name = state.block().strip_prefix("minecraft:")?;
        let name = RENAMED.iter().find(|(old, _)| *old == name).map_or(name, |(_, new)| new);
        FACTS.get_key_value(name).map(|(name, facts)| Self { name, state, facts })
    }

    /// Today's name, and then any that it had before. A pack may know it by either.
    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        let old = RENAMED.iter().find(|(_, new)| *new == self.name).map(|&(old, _)| old);
        [self.name].into_iter().chain(old)
    }

    /// A key that the file leaves out has its default value.
    pub(crate) fn get(&self, key: &str) -> Option<&'a str> {
        let mut pairs = self
            .state
            .properties()
            .chain(self.facts.defaults.iter().map(|&(key, value)| (key, value)));
        pairs.find(|&(other, _)| other == key).map(|(_, value)| value)
    }

    /// Its level and sRGB colour. The faintest are left out, since whatever glows is drawn at full brightness.
    pub(crate) fn light(&self) -> Option<(u8, [u8; 3])> {
        let level = match (self.name, self.get("lit"), self.facts.light) {
            ("light", ..) => self.get("level")?.parse().ok()?,
            (_, Some("false"), _) => 0,
            ("furnace" | "blast_furnace" | "smoker", ..) => 13,
            ("redstone_ore" | "deepslate_redstone_ore", ..) => 9,
            (name, Some("true"), _) if name.contains("candle") => 6,
            (_, Some("true"), 0) => 15,
            (.., level) => level,
        };
        let color = match self.name {
            name if name.starts_with("soul_") => [130, 225, 255],
            "redstone_torch" | "redstone_wall_torch" => [255, 70, 50],
            "nether_portal" | "crying_obsidian" => [180, 100, 255],
            "sea_lantern" | "beacon" | "conduit" | "end_rod" | "light" => [235, 245, 255],
            _ => [255, 205, 140],
        };
        (level > 3).then_some((level, color))
    }
}
