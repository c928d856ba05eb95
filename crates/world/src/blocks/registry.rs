//! The table of block kinds, by name and by number.

use std::{collections::HashMap, sync::Arc};

use image::{RgbaImage, imageops};

use super::{shape::Shape, states};
use crate::{Atlas, AtlasTile, Block, BlockId, BlockKind, Face, ModelFace, Paint, srgb};

/// Why a block or a texture was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RegistryError {
    /// No block has a name.
    #[error("there is no block named {name:?}; {}", similar.as_ref().map_or_else(
        || "a plain colour is written #rrggbb or #rrggbbaa".to_owned(),
        |similar| format!("did you mean {similar:?}?"),
    ))]
    UnknownName {
        /// What was asked for.
        name: String,
        /// The name that was most likely meant.
        similar: Option<String>,
    },
    /// This name is taken.
    #[error("there is already a block named {0:?}")]
    DuplicateName(String),
    /// This name is empty, too long, or that of a plain colour.
    #[error(
        "a block cannot be named {0:?}: names have 1 to {max} bytes, and # starts a plain colour",
        max = Registry::MAX_NAME
    )]
    ReservedName(String),
    /// The block of this name is of the kind air.
    #[error("block {0:?} is of the kind air, which only block 0 can be")]
    SecondAir(String),
    /// The block of this name has a tile that the atlas lacks.
    #[error("block {0:?} uses a tile of another registry")]
    ForeignTile(String),
    /// Every id is taken.
    #[error("a registry holds at most {} kinds of block besides air", u16::MAX)]
    TooManyBlocks,
    /// The atlas would be past [`Atlas::MAX_TILES`] or [`Atlas::MAX_PIXELS`].
    #[error(
        "an atlas holds at most {} textures, and {} pixels",
        Atlas::MAX_TILES,
        Atlas::MAX_PIXELS
    )]
    TooManyTextures,
    /// A texture is empty, not square, or too large.
    #[error(
        "a texture is {width}×{height}, but must be square and 1 to {} pixels wide",
        Atlas::MAX_TILE_SIZE
    )]
    TextureSize {
        /// In pixels.
        width: u32,
        /// In pixels.
        height: u32,
    },
    /// An animation cannot have this many frames.
    #[error("an animation has {0} frames, but must have 1 to 255")]
    Frames(usize),
    /// A strip does not have one square for each name.
    #[error("a strip of {width}×{height} pixels is not a column of {tiles} square tiles")]
    StripSize {
        /// In pixels.
        width: u32,
        /// In pixels.
        height: u32,
        /// The number of names.
        tiles: usize,
    },
    /// A block's model cannot be used.
    #[error("the model of block {name:?} {problem}")]
    Model {
        /// The block's name.
        name: String,
        /// What is wrong.
        problem: &'static str,
    },
    /// A block stands in this, which is no liquid, or is not registered yet.
    #[error("there is no liquid named {0:?}; define it before the blocks that stand in it")]
    NoLiquid(String),
    /// The models would be past [`Registry::MAX_PARTS`].
    #[error("all the models of a registry have at most {} parts", Registry::MAX_PARTS)]
    TooManyParts,
}

/// Every kind of block in a world, with the atlas of their textures.
///
/// Clones share their tables until one of them changes, so cloning is cheap, and so is comparing
/// a registry with its clone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Registry(Arc<Tables>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Tables {
    blocks: Vec<Block>,
    ids: HashMap<String, BlockId>,
    /// The first block of each name in lower case.
    lowercase_ids: HashMap<String, BlockId>,
    /// By the stem of a name in lower case: the value of each key that its names leave out.
    default_states: HashMap<String, Vec<(String, String)>>,
    /// In all the models.
    parts: usize,
    atlas: Atlas,
}

impl Registry {
    /// The longest name of a block, in bytes.
    pub const MAX_NAME: usize = 255;
    /// The most parts in all its models.
    pub const MAX_PARTS: usize = 1 << 18;

    /// A registry with only air.
    pub fn new() -> Self {
        let mut atlas = Atlas::new(false);
        atlas.ensure_white().expect("an empty atlas has room");
        Self::with_atlas(atlas)
    }

    fn with_atlas(atlas: Atlas) -> Self {
        let blocks = vec![Block::colored("air", BlockKind::Air, [0; 4])];
        let ids = HashMap::from([("air".to_owned(), BlockId::AIR)]);
        Self(Arc::new(Tables {
            blocks,
            lowercase_ids: ids.clone(),
            ids,
            default_states: HashMap::new(),
            parts: 0,
            atlas,
        }))
    }

