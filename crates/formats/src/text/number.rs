//! Numbers as any locale writes them.

use std::str::FromStr;

/// Reads one number on its own, with a decimal point or a decimal comma.
///
/// It is `None` if the text is not a number, or if its comma could as well separate thousands. Digits
/// may not be grouped. In all else it is [`f64::from_str`], so it reads `nan` and `inf` too.
///
/// ```
/// use cuesta_formats::parse_number;
///
/// assert_eq!(parse_number("1.5"), Some(1.5));
/// assert_eq!(parse_number("1,5"), Some(1.5));
/// assert_eq!(parse_number("0,125"), Some(0.125));
/// assert_eq!(parse_number("1,000"), None); // one, or a thousand?
/// ```
pub fn parse_number(text: &str) -> Option<f64> {
    if could_be_thousands(text) {
        return None;
    }
    parse_decimal(text)
}

/// Reads a number in which a comma is known to be a decimal comma.
pub(crate) fn parse_decimal<T: FromStr>(number: &str) -> Option<T> {
    number.replace(',', ".").parse().ok()
}

/// Whether a number has commas that could separate thousands, as in `1,234` but not `0,234` or `1,23`.
pub(crate) fn could_be_thousands(number: &str) -> bool {
    number.contains(',')
        && !number.trim_start_matches('-').starts_with('0')
        && without_grouping(number, &[',']).is_some()
}

/// Drops the marks between thousands. It is `None` unless there are one to three characters before
/// the first mark, and three digits after each.
pub(crate) fn without_grouping(number: &str, marks: &[char]) -> Option<String> {
    let leading_digits = |group: &str| group.bytes().take_while(u8::is_ascii_digit).count();
    let mut groups = number.split(marks);
    let first = groups.next()?.trim_start_matches(['-', '+']);
    let is_valid = groups.all(|group| leading_digits(group) == 3 && (1..=3).contains(&first.len()));
    is_valid.then(|| number.replace(marks, ""))
}

#[cfg(test)]
mod tests {
    use super::parse_number;

    #[test]
    fn a_comma_is_decimal_unless_it_could_separate_thousands() {
        for (text, value) in [
            ("-1,5", -1.5),
            ("1,0000", 1.0),
            ("-0,500", -0.5),
            ("1234,500", 1234.5),
            ("1.000", 1.0),
        ] {
            assert_eq!(parse_number(text), Some(value), "{text}");
        }
        for text in ["1,000", "-12,500", "1,000,000", "1,000.5", "1.000,5", "1 000", ",", ""] {
            assert_eq!(parse_number(text), None, "{text}");
        }
    }

    #[test]
    fn numbers_that_are_not_finite_are_left_to_the_caller() {
        assert!(parse_number("nan").is_some_and(f64::is_nan));
        assert_eq!(parse_number("-inf"), Some(f64::NEG_INFINITY));
    }
}
