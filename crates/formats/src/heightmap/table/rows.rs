//! Lines of cells as rows of numbers.

use super::split::{Splitter, filled_lines};
use crate::{
    Heightmap, HeightmapError,
    error::excerpt,
    heightmap::{
        cell_parser::{CellParser, QuotedCell},
        check_size,
    },
};

/// No row within the limit is this long, and splitting a line takes many times its size.
const MAX_LINE_BYTES: u64 = 64 * Heightmap::MAX_SIDE;

/// The rows of numbers, each as long as the first, and the row of words above them.
#[derive(Default)]
pub(super) struct Table {
    pub(super) width: usize,
    /// Row by row. An empty cell or a row's name is NaN.
    pub(super) values: Vec<f32>,
    /// The last row of words before the numbers, in lower case.
    pub(super) column_names: Vec<String>,
    /// For each column, whether it has anything in it, if only a mark of no data.
    pub(super) is_written: Vec<bool>,
    /// How many rows start with a word, and the first such word.
    pub(super) named_rows: usize,
    pub(super) first_row_name: Option<QuotedCell>,
}

impl Table {
    pub(super) fn read(text: &str) -> Result<Self, HeightmapError> {
        let mut splitter = Splitter::for_table(text);
        let mut parser = CellParser::default();
        let mut table = Self::default();
        let mut numbers = Vec::new();
        for (line, text) in filled_lines(text) {
            check_line_length(line, text)?;
            let cells = splitter.split(text);
            numbers.clear();
            numbers.extend(cells.iter().map(|cell| parser.parse(cell, line)));

            if table.values.is_empty() {
                if is_mostly_words(&cells, &numbers) {
                    let names = &cells[..length_without_empty_end(&cells)];
                    table.column_names = names.iter().map(|name| name.to_lowercase()).collect();
                    continue;
                }
                // A row of units that has none to give.
                if cells.iter().all(|cell| ["", "-"].contains(cell)) {
                    continue;
                }
                table.width = cells.len();
                table.is_written = vec![false; cells.len()];
            }
            table.push_row(line, &cells, &numbers)?;
        }
        parser.finish()?;
        Ok(table)
    }

    /// Adds a row. `numbers` has the value of each cell, or `None` for a word.
    fn push_row(
        &mut self,
        line: u64,
        cells: &[&str],
        numbers: &[Option<f32>],
    ) -> Result<(), HeightmapError> {
        if let Some(column) = (1..numbers.len()).find(|&column| numbers[column].is_none()) {
            return Err(not_a_number(line, column, cells[column]));
        }
        self.check_length(line, cells)?;
        // The width may still lose an index and an empty last column.
        let least_width = self.width.saturating_sub(2).max(1);
        check_size(least_width as u64, self.height().max(1) as u64)?;

        for (is_written, cell) in self.is_written.iter_mut().zip(cells) {
            *is_written |= !cell.is_empty();
        }
        if numbers[0].is_none() {
            self.named_rows += 1;
            self.first_row_name.get_or_insert_with(|| QuotedCell::new(line, cells[0]));
        }
        let row_end = self.values.len() + self.width;
        self.values.extend(numbers.iter().map(|number| number.unwrap_or(f32::NAN)));
        self.values.resize(row_end, f32::NAN);
        Ok(())
    }

    /// Checks that a row is as long as the first. A separator at the end of a line makes an empty
    /// cell that some rows have and some lack, so those do not count.
    fn check_length(&self, line: u64, cells: &[&str]) -> Result<(), HeightmapError> {
        let length = length_without_empty_end(cells);
        let is_too_long = length > self.width;
        let is_too_short = cells.len() < self.width
            && self.values[length..self.width].iter().any(|value| !value.is_nan());
        if is_too_long || is_too_short {
            let problem = format!("the row has {length} values, but the first has {}", self.width);
            return Err(HeightmapError::Line { line, problem });
        }
        Ok(())
    }

    pub(super) fn height(&self) -> usize {
        self.values.len() / self.width
    }
}

pub(super) fn check_line_length(line: u64, text: &str) -> Result<(), HeightmapError> {
    if text.len() as u64 > MAX_LINE_BYTES {
        let problem = "the line is longer than the limit of 1 MiB".to_owned();
        return Err(HeightmapError::Line { line, problem });
    }
    Ok(())
}

/// Titles and headers are mostly words. A row that is mostly figures is data with a typo.
pub(super) fn is_mostly_words(cells: &[&str], numbers: &[Option<f32>]) -> bool {
    let starts_with_digit =
        |cell: &str| cell.trim_start_matches(['-', '+']).starts_with(|c: char| c.is_ascii_digit());
    let figures = cells.iter().filter(|cell| starts_with_digit(cell)).count();
    let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
    numbers.contains(&None) && 2 * figures <= filled
}

pub(super) fn length_without_empty_end(cells: &[&str]) -> usize {
    cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}

/// `column` counts from 0.
pub(super) fn not_a_number(line: u64, column: usize, cell: &str) -> HeightmapError {
    let problem = format!("column {}: {:?} is not a number", column + 1, excerpt(cell));
    HeightmapError::Line { line, problem }
}
