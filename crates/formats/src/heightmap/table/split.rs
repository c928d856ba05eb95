//! Text as lines of cells.

/// The lines that hold something, each with its number.
pub(super) fn filled_lines(text: &str) -> impl Iterator<Item = (u64, &str)> {
    (1..).zip(text.lines()).filter(|(_, line)| !is_blank(line))
}

/// Blank, a comment, or a spreadsheet's row of empty cells.
fn is_blank(line: &str) -> bool {
    const SPREADSHEET_ERRORS: [&str; 7] =
        ["#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NUM!", "#NAME?", "#NULL!"];
    let line = line.trim_start().trim_start_matches('"');
    let starts_with_any = |marks: &[&str]| marks.iter().any(|mark| line.starts_with(mark));
    let is_comment = starts_with_any(&["#", "//", "%"]) && !starts_with_any(&SPREADSHEET_ERRORS);
    // 1A is the end-of-file mark of DOS.
    is_comment || line.chars().all(|c| c.is_whitespace() || ",;|\"\u{1a}".contains(c))
}

/// The separator, judged from a row in the middle of the table. `None` is white space.
fn detect_separator(text: &str) -> Option<u8> {
    let middle = filled_lines(text).count() / 2;
    let (_, row) = filled_lines(text).nth(middle)?;
    // Each quoted cell is replaced by a 0, since it may hold any character.
    let row = row.split('"').step_by(2).collect::<Vec<_>>().join("0");
    // In "1,5 2,5" the commas are decimal; in "1, 5, 2" and "1,5,2" they are not.
    let is_one_number = |word: &str| {
        word.matches(',').count() <= 1 && !word.starts_with(',') && !word.ends_with(',')
    };
    let commas_are_decimal =
        row.split_whitespace().count() > 1 && row.split_whitespace().all(is_one_number);
    // In "1,\t5" the tab only lines the columns up.
    let tabs_pad_commas = row.contains(",\t") || row.contains("\t,");
    let candidates: &[u8] = match (commas_are_decimal, tabs_pad_commas) {
        (true, _) => b";|\t",
        (false, true) => b";|,",
        (false, false) => b";|\t,",
    };
    candidates.iter().copied().find(|&separator| row.contains(char::from(separator)))
}

/// Splits the lines of one table into cells.
pub(super) struct Splitter {
    /// `None` is white space.
    separator: Option<u8>,
    csv: csv::ReaderBuilder,
    cells: csv::StringRecord,
}

impl Splitter {
    pub(super) fn for_table(text: &str) -> Self {
        let separator = detect_separator(text);
        let mut csv = csv::ReaderBuilder::new();
        csv.has_headers(false).trim(csv::Trim::All);
        if let Some(separator) = separator {
            csv.delimiter(separator);
        }
        Self { separator, csv, cells: csv::StringRecord::new() }
    }

    pub(super) fn split(&mut self, line: &str) -> Vec<&str> {
        self.cells.clear();
        match self.separator {
            // Making a CSV reader costs more than most lines do, so only quotes get one.
            Some(separator) if !line.contains('"') => {
                self.cells.extend(line.split(char::from(separator)).map(str::trim));
            }
            Some(_) => {
                // Text that is already decoded, one line at a time, has no way to fail.
                let _ = self.csv.from_reader(line.as_bytes()).read_record(&mut self.cells);
            }
            None => self.cells.extend(line.split_whitespace()),
        }
        self.cells.iter().map(|cell| cell.trim_matches('"')).collect()
    }
}
