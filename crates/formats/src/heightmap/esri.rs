//! ESRI ASCII grids: a few lines of keys and values, then the heights.

use std::iter::Peekable;

use super::{Heightmap, cell_parser::CellParser, check_size};
use crate::{HeightmapError, error::excerpt};

struct Word<'a> {
    line: u64,
    text: &'a str,
}

/// The words of a file, without its comments.
fn words(text: &str) -> impl Iterator<Item = Word<'_>> {
    let lines = (1..).zip(text.lines()).filter(|(_, text)| !text.trim_start().starts_with('#'));
    lines.flat_map(|(line, text)| text.split_whitespace().map(move |text| Word { line, text }))
}

/// Whether `ncols` is among the first seven keys.
pub(super) fn is_esri(text: &str) -> bool {
    words(text).take(14).any(|word| word.text.eq_ignore_ascii_case("ncols"))
}

#[derive(Default)]
struct Header {
    columns: Option<f32>,
    rows: Option<f32>,
    no_data: Option<f32>,
}

impl Header {
    /// Takes keys and their values, up to the first word that is not a key.
    fn read<'a>(words: &mut Peekable<impl Iterator<Item = Word<'a>>>) -> Self {
        let mut header = Self::default();
        let mut ignored = None;
        while let Some(key) = words.peek() {
            let field = match key.text.to_ascii_lowercase().as_str() {
                "ncols" => &mut header.columns,
                "nrows" => &mut header.rows,
                "nodata_value" => &mut header.no_data,
                "xllcorner" | "yllcorner" | "xllcenter" | "yllcenter" => &mut ignored,
                "cellsize" | "dx" | "dy" => &mut ignored,
                _ => break,
            };
            words.next();
            *field =
                words.next().and_then(|value| CellParser::default().parse(value.text, value.line));
        }
        header
    }
}

fn whole_number(value: Option<f32>, key: &str) -> Result<u64, HeightmapError> {
    match value {
        Some(value) if value.fract() == 0.0 && value >= 0.0 => Ok(value as u64),
        _ => Err(HeightmapError::Damaged(format!("its header has no whole number for {key}"))),
    }
}

pub(super) fn read(text: &str) -> Result<Heightmap, HeightmapError> {
    let mut words = words(text).peekable();
    let header = Header::read(&mut words);
    let columns = whole_number(header.columns, "ncols")?;
    let rows = whole_number(header.rows, "nrows")?;
    let width = check_size(columns, rows)?;
    let count = (columns * rows) as usize;

    let mut parser = CellParser::default();
    let mut values = Vec::new();
    for Word { line, text } in words {
        let Some(value) = parser.parse(text, line) else {
            let problem = format!("{:?} is not a number", excerpt(text));
            return Err(HeightmapError::Line { line, problem });
        };
        if values.len() == count {
            let problem =
                format!("there are more values than the {columns}×{rows} that the header gives");
            return Err(HeightmapError::Line { line, problem });
        }
        values.push(value);
    }
    if values.len() < count {
        let last_row = values.len() / width + 1;
        return Err(HeightmapError::Damaged(format!("it ends in row {last_row} of {rows}")));
    }
    parser.finish()?;
    Ok(Heightmap::from_elevations(width, values, header.no_data))
}
