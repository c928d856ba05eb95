//! Tables of numbers: CSV, or columns between tabs, semicolons or spaces.
//!
//! `split` cuts the text into cells, and `rows` reads them as numbers. This file then leaves out a
//! *header*, a first row of numbers that labels the columns, and an *index*, a first column that
//! labels the rows. `labels` tells those from heights.
//!
//! Three columns may instead be `points`, whose coordinates lie along an `axis` each.

mod axis;
mod labels;
mod points;
mod rows;
mod split;

use self::{
    labels::{first_is_labels, steps_evenly},
    rows::{Table, not_a_number},
};
use super::{Heightmap, HeightmapOptions, check_size, spacing::Units};
use crate::HeightmapError;

/// `is_point_list` is whether the file's name says so. Only a list of points has `units`.
pub(super) fn read(
    text: &str,
    is_point_list: bool,
    units: Units,
    options: HeightmapOptions,
) -> Result<Heightmap, HeightmapError> {
    if (is_point_list || options.index_column.is_none())
        && let Some(map) = points::read(text, is_point_list, units)?
    {
        return Ok(map);
    }
    let table = Table::read(text)?;
    if table.values.is_empty() {
        return Err(HeightmapError::Empty);
    }

    let table = TrimmedTable::new(&table);
    let has_header = table.has_header(options.header)?;
    table.check_row_names(has_header)?;
    let has_index = match options.index_column {
        Some(given) => given,
        None => table.has_index(has_header)?,
    };

    let body = &table.rows[usize::from(has_header)..];
    let left = table.first_used_column(usize::from(has_index));
    let width = check_size((table.width - left) as u64, body.len() as u64)?;
    let values = body.iter().flat_map(|row| &row[left..]).copied().collect();
    Ok(Heightmap::from_elevations(width, values, None))
}

/// A table without the empty columns at its right.
struct TrimmedTable<'a> {
    table: &'a Table,
    width: usize,
    rows: Vec<&'a [f32]>,
}

impl<'a> TrimmedTable<'a> {
    fn new(table: &'a Table) -> Self {
        let written =
            table.is_written.iter().rposition(|&is_written| is_written).map_or(1, |last| last + 1);
        let named = table.column_names.len().min(table.width);
        let width = written.max(named);
        let rows = table.values.chunks(table.width).map(|row| &row[..width]).collect();
        Self { table, width, rows }
    }

    /// A row, from the column `left` on.
    fn row(&self, row: usize, left: usize) -> Option<Vec<f32>> {
        Some(self.rows.get(row)?[left..].to_vec())
    }

    /// A column, from the row `top` on.
    fn column(&self, column: usize, top: usize) -> Option<Vec<f32>> {
        (column < self.width).then(|| self.rows[top..].iter().map(|row| row[column]).collect())
    }

    fn names_every_column(&self) -> bool {
        self.table.column_names.len() >= self.width
    }

    fn corner_is_number(&self) -> bool {
        !self.rows[0][0].is_nan()
    }

    /// Whether there are labels along both the top and the side. They meet in a corner that holds no
    /// number.
    fn has_labels_on_two_sides(&self) -> bool {
        if self.names_every_column() || self.corner_is_number() {
            return false;
        }
        let top_may_be_labels = first_is_labels(|row| self.row(row, 1)) != Some(false);
        let sides = [self.row(0, 1), self.column(0, 1)];
        top_may_be_labels || sides.iter().flatten().all(|side| steps_evenly(side))
    }

    fn has_header(&self, given: Option<bool>) -> Result<bool, HeightmapError> {
        // Under a full row of names there is no second header, whatever was given.
        if self.names_every_column() {
            return Ok(false);
        }
        if let Some(given) = given {
            return Ok(given);
        }
        if self.has_labels_on_two_sides() {
            return Ok(true);
        }
        first_is_labels(|row| self.row(row, 0)).ok_or(HeightmapError::NeedsHeader)
    }

    /// A word may start every row, or only the header. Anywhere else it is a mistake.
    fn check_row_names(&self, has_header: bool) -> Result<(), HeightmapError> {
        let Some(name) = &self.table.first_row_name else { return Ok(()) };
        let starts_every_row = self.table.named_rows == self.rows.len();
        let starts_only_the_header =
            has_header && self.table.named_rows == 1 && !self.corner_is_number();
        if starts_every_row || starts_only_the_header {
            return Ok(());
        }
        Err(not_a_number(name.line, 0, &name.text))
    }

    fn has_index(&self, has_header: bool) -> Result<bool, HeightmapError> {
        let top = usize::from(has_header);
        let names = &self.table.column_names;
        let is_named_as_index = self.width > 2
            && self.names_every_column()
            && ["", "id", "index", "row"].contains(&names[0].as_str());
        // R writes no name over its index, so that its names are one short.
        let is_r_index = names.len() + 1 == self.width
            && self.column(0, top).is_some_and(|column| steps_evenly(&column) && column[0] <= 1.0);
        let has_row_names = self.table.named_rows > 0;
        if is_named_as_index
            || is_r_index
            || has_row_names
            || (has_header && self.has_labels_on_two_sides())
        {
            return Ok(true);
        }
        first_is_labels(|column| self.column(column, top)).ok_or(HeightmapError::NeedsIndex)
    }

    /// A spreadsheet's table may start a few columns in.
    fn first_used_column(&self, from: usize) -> usize {
        let is_named = |column: usize| {
            self.names_every_column() && !self.table.column_names[column].is_empty()
        };
        (from..self.width)
            .find(|&column| self.table.is_written[column] || is_named(column))
            .unwrap_or(self.width)
    }
}
