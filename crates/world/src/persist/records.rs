//! The records of one save, packed so that a million of them take little more than their bytes.

use std::{fmt, io::Write};

/// Records to write and keys to delete, for [`Store::write_records`](crate::Store::write_records).
#[derive(Default)]
pub struct Records {
    /// Each key, followed by its record.
    bytes: Vec<u8>,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy)]
struct Entry {
    start: usize,
    key_length: u32,
    /// Or [`DELETED`].
    length: u32,
}

const DELETED: u32 = u32::MAX;

impl Entry {
    fn key(self, bytes: &[u8]) -> &[u8] {
        &bytes[self.start..][..self.key_length as usize]
    }
}

impl Records {
    /// Adds a record, or with `None` its deletion.
    pub(crate) fn push(&mut self, key: impl fmt::Display, record: Option<&[u8]>) {
        let start = self.bytes.len();
        write!(self.bytes, "{key}").expect("memory takes any write");
        let key_length = (self.bytes.len() - start) as u32;
        self.bytes.extend(record.unwrap_or_default());
        let length = record.map_or(DELETED, |record| record.len() as u32);
        self.entries.push(Entry { start, key_length, length });
    }

    /// In the order of their keys, neighbouring records share a store's pages.
    pub(crate) fn sort(&mut self) {
        self.entries.sort_unstable_by(|a, b| a.key(&self.bytes).cmp(b.key(&self.bytes)));
    }

    /// Each key with its record, or with `None` if it is to be deleted. No key comes twice.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, Option<&[u8]>)> {
        self.entries.iter().map(|entry| {
            let key = str::from_utf8(entry.key(&self.bytes)).expect("it was written as text");
            let rest = &self.bytes[entry.start + key.len()..];
            (key, (entry.length != DELETED).then(|| &rest[..entry.length as usize]))
        })
    }

    pub(crate) fn to_vec(&self) -> Vec<(String, Option<Vec<u8>>)> {
        self.iter().map(|(key, record)| (key.to_owned(), record.map(Vec::from))).collect()
    }
}

impl fmt::Debug for Records {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Records").field("len", &self.entries.len()).finish_non_exhaustive()
    }
}
