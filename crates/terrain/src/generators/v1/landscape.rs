//! Blocks under a height source: grass, soil and rock, with sand and water low down and snow high up.

use cuesta_mesher::Simd;
use cuesta_world::{
    BlockBox, BlockId, Column, ColumnPos, FarGenerator, Generator, Registry, Samples, Span, Spans,
    Stack,
};

use super::{Hills, life::Life, material::Material, math::samples_of, uplands::Uplands};
use crate::{HeightSource, TerrainError};

pub(super) const ENDLESS_SNOW_LINE: f32 = 1050.0;

/// A [`Generator`] that layers blocks under a [`HeightSource`], by depth, slope and height.
///
/// Ground of height h, rounded, is solid for y < h. In endless land, a height of NaN counts as 0.
#[derive(Clone, Debug)]
pub struct Landscape<H> {
    pub(super) heights: H,
    pub(super) bounds: Option<BlockBox>,
    sea_level: Option<i32>,
    /// From this height up to the snow line, grass gives way to rock and then rock to snow.
    pub(super) base_height: f32,
    pub(super) snow_line: f32,
    life: Option<Life>,
    /// Life, if there is any, chooses the kind of grass instead.
    uplands: Option<Uplands>,
    pub(super) grass: Material,
    pub(super) soil: Material,
    pub(super) rock: Material,
    pub(super) sand: Material,
    pub(super) snow: Material,
    water: Material,
}

impl<H: HeightSource> Landscape<H> {
    /// Endless land has a sea at y = 0 and snow from about 900. Finite land has no sea, and snow on the
    /// top of its range if that is over 200 blocks.
    ///
    /// # Errors
    /// If the registry lacks `grass`, `soil`, `rock`, `sand`, `snow` or `water`.
    pub fn new(heights: H, registry: &Registry) -> Result<Self, TerrainError> {
        let material = |name| Material::new(registry, name);
        let bounds = heights.bounds();
        let base_height = bounds.map_or(0.0, |bounds| bounds.min().y as f32);
        let snow_line = match bounds {
            Some(bounds) => base_height + (0.72 * bounds.size()[1] as f32).max(200.0),
            None => ENDLESS_SNOW_LINE,
        };
        Ok(Self {
            heights,
            bounds,
            sea_level: bounds.is_none().then_some(0),
            life: None,
            uplands: None,
            base_height,
            snow_line,
            grass: material("grass")?,
            soil: material("soil")?,
            rock: material("rock")?,
            sand: material("sand")?,
            snow: material("snow")?,
            water: material("water")?,
        })
    }

    /// Adds climates, forests, grass and flowers, tunnels, and under endless land caverns with lava.
    ///
    /// # Errors
    /// If the registry lacks one of the default pack's plants.
    pub fn with_life(
        self,
        seed: u64,
        registry: &Registry,
        simd: Simd,
    ) -> Result<Self, TerrainError> {
        Ok(Self { life: Some(Life::new(seed, registry, simd)?), ..self })
    }

    /// Adds climates, forests, grass and flowers, and leaves the ground whole. Forests end well under
    /// the snow, wherever that is.
    ///
    /// # Errors
    /// If the registry lacks one of the default pack's plants.
    pub fn with_plants(
        self,
        seed: u64,
        registry: &Registry,
        simd: Simd,
    ) -> Result<Self, TerrainError> {
        Ok(Self { life: Some(Life::new(seed, registry, simd)?.plants_only()), ..self })
    }

    /// Covers finite land as real land is: meadow in the valleys, then moss and dry grass towards its
    /// top. Rock and snow take over on the last third of `climb_to_snow`, which is in blocks from the
    /// bottom of the land and may be more than it rises. Endless land stays as it is.
    ///
    /// # Errors
    /// If the registry lacks `moss` or `dry_grass`.
    pub fn with_uplands(
        self,
        climb_to_snow: f32,
        registry: &Registry,
    ) -> Result<Self, TerrainError> {
        let Some(bounds) = self.bounds else { return Ok(self) };
        // A low hill stays green to its top.
        let relief = (bounds.size()[1] as f32).max(climb_to_snow / 7.0);
        let uplands = Uplands::new(self.base_height, relief, registry)?;
        let snow_line = self.base_height + climb_to_snow.max(1.0);
        Ok(Self { uplands: Some(uplands), snow_line, ..self })
    }

