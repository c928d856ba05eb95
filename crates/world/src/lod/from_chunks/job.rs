//! Reads one region, on any thread, and makes its sheets.
//!
//! A region that has no edits and whose source stamps its columns is kept in a cache, under a hash of those
//! stamps. So nothing is ever found there that is out of date, and nothing need be removed for that.

use std::{
    fmt,
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

use super::{
    looks::{Look, Looks},
    scan::ColumnScan,
    sheet::{Region, Sheet},
};
use crate::{
    Column, ColumnPos, Damage, Loader, Registry, StoreError, Tints,
    persist::{
        loader::StoredEdits,
        record::{Reader, Writer},
        store::{self, or_damage},
    },
    source::tints,
};

/// Raise it when the same chunks come to give other sheets, or the bytes of those change.
const VERSION: u32 = 1;

/// Keeps lists of byte strings under numbers. It may lose any, but never returns other bytes.
pub trait SheetCache: Send + Sync {
    /// The first `count` of a list, if it has so many.
    fn read(&self, key: u64, count: usize) -> Option<Vec<Vec<u8>>>;
    /// Replaces a list.
    fn write(&self, key: u64, parts: &[Vec<u8>]);
}

/// Where a job gets one column from.
pub(crate) enum ColumnSource {
    /// The world has it, with any edits.
    Loaded { column: Column, is_generated: bool, is_edited: bool },
    /// The generator makes it. Its edits are these if they are in memory, and else may be in the store.
    Unloaded { edits: Option<StoredEdits>, may_be_stored: bool },
}

/// The work of making a region's sheets, frozen at one moment.
pub struct SurveyJob {
    /// What it reads.
    pub region: Region,
    pub(crate) loader: Loader,
    pub(crate) tints: Option<Arc<dyn Tints>>,
    pub(crate) columns: [ColumnSource; 16],
}

/// What a [`SurveyJob`] has made.
#[derive(Debug, Default)]
pub struct Surveyed {
    /// From the level that was asked for to the coarsest.
    pub sheets: Vec<Sheet>,
    /// The columns whose source is damaged. They are left empty.
    pub damage: Vec<Damage>,
}

impl SurveyJob {
    /// Makes the sheets from a level on. Those of level 1 are three quarters of the whole and are needed only
    /// near a viewer, so they alone are not cached until they are wanted. `take_a_break` is called after each column.
    ///
    /// # Errors
    /// If the source or the store fails for now.
    pub fn run(
        self,
        level: u8,
        cache: Option<&dyn SheetCache>,
        take_a_break: impl FnMut(),
    ) -> Result<Surveyed, StoreError> {
        let cached = match cache {
            Some(cache) => self.cache_key()?.map(|key| (cache, key)),
            None => None,
        };
        let count = usize::from(Sheet::MAX_LEVEL - level) + 2;
        let found = cached.and_then(|(cache, key)| cache.read(key, count));
        if let Some(sheets) = found.and_then(|parts| unpack(&parts, &self.loader.registry)) {
            return Ok(Surveyed { sheets, damage: Vec::new() });
        }

        let mut reading = Reading { registry: self.loader.registry.clone(), ..Reading::default() };
        let mut sheets = vec![reading.scan(self, level > 1, cached.is_some(), take_a_break)?];
        while let Some(last) = sheets.last().filter(|last| last.level() < Sheet::MAX_LEVEL) {
            let mut half = Sheet::new(last.level() + 1);
            last.halve_into(&mut half);
            sheets.push(half);
        }
        if let Some((cache, key)) = cached.filter(|_| reading.damage.is_empty()) {
            cache.write(key, &reading.pack(&sheets));
        }
        sheets.retain(|sheet| sheet.level() >= level);
        sheets.iter_mut().for_each(Sheet::shrink_to_fit);
        Ok(Surveyed { sheets, damage: reading.damage })
    }

    /// `None` if it has edits, or a column has no stamp.
    fn cache_key(&self) -> Result<Option<u64>, StoreError> {
        let Some(generator) = &self.loader.generator else { return Ok(None) };
        let mut hasher = DefaultHasher::new();
        (VERSION, self.region, generator.identity().map(|it| (it.name, it.version)))
            .hash(&mut hasher);
        for (pos, source) in self.region.columns().into_iter().zip(&self.columns) {
            let (is_generated, is_edited) = match source {
                &ColumnSource::Loaded { is_generated, is_edited, .. } => (is_generated, is_edited),
                ColumnSource::Unloaded { edits, may_be_stored } => {
                    (true, edits.is_some() || *may_be_stored && self.is_stored(pos)?)
                }
            };
            match is_generated.then(|| generator.stamp(pos)) {
                Some(None) => return Ok(None),
                _ if is_edited => return Ok(None),
                stamp => stamp.hash(&mut hasher),
            }
        }
        Ok(Some(hasher.finish()))
    }

    fn is_stored(&self, pos: ColumnPos) -> Result<bool, StoreError> {
        let Some(store) = &self.loader.store else { return Ok(false) };
        Ok(!or_damage(store.keys(&store::chunks_of(pos)))?.is_ok_and(|keys| keys.is_empty()))
    }
}

impl fmt::Debug for SurveyJob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SurveyJob").field("region", &self.region).finish_non_exhaustive()
    }
}

