//! The options that say how to read a heightmap, and how large to build it.

use std::path::Path;

use anyhow::anyhow;
use clap::{ValueEnum, builder::BoolishValueParser};
use cuesta_formats::{ByteOrder, Encoding, FileError, Heightmap, HeightmapError, HeightmapOptions};

use crate::{
    cli::{finite, size},
    output::note,
};

#[derive(clap::Args)]
#[command(next_help_heading = "Heightmaps")]
pub(crate) struct MapOptions {
    /// Build an elevation file in its true proportions, from blocks of this size
    #[arg(long, global = true, value_name = "METRES", allow_hyphen_values = true, value_parser = positive, conflicts_with = "spacing")]
    pub(crate) block_size: Option<f64>,
    /// Blocks for each unit of a number, RAW or elevation file; with --block-size, an exaggeration [default: 1]
    #[arg(long, global = true, value_name = "K", allow_hyphen_values = true, value_parser = finite)]
    pub(crate) height_scale: Option<f64>,
    /// The height of white in a plain picture [default: 255]
    #[arg(long, global = true, value_name = "BLOCKS", allow_hyphen_values = true, value_parser = finite)]
    pub(crate) height_range: Option<f64>,
    /// Grow forests and grass on the map, from --seed
    #[arg(long, global = true)]
    pub(crate) life: bool,
    /// The byte order of a headerless file [default: worked out]
    #[arg(long, global = true, value_enum, ignore_case = true)]
    byte_order: Option<ByteOrderChoice>,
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
    /// The distance between samples, 1 to 4096 [default: 1]
    #[arg(long, global = true, value_name = "BLOCKS", allow_hyphen_values = true, value_parser = finite)]
    pub(crate) spacing: Option<f64>,
    /// Flood the map up to this height
    #[arg(long, global = true, value_name = "Y", allow_hyphen_values = true, value_parser = clap::value_parser!(i32).range(-131_072..131_072))]
    pub(crate) sea_level: Option<i32>,
}

#[derive(Clone, Copy, ValueEnum)]
enum EncodingChoice {
    Brightness,
    Terrarium,
    Mapbox,
}

#[derive(Clone, Copy, ValueEnum)]
enum ByteOrderChoice {
    Big,
    Little,
}

fn positive(text: &str) -> Result<f64, &'static str> {
    finite(text).ok().filter(|&value| value > 0.0).ok_or("expected a number over 0")
}

/// The command that makes any elevation file into one that is read.
pub(crate) fn conversion(path: &Path) -> String {
    format!(
        "gdal_translate -b 1 -ot Float32 -co COMPRESS=DEFLATE \"{}\" converted.tif",
        path.display()
    )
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
        options.byte_order = self.byte_order.map(|choice| match choice {
            ByteOrderChoice::Big => ByteOrder::Big,
            ByteOrderChoice::Little => ByteOrder::Little,
        });
        let map = Heightmap::open(path, options).map_err(|error| with_advice(error, path))?;
        for text in map.notes() {
            note(&format!("{}: {text}", path.display()));
        }
        Ok(map)
    }
}

/// Adds what to type, to the errors that the user can cure.
fn with_advice(error: FileError, path: &Path) -> anyhow::Error {
    let FileError::Heightmap { cause, .. } = &error else { return error.into() };
    let advice = match cause {
        HeightmapError::NeedsEncoding => "add --encoding terrarium, mapbox or brightness",
        HeightmapError::NeedsSize { .. } => "add --raw-size WxH",
        HeightmapError::NeedsHeader => "add --header yes or no",
        HeightmapError::NeedsIndex => "add --index-column yes or no",
        HeightmapError::NeedsConversion(_) => &format!("run `{}`", conversion(path)),
        _ => return error.into(),
    };
    anyhow!("{error}: {advice}")
}
