//! One `[blocks.NAME]` of a pack, and the blocks that it stands for: one for each of its states.

use super::{
    fields::{Fields, Item, Problem},
    looks::{Looks, color, keys_with},
    parts,
    textures::{Picture, Textures},
    variants::{self, Choice, Chosen, When},
};
use crate::{
    Block, BlockKind, BlockModel, Face, FaceLook, Layer, Part, Registry, Shuffle,
    blocks::states::{self, FACINGS},
};

/// The keys that a variant may have too, besides those of the faces.
const KEYS: [&str; 16] = [
    "kind",
    "shape",
    "color",
    "shuffle",
    "emit",
    "light",
    "fps",
    "plant",
    "model",
    "turn",
    "joins",
    "solid",
    "blocks_light",
    "climbable",
    "liquid",
    "properties",
];
const ENTRY_KEYS: [&str; 3] = ["states", "variants", "levels"];
/// Those that only a model can honour.
const MODEL_KEYS: [&str; 4] = ["model", "joins", "solid", "blocks_light"];
/// The most variants of one block.
const MAX_VARIANTS: usize = 256;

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

/// A ready-made shape's blocks: what each adds to its state, and its kind.
type Forms = &'static [(Option<(&'static str, &'static str)>, BlockKind)];
const LOWER: u8 = 0b0011_0011;
const SHAPES: [(&str, Forms); 4] = [
    ("cube", &[]),
    ("cross", &[(None, BlockKind::Cross)]),
    (
        "slab",
        &[(None, BlockKind::Partial(LOWER)), (Some(("half", "top")), BlockKind::Partial(!LOWER))],
    ),
    (
        "stairs",
        &[
            (Some(("facing", "north")), BlockKind::Partial(LOWER | 0b0000_1100)),
            (Some(("facing", "west")), BlockKind::Partial(LOWER | 0b0100_0100)),
            (Some(("facing", "south")), BlockKind::Partial(LOWER | 0b1100_0000)),
            (Some(("facing", "east")), BlockKind::Partial(LOWER | 0b1000_1000)),
        ],
    ),
];

pub(super) struct Entry<'a> {
    name: String,
    item: Item<'a>,
    fields: Fields<'a>,
    /// The pack's `[models]`.
    models: Option<Item<'a>>,
}

/// Keys that hold only in some states.
struct Variant<'a> {
    when: When,
    fields: Fields<'a>,
}

impl<'a> Entry<'a> {
    pub(super) fn new(
        name: String,
        item: Item<'a>,
        models: Option<Item<'a>>,
    ) -> Result<Self, Problem> {
        let fields = item.fields(&keys_with(&[&KEYS[..], &ENTRY_KEYS].concat()))?;
        Ok(Self { name, item, fields, models })
    }

    /// Adds its blocks, or gives those that are there already their new definitions.
    pub(super) fn define(
        &self,
        registry: &mut Registry,
        textures: &mut Textures,
    ) -> Result<(), Problem> {
        if self.fields.len() == 1 && self.fields.get("properties").is_some() {
            return self.add_properties(registry);
        }
        let choices = self.fields.read("states", variants::choices)?.unwrap_or_default();
        let variants = self.variants(&choices)?;
        for state in Chosen::all(&choices) {
            let (fields, turns) = self.fields_in(&state, &variants)?;
            let rate = fields.read("fps", |item| item.integer(1..=255))?.map(|rate| rate as u8);
            let picture = match rate {
                None if fields.get("model").is_some() => Picture::Whole,
                _ => Picture::Strip(rate.unwrap_or(8)),
            };
            let looks = &mut Looks { registry, textures, picture };
            let block = with_traits(self.look(&fields, &state, turns, looks)?, &fields)?;
            let block = state
                .defaults()
                .fold(block, |block, (key, value)| block.with_default_state(key, value));
            let levels = fields.read("levels", |item| item.integer(1..=15))?.unwrap_or(0) as u8;
            for block in self.forms(block, &fields, &state)? {
                let others =
                    older_spellings(&block, registry).into_iter().chain(block.levels(levels));
                for block in std::iter::once(block).chain(others) {
                    registry.define(block).map_err(|error| self.item.refusal(error))?;
                }
            }
        }
        Ok(())
    }

    /// An entry with nothing else gives its properties to every state of a block that is there.
    fn add_properties(&self, registry: &mut Registry) -> Result<(), Problem> {
        let family = registry.family(&self.name);
        if family.is_empty() {
            let advice =
                "properties alone go to a standard block or an earlier one; define this one whole";
            return Err(self
                .item
                .problem(format!("there is no block {:?} yet; {advice}", self.name)));
        }
        for block in family {
            let block = with_properties(block, &self.fields)?;
            registry.define(block).map_err(|error| self.item.refusal(error))?;
        }
        Ok(())
    }

