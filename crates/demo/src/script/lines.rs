//! A script's bytes as lines of text.

use std::io::{self, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// The longest line, in bytes.
pub(crate) const MAX_LINE: usize = 4096;

/// The lines of UTF-8, of UTF-16 with a byte order mark, or of Windows-1252, with any line ends.
/// Each is given as soon as it ends, and one that is too long is cut just past the limit.
pub(crate) fn lines(input: impl Read) -> impl Iterator<Item = io::Result<String>> {
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
    let (mut bytes, mut previous) = (BufReader::new(decoded).bytes(), 0);
    std::iter::from_fn(move || {
        let (mut line, mut length) = (Vec::new(), 0);
        loop {
            let byte = match bytes.next() {
                Some(Ok(byte)) => byte,
                Some(Err(error)) => return Some(Err(error)),
                None if line.is_empty() => return None,
                None => break,
            };
            match (std::mem::replace(&mut previous, byte), byte) {
                (b'\r', b'\n') => {}
                (_, b'\r' | b'\n') => break,
                _ if byte == 0 || length > 1 << 24 => {
                    return Some(Err(io::Error::other(
                        "this is not text; save the script as UTF-8",
                    )));
                }
                _ => line.extend((length <= MAX_LINE).then_some(byte)),
            }
            length = if line.is_empty() { 0 } else { length + 1 };
        }
        let windows = |error: std::string::FromUtf8Error| {
            encoding_rs::WINDOWS_1252.decode(error.as_bytes()).0.into_owned()
        };
        Some(Ok(String::from_utf8(line).unwrap_or_else(windows)))
    })
}
