//! The one place where bytes become text, and text becomes numbers.
//!
//! ```text
//! decode   finds the encoding of a file or a line
//! number   reads a number with a decimal point or a decimal comma
//! ```

mod decode;
mod number;

pub use decode::decode_text;
pub(crate) use decode::{NOT_TEXT, decode_file};
pub use number::parse_number;
pub(crate) use number::{could_be_thousands, parse_decimal, without_grouping};
