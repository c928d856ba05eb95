//! A script's bytes as lines of text.

use std::io::{self, BufReader, Read};

use cuesta_formats::decode_text;
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The longest line of a script, in bytes.
pub const MAX_LINE: usize = 4096;

/// The lines of a script in UTF-8, UTF-16 or a legacy encoding, with any line ends. Each is given as soon
/// as it ends. One that is too long is cut just past [`MAX_LINE`], so that running it is refused.
pub fn script_lines(input: impl Read) -> impl Iterator<Item = io::Result<String>> {
    // Lines of UTF-16 cannot be told apart until they are decoded. All else passes through.
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
    let mut bytes = BufReader::new(decoded).bytes();
    let mut previous = 0;
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        let mut length = 0;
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
                _ if length > 1 << 24 => return Some(Err(not_text())),
                _ if length <= MAX_LINE => line.push(byte),
                _ => {}
            }
            length = if line.is_empty() { 0 } else { length + 1 };
        }
        Some(decode_text(&line).map(String::from).ok_or_else(not_text))
    })
}

fn not_text() -> io::Error {
    io::Error::other("this is not text; save the script as UTF-8")
}
