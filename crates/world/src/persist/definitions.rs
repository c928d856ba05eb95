//! A registry as bytes: each block's definition, with its model and its pictures.
//!
//! `docs/saves.md` has the layout. Each thing that is stored has its writer and its reader side by side here.

use std::sync::Arc;

use glam::{Affine3A, Mat3A, Vec3};
use image::RgbaImage;
use rustc_hash::FxHashMap;

use super::{
    message::{self, Kind},
    record::{Reader, Writer, malformed},
};
use crate::{
    Atlas, AtlasTile, Block, BlockKind, BlockModel, FaceLook, Layer, Part, PlaceTint, Property,
    Registry, Shuffle, StoreError, Tint,
    blocks::{block::Liquid, model::Condition, registry::is_plain},
};

/// Every pixel that an atlas can have, and room for every part of every model.
const LIMIT: usize = 4 * Atlas::MAX_PIXELS as usize + (128 << 20);
/// How deeply the lists of a property may be nested.
const MAX_DEPTH: usize = 128;

// A choice is stored as its place in one of these, so they may only grow at their ends.
const SHUFFLES: [Shuffle; 3] = [Shuffle::None, Shuffle::Mirror, Shuffle::Turn];
const LAYERS: [Layer; 3] = [Layer::Opaque, Layer::Cutout, Layer::Translucent];
const PLACE_TINTS: [PlaceTint; 3] = [PlaceTint::Grass, PlaceTint::Foliage, PlaceTint::Water];
const KINDS: [BlockKind; 7] = [
    BlockKind::Opaque,
    BlockKind::Cutout,
    BlockKind::Translucent,
    BlockKind::Liquid,
    BlockKind::Cross,
    BlockKind::Model { is_solid: false },
    BlockKind::Model { is_solid: true },
];

impl Registry {
    /// The definition of every block, with its model and its pictures, compressed. Plain colours are left
    /// out, since their names say all of them.
    pub fn to_bytes(&self) -> Vec<u8> {
        let is_defined = |block: &&Block| !block.is_placeholder() && !is_plain(block.name());
        let mut blocks: Vec<&Block> = self.blocks()[1..].iter().filter(is_defined).collect();
        // A liquid must be registered before what stands in it.
        blocks.sort_by_key(|block| block.liquid().is_some());
        let mut encoder =
            Encoder { record: Writer::default(), atlas: self.atlas(), tiles: FxHashMap::default() };
        encoder.list(&blocks, |encoder, block| encoder.block(block));
        message::seal(Kind::Definitions, encoder.record, self)
    }

    /// The reverse of [`Registry::to_bytes`]. The blocks have their names, but not their old ids. The bytes
    /// need not be trusted.
    ///
    /// # Errors
    /// If the bytes are not a registry, or have been changed.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, StoreError> {
        let mut registry = Self::new();
        let record = message::open(Kind::Definitions, bytes, LIMIT, &mut registry)?;
        let mut decoder = Decoder { record, registry, tiles: Vec::new() };
        decoder.list(1 << 16, |decoder| {
            let block = decoder.block()?;
            decoder.registry.add(block).map_err(StoreError::new)
        })?;
        decoder.record.is_at_end().then_some(decoder.registry).ok_or_else(malformed)
    }
}

struct Encoder<'a> {
    record: Writer,
    atlas: &'a Atlas,
    /// The number of each tile that has been written.
    tiles: FxHashMap<AtlasTile, u32>,
}

struct Decoder {
    record: Reader,
    registry: Registry,
    tiles: Vec<AtlasTile>,
}

type Decoded<T> = Result<T, StoreError>;

impl Encoder<'_> {
    fn list<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, &T)) {
        self.record.number(items.len() as u64);
        items.iter().for_each(|item| write(self, item));
    }

    fn option<T>(&mut self, item: &Option<T>, write: impl FnMut(&mut Self, &T)) {
        self.list(item.as_slice(), write);
    }

    /// One that is not among the choices is written as their count.
    fn choice<T: PartialEq>(&mut self, choices: &[T], chosen: T) {
        self.record.number(choices.iter().take_while(|&other| *other != chosen).count() as u64);
    }

    fn floats(&mut self, floats: &[f32]) {
        floats.iter().for_each(|float| self.record.number(float.to_bits()));
    }
}

impl Decoder {
    fn list<T>(
        &mut self,
        most: usize,
        mut read: impl FnMut(&mut Self) -> Decoded<T>,
    ) -> Decoded<Vec<T>> {
        (0..self.up_to(most)?).map(|_| read(self)).collect()
    }

    fn option<T>(&mut self, read: impl FnMut(&mut Self) -> Decoded<T>) -> Decoded<Option<T>> {
        Ok(self.list(1, read)?.pop())
    }