    /// A registry whose atlas is a ready-made column of square tiles, with one opaque block for
    /// each name: block 1 shows the top tile, block 2 the next, and so on.
    ///
    /// A strip has no white tile. The first plain colour appends one, which moves the others.
    ///
    /// # Errors
    /// If the image is not one square for each name, or a name is refused.
    pub fn from_strip(strip: &RgbaImage, names: &[&str]) -> Result<Self, RegistryError> {
        let (width, height) = strip.dimensions();
        if height == 0 || u64::from(height) != u64::from(width) * names.len() as u64 {
            return Err(RegistryError::StripSize { width, height, tiles: names.len() });
        }
        let mut registry = Self::with_atlas(Atlas::new(true));
        for (row, name) in (0..).zip(names) {
            let texture = imageops::crop_imm(strip, 0, row * width, width, width).to_image();
            let tile = registry.add_texture(&texture)?;
            registry.add(Block::textured(*name, BlockKind::Opaque, tile))?;
        }
        Ok(registry)
    }

    /// Packs a square sRGB texture into the atlas. This may move the other tiles.
    ///
    /// # Errors
    /// If the texture is not square or too large, or the atlas is full.
    pub fn add_texture(&mut self, texture: &RgbaImage) -> Result<AtlasTile, RegistryError> {
        self.atlas().check(&[texture], false)?;
        self.add_picture(texture)
    }

    /// The same for a picture of any proportions, which a model's faces can show pieces of. As a tile
    /// it is stretched to a square.
    ///
    /// # Errors
    /// If the picture is empty or too large, or the atlas is full.
    pub fn add_picture(&mut self, picture: &RgbaImage) -> Result<AtlasTile, RegistryError> {
        Arc::make_mut(&mut self.0).atlas.add(picture)
    }

    /// Packs the frames of a moving texture, which play at `rate` a second. Returns the first.
    ///
    /// # Errors
    /// If there are no frames or over 255, or [`Registry::add_texture`] would refuse one.
    pub fn add_animation(
        &mut self,
        frames: &[RgbaImage],
        rate: u8,
    ) -> Result<AtlasTile, RegistryError> {
        Arc::make_mut(&mut self.0).atlas.add_frames(frames, rate)
    }

    /// Registers a kind of block.
    ///
    /// # Errors
    /// If its name is taken, empty or starts with `#`, if it is air, if it uses a tile of another
    /// registry, if its model is unsound or its liquid unknown, or if the registry is full.
    pub fn add(&mut self, block: Block) -> Result<BlockId, RegistryError> {
        let name = block.name().to_owned();
        let mut tiles = Face::ALL.into_iter().filter_map(|face| block.tile(face));
        if !(1..=Self::MAX_NAME).contains(&name.len()) || name.starts_with('#') {
            Err(RegistryError::ReservedName(name))
        } else if self.0.ids.contains_key(&name) {
            Err(RegistryError::DuplicateName(name))
        } else if block.kind() == BlockKind::Air {
            Err(RegistryError::SecondAir(name))
        } else if tiles.any(|tile| tile.index() >= self.atlas().tiles().len()) {
            Err(RegistryError::ForeignTile(name))
        } else {
            let block = self.with_shape(block)?;
            self.push(block)
        }
    }

    /// Adds a block, or gives the one of that name a new definition and leaves it its id.
    pub(crate) fn define(&mut self, block: Block) -> Result<(), RegistryError> {
        let Some(id) = self.find(block.name()) else { return self.add(block).map(drop) };
        let block = self.with_shape(block)?;
        let tables = Arc::make_mut(&mut self.0);
        tables.make_room_for(&block)?;
        tables.parts -= parts_of(&std::mem::replace(&mut tables.blocks[usize::from(id.0)], block));
        Ok(())
    }

    fn with_shape(&mut self, mut block: Block) -> Result<Block, RegistryError> {
        if let Some((liquid, _)) = block.liquid() {
            // Anything can have levels, as lava does; only a true liquid can hold a block.
            let fits = |kind| kind == BlockKind::Liquid || block.kind() == BlockKind::Liquid;
            if !self.find(liquid).is_some_and(|id| fits(self.kind(id))) {
                return Err(RegistryError::NoLiquid(liquid.to_owned()));
            }
        }
        let atlas = &mut Arc::make_mut(&mut self.0).atlas;
        if block.model().is_some() {
            atlas.ensure_white()?;
        }
        block.find_shape(atlas)?;
        Ok(block)
    }

