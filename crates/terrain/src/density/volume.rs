//! A generator from a density and a rule for its blocks.

use std::{fmt, ops::Range};

use cuesta_world::{
    BlockBox, BlockId, BlockPos, Column, ColumnPos, FarGenerator, Generator, GeneratorId, Registry,
    Samples, Span, Spans,
};

use super::solids::MAX_STEP;
use crate::{Density, TerrainError, error::in_range};

const MAX_HEIGHT: i32 = 8192;

/// A place in the ground, for which a [`Volume`]'s rule chooses the block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spot {
    /// Where it is.
    pub pos: BlockPos,
    /// The blocks of ground straight above it, as far as the next gap. At a surface it is 0.
    pub depth: u32,
    /// The height of that gap, of air or water, or `None` if there is no more ground above it.
    pub headroom: Option<u32>,
    /// How steep the surface over it is, in blocks up for each block along. It is the lesser of the drop to
    /// one side and the rise to another, so the rim of a cliff is level.
    pub slope: u32,
}

/// A [`Generator`] for land with overhangs, caves and floating islands. It is solid wherever a
/// [`Density`] is above zero, and a rule chooses each block. Far tiles come from the same two.
///
/// ```
/// use cuesta_terrain::{Spot, Volume};
/// use cuesta_world::{Registry, World};
///
/// let mut registry = Registry::standard();
/// let (grass, rock) = (registry.resolve("grass")?, registry.resolve("rock")?);
/// let ball = |x: f64, y: f64, z: f64| 40.0 - (x * x + y * y + z * z).sqrt();
/// let rule = move |spot: Spot| if spot.depth == 0 { grass } else { rock };
/// let volume = Volume::new(ball, -64..64, rule, &registry)?;
/// let world = World::generated(registry, volume);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Volume<D, R> {
    pub(super) density: D,
    pub(super) rule: R,
    pub(super) heights: Range<i32>,
    pub(super) step: u32,
    /// The colours of each block from afar, and last those of one that the registry lacks.
    pub(super) looks: Vec<Span>,
    pub(super) bedrock: BlockId,
    pub(super) sea: Sea,
    identity: Option<GeneratorId>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Sea {
    pub(super) level: i32,
    pub(super) liquid: BlockId,
}

impl<D: Density, R: Fn(Spot) -> BlockId + Send + Sync> Volume<D, R> {
    /// Endless land between two heights, with only air over and under it. The time that it takes to
    /// make goes with their distance. The registry must have all the blocks of the rule by now.
    ///
    /// # Errors
    /// If the heights are outside the world, or span less than 1 or more than 8,192 blocks.
    pub fn new(
        density: D,
        heights: Range<i32>,
        rule: R,
        registry: &Registry,
    ) -> Result<Self, TerrainError> {
        let (lowest, highest) = (BlockBox::WORLD.min().y, BlockBox::WORLD.max().y);
        in_range("the bottom", heights.start.into(), lowest.into(), highest.into())?;
        let limit = (heights.start + MAX_HEIGHT).min(highest + 1);
        in_range("the top", heights.end.into(), (heights.start + 1).into(), limit.into())?;
        let sea = Sea { level: heights.start, liquid: BlockId::AIR };
        let look = |id| Span::from_block(registry, BlockId(id), 0, 0);
        let known = (0..u16::MAX).take_while(|&id| registry.get(BlockId(id)).is_some());
        let looks = known.chain([u16::MAX]).map(look).collect();
        Ok(Self {
            density,
            rule,
            heights,
            step: 1,
            looks,
            bedrock: BlockId::AIR,
            sea,
            identity: None,
        })
    }

    /// Fills everything under the lowest height with a block.
    #[must_use]
    pub fn with_bedrock(self, bedrock: BlockId) -> Self {
        Self { bedrock, ..self }
    }

    /// Fills every gap from the lowest height up to `level` with a liquid, caves too. The level is
    /// kept within the heights.
    #[must_use]
    pub fn with_sea(self, level: i32, liquid: BlockId) -> Self {
        let level = level.clamp(self.heights.start, self.heights.end);
        Self { sea: Sea { level, liquid }, ..self }
    }

    /// Makes chunks sample the density only every so many blocks in y, from 1 to 16, and blend between. A
    /// smooth density then gives much the same land, several times faster.
    #[must_use]
    pub fn with_step(self, blocks: u32) -> Self {
        Self { step: blocks.clamp(1, MAX_STEP), ..self }
    }

    /// Names it, so that a save is never attached to other land: see [`Generator::identity`].
    #[must_use]
    pub fn with_identity(self, identity: GeneratorId) -> Self {
        Self { identity: Some(identity), ..self }
    }
}

impl<D: Density, R: Fn(Spot) -> BlockId + Send + Sync> Generator for Volume<D, R> {
    fn generate(&self, column: ColumnPos) -> Column {
        self.chunks(column)
    }

    fn far(&self) -> Option<&dyn FarGenerator> {
        Some(self)
    }

    fn identity(&self) -> Option<GeneratorId> {
        self.identity.clone()
    }
}

impl<D: Density, R: Fn(Spot) -> BlockId + Send + Sync> FarGenerator for Volume<D, R> {
    fn survey(&self, samples: Samples, spans: &mut Spans) {
        self.far_columns(samples, false, spans);
    }

    fn survey_smooth(&self, samples: Samples, spans: &mut Spans) {
        self.far_columns(samples, true, spans);
    }

    fn needs_lighting(&self) -> bool {
        true
    }
}

impl<D, R> fmt::Debug for Volume<D, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Volume").field("heights", &self.heights).finish_non_exhaustive()
    }
}