    fn no_look(&self) -> Problem {
        let advice = "give it texture = \"FILE.png\" for every face, or a color; only a model can leave faces out";
        self.item.problem(format!("block {:?} has a face with no look; {advice}", self.name))
    }

    fn variants(&self, choices: &[Choice]) -> Result<Vec<Variant<'a>>, Problem> {
        let advice = "write each variant as [[blocks.NAME.variants]]";
        let list = self.fields.read("variants", |item| item.list(advice))?.unwrap_or_default();
        if let Some(item) = list.get(MAX_VARIANTS) {
            return Err(item.problem(format!("a block has at most {MAX_VARIANTS} variants")));
        }
        let read = |item: Item<'a>| {
            let fields = item.fields(&keys_with(&[&KEYS[..], &["when"]].concat()))?;
            let advice = "say when this variant holds, as in when = { open = true }";
            let when =
                When::read(fields.get("when").ok_or_else(|| item.problem(advice))?, choices)?;
            Ok(Variant { when, fields })
        };
        list.into_iter().map(read).collect()
    }

    /// The keys of the entry, under those of each variant that matches; and all their turns.
    fn fields_in(
        &self,
        state: &Chosen,
        variants: &[Variant<'a>],
    ) -> Result<(Fields<'a>, Vec<(Face, i32)>), Problem> {
        let mut fields = self.fields.clone();
        let mut turns = fields.read("turn", parts::turns)?.unwrap_or_default();
        for variant in variants.iter().filter(|variant| variant.when.holds(state)) {
            turns.extend(variant.fields.read("turn", parts::turns)?.unwrap_or_default());
            fields.overlay(&variant.fields);
        }
        // A model is written standing up, and facing north.
        match state.get("axis") {
            Some("x") => turns.push((Face::PosZ, 1)),
            Some("z") => turns.push((Face::PosX, 1)),
            _ => {}
        }
        let facing = FACINGS.iter().position(|&way| state.get("facing") == Some(way));
        turns.extend(facing.map(|quarters| (Face::PosY, quarters as i32)));
        turns.retain(|&(_, quarters)| quarters != 0);
        Ok((fields, turns))
    }

    /// The block with its pictures and its model, and nothing else yet.
    fn look(
        &self,
        fields: &Fields,
        state: &Chosen,
        turns: Vec<(Face, i32)>,
        looks: &mut Looks,
    ) -> Result<Block, Problem> {
        let color = fields.read("color", color)?;
        let faces = looks.faces(fields, [color.map(FaceLook::colored); 6])?;
        let color = color.unwrap_or([255; 4]);
        let given_kind = fields.read("kind", |item| item.choice(&KINDS))?;
        let kind = given_kind.unwrap_or_else(|| suggested_kind(color, &faces, looks.registry));
        let [sides, ends] =
            fields.read("shuffle", |item| item.choice(&SHUFFLES))?.unwrap_or_default();
        let mut block = Block::colored(states::join(&self.name, &state.named()), kind, color)
            .with_shuffle(sides, ends);

        let mut parts = match fields.get("model") {
            Some(model) => parts::read(self.parts_of(model)?, faces, state, looks)?,
            None if faces.contains(&None) => return Err(self.no_look()),
            None if turns.is_empty() && is_simple(&faces, color, fields) => {
                for (face, tile) in
                    Face::ALL.into_iter().zip(faces.iter().flatten().filter_map(|look| look.tile))
                {
                    block = block.with_tile(face, tile);
                }
                return Ok(block);
            }
            None => vec![Part { faces, ..Part::cube() }],
        };
        let is_solid = fields.read("solid", Item::flag)?.unwrap_or(true);
        // A whole cube of liquid is a cube, and is never solid.
        let is_solid = is_solid || (kind == BlockKind::Liquid && fields.get("model").is_none());
        for part in &mut parts {
            part.is_solid &= is_solid;
            for (face, look) in Face::ALL.into_iter().zip(&mut part.faces) {
                *look = look.map(|look| look.shuffle(block.shuffle(face)));
            }
        }
        let turn = |model: BlockModel, (axis, quarters)| model.turned(axis, quarters);
        let mut model = turns.into_iter().fold(BlockModel::new(parts), turn);
        for group in fields.get("joins").map(Item::one_or_many).unwrap_or_default() {
            model = model.joins(group.text()?);
        }
        model.layer = given_kind.and_then(BlockKind::layer);
        model.blocks_light = fields.read("blocks_light", Item::flag)?;
        Ok(block.with_model(model))
    }

    /// A list of parts, or the name of one in the pack's `[models]`.
    fn parts_of<'b>(&self, model: Item<'b>) -> Result<Item<'b>, Problem>
    where
        'a: 'b,
    {
        let Ok(name) = model.text() else { return Ok(model) };
        let advice = "add [models] to the pack, with a list of parts under that name";
        let models: Vec<_> = self.models.ok_or_else(|| model.problem(advice))?.entries()?.collect();
        let names: Vec<_> = models.iter().map(|(name, _)| *name).collect();
        let found = models.into_iter().find(|(known, _)| *known == name);
        found
            .map(|(_, parts)| parts)
            .ok_or_else(|| model.problem(super::fields::unknown(name, &names)))
    }

    /// The blocks that a ready-made shape makes of one.
    fn forms(&self, block: Block, fields: &Fields, state: &Chosen) -> Result<Vec<Block>, Problem> {
        let forms = fields.read("shape", |item| item.choice(&SHAPES))?.unwrap_or_default();
        if forms.is_empty() {
            return Ok(vec![block]);
        }
        if let Some(item) = MODEL_KEYS.iter().find_map(|key| fields.get(key)) {
            return Err(item.problem("a shape cannot have this; write a model in its place"));
        }
        if block.model().is_some_and(|model| model.parts[0].transform != Part::cube().transform) {
            return Err(self.item.problem("a shape cannot be turned; write a model in its place"));
        }
        let form = |&(pair, kind): &(Option<(&str, &str)>, BlockKind)| {
            let state = state.named().into_iter().chain(pair).collect();
            block.renamed(states::join(&self.name, &state)).with_kind(kind)
        };
        Ok(forms.iter().map(form).collect())
    }
}

