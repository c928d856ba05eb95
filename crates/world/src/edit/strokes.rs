//! Strokes as bytes, for the undo history and for changes that are sent.
//!
//! Each entry starts with a number whose low two bits say what follows, and whose others count rows:
//!
//! ```text
//! SINGLE   so many rows on, one block: its x as a byte, and its kind
//! MASK     so many rows on, several: a 64-bit mask, and their kind
//! REPEAT   the last stroke again, in each of the next so many rows
//! END
//! ```

use crate::{
    Chunk, StoreError,
    persist::record::{Reader, Writer, malformed},
    storage::{chunk::Stroke, planes::ROWS},
};

const END: u16 = 0;
const SINGLE: u16 = 1;
const MASK: u16 = 2;
const REPEAT: u16 = 3;

/// The most bytes that one chunk's strokes take.
pub(crate) const LIMIT: usize = 14 * Chunk::VOLUME as usize + 1;

/// Writes strokes that are in the order of their rows.
pub(crate) fn write(strokes: &[Stroke], record: &mut Writer) {
    let repeats =
        |a: &Stroke, b: &Stroke| b.row == a.row + 1 && b.mask == a.mask && b.block == a.block;
    let mut row = 0;
    for run in strokes.chunk_by(repeats) {
        let first = run[0];
        let rows_on = first.row - row;
        if first.mask.is_power_of_two() {
            record.number(rows_on << 2 | SINGLE);
            record.number(first.mask.trailing_zeros());
        } else {
            record.number(rows_on << 2 | MASK);
            record.word(first.mask);
        }
        record.block(first.block);
        let again = run.len() as u16 - 1;
        if again > 0 {
            record.number(again << 2 | REPEAT);
        }
        row = first.row + again;
    }
    record.number(END);
}

pub(crate) fn read(record: &mut Reader) -> Result<Vec<Stroke>, StoreError> {
    let mut strokes: Vec<Stroke> = Vec::new();
    loop {
        let entry: u16 = record.number()?;
        let last = strokes.last().copied();
        let row = last.map_or(0, |last| last.row) + (entry >> 2);
        if usize::from(row) >= ROWS || strokes.len() as u64 > Chunk::VOLUME {
            return Err(malformed());
        }
        let mask = match entry & 3 {
            END => return Ok(strokes),
            SINGLE => 1u64.checked_shl(record.number()?).ok_or_else(malformed)?,
            MASK => record.word()?,
            _ => {
                let last = last.ok_or_else(malformed)?;
                strokes.extend((last.row + 1..=row).map(|row| Stroke { row, ..last }));
                continue;
            }
        };
        strokes.push(Stroke { row, mask, block: record.block()? });
    }
}
