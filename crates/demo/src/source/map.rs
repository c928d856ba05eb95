//! A heightmap as a source, in the proportions that the options ask for.

use std::path::Path;

use anyhow::Context;
use cuesta_formats::{Heightmap, MapSource, Source};
use cuesta_terrain::HeightField;

use super::Purpose;
use crate::{cli::Options, output::note};

/// The most blocks across a map whose size is chosen here. Trees are to be seen from the first view,
/// and `mesh` must be able to take a map whole.
const MAX_ACROSS_IN_VIEW: u32 = 131_072;
const MAX_ACROSS_WITH_LIFE: u32 = 24_576;
const MAX_ACROSS_IN_SCRIPTS: u32 = 4096;
/// A map with no stated spacing is stretched to at least this many blocks across.
const MIN_ACROSS: f64 = 256.0;
/// The height of such a map, as a share of its longer side.
const SENSIBLE_RELIEF: f64 = 0.18;

/// The flags that set a map's size.
#[derive(Clone, Copy, Default, PartialEq)]
struct Scale {
    block_size: Option<f64>,
    spacing: Option<f64>,
    height_scale: Option<f64>,
    height_range: Option<f64>,
}

pub(super) fn source(path: &Path, options: &Options, purpose: Purpose) -> anyhow::Result<Source> {
    let map = options.map.read(path)?;
    let scale = choose_scale(&map, options, purpose);
    let field = scale.build(map).with_context(|| path.display().to_string())?;
    let sea_level = options.map.sea_level;
    if scale.block_size.is_none() && !options.map.life {
        return Ok(Source::Heights(field, sea_level));
    }
    let mut source = MapSource::new(field);
    source.sea_level = sea_level;
    source.block_size = scale.block_size;
    source.life = options.map.life.then_some(options.world.seed);
    Ok(Source::Map(source))
}

/// What was given. If nothing was, a better scale is taken for a view and suggested for a script.
fn choose_scale(map: &Heightmap, options: &Options, purpose: Purpose) -> Scale {
    let given = Scale {
        block_size: options.map.block_size,
        spacing: options.map.spacing,
        height_scale: options.map.height_scale,
        height_range: options.map.height_range,
    };
    let max_across = match purpose {
        Purpose::View if options.map.life => MAX_ACROSS_WITH_LIFE,
        Purpose::View => MAX_ACROSS_IN_VIEW,
        Purpose::Script => MAX_ACROSS_IN_SCRIPTS,
    };
    let Some(better) = Scale::sensible(map, max_across) else { return given };
    let (flags, result) = (better.flags(), better.result());
    if given == Scale::default() && purpose == Purpose::View && !names_a_place(options) {
        note(&format!("using {flags}, for {result}"));
        return better;
    }
    if given.block_size.is_none() && (better.block_size.is_some() || given == Scale::default()) {
        note(&format!("{flags} would give this map {result}"));
    }
    given
}

/// Whether an option is in blocks, and so would mean something else at another scale.
fn names_a_place(options: &Options) -> bool {
    options.picture.eye.is_some()
        || options.picture.target.is_some()
        || options.map.sea_level.is_some()
        || options.world.distance.is_some()
}

impl Scale {
    /// `None` if a block for each sample and each unit of height is as good as any.
    fn sensible(map: &Heightmap, max_across: u32) -> Option<Self> {
        if map.is_picture() {
            return None;
        }
        if let Some(metres) = map.good_block_size(max_across) {
            return Some(Self { block_size: Some(metres), ..Self::default() });
        }
        let summary = map.summary();
        let relief = summary.max - summary.min;
        let across = map.size().into_iter().max()? as f64 - 1.0;
        let is_slab = summary.min > -1.5
            && summary.max < 1.5
            && map.values().iter().any(|value| value.fract().abs() > 0.0);
        let is_needle = relief > across.max(256.0);
        if relief == 0.0 || across == 0.0 || !(is_slab || is_needle) {
            return None;
        }
        let spacing = (MIN_ACROSS / across).round().max(1.0);
        // The highest point must stay in the world, however little the map rises.
        let steepest = 100_000.0 / summary.max.abs().max(summary.min.abs());
        let height_scale = (SENSIBLE_RELIEF * across * spacing / relief).min(steepest);
        Some(Self {
            spacing: Some(spacing).filter(|&blocks| blocks > 1.0),
            height_scale: format!("{height_scale:.1e}").parse().ok(),
            ..Self::default()
        })
    }

    fn flags(&self) -> String {
        let flags = [
            ("--block-size", self.block_size),
            ("--spacing", self.spacing),
            ("--height-scale", self.height_scale),
            ("--height-range", self.height_range),
        ];
        let given =
            flags.into_iter().filter_map(|(flag, value)| Some(format!("{flag} {}", value?)));
        given.collect::<Vec<_>>().join(" ")
    }

    fn result(&self) -> &'static str {
        if self.block_size.is_some() { "its true proportions" } else { "a sensible height" }
    }

    fn build(&self, map: Heightmap) -> anyhow::Result<HeightField> {
        if map.is_picture() && self.height_scale.is_some() {
            note("a picture's heights are set by --height-range, not --height-scale");
        }
        if !map.is_picture() && self.height_range.is_some() {
            note("this file's heights are set by --height-scale, not --height-range");
        }
        let height_scale = self.height_scale.unwrap_or(1.0);
        if let Some(metres) = self.block_size {
            let field = map.into_field(metres, height_scale);
            return field.with_context(|| format!("with {}", self.flags()))?.context(
                "it does not give its spacing and heights in metres, so --block-size cannot be \
                 used; set --spacing and --height-scale or --height-range instead",
            );
        }
        let width = map.size()[0];
        let heights = map.into_heights(height_scale, self.height_range.unwrap_or(255.0));
        HeightField::new(width, heights, self.spacing.unwrap_or(1.0))
            .context("with this --spacing, --height-scale and --height-range")
    }
}
