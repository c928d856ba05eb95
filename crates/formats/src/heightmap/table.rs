//! Tables of numbers: CSV, or columns between tabs, semicolons or spaces.

use super::{
    Heightmap, HeightmapError, HeightmapOptions, check_size,
    labels::{first_is_labels, steps_evenly},
    numbers::Numbers,
};

/// The lines that hold something.
fn lines(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.lines().filter(|line| !is_blank(line))
}

/// Blank, a comment, or a spreadsheet's row of empty cells.
fn is_blank(line: &str) -> bool {
    let line = line.trim_start().trim_start_matches('"');
    let is_failed_cell = ["#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NUM!", "#NAME?", "#NULL!"]
        .iter()
        .any(|error| line.starts_with(error));
    let is_comment = ["#", "//", "%"].iter().any(|mark| line.starts_with(mark)) && !is_failed_cell;
    is_comment || line.chars().all(|c| c.is_whitespace() || ",;|\"\u{1a}".contains(c))
}

/// The separator, judged from a row in the middle of the table. `None` is white space.
fn separator(text: &str) -> Option<u8> {
    let row = lines(text).nth(lines(text).count() / 2).unwrap_or_default();
    let unquoted: String = row.split('"').step_by(2).collect::<Vec<_>>().join("0");
    // In "1,5 2,5" the commas are decimal; in "1, 5, 2" and "1,5,2" they are not.
    let is_one_number = |word: &str| {
        word.matches(',').count() <= 1 && !word.starts_with(',') && !word.ends_with(',')
    };
    let spaced =
        unquoted.split_whitespace().count() > 1 && unquoted.split_whitespace().all(is_one_number);
    [b';', b'|', b'\t', b',']
        .into_iter()
        .find(|&mark| unquoted.contains(char::from(mark)) && !(mark == b',' && spaced))
}

/// Splits lines into cells.
struct Splitter {
    csv: Option<(u8, csv::ReaderBuilder)>,
    cells: csv::StringRecord,
}

impl Splitter {
    fn new(separator: Option<u8>) -> Self {
        let builder = |separator| {
            let mut builder = csv::ReaderBuilder::new();
            builder.delimiter(separator).has_headers(false).trim(csv::Trim::All);
            (separator, builder)
        };
        Self { csv: separator.map(builder), cells: csv::StringRecord::new() }
    }

    fn split(&mut self, line: &str) -> impl Iterator<Item = &str> + Clone {
        self.cells.clear();
        match &self.csv {
            // Making a reader costs more than most lines do.
            Some((mark, _)) if !line.contains('"') => {
                self.cells.extend(line.split(char::from(*mark)).map(str::trim))
            }
            // Text that is already decoded, one line at a time, has no way to fail.
            Some((_, csv)) => drop(csv.from_reader(line.as_bytes()).read_record(&mut self.cells)),
            None => self.cells.extend(line.split_whitespace()),
        }
        self.cells.iter().map(|cell| cell.trim_matches('"'))
    }
}

/// The rows of numbers, each as long as the first, and the row of words above them.
#[derive(Default)]
struct Cells {
    width: usize,
    values: Vec<f32>,
    heading: Vec<String>,
    /// The columns that have anything in them, if only a mark of no data.
    written: Vec<bool>,
    /// The rows that start with a word, and the first such word with its line.
    labelled: usize,
    first_label: Option<(u64, String)>,
}

fn not_a_number(line: u64, column: usize, cell: &str) -> HeightmapError {
    let cell: String = cell.chars().take(40).collect();
    HeightmapError::Line {
        line,
        problem: format!("column {}: {cell:?} is not a number", column + 1),
    }
}

