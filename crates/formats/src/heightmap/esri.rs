//! ESRI ASCII grids: a few lines of keys and values, then the heights.

use std::iter::Peekable;

use super::{
    Heightmap,
    cell_parser::CellParser,
    check_size,
    spacing::{Placement, Units},
};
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
    columns: Option<f64>,
    rows: Option<f64>,
    no_data: Option<f64>,
    /// Of the south-west cell's corner or its centre, which are too close to change the spacing.
    west: Option<f64>,
    south: Option<f64>,
    cell_size: Option<f64>,
    cell_width: Option<f64>,
    cell_height: Option<f64>,
}

impl Header {
    /// Takes keys and their values, up to the first word that is not a key.
    fn read<'a>(words: &mut Peekable<impl Iterator<Item = Word<'a>>>) -> Self {
        let mut header = Self::default();
        while let Some(key) = words.peek() {
            let field = match key.text.to_ascii_lowercase().as_str() {
                "ncols" => &mut header.columns,
                "nrows" => &mut header.rows,
                "nodata_value" => &mut header.no_data,
                "xllcorner" | "xllcenter" => &mut header.west,
                "yllcorner" | "yllcenter" => &mut header.south,
                "cellsize" => &mut header.cell_size,
                "dx" => &mut header.cell_width,
                "dy" => &mut header.cell_height,
                _ => break,
            };
            words.next();
            *field = words
                .next()
                .and_then(|value| CellParser::default().parse_precisely(value.text, value.line));
        }
        header
    }

    fn placement(&self, [columns, rows]: [usize; 2]) -> Option<Placement> {
        let step = [self.cell_width.or(self.cell_size)?, self.cell_height.or(self.cell_size)?];
        let middle = |edge: Option<f64>, step: f64, cells: usize| {
            edge.unwrap_or(0.0) + step * cells as f64 / 2.0
        };
        let middle = [middle(self.west, step[0], columns), middle(self.south, step[1], rows)];
        Some(Placement { step, middle })
    }
}

fn whole_number(value: Option<f64>, key: &str) -> Result<u64, HeightmapError> {
    match value {
        Some(value) if value.fract() == 0.0 && value >= 0.0 => Ok(value as u64),
        _ => Err(HeightmapError::Damaged(format!("its header has no whole number for {key}"))),
    }
}

pub(super) fn read(text: &str, units: Units) -> Result<Heightmap, HeightmapError> {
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
    let map = Heightmap::from_elevations(width, values, header.no_data.map(|mark| mark as f32));
    Ok(match header.placement(map.size()) {
        Some(placement) => map.placed(placement, units),
        None => map,
    })
}
