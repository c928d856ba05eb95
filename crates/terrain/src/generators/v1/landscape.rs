//! Blocks under a height source: grass, soil and rock, with sand and water low down and snow high up.

use cuesta_mesher::Simd;
use cuesta_world::{
    BlockBox, BlockId, Column, ColumnPos, Face, FarGenerator, Generator, Registry, Samples, Span,
    Spans, Stack,
};

use crate::{HeightSource, Hills, TerrainError, error::block, life::Life};

/// A [`Generator`] that layers blocks under a [`HeightSource`], by depth, slope and height.
///
/// Ground of height h, rounded, is solid for y < h. In endless land, a height of NaN counts as 0.
#[derive(Clone, Debug)]
pub struct Landscape<H> {
    heights: H,
    bounds: Option<BlockBox>,
    sea_level: Option<i32>,
    /// The heights over which grass gives way to rock, and then rock to snow.
    foot: f32,
    snow_line: f32,
    life: Option<Life>,
    pub(crate) grass: Material,
    soil: Material,
    rock: Material,
    sand: Material,
    snow: Material,
    water: Material,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Material {
    pub(crate) block: BlockId,
    /// Its mean colour from above and then from the side, as sRGB bytes with room to multiply.
    pub(crate) colors: [u16; 8],
}

impl Material {
    pub(crate) fn new(registry: &Registry, name: &'static str) -> Result<Self, TerrainError> {
        let block = block(registry, name)?;
        let colors =
            [Face::PosY, Face::PosX].map(|face| registry.mean_color(block, face).map(u16::from));
        Ok(Self { block, colors: bytemuck::cast(colors) })
    }
}

/// The ground at each sample of a grid, and the odds of each surface there. Snow, rock and sand are
/// tried in turn, and what is left is grass.
///
/// Near by, dice decide each block, which frays the borders. Far away the colours are mixed by the
/// same odds, so a far column is the mean of the blocks that it stands for.
pub(crate) struct Spots {
    /// NaN where there is no ground.
    pub(crate) heights: Vec<f32>,
    /// Out of 256: snow, rock, sand, and how much of a step's side is its top block.
    pub(crate) odds: [Vec<i32>; 4],
}

/// From 0 at `from` to 1 at `to`.
#[inline]
pub(crate) fn share(value: f32, from: f32, to: f32) -> f32 {
    ((value - from) * (1.0 / (to - from))).clamp(0.0, 1.0)
}

/// A share in 256ths. Adding 2²³ leaves a small whole number in a float's low bits.
#[inline]
pub(crate) fn out_of_256(share: f32) -> i32 {
    (256.0 * share + 8_388_608.0).to_bits() as i32 & 511
}

/// `share` 256ths of the way from `a` to `b`.
#[inline]
pub(crate) fn mix(a: [u16; 8], b: [u16; 8], share: i32) -> [u16; 8] {
    let mut mixed = [0; 8];
    for i in 0..8 {
        mixed[i] = (a[i] * (256 - share as u16) + b[i] * share as u16 + 128) >> 8;
    }
    mixed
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
        let (foot, snow_line) = bounds.map_or((0.0, 1050.0), |bounds| {
            (
                bounds.min().y as f32,
                bounds.min().y as f32 + (0.72 * bounds.size()[1] as f32).max(200.0),
            )
        });
        Ok(Self {
            heights,
            bounds,
            sea_level: bounds.is_none().then_some(0),
            life: None,
            foot,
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

    /// Moves the sea's surface, or with `None` drains it and its beaches.
    #[must_use]
    pub fn with_sea_level(self, sea_level: Option<i32>) -> Self {
        let world = BlockBox::WORLD;
        Self { sea_level: sea_level.map(|y| y.clamp(world.min().y, world.max().y)), ..self }
    }

    /// The loop here has no branch, so that it vectorises.
    pub(crate) fn spots(&self, samples: Samples) -> Spots {
        let (ringed, width) = (samples.grown(), samples.size[0]);
        let mut ring = vec![0.0; ringed.count()];
        self.heights.fill(ringed, &mut ring);
        let no_ground = if self.bounds.is_none() { 0.0 } else { f32::NAN };
        ring.iter_mut().for_each(|h| *h = if h.is_nan() { no_ground } else { h.clamp(-1e6, 1e6) });

        let (per_rise, per_altitude) =
            (0.5 / samples.spacing as f32, 1.0 / (self.snow_line - self.foot));
        let sea = self.sea();
        // A wide column hides some roughness, so its slope stands for a wider range of them.
        let doubt = 0.1 + 0.025 * samples.spacing.max(1).ilog2().min(6) as f32;
        let mut spots = Spots {
            heights: vec![0.0; samples.count()],
            odds: [(); 4].map(|()| vec![0; samples.count()]),
        };
        for (row, heights) in samples.rows(&mut spots.heights) {
            let line = |x: usize, z: usize| &ring[(row + z) * (width + 2) + x..][..width];
            let (here, west, east, north, south) =
                (line(1, 1), line(0, 1), line(2, 1), line(1, 0), line(1, 2));
            let [snow, rock, sand, crust] =
                spots.odds.each_mut().map(|odds| &mut odds[row * width..][..width]);
            heights.copy_from_slice(here);
            for i in 0..width {
                let (x, z) = (east[i] - west[i], south[i] - north[i]);
                let slope = (x * x + z * z).sqrt() * per_rise;
                // The edge of the land counts as level.
                let slope = if slope.is_nan() { 0.0 } else { slope };
                let (altitude, depth) = ((here[i] - self.foot) * per_altitude, sea - here[i]);
                let (bare, sunk) = (
                    share(slope + 1.15 * altitude * altitude, 1.0 - doubt, 1.0 + doubt),
                    share(depth, 3.0, 22.0),
                );
                snow[i] = out_of_256(
                    share(altitude - 0.3 * slope, 0.62, 0.72)
                        * share(slope, 1.25 + doubt, 1.25 - doubt),
                );
                rock[i] = out_of_256(if bare > sunk { bare } else { sunk });
                sand[i] = out_of_256(share(depth, -2.2, -1.4));
                crust[i] = out_of_256(share(slope, 3.0, 1.0));
            }
        }
        spots
    }
}

impl<H: HeightSource> Landscape<H> {
    /// What lies under everything.
    pub(crate) fn below(&self) -> BlockId {
        if self.bounds.is_some() { BlockId::AIR } else { self.rock.block }
    }

    pub(crate) fn sea(&self) -> f32 {
        self.sea_level.map_or(-1e9, |sea| sea as f32)
    }

    /// The top of each layer at a spot, from the bottom up, or `None` where there is no ground.
    #[inline]
    pub(crate) fn layers(
        &self,
        spots: &Spots,
        at: usize,
        [x, z]: [i64; 2],
    ) -> Option<[(i32, BlockId); 4]> {
        let top = Span::round(Some(spots.heights[at]).filter(|height| !height.is_nan())?);
        let (dice, rock) = (crate::fbm::split_mix(&mut ((x << 32 ^ z) as u64)), self.rock.block);
        let rolls = |die: usize| i32::from((dice >> (8 * die)) as u8) < spots.odds[die][at];
        let (under, surface) = match () {
            () if rolls(0) => (rock, self.snow.block),
            () if rolls(1) => (rock, rock),
            () if rolls(2) => (self.sand.block, self.sand.block),
            () => (self.soil.block, self.grass.block),
        };
        let floor = self.bounds.map_or(i32::MIN, |bounds| bounds.min().y);
        Some([(floor, BlockId::AIR), (top - 4, rock), (top - 1, under), (top, surface)])
    }

    #[inline]
    pub(crate) fn flood(&self, stack: &mut Stack) {
        stack.up_to(self.sea_level.unwrap_or(i32::MIN), self.water.block);
    }

    /// The mean colours of the blocks at a spot, whose grass is `turf`.
    #[inline]
    pub(crate) fn ground_colors(&self, spots: &Spots, at: usize, turf: [u16; 8]) -> [u16; 8] {
        let [snow, rock, sand, crust] = spots.odds.each_ref().map(|odds| odds[at]);
        let low = mix(mix(turf, self.sand.colors, sand), self.rock.colors, rock);
        if snow == 0 {
            return low;
        }
        // A step of more than one block shows the rock under its snow.
        let mut steep_snow = self.snow.colors;
        steep_snow[4..].copy_from_slice(&self.rock.colors[4..]);
        mix(low, mix(steep_snow, self.snow.colors, crust), snow)
    }

    /// Adds the ground of a far column, and the sea over it.
    #[inline]
    pub(crate) fn push_ground(&self, spans: &mut Spans, top: f32, colors: [u16; 8]) {
        if !top.is_nan() {
            let floor = self.bounds.map_or(f32::NEG_INFINITY, |bounds| bounds.min().y as f32);
            spans.push(Span { bottom: floor, ..solid(top, colors) });
        }
        if top < self.sea() {
            let mut water = Span { bottom: top, ..solid(self.sea(), self.water.colors) };
            water.color[3] = self.water.colors[3] as u8;
            spans.push(water);
        }
    }

    fn survey_as(&self, samples: Samples, is_smooth: bool, spans: &mut Spans) {
        if let Some(life) = &self.life {
            return life.survey(self, samples, is_smooth, spans);
        }
        let spots = self.spots(samples);
        for (at, &height) in spots.heights.iter().enumerate() {
            self.push_ground(spans, height, self.ground_colors(&spots, at, self.grass.colors));
            spans.end_column();
        }
    }
}

#[inline]
pub(crate) fn solid(top: f32, colors: [u16; 8]) -> Span {
    let [r, g, b, _, side_r, side_g, side_b, _] = colors;
    Span {
        bottom: 0.0,
        top,
        color: [r as u8, g as u8, b as u8, 255],
        side_color: [side_r as u8, side_g as u8, side_b as u8],
    }
}

impl Landscape<Hills> {
    /// The default world of a seed: [`Hills`], with life on them.
    ///
    /// # Errors
    /// If the registry lacks a block of the default pack.
    pub fn hills(seed: u64, registry: &Registry) -> Result<Self, TerrainError> {
        Self::new(Hills::new(seed, Simd::detect()), registry)?.with_life(
            seed,
            registry,
            Simd::detect(),
        )
    }
}

impl<H: HeightSource> Generator for Landscape<H> {
    fn generate(&self, column: ColumnPos) -> Column {
        let samples = Samples {
            origin: [column.x, column.z].map(|c| i64::from(c) * 64),
            spacing: 1,
            size: [64; 2],
        };
        if let Some(life) = &self.life {
            return life.generate(self, samples);
        }
        let spots = self.spots(samples);
        Column::from_stacks(self.below(), |x, z, stack| {
            let (x, z) = (usize::from(x), usize::from(z));
            if let Some(layers) = self.layers(&spots, 64 * z + x, samples.place(x, z)) {
                self.flood(
                    layers.into_iter().fold(stack, |stack, (top, block)| stack.up_to(top, block)),
                );
            }
        })
    }

    fn bounds(&self) -> Option<BlockBox> {
        let (low, high) = self.bounds.map(|bounds| (bounds.min(), bounds.max()))?;
        let trees = if self.life.is_some() { 20 } else { 0 };
        Some(BlockBox::new(
            low,
            [high.x, (high.y + trees).max(self.sea_level.map_or(i32::MIN, |sea| sea - 1)), high.z],
        ))
    }

    fn far(&self) -> Option<&dyn FarGenerator> {
        Some(self)
    }
}

impl<H: HeightSource> FarGenerator for Landscape<H> {
    fn survey(&self, samples: Samples, spans: &mut Spans) {
        self.survey_as(samples, false, spans);
    }

    fn survey_smooth(&self, samples: Samples, spans: &mut Spans) {
        self.survey_as(samples, true, spans);
    }
}
