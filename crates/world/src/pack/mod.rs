//! Block packs: TOML that names blocks and gives them textures. `docs/formats.md` has the format.

mod fields;
mod textures;

use std::sync::OnceLock;

use toml::de::DeTable;

pub(crate) use self::fields::most_similar;
use self::{
    fields::{Fields, Item, Problem},
    textures::Textures,
};
use crate::{Block, BlockId, BlockKind, Face, Registry, Shuffle, registry::parse_color};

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

/// The keys that give textures, each with the faces that it covers. Later ones win.
const FACES: [(&str, &[Face]); 8] = [
    ("texture", &Face::ALL),
    ("side", &[Face::NegX, Face::PosX, Face::NegZ, Face::PosZ]),
    ("top", &[Face::PosY]),
    ("bottom", &[Face::NegY]),
    ("west", &[Face::NegX]),
    ("east", &[Face::PosX]),
    ("north", &[Face::NegZ]),
    ("south", &[Face::PosZ]),
];
const OTHER_KEYS: [&str; 6] = ["kind", "color", "shuffle", "glow", "fps", "plant"];

const KINDS: [(&str, BlockKind); 4] = [
    ("opaque", BlockKind::Opaque),
    ("cutout", BlockKind::Cutout),
    ("translucent", BlockKind::Translucent),
    ("liquid", BlockKind::Liquid),
];
/// For the sides, and for the top and bottom.
const SHUFFLES: [(&str, [Shuffle; 2]); 3] = [
    ("none", [Shuffle::None; 2]),
    ("upright", [Shuffle::Mirror, Shuffle::Turn]),
    ("any", [Shuffle::Turn; 2]),
];

impl Registry {
    /// The default pack: air, then `grass`, `soil`, `rock` and `lava` as blocks 1 to 4, then `path`,
    /// `sand`, `snow`, `wood`, `leaves`, `glass` and `water`, and what buildings are made of.
    pub fn standard() -> Self {
        static STANDARD: OnceLock<Registry> = OnceLock::new();
        let build = || {
            let mut registry = Self::new();
            let read =
                |name: &str| cuesta_assets::file(name).map(Vec::from).ok_or_else(String::new);
            registry.add_pack(cuesta_assets::PACK, read).expect("the default pack is sound");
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
        load(&mut grown, toml, &mut read).map_err(|Problem { at, text }| PackError {
            line: 1 + toml.bytes().take(at).filter(|&byte| byte == b'\n').count(),
            problem: text,
        })?;
        *self = grown;
        Ok(())
    }
}

fn load(registry: &mut Registry, toml: &str, read: &mut textures::Read) -> Result<(), Problem> {
    let root = DeTable::parse(toml).map_err(|error| Problem {
        at: error.span().map_or(0, |span| span.start),
        text: match error.message() {
            text if text.contains("escape") || text.contains("unicode") => {
                format!("{text}; write paths with / and not \\")
            }
            text => text.to_owned(),
        },
    })?;
    let root = Fields::of_table(root.get_ref(), &["atlas", "blocks"])?;
    let mut textures = Textures::new(root.get("atlas"), read)?;
    let no_blocks =
        || Problem { at: 0, text: "it has no blocks; start one with [blocks.NAME]".into() };
    for (name, item) in root.get("blocks").ok_or_else(no_blocks)?.entries()? {
        let known = registry.find_in_any_case(name);
        if known == Some(BlockId::AIR) || name.starts_with('#') {
            return Err(item.problem(format!("{name:?} cannot be defined; choose another name")));
        }
        let name = known.and_then(|id| registry.get(id)).map_or(name, Block::name).to_owned();
        let block = block(name, item, registry, &mut textures)?;
        match known {
            Some(id) => registry.redefine(id, block),
            None => registry.add(block).map(drop),
        }
        .map_err(|error| item.problem(error))?;
    }
    Ok(())
}

fn block(
    name: String,
    item: Item,
    registry: &mut Registry,
    textures: &mut Textures,
) -> Result<Block, Problem> {
    let keys: Vec<&str> = FACES.iter().map(|(key, _)| *key).chain(OTHER_KEYS).collect();
    let fields = item.fields(&keys)?;
    let rate = fields.read("fps", |item| item.integer(1..=255))?.unwrap_or(8) as u8;
    let color = fields.read("color", |item| {
        let text = format!("#{}", item.text()?.trim_start_matches('#'));
        parse_color(&text)
            .ok_or_else(|| item.problem("write a colour as \"#rrggbb\" or \"#rrggbbaa\""))
    })?;

    let mut faces = [None; 6];
    for (key, covered) in FACES {
        if let Some(texture) = fields.read(key, |item| textures.get(item, rate, registry))? {
            covered.iter().for_each(|face| faces[face.index()] = Some(texture));
        }
    }
    let is_textured = faces.iter().any(Option::is_some);
    if faces.contains(&None) && (is_textured || color.is_none()) {
        let advice = "give it texture = \"FILE.png\" for every face, or a color";
        return Err(item.problem(format!("block {name:?} has a face with no look; {advice}")));
    }

    let color = color.unwrap_or([255; 4]);
    let has = |kind| faces.iter().flatten().any(|texture| texture.kind == kind);
    let kind = fields.read("kind", |item| item.choice(&KINDS))?.unwrap_or(match () {
        () if color[3] < 255 || has(BlockKind::Translucent) => BlockKind::Translucent,
        () if has(BlockKind::Cutout) => BlockKind::Cutout,
        () => BlockKind::Opaque,
    });
    let [sides, ends] = fields.read("shuffle", |item| item.choice(&SHUFFLES))?.unwrap_or_default();
    let mut block = Block::colored(name, kind, color).with_shuffle(sides, ends);
    for (face, texture) in Face::ALL.into_iter().zip(faces.into_iter().flatten()) {
        block = block.with_tile(face, texture.tile);
    }
    if fields.read("plant", Item::flag)? == Some(true) {
        block = block.as_plant();
    }
    Ok(if fields.read("glow", Item::flag)? == Some(true) { block.with_glow() } else { block })
}