    /// Moves the sea's surface, or with `None` drains it and its beaches.
    #[must_use]
    pub fn with_sea_level(self, sea_level: Option<i32>) -> Self {
        let world = BlockBox::WORLD;
        Self { sea_level: sea_level.map(|y| y.clamp(world.min().y, world.max().y)), ..self }
    }

    /// What lies under everything.
    pub(super) fn bottom_block(&self) -> BlockId {
        if self.bounds.is_some() { BlockId::AIR } else { self.rock.block }
    }

    /// The sea level, or with no sea, a height far under any ground.
    pub(super) fn sea_height(&self) -> f32 {
        self.sea_level.map_or(-1e9, |sea| sea as f32)
    }

    /// Adds water up to the sea level.
    #[inline]
    pub(super) fn add_sea(&self, stack: &mut Stack) {
        stack.up_to(self.sea_level.unwrap_or(i32::MIN), self.water.block);
    }

    /// Adds the spans of a far sample's ground, and of the sea over it.
    #[inline(always)]
    pub(super) fn push_ground(&self, spans: &mut Spans, ground: Span) {
        if !ground.top.is_nan() {
            spans.push(ground);
        }
        if ground.top < self.sea_height() {
            spans.push(self.water.colors.translucent_span(ground.top, self.sea_height()));
        }
    }

    /// Where far ground starts.
    pub(super) fn floor(&self) -> f32 {
        self.bounds.map_or(f32::NEG_INFINITY, |bounds| bounds.min().y as f32)
    }

    fn far_spans(&self, samples: Samples, is_smooth: bool, spans: &mut Spans) {
        if let Some(life) = &self.life {
            return life.far_spans(self, samples, is_smooth, spans);
        }
        let map = self.surface_map(samples);
        for (index, &height) in map.heights.iter().enumerate() {
            let grass = match &self.uplands {
                Some(uplands) => uplands.colors(self.grass.colors, height),
                None => self.grass.colors,
            };
            let colors = self.ground_colors(&map, index, grass);
            self.push_ground(spans, colors.opaque_span(self.floor(), height));
            spans.end_column();
        }
    }
}

impl Landscape<Hills> {
    /// The default world of a seed: [`Hills`], with life on them.
    ///
    /// # Errors
    /// If the registry lacks a block of the default pack.
    pub fn hills(seed: u64, registry: &Registry) -> Result<Self, TerrainError> {
        let simd = Simd::detect();
        Self::new(Hills::new(seed, simd), registry)?.with_life(seed, registry, simd)
    }
}

impl<H: HeightSource> Generator for Landscape<H> {
    fn generate(&self, column: ColumnPos) -> Column {
        let samples = samples_of(column);
        if let Some(life) = &self.life {
            return life.generate(self, samples);
        }
        let map = self.surface_map(samples);
        Column::from_stacks(self.bottom_block(), |x, z, stack| {
            let x = usize::from(x);
            let z = usize::from(z);
            let (index, position) = (64 * z + x, samples.place(x, z));
            if let Some(mut strata) = self.strata(&map, index, position) {
                if let Some(uplands) = &self.uplands
                    && strata.surface == self.grass.block
                {
                    strata.surface = uplands.block(strata.surface, map.heights[index], position);
                }
                for stratum in strata.bottom_up() {
                    stack.up_to(stratum.top, stratum.block);
                }
                self.add_sea(stack);
            }
        })
    }

    fn bounds(&self) -> Option<BlockBox> {
        let ground = self.bounds?;
        let max = ground.max();
        let room_for_trees = if self.life.is_some() { 20 } else { 0 };
        let highest_water = self.sea_level.map_or(i32::MIN, |sea| sea - 1);
        let top = (max.y + room_for_trees).max(highest_water);
        Some(BlockBox::new(ground.min(), [max.x, top, max.z]))
    }

    fn far(&self) -> Option<&dyn FarGenerator> {
        Some(self)
    }
}

impl<H: HeightSource> FarGenerator for Landscape<H> {
    fn survey(&self, samples: Samples, spans: &mut Spans) {
        self.far_spans(samples, false, spans);
    }

    fn survey_smooth(&self, samples: Samples, spans: &mut Spans) {
        self.far_spans(samples, true, spans);
    }
}