    fn array<T, const N: usize>(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Decoded<T>,
    ) -> Decoded<[T; N]> {
        let items: Vec<T> = (0..N).map(|_| read(self)).collect::<Decoded<_>>()?;
        items.try_into().map_err(|_| malformed())
    }

    fn choice<T: Copy>(&mut self, choices: &[T]) -> Decoded<T> {
        Ok(choices[self.up_to(choices.len() - 1)?])
    }

    fn floats<const N: usize>(&mut self) -> Decoded<[f32; N]> {
        self.array(|decoder| decoder.record.number().map(f32::from_bits))
    }

    fn up_to(&mut self, most: usize) -> Decoded<usize> {
        Some(self.record.number()?).filter(|&number| number <= most).ok_or_else(malformed)
    }

    fn flag(&mut self) -> Decoded<bool> {
        self.choice(&[false, true])
    }

    fn text(&mut self) -> Decoded<String> {
        self.record.text().map(String::from)
    }

    fn color<const N: usize>(&mut self) -> Decoded<[u8; N]> {
        self.record.bytes()?.try_into().map_err(|_| malformed())
    }
}

// A tile is its number. A new one gets the next, and its frames follow.

impl Encoder<'_> {
    fn tile(&mut self, tile: &AtlasTile) {
        let next = self.tiles.len() as u32;
        let number = *self.tiles.entry(*tile).or_insert(next);
        self.record.number(number);
        if number == next {
            let animation = self.atlas.animation(*tile);
            let frames: Vec<_> =
                (0..animation.frames).map(|it| self.atlas.frame(*tile, it)).collect();
            self.record.number(animation.rate);
            self.list(&frames, |encoder, frame| {
                encoder.record.number(frame.width());
                encoder.record.number(frame.height());
                encoder.record.bytes(frame.as_raw());
            });
        }
    }
}

impl Decoder {
    fn tile(&mut self) -> Decoded<AtlasTile> {
        let number = self.up_to(self.tiles.len())?;
        if number == self.tiles.len() {
            let rate = self.record.number()?;
            let frames = self.list(u8::MAX.into(), |Self { record, .. }| {
                let (width, height) = (record.number()?, record.number()?);
                RgbaImage::from_raw(width, height, record.bytes()?.to_vec()).ok_or_else(malformed)
            })?;
            let tile = match &*frames {
                [only] => self.registry.add_picture(only),
                _ => self.registry.add_animation(&frames, rate),
            };
            self.tiles.push(tile.map_err(StoreError::new)?);
        }
        Ok(self.tiles[number])
    }
}

impl Encoder<'_> {
    fn block(&mut self, block: &Block) {
        self.record.text(&block.name);
        self.choice(&KINDS, block.kind);
        if let BlockKind::Partial(octants) = block.kind {
            self.record.number(octants);
        }
        self.record.bytes(&block.color);
        // Those of a model are worked out again.
        let tiles = block.tiles.filter(|_| block.model.is_none());
        self.option(&tiles, |encoder, tiles| tiles.iter().for_each(|tile| encoder.tile(tile)));
        block.shuffles.iter().for_each(|&shuffle| self.choice(&SHUFFLES, shuffle));
        self.record.bytes(&block.light);
        self.record.number(block.is_plant);
        self.record.number(block.is_climbable);
        self.option(&block.model, |encoder, model| encoder.model(model));
        self.option(&block.liquid, |Self { record, .. }, liquid| {
            record.text(&liquid.name);
            record.number(liquid.sixteenths);
            record.number(liquid.is_alone);
        });
        self.list(&block.default_state, |Self { record, .. }, (key, value)| {
            record.text(key);
            record.text(value);
        });
        self.list(&Vec::from_iter(&block.properties), |encoder, (key, value)| {
            encoder.record.text(key);
            encoder.property(value);
        });
    }
}

impl Decoder {
    fn block(&mut self) -> Decoded<Block> {
        let name = self.text()?;
        let kind = match KINDS.get(self.up_to(KINDS.len())?) {
            Some(&kind) => kind,
            None => BlockKind::Partial(self.record.number()?),
        };
        let mut block = Block::colored(name, kind, self.color()?);
        block.tiles = self.option(|decoder| decoder.array(Self::tile))?;
        block.shuffles = self.array(|decoder| decoder.choice(&SHUFFLES))?;
        block.light = self.color()?.map(|level| level.min(15));
        block.is_plant = self.flag()?;
        block.is_climbable = self.flag()?;
        block.model = self.option(Self::model)?.map(Arc::new);
        block.liquid = self.option(|decoder| {
            let name = decoder.text()?;
            let sixteenths = decoder.up_to(16)? as u8;
            Ok(Arc::new(Liquid { name, sixteenths, is_alone: decoder.flag()? }))
        })?;
        block.default_state = self.list(1 << 10, |it| Ok((it.text()?, it.text()?)))?;
        let properties = self.list(1 << 20, |it| Ok((it.text()?, it.property(0)?)))?;
        block.properties = properties.into_iter().collect();
        Ok(block)
    }
}

