//! The numbers in a text file, as any locale or spreadsheet writes them.

use crate::{
    HeightmapError,
    text::{could_be_thousands, parse_decimal, without_grouping},
};

const NO_DATA: [&str; 9] = ["", "na", "n/a", "#n/a", "nan", "null", "none", "nodata", "-"];
/// Marks between thousands that no locale uses for decimals.
const GROUPING_MARKS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// A cell that a message can quote.
pub(super) struct QuotedCell {
    pub(super) line: u64,
    pub(super) text: String,
}

impl QuotedCell {
    pub(super) fn new(line: u64, text: &str) -> Self {
        Self { line, text: text.to_owned() }
    }
}

/// Reads the numbers of one file, and checks that they agree on what a comma means.
#[derive(Default)]
pub(super) struct CellParser {
    /// Whether some comma could only be a decimal one.
    has_decimal_comma: bool,
    /// The first value such as `1,234`, whose comma could be of either kind.
    first_ambiguous_comma: Option<QuotedCell>,
    /// The first value with a decimal point.
    first_point: Option<QuotedCell>,
}

impl CellParser {
    /// A cell's value, which is NaN if it says that there is no data, or `None` if it is other text.
    pub(super) fn parse(&mut self, cell: &str, line: u64) -> Option<f32> {
        self.parse_precisely(cell, line).map(|value| value as f32)
    }

    /// The same with all the digits that a coordinate needs.
    pub(super) fn parse_precisely(&mut self, cell: &str, line: u64) -> Option<f64> {
        // A spreadsheet marks a number that is kept as text with an apostrophe.
        let cell = cell.trim().trim_start_matches('\'');
        if let Ok(value) = cell.parse::<f64>()
            && value.is_finite()
        {
            if self.first_point.is_none() && cell.contains('.') {
                self.first_point = Some(QuotedCell::new(line, cell));
            }
            return Some(value);
        }
        if NO_DATA.iter().any(|word| word.eq_ignore_ascii_case(cell)) {
            return Some(f64::NAN);
        }
        let number = self.ungrouped(cell, line)?;
        parse_decimal(&number).filter(|value: &f64| value.is_finite())
    }

    /// A number without its marks between thousands. A comma that is left is a decimal one.
    fn ungrouped(&mut self, cell: &str, line: u64) -> Option<String> {
        let number = without_grouping(&cell.replace('−', "-"), &GROUPING_MARKS)?;
        let Some(last_comma) = number.rfind(',') else { return Some(number) };
        let last_point = number.rfind('.');
        let commas_separate_thousands = match last_point {
            Some(last_point) => last_comma < last_point,
            None => number.matches(',').count() > 1,
        };
        if commas_separate_thousands {
            return without_grouping(&number, &[',']);
        }
        if last_point.is_none() && could_be_thousands(&number) {
            self.first_ambiguous_comma.get_or_insert_with(|| QuotedCell::new(line, cell));
        } else {
            self.has_decimal_comma = true;
        }
        without_grouping(&number, &['.'])
    }

    /// Fails if nothing in the file bears out a comma that was read as a decimal one, or something
    /// in it speaks against a point that was.
    pub(super) fn finish(self) -> Result<(), HeightmapError> {
        let (mark, ambiguous) = if self.has_decimal_comma {
            ("point", self.first_point)
        } else {
            ("comma", self.first_ambiguous_comma)
        };
        let Some(QuotedCell { line, text }) = ambiguous else { return Ok(()) };
        let problem = format!(
            "the {mark} in {text:?} could mark decimals or thousands; save the numbers with a decimal point and no grouping"
        );
        Err(HeightmapError::Line { line, problem })
    }
}
