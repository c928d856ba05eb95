//! Far columns from real chunks, for a world that cannot survey itself.
//!
//! A world is read in *regions* of 4×4 columns of chunks. Each gives a *sheet* of far columns for every
//! level, and a far tile is pieced together from the sheets that it overlaps.
//!
//! ```text
//! stretches   where each column of blocks is solid or liquid
//! looks       the colours of blocks, and their means
//! scan        the sheet of level 1, from those two
//! halve       each further level, from the one before
//! sheet       the sheets of a region, and their bytes
//! job         reads a region, from its source or from a cache
//! view        sheets, or loaded chunks, as a `FarGenerator`
//! ```

mod halve;
mod job;
mod looks;
mod scan;
mod sheet;
mod stretches;
mod view;

pub(crate) use self::job::ColumnSource;
pub use self::{
    job::{SheetCache, SurveyJob, Surveyed},
    sheet::{Region, Sheet},
    view::{ChunkView, SheetView},
};
