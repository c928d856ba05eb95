//! Text, as any editor saves it.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// UTF-8, UTF-16 or Windows-1252, with lines that end in `\n` or `\r\n`, or `None` if it is not text.
pub(crate) fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let encoding = match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, _)), _) => encoding,
        (None, [1..=255, 0, ..]) => UTF_16LE,
        (None, [0, 1..=255, ..]) => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    let text = Some(encoding.decode(bytes).0).filter(|text| !text.contains('\0'))?;
    Some(if text.contains('\n') { text } else { text.replace('\r', "\n").into() })
}
