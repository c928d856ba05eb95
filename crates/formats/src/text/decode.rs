//! Bytes as text, in whichever encoding they are.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// The detector is slow once it has met a byte that is not ASCII, so it sees only this many more.
const SAMPLE_BYTES: usize = 64 << 10;
/// The detector takes its hint as a country's domain. With a western one, a few accented letters are
/// Windows-1252 unless they cannot be.
const WESTERN: &[u8] = b"fr";

/// Text as an editor has saved it: UTF-8, UTF-16 with a byte order mark, or a code page such as
/// Windows-1252. The mark is dropped. It is `None` if the bytes are not text.
pub fn decode_text(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == bytes.len());
    let (text, ..) = detector.guess(Some(WESTERN), Utf8Detection::Allow).decode(bytes);
    (!text.contains('\0')).then_some(text)
}

/// What to tell whoever gave bytes that are not text.
pub(crate) const NOT_TEXT: &str = "it is not text; save it as UTF-8";

/// A whole file's text, with lines that end in `\n` or `\r\n`.
pub(crate) fn decode_file(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let text = decode_text(bytes)?;
    Some(if text.contains('\n') { text } else { text.replace('\r', "\n").into() })
}