impl Encoder<'_> {
    fn model(&mut self, model: &BlockModel) {
        self.list(&model.parts, Self::part);
        self.list(&model.joins, |encoder, group| encoder.record.text(group));
        self.option(&model.layer, |encoder, &layer| encoder.choice(&LAYERS, layer));
        self.option(&model.blocks_light, |encoder, &flag| encoder.record.number(flag));
    }

    fn part(&mut self, part: &Part) {
        self.floats(&part.low.to_array());
        self.floats(&part.high.to_array());
        self.floats(&part.transform.to_cols_array());
        part.faces.iter().for_each(|look| self.option(look, Self::look));
        self.record.number(part.condition.joined);
        self.record.number(part.condition.unjoined);
        self.record.number(part.is_solid);
        self.record.number(part.is_shaded);
    }

    fn look(&mut self, look: &FaceLook) {
        self.option(&look.tile, Self::tile);
        self.record.bytes(&look.color);
        self.option(&look.uv, |encoder, uv| encoder.floats(uv));
        self.record.number(look.turns as u64);
        self.option(&look.tint, |encoder, &tint| {
            encoder.choice(&PLACE_TINTS.map(Tint::ByPlace), tint);
            if let Tint::Fixed(color) = tint {
                encoder.record.bytes(&color);
            }
        });
        self.option(&look.overlay, Self::tile);
        self.choice(&SHUFFLES, look.shuffle);
    }
}

impl Decoder {
    fn model(&mut self) -> Decoded<BlockModel> {
        Ok(BlockModel {
            parts: self.list(BlockModel::MAX_PARTS, Self::part)?,
            joins: self.list(1 << 16, Self::text)?,
            layer: self.option(|decoder| decoder.choice(&LAYERS))?,
            blocks_light: self.option(Self::flag)?,
        })
    }

    fn part(&mut self) -> Decoded<Part> {
        const ALL_SIDES: usize = 0b11_1111;
        let part = Part {
            low: Vec3::from(self.floats()?),
            high: Vec3::from(self.floats()?),
            transform: Affine3A::from_cols_array(&self.floats()?),
            faces: self.array(|decoder| decoder.option(Self::look))?,
            condition: Condition {
                joined: self.up_to(ALL_SIDES)? as u8,
                unjoined: self.up_to(ALL_SIDES)? as u8,
            },
            is_solid: self.flag()?,
            is_shaded: self.flag()?,
        };
        let matrix = part.transform.matrix3;
        let is_rigid = (matrix * matrix.transpose()).abs_diff_eq(Mat3A::IDENTITY, 1e-3);
        (is_rigid && part.low.cmple(part.high).all()).then_some(part).ok_or_else(malformed)
    }

    fn look(&mut self) -> Decoded<FaceLook> {
        Ok(FaceLook {
            tile: self.option(Self::tile)?,
            color: self.color()?,
            uv: self.option(Self::floats)?,
            turns: self.up_to(3)?,
            tint: self.option(|decoder| {
                match PLACE_TINTS.get(decoder.up_to(PLACE_TINTS.len())?) {
                    Some(&tint) => Ok(Tint::ByPlace(tint)),
                    None => decoder.color().map(Tint::Fixed),
                }
            })?,
            overlay: self.option(Self::tile)?,
            shuffle: self.choice(&SHUFFLES)?,
        })
    }
}

impl Encoder<'_> {
    fn property(&mut self, property: &Property) {
        match property {
            Property::Flag(flag) => self.record.number(*flag),
            Property::Number(number) => {
                self.record.number(2_u8);
                self.record.word(number.to_bits());
            }
            Property::Text(text) => {
                self.record.number(3_u8);
                self.record.text(text);
            }
            Property::List(items) => {
                self.record.number(4_u8);
                self.list(items, Self::property);
            }
        }
    }
}

impl Decoder {
    fn property(&mut self, depth: usize) -> Decoded<Property> {
        Ok(match self.record.number::<u8>()? {
            flag @ (0 | 1) => Property::Flag(flag == 1),
            2 => Property::Number(f64::from_bits(self.record.word()?)),
            3 => Property::Text(self.text()?),
            4 if depth < MAX_DEPTH => {
                Property::List(self.list(1 << 20, |decoder| decoder.property(depth + 1))?)
            }
            _ => return Err(malformed()),
        })
    }
}