    fn push(&mut self, block: Block) -> Result<BlockId, RegistryError> {
        let id = u16::try_from(self.0.blocks.len()).map_err(|_| RegistryError::TooManyBlocks)?;
        let tables = Arc::make_mut(&mut self.0);
        tables.make_room_for(&block)?;
        tables.ids.insert(block.name().to_owned(), BlockId(id));
        tables.lowercase_ids.entry(block.name().to_lowercase()).or_insert(BlockId(id));
        tables.blocks.push(block);
        Ok(BlockId(id))
    }

    /// The block of a plain colour, registered on first use: sRGB bytes, then alpha. An alpha
    /// under 255 makes it translucent.
    ///
    /// # Errors
    /// If the registry is full.
    pub fn color(&mut self, color: [u8; 4]) -> Result<BlockId, RegistryError> {
        self.glowing(color, 0)
    }

    /// The same, giving light of its own colour at a level up to 15.
    ///
    /// # Errors
    /// If the registry is full.
    pub fn glowing(&mut self, color: [u8; 4], level: u8) -> Result<BlockId, RegistryError> {
        let (mut name, kind) = match u32::from_be_bytes(color) {
            rgba if color[3] == 255 => (format!("#{:06x}", rgba >> 8), BlockKind::Opaque),
            rgba => (format!("#{rgba:08x}"), BlockKind::Translucent),
        };
        name.extend((level > 0).then(|| format!("[emit={}]", level.min(15))));
        let block =
            Block::colored(name, kind, color).with_light(level, [color[0], color[1], color[2]]);
        self.find(block.name()).map_or_else(|| self.push(block), Ok)
    }

    /// The block with this name, in any letter case. `#rrggbb` and `#rrggbbaa`, with or without
    /// `[emit=LEVEL]`, are registered on first use. Stairs with no `[facing=…]` face north. The keys
    /// of a state may come in any order, and with their default values.
    ///
    /// # Errors
    /// If there is no such block, or the registry is full.
    pub fn resolve(&mut self, name: &str) -> Result<BlockId, RegistryError> {
        if let Some((color, level)) = parse_plain(name) {
            return self.glowing(color, level);
        }
        let (stem, state) = states::split(name);
        let mut facing_north = state.clone();
        facing_north.entry("facing").or_insert("north");
        self.find_in_any_case(name)
            .or_else(|| self.find_state(stem, state))
            .or_else(|| self.find_state(stem, facing_north))
            .ok_or_else(|| {
                let named =
                    self.blocks().iter().map(Block::name).filter(|name| !name.starts_with('#'));
                let similar = crate::blocks::pack::most_similar(name, named).map(String::from);
                RegistryError::UnknownName { name: name.to_owned(), similar }
            })
    }

    /// The value of each key that the names with this stem leave out.
    pub(super) fn default_state(&self, stem: &str) -> &[(String, String)] {
        self.0.default_states.get(&stem.to_lowercase()).map_or(&[], Vec::as_slice)
    }

    /// The block of this name, and those that add a state to it.
    pub(super) fn family(&self, name: &str) -> Vec<Block> {
        let is_member = |block: &&Block| {
            let rest = block.name().split_at_checked(name.len());
            rest.is_some_and(|(stem, state)| {
                stem.eq_ignore_ascii_case(name) && (state.is_empty() || state.starts_with('['))
            })
        };
        self.blocks().iter().filter(is_member).cloned().collect()
    }

    pub(crate) fn find_in_any_case(&self, name: &str) -> Option<BlockId> {
        self.find(name).or_else(|| self.0.lowercase_ids.get(&name.to_lowercase()).copied())
    }

    /// The block with exactly this name. If there is none, a magenta one keeps the name's place.
    pub(crate) fn find_or_stand_in(&mut self, name: &str) -> Result<BlockId, RegistryError> {
        match (self.find(name), parse_plain(name)) {
            (Some(id), _) => Ok(id),
            (None, Some((color, level))) => self.glowing(color, level),
            (None, None) => self.add(Block::placeholder(name)),
        }
    }

    /// Takes every definition and texture from another registry, and keeps its own ids. A block that
    /// the other lacks becomes a magenta placeholder.
    ///
    /// # Errors
    /// If the two together have too many blocks. Nothing has then changed.
    pub fn restyle(&mut self, other: &Self) -> Result<(), RegistryError> {
        let mut new = Self::with_atlas(other.atlas().clone());
        for name in self.blocks().iter().chain(other.blocks()).map(Block::name) {
            match other.find(name).and_then(|id| other.get(id)) {
                Some(block) if new.find(name).is_none() => new.push(block.clone())?,
                _ => new.find_or_stand_in(name)?,
            };
        }
        *self = new;
        Ok(())
    }

