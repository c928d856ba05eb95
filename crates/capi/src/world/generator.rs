//! A host's land, by callbacks.

use std::{
    ffi::{c_char, c_void},
    sync::Arc,
};

use cuesta_engine::{
    mesher::Simd,
    terrain::{HeightSource, Landscape},
    world::{
        AxisOrder, BlockBox, BlockId, Chunk, Column, ColumnPos, FarGenerator, Generated, Generator,
        GeneratorId, Registry, Samples, Tints, World,
    },
};

use super::{CuestaBox, CuestaPos};
use crate::{
    arguments::text,
    error::{Result, invalid},
};

/// The edge of a generator's chunk, in blocks.
pub const CUESTA_CHUNK_SIZE: u32 = 64;

/// What a CuestaFillChunk returns.
pub type CuestaGenerated = u32;
/// The blocks are written.
pub const CUESTA_GENERATED_READY: CuestaGenerated = 0;
/// They are on their way, as from a server. They are asked for again soon.
pub const CUESTA_GENERATED_NOT_YET: CuestaGenerated = 1;
/// They cannot be had for now. That is CUESTA_ERROR_TRY_AGAIN, and they are asked for again.
pub const CUESTA_GENERATED_FAILED: CuestaGenerated = 2;

/// Writes `heights[row * width + column]`, the height of the ground at x + column * spacing and z + row * spacing.
/// NaN is no ground.
pub type CuestaFillHeights = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        x: i64,
        z: i64,
        spacing: u32,
        width: u32,
        rows: u32,
        heights: *mut f32,
    ),
>;

/// Writes `blocks[x + 64 * (y + 64 * z)]` for the chunk whose lowest block is `origin`. They start as air. Their ids
/// are those of cuesta_world_find_block.
pub type CuestaFillChunk = Option<
    unsafe extern "C" fn(user: *mut c_void, origin: CuestaPos, blocks: *mut u16) -> CuestaGenerated,
>;

/// Your own land. Give one of the two callbacks.
///
/// A callback must give the same answer for the same place every time. It is called on several threads at once,
/// yours too, from the first call that needs blocks until the world is destroyed. It must not call Cuesta with
/// that world, throw, or jump out.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct CuestaGenerator {
    /// sizeof(CuestaGenerator)
    pub struct_size: usize,
    /// It is handed to the callback, and may be null.
    pub user: *mut c_void,
    /// It is saved with the edits, which then open over no other. Put in it all that changes the land, and a
    /// version. The seed is added to it.
    pub name: *const c_char,
    /// The box outside which there is nothing, or null for endless land.
    pub bounds: *const CuestaBox,
    /// Cuesta covers these heights with grass, rock, snow and a sea at y = 0, and draws them to the horizon.
    pub fill_heights: CuestaFillHeights,
    /// Any blocks at all. Far terrain is made from the chunks, so it costs what they do.
    pub fill_chunk: CuestaFillChunk,
    /// For fill_chunk: the height of the lowest chunk, counted in chunks.
    pub bottom_chunk: i32,
    /// For fill_chunk: how many there are in a column, from 1 to 256. Above them is air.
    pub chunk_count: u32,
    /// For fill_chunk: if not 0, all under them is rock, and otherwise air.
    pub has_bedrock: u32,
    /// For fill_heights: if not 0, the land gets forests, grass and caves.
    pub has_life: u32,
}

struct UserData(*mut c_void);

// SAFETY: the header says that callbacks are called on several threads at once.
unsafe impl Send for UserData {}
// SAFETY: as above.
unsafe impl Sync for UserData {}

impl CuestaGenerator {
    /// # Safety
    /// Its pointers and callbacks are as the header says.
    pub(super) unsafe fn world(self, registry: Registry, seed: u64) -> Result<World> {
        // SAFETY: the caller's promise.
        let (name, bounds) = unsafe { (text(self.name, "name")?, self.bounds.as_ref()) };
        let bounds = bounds.map(|&bounds| BlockBox::from(bounds));
        if bounds.is_some_and(|bounds| BlockBox::WORLD.union(bounds) != BlockBox::WORLD) {
            return Err(invalid(format!("`bounds` must be within {}", BlockBox::WORLD)));
        }
        let user = UserData(self.user);
        let generator: Box<dyn Generator> = match (self.fill_heights, self.fill_chunk) {
            (fill @ Some(_), None) => {
                let land = Landscape::new(Heights { fill, user, bounds }, &registry)?;
                match self.has_life {
                    0 => Box::new(land),
                    _ => Box::new(land.with_life(seed, &registry, Simd::detect())?),
                }
            }
            (None, fill @ Some(_)) => {
                let rock = registry.find("rock").filter(|_| self.has_bedrock != 0);
                Box::new(Chunks {
                    fill,
                    user,
                    bounds,
                    heights: self.heights()?,
                    below: rock.unwrap_or_default(),
                })
            }
            _ => return Err(invalid("give one of `fill_heights` and `fill_chunk`")),
        };
        let identity = GeneratorId::new(format!("{name} {seed}"), 1);
        Ok(World::generated(registry, Named { generator, identity }))
    }

