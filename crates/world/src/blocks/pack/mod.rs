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
use crate::{
    Block, BlockId, BlockKind, Face, Registry, Shuffle,
    blocks::registry::{FACINGS, parse_color},
};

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
const OTHER_KEYS: [&str; 8] =
    ["kind", "shape", "color", "shuffle", "emit", "light", "fps", "plant"];

const KINDS: [(&str, BlockKind); 4] = [
    ("opaque", BlockKind::Opaque),
    ("cutout", BlockKind::Cutout),
    ("translucent", BlockKind::Translucent),
    ("liquid", BlockKind::Liquid),
];
const SHAPES: [(&str, Shape); 4] = [
    ("cube", Shape::Cube),
    ("cross", Shape::Cross),
    ("slab", Shape::Slab),
    ("stairs", Shape::Stairs),
];

#[derive(Clone, Copy)]
enum Shape {
    Cube,
    Cross,
    Slab,
    Stairs,
}

impl Shape {
    /// The blocks that one entry of a pack stands for.
    fn blocks(self, cube: Block) -> Vec<Block> {
        const LOWER: u8 = 0b0011_0011;
        let named = |state: &str, kind| cube.variant(format!("{}{state}", cube.name()), kind);
        match self {
            Self::Cube => vec![cube],
            Self::Cross => vec![named("", BlockKind::Cross)],
            Self::Slab => vec![
                named("", BlockKind::Partial(LOWER)),
                named("[half=top]", BlockKind::Partial(!LOWER)),
            ],
            Self::Stairs => {
                let steps =
                    FACINGS.into_iter().zip([0b0000_1100, 0b0100_0100, 0b1100_0000, 0b1000_1000]);
                steps
                    .map(|(way, step)| {
                        named(&format!("[facing={way}]"), BlockKind::Partial(LOWER | step))
                    })
                    .collect()
            }
        }
    }
}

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
    let entries: Vec<_> = root.get("blocks").ok_or_else(no_blocks)?.entries()?.collect();
    if let Some((_, item)) = entries.get(usize::from(u16::MAX)) {
        return Err(item.problem(crate::RegistryError::TooManyBlocks));
    }
    for (name, item) in entries {
        let known = registry.find_in_any_case(name);
        if known == Some(BlockId::AIR) || name.starts_with('#') {
            return Err(item.problem(format!("{name:?} cannot be defined; choose another name")));
        }
        let name = known.and_then(|id| registry.get(id)).map_or(name, Block::name).to_owned();
        for block in blocks(name, item, registry, &mut textures)? {
            match registry.find(block.name()) {
                Some(id) => registry.redefine(id, block),
                None => registry.add(block).map(drop),
            }
            .map_err(|error| item.problem(error))?;
        }
    }
    Ok(())
}

fn blocks(
    name: String,
    item: Item,
    registry: &mut Registry,
    textures: &mut Textures,
) -> Result<Vec<Block>, Problem> {
    let keys: Vec<&str> = FACES.iter().map(|(key, _)| *key).chain(OTHER_KEYS).collect();
    let fields = item.fields(&keys)?;
    let rate = fields.read("fps", |item| item.integer(1..=255))?.unwrap_or(8) as u8;
    let read_color = |item: Item| {
        let text = format!("#{}", item.text()?.trim_start_matches('#'));
        parse_color(&text)
            .ok_or_else(|| item.problem("write a colour as \"#rrggbb\" or \"#rrggbbaa\""))
    };
    let color = fields.read("color", read_color)?;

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
        block = block.into_plant();
    }
    let light = fields.read("light", read_color)?;
    let level = fields.read("emit", |item| item.integer(0..=15))?.unwrap_or(if light.is_some() {
        15
    } else {
        0
    });
    let [r, g, b, _] = light.unwrap_or(color);
    let shape = fields.read("shape", |item| item.choice(&SHAPES))?.unwrap_or(Shape::Cube);
    Ok(shape.blocks(block.with_light(level as u8, [r, g, b])))
}
