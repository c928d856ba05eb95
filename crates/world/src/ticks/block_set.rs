//! A set of the blocks of one chunk, which is small when they are few or make a plain shape.

use crate::{
    LocalPos, StoreError,
    persist::record::{Reader, Writer, malformed},
    space::bits::bits,
    storage::{
        planes::{ROWS, row_and_bit},
        selection::Selection,
    },
};

/// Rows that follow one another and have the same blocks. A row is `64 × y + z`, with a bit for each x.
#[derive(Clone, Copy, Debug)]
struct Run {
    first: u16,
    end: u16,
    mask: u64,
}

/// Its runs are in order, and do not overlap.
#[derive(Clone, Debug, Default)]
pub(super) struct BlockSet(Vec<Run>);

impl BlockSet {
    pub(super) fn all() -> Self {
        Self(vec![Run { first: 0, end: ROWS as u16, mask: u64::MAX }])
    }

    pub(super) fn from_places(places: impl IntoIterator<Item = LocalPos>) -> Self {
        let mut places: Vec<_> = places.into_iter().map(row_and_bit).collect();
        places.sort_unstable();
        let mut set = Self::default();
        for in_row in places.chunk_by(|(a, _), (b, _)| a == b) {
            set.push_row(in_row[0].0, in_row.iter().fold(0, |mask, (_, x)| mask | 1 << x));
        }
        set
    }

    /// Adds a row that comes after all that it has.
    pub(super) fn push_row(&mut self, row: usize, mask: u64) {
        let row = row as u16;
        match self.0.last_mut() {
            _ if mask == 0 => {}
            Some(last) if last.end == row && last.mask == mask => last.end += 1,
            _ => self.0.push(Run { first: row, end: row + 1, mask }),
        }
    }

    pub(super) fn add(&mut self, other: Self) {
        if self.is_empty() {
            *self = other;
        } else if !other.is_empty() {
            let mut rows = [0; ROWS];
            for (row, mask) in self.rows().chain(other.rows()) {
                rows[row] |= mask;
            }
            self.0.clear();
            rows.into_iter().enumerate().for_each(|(row, mask)| self.push_row(row, mask));
        }
    }

    /// Keeps only the blocks that are in a selection.
    pub(super) fn retain(&mut self, selection: &Selection) {
        let rows: Vec<_> = std::mem::take(self).rows().collect();
        for in_layer in rows.chunk_by(|(a, _), (b, _)| a / 64 == b / 64) {
            let selected = selection.layer(in_layer[0].0 / 64);
            in_layer.iter().for_each(|&(row, mask)| self.push_row(row, mask & selected[row % 64]));
        }
    }

    fn rows(&self) -> impl Iterator<Item = (usize, u64)> {
        self.0.iter().flat_map(|run| (run.first..run.end).map(|row| (row.into(), run.mask)))
    }

    /// In the order of [`LocalPos::all`].
    pub(super) fn places(&self) -> impl Iterator<Item = LocalPos> {
        self.rows().flat_map(|(row, mask)| {
            bits(mask).map(move |x| LocalPos::new(x as u8, (row / 64) as u8, row as u8))
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn len(&self) -> u64 {
        let blocks = |run: &Run| u64::from(run.end - run.first) * u64::from(run.mask.count_ones());
        self.0.iter().map(blocks).sum()
    }

    pub(super) fn write(&self, record: &mut Writer) {
        record.number(self.0.len() as u64);
        let mut last_end = 0;
        for run in &self.0 {
            record.number(run.first - last_end);
            record.number(run.end - run.first);
            record.word(run.mask);
            last_end = run.end;
        }
    }

    pub(super) fn read(record: &mut Reader) -> Result<Self, StoreError> {
        let mut runs = Vec::new();
        let mut end = 0u16;
        for _ in 0..record.number::<u16>()? {
            let first = end.saturating_add(record.number()?);
            end = first.saturating_add(record.number()?);
            let mask = record.word()?;
            if first == end || usize::from(end) > ROWS || mask == 0 {
                return Err(malformed());
            }
            runs.push(Run { first, end, mask });
        }
        Ok(Self(runs))
    }
}