/// The same block under each name that is there already and only spells out one of its defaults, as
/// `stairs[facing=north]` does.
fn older_spellings(block: &Block, registry: &Registry) -> Vec<Block> {
    let spelled_out = |(key, default): &(String, String)| {
        let (stem, mut state) = states::split(block.name());
        state.insert(key, default).is_none().then(|| states::join(stem, &state))
    };
    let names = block.default_state().iter().filter_map(spelled_out);
    names.filter(|name| registry.find(name).is_some()).map(|name| block.renamed(name)).collect()
}

fn suggested_kind(color: [u8; 4], faces: &[Option<FaceLook>; 6], registry: &Registry) -> BlockKind {
    let tiles = faces.iter().flatten().filter_map(|look| look.tile);
    match tiles.map(|tile| registry.atlas().layer(tile)).max() {
        _ if color[3] < 255 => BlockKind::Translucent,
        Some(Layer::Translucent) => BlockKind::Translucent,
        Some(Layer::Cutout) => BlockKind::Cutout,
        _ => BlockKind::Opaque,
    }
}

/// Whether a cube needs no model: it has only its colour, or only a picture on each face.
fn is_simple(faces: &[Option<FaceLook>; 6], color: [u8; 4], fields: &Fields) -> bool {
    let is_only_a_picture = |look: &FaceLook| look.tile.map(FaceLook::textured) == Some(*look);
    (faces.iter().flatten().all(is_only_a_picture) || *faces == [Some(FaceLook::colored(color)); 6])
        && MODEL_KEYS.iter().all(|key| fields.get(key).is_none())
}

/// Adds all that is not a matter of shape or pictures.
fn with_traits(mut block: Block, fields: &Fields) -> Result<Block, Problem> {
    if fields.read("plant", Item::flag)? == Some(true) {
        block = block.into_plant();
    }
    if fields.read("climbable", Item::flag)? == Some(true) {
        block = block.into_climbable();
    }
    if let Some(liquid) = fields.read("liquid", Item::text)? {
        block = block.standing_in(liquid);
    }
    let light = fields.read("light", color)?;
    let level = fields.read("emit", |item| item.integer(0..=15))?;
    let level = level.unwrap_or(if light.is_some() { 15 } else { 0 });
    let [red, green, blue, _] = light.unwrap_or(block.color());
    with_properties(block.with_light(level as u8, [red, green, blue]), fields)
}

fn with_properties(mut block: Block, fields: &Fields) -> Result<Block, Problem> {
    for (key, item) in fields.read("properties", Item::entries)?.into_iter().flatten() {
        block = block.with_property(key, item.property()?);
    }
    Ok(block)
}