    /// The block with this name, if it is registered.
    pub fn find(&self, name: &str) -> Option<BlockId> {
        self.0.ids.get(name).copied()
    }

    /// A block's definition, if it is registered.
    #[inline]
    pub fn get(&self, id: BlockId) -> Option<&Block> {
        self.0.blocks.get(usize::from(id.0))
    }

    /// Every definition, in the order of their ids. The first is air.
    pub fn blocks(&self) -> &[Block] {
        &self.0.blocks
    }

    /// A block's kind. One that is not registered counts as opaque.
    #[inline]
    pub fn kind(&self, id: BlockId) -> BlockKind {
        self.get(id).map_or(BlockKind::Opaque, Block::kind)
    }

    /// The tile on a block's face. For a plain colour, that is the white tile.
    #[inline]
    pub fn tile(&self, id: BlockId, face: Face) -> AtlasTile {
        self.atlas().or_white(self.get(id).and_then(|block| block.tile(face)))
    }

    /// The faces that a block which is not a cube can have. A facet says which of them it is.
    #[inline]
    pub fn model_faces(&self, id: BlockId) -> &[ModelFace] {
        &self.shape(id).faces
    }

    /// One that is not registered counts as an opaque cube.
    #[inline]
    pub(crate) fn shape(&self, id: BlockId) -> &Shape {
        self.get(id).map_or_else(|| Shape::of_cube(BlockKind::Opaque), Block::shape)
    }

    /// The tile that a paint shows. For a plain colour, that is the white tile.
    #[inline]
    pub fn tile_of(&self, paint: Paint) -> AtlasTile {
        self.atlas().or_white(paint.tile)
    }

    /// What a block's face looks like from far away: sRGB bytes, then alpha. A tint by place has its
    /// usual colour.
    pub fn mean_color(&self, id: BlockId, face: Face) -> [u8; 4] {
        let paint = self.get(id).map_or(Paint::WHITE, |block| block.paint(face));
        srgb::encode(self.atlas().mean(self.tile_of(paint)) * srgb::decode(paint.color))
    }

    pub(super) fn atlas_mut(&mut self) -> &mut Atlas {
        &mut Arc::make_mut(&mut self.0).atlas
    }

    /// The textures.
    #[inline]
    pub fn atlas(&self) -> &Atlas {
        &self.0.atlas
    }
}

impl Tables {
    /// Takes note of a block that is about to be put in.
    fn make_room_for(&mut self, block: &Block) -> Result<(), RegistryError> {
        if self.parts + parts_of(block) > Registry::MAX_PARTS {
            return Err(RegistryError::TooManyParts);
        }
        if block.tile(Face::PosY).is_none() {
            self.atlas.ensure_white()?;
        }
        self.parts += parts_of(block);
        for pair in block.default_state() {
            let stem = states::split(block.name()).0.to_lowercase();
            let defaults = self.default_states.entry(stem).or_default();
            defaults.retain(|(key, _)| *key != pair.0);
            defaults.push(pair.clone());
        }
        Ok(())
    }
}

fn parts_of(block: &Block) -> usize {
    block.model().map_or(0, |model| model.parts.len())
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}

pub(crate) fn parse_color(name: &str) -> Option<[u8; 4]> {
    let digits = name.strip_prefix('#').filter(|d| d.bytes().all(|b| b.is_ascii_hexdigit()))?;
    let value = u32::from_str_radix(digits, 16).ok()?;
    match digits.len() {
        6 => Some((value << 8 | 255).to_be_bytes()),
        8 => Some(value.to_be_bytes()),
        _ => None,
    }
}

/// Whether a name is that of a plain colour, and so says all that there is to know of its block.
pub(crate) fn is_plain(name: &str) -> bool {
    parse_plain(name).is_some()
}

/// A plain block's colour, and the level of its light.
fn parse_plain(name: &str) -> Option<([u8; 4], u8)> {
    let Some((color, state)) = name.split_once('[') else { return Some((parse_color(name)?, 0)) };
    let level = state.to_lowercase().strip_prefix("emit=")?.strip_suffix(']')?.parse().ok()?;
    Some((parse_color(color)?, level)).filter(|_| level <= 15)
}
