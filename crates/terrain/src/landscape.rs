//! Blocks under a height source: grass, soil and rock, with sand and water low down and snow high up.

use cuesta_world::{
    BlockBox, BlockId, Column, ColumnPos, Face, FarGenerator, Generator, Registry, Samples, Span,
    Spans, glam::Vec4,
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
    /// Mean colours. They are the squares of sRGB bytes, which mix nearly as light does.
    top: Vec4,
    side: Vec4,
}

/// The chance of each surface at a spot. Each is tried in turn, and what is left is grass.
///
/// Near by, dice decide each block, which frays the borders. Far away the colours are mixed by the
/// same odds, so a far column is the mean of the blocks that it stands for.
struct Odds {
    snow: f32,
    rock: f32,
    sand: f32,
}

fn share(value: f32, from: f32, to: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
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
            let [top, side] = [Face::PosY, Face::PosX]
                .map(|face| Vec4::from(registry.mean_color(block, face).map(f32::from)));
            Ok::<_, TerrainError>(Material { block, top: top * top, side: side * side })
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

    /// Gives the height, slope and odds at a column and row of the samples, if there is ground.
    #[inline]
    fn spots(&self, samples: Samples) -> impl Fn(usize, usize) -> Option<(f32, f32, Odds)> {
        let ringed = samples.grown();
        let (mut heights, width) = (vec![0.0; ringed.count()], ringed.size[0]);
        self.heights.fill(ringed, &mut heights);
        let per_rise = 0.5 / samples.spacing as f32;
        // A wide column hides some roughness, so its slope stands for a wider range of them.
        let doubt = 0.1 + 0.025 * samples.spacing.max(1).ilog2().min(6) as f32;

        move |column, row| {
            let at = (row + 1) * width + column + 1;
            let height = match heights[at] {
                height if !height.is_nan() => height.clamp(-1e6, 1e6),
                _ if self.bounds.is_none() => 0.0,
                _ => return None,
            };
            let (x, z) =
                (heights[at + 1] - heights[at - 1], heights[at + width] - heights[at - width]);
            // At the edge of the land, this turns NaN into 0.
            let slope = ((x * x + z * z).sqrt() * per_rise).max(0.0).min(1e3);
            let altitude = (height - self.foot) / (self.snow_line - self.foot);
            let depth = self.sea_level.map_or(f32::MIN, |sea| sea as f32 - height);
            let odds = Odds {
                snow: share(altitude - 0.3 * slope, 0.62, 0.72)
                    * share(slope, 1.25 + doubt, 1.25 - doubt),
                rock: share(slope + 1.15 * altitude * altitude, 1.0 - doubt, 1.0 + doubt)
                    .max(share(depth, 3.0, 22.0)),
                sand: share(depth, -2.2, -1.4),
            };
            Some((height, slope, odds))
        }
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
                let Some((height, _, odds)) = spots(x.into(), z.into()) else { return };
                let [x, z] = samples.place(x.into(), z.into());
                let dice = crate::fbm::split_mix(&mut ((x << 32 ^ z) as u64));
                let rolls =
                    |die: u32, odds: f32| f32::from((dice >> (8 * die)) as u8) < 256.0 * odds;
                let (under, surface) = match () {
                    () if rolls(0, odds.snow) => (rock, self.snow.block),
                    () if rolls(1, odds.rock) => (rock, rock),
                    () if rolls(2, odds.sand) => (self.sand.block, self.sand.block),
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
        let bytes = |color: Vec4| color.to_array().map(|square| (square.sqrt() + 0.5) as u8);
        let span = |bottom, top, color, side| {
            let [r, g, b, _] = bytes(side);
            Span { bottom, top, color: bytes(color), side_color: [r, g, b] }
        };
        let (spots, floor) =
            (self.spots(samples), self.bounds.map_or(f32::NEG_INFINITY, |b| b.min().y as f32));
        let water = span(0.0, 0.0, self.water.top, self.water.side);
        for (row, column) in (0..samples.size[1])
            .flat_map(|row| (0..samples.size[0]).map(move |column| (row, column)))
        {
            if let Some((height, slope, odds)) = spots(column, row) {
                let mix = |grass: Vec4, sand, rock, snow| {
                    grass.lerp(sand, odds.sand).lerp(rock, odds.rock).lerp(snow, odds.snow)
                };
                let top = mix(self.grass.top, self.sand.top, self.rock.top, self.snow.top);
                // A step of more than one block shows what is under the surface.
                let snowy = self.rock.side.lerp(self.snow.side, 1.0 / slope.max(1.0));
                spans.push(span(
                    floor,
                    height,
                    top,
                    mix(self.grass.side, self.sand.side, self.rock.side, snowy),
                ));
                if let Some(sea) = self.sea_level.map(|sea| sea as f32).filter(|&sea| height < sea)
                {
                    spans.push(Span { bottom: height, top: sea, ..water });
                }
            }
            spans.end_column();
        }
    }
}
