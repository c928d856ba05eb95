//! Numbers, as any locale or spreadsheet writes them.

use super::HeightmapError;

/// Reads the numbers of one file, and watches that they agree on what a comma means.
#[derive(Default)]
pub(super) struct Numbers {
    /// The first value such as `1,234`, whose comma could be either kind, and its line.
    doubtful: Option<(u64, String)>,
    has_decimal_comma: bool,
    /// The first value with a decimal point, and its line.
    first_point: Option<(u64, String)>,
}

impl Numbers {
    /// A cell's value, which is NaN if it says that there is no data, or `None` if it is other text.
    pub(super) fn read(&mut self, cell: &str, line: u64) -> Option<f32> {
        const NO_DATA: [&str; 9] = ["", "na", "n/a", "#n/a", "nan", "null", "none", "nodata", "-"];

        let cell = cell.trim().trim_start_matches('\'');
        if let Some(value) = cell.parse::<f64>().ok().filter(|value| value.is_finite()) {
            if self.first_point.is_none() && cell.contains('.') {
                self.first_point = Some((line, cell.to_owned()));
            }
            return Some(value as f32);
        }
        if NO_DATA.iter().any(|word| word.eq_ignore_ascii_case(cell)) {
            return Some(f32::NAN);
        }

        let plain =
            without_grouping(&cell.replace('−', "-"), &[' ', '\u{a0}', '\u{202f}', '\'', '’'])?;
        let plain = match (plain.rfind(','), plain.rfind('.')) {
            (None, _) => plain,
            (Some(comma), Some(point)) if comma < point => without_grouping(&plain, &[','])?,
            (Some(_), None) if plain.matches(',').count() > 1 => without_grouping(&plain, &[','])?,
            (Some(_), point) => {
                let could_group = without_grouping(&plain, &[',']).is_some()
                    && !plain.trim_start_matches('-').starts_with('0');
                if could_group && point.is_none() {
                    self.doubtful.get_or_insert_with(|| (line, cell.to_owned()));
                } else {
                    self.has_decimal_comma = true;
                }
                without_grouping(&plain, &['.'])?.replace(',', ".")
            }
        };
        plain.parse().ok().filter(|value: &f32| value.is_finite())
    }

    /// Fails if nothing in the file bears out a comma that was read as a decimal one, or something
    /// in it speaks against a point that was.
    pub(super) fn finish(self) -> Result<(), HeightmapError> {
        let (mark, doubt) = if self.has_decimal_comma {
            ("point", self.first_point)
        } else {
            ("comma", self.doubtful)
        };
        let Some((line, cell)) = doubt else { return Ok(()) };
        let problem = format!(
            "the {mark} in {cell:?} could mark decimals or thousands; save the numbers with a decimal point and no grouping"
        );
        Err(HeightmapError::Line { line, problem })
    }
}

/// Drops marks between thousands, if each has one to three digits before it and three after.
fn without_grouping(number: &str, marks: &[char]) -> Option<String> {
    let digits = |part: &str| part.bytes().take_while(u8::is_ascii_digit).count();
    let mut parts = number.split(marks);
    let first = parts.next()?.trim_start_matches(['-', '+']);
    let grouped = parts.all(|part| digits(part) == 3 && (1..=3).contains(&first.len()));
    grouped.then(|| number.replace(marks, ""))
}