    fn heights(&self) -> Result<std::ops::Range<i32>> {
        let [lowest, highest] =
            [BlockBox::WORLD.min(), BlockBox::WORLD.max()].map(|end| end.chunk().y);
        let end = self.bottom_chunk.saturating_add_unsigned(self.chunk_count);
        if !(1..=256).contains(&self.chunk_count) || self.bottom_chunk < lowest || end > highest + 1
        {
            return Err(invalid(format!(
                "a column must have 1 to 256 chunks, from {lowest} to {highest}"
            )));
        }
        Ok(self.bottom_chunk..end)
    }
}

struct Heights {
    fill: CuestaFillHeights,
    user: UserData,
    bounds: Option<BlockBox>,
}

impl HeightSource for Heights {
    fn fill(&self, samples: Samples, heights: &mut [f32]) {
        let Samples { origin: [x, z], spacing, size: [width, rows] } = samples;
        let heights = &mut heights[..samples.count()];
        heights.fill(f32::NAN);
        if let Some(fill) = self.fill {
            // SAFETY: the host's promise, and there is room for every sample.
            unsafe {
                fill(self.user.0, x, z, spacing, width as u32, rows as u32, heights.as_mut_ptr())
            };
        }
        let Some(bounds) = self.bounds else { return };
        for (row, heights) in samples.rows(heights) {
            for (column, height) in heights.iter_mut().enumerate() {
                let [x, z] = samples
                    .place(column, row)
                    .map(|at| at.clamp(i32::MIN.into(), i32::MAX.into()) as i32);
                let is_inside = bounds.contains([x, bounds.min().y, z]);
                *height = if is_inside {
                    height.clamp(bounds.min().y as f32, bounds.max().y as f32 + 1.0)
                } else {
                    f32::NAN
                };
            }
        }
    }

    fn bounds(&self) -> Option<BlockBox> {
        self.bounds
    }
}

struct Chunks {
    fill: CuestaFillChunk,
    user: UserData,
    bounds: Option<BlockBox>,
    heights: std::ops::Range<i32>,
    below: BlockId,
}

impl Generator for Chunks {
    fn generate(&self, _: ColumnPos) -> Column {
        Column::EMPTY
    }

    fn try_generate(&self, column: ColumnPos) -> Generated {
        let Some(fill) = self.fill else { return Generated::Ready(Column::EMPTY) };
        let mut blocks = vec![0u16; Chunk::VOLUME as usize];
        let mut chunks = Vec::new();
        for y in self.heights.clone() {
            let origin = column.chunk(y).origin().to_array().into();
            blocks.fill(0);
            // SAFETY: the host's promise, and there is room for a chunk.
            match unsafe { fill(self.user.0, origin, blocks.as_mut_ptr()) } {
                CUESTA_GENERATED_READY => {}
                CUESTA_GENERATED_NOT_YET => return Generated::NotYet,
                other => return Generated::Failed(format!("fill_chunk returned {other}").into()),
            }
            match Chunk::from_slice(&blocks, AxisOrder::Xyz) {
                Ok(chunk) => chunks.push(chunk),
                Err(error) => return Generated::Failed(error.into()),
            }
        }
        Generated::Ready(Column::from_chunks(self.below, self.heights.start, chunks))
    }

    fn bounds(&self) -> Option<BlockBox> {
        self.bounds
    }
}

/// Either of those, under the host's name for it.
struct Named {
    generator: Box<dyn Generator>,
    identity: GeneratorId,
}

impl Generator for Named {
    fn generate(&self, column: ColumnPos) -> Column {
        self.generator.generate(column)
    }

    fn try_generate(&self, column: ColumnPos) -> Generated {
        self.generator.try_generate(column)
    }

    fn bounds(&self) -> Option<BlockBox> {
        self.generator.bounds()
    }

    fn far(&self) -> Option<&dyn FarGenerator> {
        self.generator.far()
    }

    fn tints(&self) -> Option<Arc<dyn Tints>> {
        self.generator.tints()
    }

    fn identity(&self) -> Option<GeneratorId> {
        Some(self.identity.clone())
    }
}