fn read_cells(text: &str) -> Result<Cells, HeightmapError> {
    let (mut splitter, mut numbers, mut table) =
        (Splitter::new(separator(text)), Numbers::default(), Cells::default());
    let mut row: Vec<Option<f32>> = Vec::new();
    for (line, text) in (1..).zip(text.lines()).filter(|(_, text)| !is_blank(text)) {
        // No row within the limit is this long, and splitting it would take many times its size.
        if text.len() as u64 > 64 * Heightmap::MAX_SIDE {
            return Err(HeightmapError::Line {
                line,
                problem: "the line is longer than the limit of 1 MiB".to_owned(),
            });
        }
        let cells = splitter.split(text);
        row.clear();
        row.extend(cells.clone().map(|cell| numbers.read(cell, line)));
        if table.values.is_empty() {
            // Titles and headers are mostly words. A row that is mostly figures is data with a typo.
            let is_figure = |cell: &&str| {
                cell.trim_start_matches(['-', '+']).starts_with(|c: char| c.is_ascii_digit())
            };
            let (words, figures) = (
                row.iter().filter(|cell| cell.is_none()).count(),
                cells.clone().filter(is_figure).count(),
            );
            let filled = cells.clone().filter(|cell| !cell.is_empty()).count();
            if words > 0 && 2 * figures <= filled {
                table.heading = cells.map(str::to_lowercase).collect();
                while table.heading.pop_if(|name| name.is_empty()).is_some() {}
                continue;
            }
            // A row of units that has none to give.
            if cells.clone().all(|cell| ["", "-"].contains(&cell)) {
                continue;
            }
            (table.width, table.written) = (row.len(), vec![false; row.len()]);
        }
        table
            .written
            .iter_mut()
            .zip(cells.clone())
            .for_each(|(written, cell)| *written |= !cell.is_empty());

        if let Some(column) = row.iter().skip(1).position(Option::is_none) {
            return Err(not_a_number(
                line,
                column + 1,
                cells.clone().nth(column + 1).unwrap_or_default(),
            ));
        }
        if row[0].is_none() {
            table.labelled += 1;
            table
                .first_label
                .get_or_insert_with(|| (line, cells.clone().next().unwrap_or_default().to_owned()));
        }
        // A separator at the end of a line makes an empty cell that some rows have and some lack.
        let filled = row.len()
            - cells.clone().fold(0, |empty, cell| if cell.is_empty() { empty + 1 } else { 0 });
        let blank_end =
            |row: &[f32]| row[filled.min(row.len())..].iter().all(|value| value.is_nan());
        if filled > table.width
            || row.len() < table.width && !blank_end(&table.values[..table.width])
        {
            let problem = format!("the row has {filled} values, but the first has {}", table.width);
            return Err(HeightmapError::Line { line, problem });
        }
        row.resize(table.width, None);
        check_size(
            table.width.saturating_sub(2).max(1) as u64,
            (table.values.len() / table.width).max(1) as u64,
        )?;
        table.values.extend(row.iter().map(|cell| cell.unwrap_or(f32::NAN)));
    }
    numbers.finish()?;
    Ok(table)
}

pub(super) fn read(text: &str, options: HeightmapOptions) -> Result<Heightmap, HeightmapError> {
    let Cells { width: stride, values, heading, written, labelled, first_label } =
        read_cells(text)?;
    if values.is_empty() {
        return Err(HeightmapError::Empty);
    }
    let rows: Vec<&[f32]> = values.chunks(stride).collect();
    let end = written
        .iter()
        .rposition(|&written| written)
        .map_or(1, |last| last + 1)
        .max(heading.len().min(stride));
    let coordinates = ["x", "y", "lon", "longitude", "lat", "latitude", "easting", "northing"];
    if heading.len() == 3 && heading[..2].iter().all(|name| coordinates.contains(&name.as_str())) {
        return Err(HeightmapError::Unsupported(
            "it lists points, but a heightmap is a grid with a row for each z".to_owned(),
        ));
    }

    let row = |n: usize, left: usize| rows.get(n).map(|row| row[left..end].to_vec());
    let column = |n: usize, top: usize| {
        (n < end).then(|| rows[top..].iter().map(|row| row[n]).collect::<Vec<_>>())
    };
    // Labels along both the top and the side meet in a corner that holds no number.
    let has_corner = heading.len() < end
        && rows[0][0].is_nan()
        && (first_is_labels(|n| row(n, 1)) != Some(false)
            || [row(0, 1), column(0, 1)].iter().flatten().all(|line| steps_evenly(line)));
    let header = match options.header {
        _ if heading.len() >= end => false,
        Some(given) => given,
        None => has_corner || first_is_labels(|n| row(n, 0)).ok_or(HeightmapError::NeedsHeader)?,
    };
    // A word may start every row, or only the header.
    let only_the_corner = header && labelled == 1 && rows[0][0].is_nan();
    if let Some((line, word)) = first_label.filter(|_| labelled < rows.len() && !only_the_corner) {
        return Err(not_a_number(line, 0, &word));
    }

    let (top, first_name) = (usize::from(header), heading.first().map_or("none", String::as_str));
    let is_named =
        end > 2 && heading.len() >= end && ["", "id", "index", "row"].contains(&first_name);
    // R writes no name over its index, so that its header is one short.
    let is_unnamed = heading.len() + 1 == end
        && column(0, top).is_some_and(|line| steps_evenly(&line) && line[0] <= 1.0);
    let index = match options.index_column {
        Some(given) => given,
        None if is_named || is_unnamed || labelled > 0 || header && has_corner => true,
        None => first_is_labels(|n| column(n, top)).ok_or(HeightmapError::NeedsIndex)?,
    };

    // A spreadsheet's table may start a few columns in.
    let is_used =
        |&column: &usize| written[column] || heading.len() >= end && !heading[column].is_empty();
    let (start, body) = ((usize::from(index)..end).find(is_used).unwrap_or(end), &rows[top..]);
    let width = check_size((end - start) as u64, body.len() as u64)?;
    Ok(Heightmap::of_numbers(
        width,
        body.iter().flat_map(|row| &row[start..end]).copied().collect(),
        None,
    ))
}