#[derive(Default)]
struct Reading {
    /// The world's, with the blocks that the source and the edits have named.
    registry: Registry,
    looks: Looks,
    damage: Vec<Damage>,
}

impl Reading {
    /// The sheet of level 1, or of level 2 if it `is_halved`. One that is for the cache is all read afresh, since a loaded column may be
    /// older than its stamp.
    fn scan(
        &mut self,
        job: SurveyJob,
        is_halved: bool,
        is_for_cache: bool,
        mut take_a_break: impl FnMut(),
    ) -> Result<Sheet, StoreError> {
        let [mut fine, mut half] = [1, 2].map(Sheet::new);
        let mut failure: Option<StoreError> = None;
        for (pos, source) in job.region.columns().into_iter().zip(job.columns) {
            let column = match source {
                ColumnSource::Loaded { column, is_generated, .. }
                    if !(is_generated && is_for_cache) =>
                {
                    Ok(column)
                }
                ColumnSource::Loaded { .. } => self.load(&job.loader, pos, None, false),
                ColumnSource::Unloaded { edits, may_be_stored } => {
                    self.load(&job.loader, pos, edits, may_be_stored)
                }
            };
            match column {
                Ok(column) if failure.is_none() => {
                    let tints = job.tints.as_deref().map(|tints| tints::sample_within(tints, pos));
                    ColumnScan::new(&column, &self.registry, tints, &mut self.looks)
                        .add_to(&mut fine);
                    if is_halved {
                        fine.halve_into(&mut half);
                        fine.clear();
                    }
                }
                // The rest are asked for all the same, so that a server can send for them at once.
                Err(error) if failure.as_ref().is_none_or(StoreError::is_late) => {
                    failure = Some(error)
                }
                _ => {}
            }
            take_a_break();
        }
        failure.map_or(Ok(if is_halved { half } else { fine }), Err)
    }

    fn load(
        &mut self,
        loader: &Loader,
        pos: ColumnPos,
        edits: Option<StoredEdits>,
        may_be_stored: bool,
    ) -> Result<Column, StoreError> {
        let mut column = match or_damage(loader.generate_into(pos, &mut self.registry))? {
            Ok(column) => column,
            Err(cause) => {
                self.damage.push(Damage { region: pos.blocks(), cause });
                return Ok(Column::EMPTY);
            }
        };
        let edits = match edits {
            None if may_be_stored => loader.read_edits(pos, &column)?,
            edits => edits.unwrap_or_default(),
        };
        edits.lay_over(pos, &mut column, &mut self.registry);
        Ok(column)
    }

    /// First the name and a hash of the look of each block that is in them, then the sheets, coarsest first.
    fn pack(&self, sheets: &[Sheet]) -> Vec<Vec<u8>> {
        let mut looks = Writer::default();
        for (block, look) in self.looks.used() {
            looks.text(self.registry.get(block).map_or("", |block| block.name()));
            looks.word(hash_of(look));
        }
        let sheets = sheets.iter().rev().map(Sheet::to_bytes);
        [looks.finish_for_memory(&self.registry)].into_iter().chain(sheets).collect()
    }
}

fn hash_of(look: Look) -> u64 {
    let mut hasher = DefaultHasher::new();
    look.hash(&mut hasher);
    hasher.finish()
}

/// `None` if a block looks different now. One that the source has not named yet is taken to look the same.
fn unpack(parts: &[Vec<u8>], registry: &Registry) -> Option<Vec<Sheet>> {
    let (looks, sheets) = parts.split_first()?;
    let mut looks = Reader::new(looks, 1 << 20, registry).ok()?;
    while !looks.is_at_end() {
        let block = registry.find(looks.text().ok()?);
        let hash = looks.word().ok()?;
        if block.is_some_and(|block| hash_of(Look::of(registry, block)) != hash) {
            return None;
        }
    }
    let sheets = sheets.iter().enumerate().rev();
    sheets.map(|(index, bytes)| Sheet::from_bytes(Sheet::MAX_LEVEL - index as u8, bytes)).collect()
}
