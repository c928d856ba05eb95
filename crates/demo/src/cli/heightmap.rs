//! The options that say how to read a heightmap, and the source that it makes.

use std::path::Path;

use anyhow::{Context, anyhow};
use clap::{ValueEnum, builder::BoolishValueParser};
use cuesta_formats::{Encoding, FileError, Heightmap, HeightmapError, HeightmapOptions, Source};
use cuesta_terrain::{HeightField, HeightSource};
use cuesta_world::BlockBox;

use crate::{
    cli::{finite, size},
    output::note,
};

#[derive(clap::Args)]
#[command(next_help_heading = "Heightmaps")]
pub(crate) struct MapOptions {
    /// Blocks for each unit of a number, RAW or elevation file
    #[arg(long, global = true, value_name = "K", default_value = "1", allow_hyphen_values = true, value_parser = finite)]
    height_scale: f64,
    /// The height of white in a plain picture
    #[arg(long, global = true, value_name = "BLOCKS", default_value = "255", allow_hyphen_values = true, value_parser = finite)]
    height_range: f64,
    /// How a colour picture holds heights
    #[arg(long, global = true, value_enum, ignore_case = true)]
    encoding: Option<EncodingChoice>,
    /// The size of a headerless file that is not square
    #[arg(long, global = true, value_name = "WxH", value_parser = size)]
    raw_size: Option<[u32; 2]>,
    /// Whether a table's first row of numbers labels the columns [default: worked out]
    #[arg(long, global = true, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    header: Option<bool>,
    /// Whether a table's first column labels the rows [default: worked out]
    #[arg(long, global = true, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    index_column: Option<bool>,
    /// The distance between samples, 1 to 4096
    #[arg(long, global = true, value_name = "BLOCKS", default_value = "1", allow_hyphen_values = true, value_parser = finite)]
    spacing: f64,
    /// Flood the map up to this height
    #[arg(long, global = true, value_name = "Y", allow_hyphen_values = true, value_parser = clap::value_parser!(i32).range(-131_072..131_072))]
    sea_level: Option<i32>,
}

#[derive(Clone, Copy, ValueEnum)]
enum EncodingChoice {
    Brightness,
    Terrarium,
    Mapbox,
}

impl MapOptions {
    pub(crate) fn read(&self, path: &Path) -> anyhow::Result<Heightmap> {
        let mut options = HeightmapOptions::default();
        options.raw_size = self.raw_size;
        options.header = self.header;
        options.index_column = self.index_column;
        options.encoding = self.encoding.map(|choice| match choice {
            EncodingChoice::Brightness => Encoding::Brightness,
            EncodingChoice::Terrarium => Encoding::Terrarium,
            EncodingChoice::Mapbox => Encoding::Mapbox,
        });
        Heightmap::open(path, options).map_err(|error| {
            let flag = match &error {
                FileError::Heightmap { cause: HeightmapError::NeedsEncoding, .. } => {
                    "--encoding terrarium, mapbox or brightness"
                }
                FileError::Heightmap { cause: HeightmapError::NeedsSize { .. }, .. } => {
                    "--raw-size WxH"
                }
                FileError::Heightmap { cause: HeightmapError::NeedsHeader, .. } => {
                    "--header yes or no"
                }
                FileError::Heightmap { cause: HeightmapError::NeedsIndex, .. } => {
                    "--index-column yes or no"
                }
                _ => return error.into(),
            };
            anyhow!("{error}: add {flag}")
        })
    }

    pub(crate) fn source(&self, path: &Path) -> anyhow::Result<Source> {
        let map = self.read(path)?;
        match map.is_picture() {
            true if self.height_scale != 1.0 => {
                note("a picture's heights are set by --height-range, not --height-scale")
            }
            false if self.height_range != 255.0 => {
                note("this file's heights are set by --height-scale, not --height-range")
            }
            _ => {}
        }
        let field = HeightField::new(
            map.size()[0],
            map.into_heights(self.height_scale, self.height_range),
            self.spacing,
        );
        let field = field.with_context(|| {
            format!("{}: with this --spacing, --height-scale and --height-range", path.display())
        })?;
        if let Some([across, tall, down]) =
            field.bounds().map(BlockBox::size).filter(|[x, y, z]| *y > 256 && *y > 4 * x.max(z))
        {
            note(&format!(
                "the map is {across}×{down} blocks and {tall} tall; --height-scale or --spacing would flatten it"
            ));
        }
        Ok(Source::Heights(field, self.sea_level))
    }
}
