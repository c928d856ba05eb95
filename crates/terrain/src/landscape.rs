//! Blocks under a height source: grass, soil and rock, with sand and water low down and snow high up.

use cuesta_world::{
    BlockBox, BlockId, Column, ColumnPos, Face, FarGenerator, Generator, Registry, Samples, Span,
    Spans,
};

use crate::{HeightSource, TerrainError, error::block};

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
    grass: Material,
    soil: Material,
    rock: Material,
    sand: Material,
    snow: Material,
    water: Material,
}

#[derive(Clone, Copy, Debug)]
struct Material {
    block: BlockId,
    /// Its mean colour from above and then from the side, as sRGB bytes with room to multiply.
    colors: [u16; 8],
}

/// The ground at each sample of a grid, and the odds of each surface there. Snow, rock and sand are
/// tried in turn, and what is left is grass.
///
/// Near by, dice decide each block, which frays the borders. Far away the colours are mixed by the
/// same odds, so a far column is the mean of the blocks that it stands for.
struct Spots {
    /// NaN where there is no ground.
    heights: Vec<f32>,
    /// Out of 256: snow, rock, sand, and how much of a step's side is its top block.
    odds: [Vec<i32>; 4],
}

/// From 0 at `from` to 1 at `to`.
#[inline]
fn share(value: f32, from: f32, to: f32) -> f32 {
    ((value - from) * (1.0 / (to - from))).clamp(0.0, 1.0)
}

/// `share` 256ths of the way from `a` to `b`.
#[inline]
fn mix(a: [u16; 8], b: [u16; 8], share: i32) -> [u16; 8] {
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
        let material = |name| {
            let block = block(registry, name)?;
            let colors = [Face::PosY, Face::PosX]
                .map(|face| registry.mean_color(block, face).map(u16::from));
            Ok::<_, TerrainError>(Material { block, colors: bytemuck::cast(colors) })
        };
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

    /// Moves the sea's surface, or with `None` drains it and its beaches.
    #[must_use]
    pub fn with_sea_level(self, sea_level: Option<i32>) -> Self {
        let world = BlockBox::WORLD;
        Self { sea_level: sea_level.map(|y| y.clamp(world.min().y, world.max().y)), ..self }
    }

    /// The loop here has no branch, so that it vectorises.
    fn spots(&self, samples: Samples) -> Spots {
        let (ringed, width) = (samples.grown(), samples.size[0]);
        let mut ring = vec![0.0; ringed.count()];
        self.heights.fill(ringed, &mut ring);
        let no_ground = if self.bounds.is_none() { 0.0 } else { f32::NAN };
        ring.iter_mut().for_each(|h| *h = if h.is_nan() { no_ground } else { h.clamp(-1e6, 1e6) });

        let (per_rise, per_altitude) =
            (0.5 / samples.spacing as f32, 1.0 / (self.snow_line - self.foot));
        let sea = self.sea_level.map_or(-1e9, |sea| sea as f32);
        // A wide column hides some roughness, so its slope stands for a wider range of them.
        let doubt = 0.1 + 0.025 * samples.spacing.max(1).ilog2().min(6) as f32;
        // Adding 2²³ leaves a small whole number in a float's low bits.
        let out_of_256 = |share: f32| (256.0 * share + 8_388_608.0).to_bits() as i32 & 511;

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

impl<H: HeightSource> Generator for Landscape<H> {
    fn generate(&self, column: ColumnPos) -> Column {
        let samples = Samples {
            origin: [column.x, column.z].map(|c| i64::from(c) * 64),
            spacing: 1,
            size: [64; 2],
        };
        let (spots, rock) = (self.spots(samples), self.rock.block);
        Column::from_stacks(
            if self.bounds.is_some() { BlockId::AIR } else { rock },
            |x, z, stack| {
                let at = 64 * usize::from(z) + usize::from(x);
                let height = spots.heights[at];
                if height.is_nan() {
                    return;
                }
                let [x, z] = samples.place(x.into(), z.into());
                let dice = crate::fbm::split_mix(&mut ((x << 32 ^ z) as u64));
                let rolls = |die: usize| i32::from((dice >> (8 * die)) as u8) < spots.odds[die][at];
                let (under, surface) = match () {
                    () if rolls(0) => (rock, self.snow.block),
                    () if rolls(1) => (rock, rock),
                    () if rolls(2) => (self.sand.block, self.sand.block),
                    () => (self.soil.block, self.grass.block),
                };
                if let Some(bounds) = self.bounds {
                    stack.up_to(bounds.min().y, BlockId::AIR);
                }
                let top = Span::round(height);
                stack.up_to(top - 4, rock).up_to(top - 1, under).up_to(top, surface);
                if let Some(sea) = self.sea_level {
                    stack.up_to(sea, self.water.block);
                }
            },
        )
    }

    fn bounds(&self) -> Option<BlockBox> {
        let flooded = |bounds: BlockBox, sea: i32| {
            let (low, high) = (bounds.min(), bounds.max());
            BlockBox::new(low, [high.x, high.y.max(sea - 1), high.z])
        };
        self.bounds.map(|bounds| self.sea_level.map_or(bounds, |sea| flooded(bounds, sea)))
    }

    fn far(&self) -> Option<&dyn FarGenerator> {
        Some(self)
    }
}

impl<H: HeightSource> FarGenerator for Landscape<H> {
    fn survey(&self, samples: Samples, spans: &mut Spans) {
        let span = |bottom, top, colors: [u16; 8]| {
            let [r, g, b, alpha, side_r, side_g, side_b, _] = colors;
            Span {
                bottom,
                top,
                color: [r as u8, g as u8, b as u8, alpha as u8],
                side_color: [side_r as u8, side_g as u8, side_b as u8],
            }
        };
        let Spots { heights, odds: [snow, rock, sand, crust] } = self.spots(samples);
        let floor = self.bounds.map_or(f32::NEG_INFINITY, |bounds| bounds.min().y as f32);
        let sea = self.sea_level.map_or(f32::NEG_INFINITY, |sea| sea as f32);
        // A step of more than one block shows the rock under its snow.
        let mut steep_snow = self.snow.colors;
        steep_snow[4..].copy_from_slice(&self.rock.colors[4..]);
        let (water, mut ground, mut last_odds) =
            (span(0.0, sea, self.water.colors), span(floor, 0.0, [0; 8]), -1);
        for (i, &height) in heights.iter().enumerate() {
            // Meadows and sea floors have the same odds for long stretches.
            let odds = i64::from(sand[i] | rock[i] << 9 | snow[i] << 18)
                | i64::from(snow[i].min(1) * crust[i]) << 27;
            if std::mem::replace(&mut last_odds, odds) != odds {
                let low = mix(
                    mix(self.grass.colors, self.sand.colors, sand[i]),
                    self.rock.colors,
                    rock[i],
                );
                ground = span(
                    floor,
                    0.0,
                    mix(low, mix(steep_snow, self.snow.colors, crust[i]), snow[i]),
                );
            }
            if !height.is_nan() {
                spans.push(Span { top: height, ..ground });
            }
            if height < sea {
                spans.push(Span { bottom: height, ..water });
            }
            spans.end_column();
        }
    }
}
