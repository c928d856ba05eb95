//! The file's primitives: little-endian integers, strings and dictionaries, read without trust.

use std::str::FromStr;

use crate::{VoxError, error::excerpt, text::parse_decimal};

/// The most items in a list. Each takes ten times as much memory as it does file.
const MAX_LIST: u64 = 1 << 20;

/// What is left of a file or of one chunk in it.
pub(super) struct Reader<'a> {
    rest: &'a [u8],
    /// Where `rest` starts in the file.
    offset: usize,
}

impl<'a> Reader<'a> {
    pub(super) fn new(file: &'a [u8]) -> Self {
        Self { rest: file, offset: 0 }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    pub(super) fn damaged(&self, problem: impl Into<String>) -> VoxError {
        VoxError::Damaged { offset: self.offset, problem: problem.into() }
    }

    pub(super) fn take(&mut self, count: u64) -> Result<&'a [u8], VoxError> {
        let split = usize::try_from(count).ok().and_then(|count| self.rest.split_at_checked(count));
        let (taken, rest) = split.ok_or_else(|| {
            self.damaged(format!("{count} bytes should follow, but only {} do", self.rest.len()))
        })?;
        self.rest = rest;
        self.offset += taken.len();
        Ok(taken)
    }

    /// Takes bytes, to be read on their own.
    pub(super) fn section(&mut self, count: u32) -> Result<Self, VoxError> {
        let offset = self.offset;
        Ok(Self { rest: self.take(count.into())?, offset })
    }

    pub(super) fn four_bytes(&mut self) -> Result<[u8; 4], VoxError> {
        Ok(self.take(4)?.try_into().expect("four bytes were taken"))
    }

    pub(super) fn u32(&mut self) -> Result<u32, VoxError> {
        self.four_bytes().map(u32::from_le_bytes)
    }

    /// A count, then that many items. Nothing is reserved until the items are there.
    pub(super) fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, VoxError>,
    ) -> Result<Vec<T>, VoxError> {
        let count = u64::from(self.u32()?);
        if count > MAX_LIST {
            return Err(
                self.damaged(format!("a list has {count} items, and the limit is {MAX_LIST}"))
            );
        }
        (0..count).map(|_| item(self)).collect()
    }

    fn string(&mut self) -> Result<&'a [u8], VoxError> {
        let length = self.u32()?;
        self.take(length.into())
    }

    pub(super) fn dict(&mut self) -> Result<Dict<'a>, VoxError> {
        let offset = self.offset;
        let entries =
            self.list(|reader| Ok(Entry { key: reader.string()?, value: reader.string()? }))?;
        Ok(Dict { entries, offset })
    }
}

/// Strings stay bytes, since names may be in any encoding and are never needed.
pub(super) struct Dict<'a> {
    entries: Vec<Entry<'a>>,
    offset: usize,
}

struct Entry<'a> {
    key: &'a [u8],
    value: &'a [u8],
}

impl Dict<'_> {
    pub(super) fn get(&self, key: &str) -> Option<&[u8]> {
        self.entries.iter().find(|entry| entry.key == key.as_bytes()).map(|entry| entry.value)
    }

    pub(super) fn is_hidden(&self) -> bool {
        self.get("_hidden") == Some(b"1")
    }

    /// `N` numbers with spaces between them. A decimal comma, from an exporter that followed its
    /// user's locale, is read as a point.
    pub(super) fn numbers<T: FromStr, const N: usize>(
        &self,
        key: &str,
    ) -> Result<Option<[T; N]>, VoxError> {
        let Some(text) = self.get(key).map(String::from_utf8_lossy) else { return Ok(None) };
        let numbers: Option<Vec<T>> =
            text.split_whitespace().take(N + 1).map(parse_decimal).collect();
        match numbers.and_then(|numbers| numbers.try_into().ok()) {
            Some(numbers) => Ok(Some(numbers)),
            None => Err(self.invalid(key)),
        }
    }

    /// The same for one number.
    pub(super) fn number<T: FromStr>(&self, key: &str) -> Result<Option<T>, VoxError> {
        Ok(self.numbers(key)?.map(|[number]| number))
    }

    pub(super) fn invalid(&self, key: &str) -> VoxError {
        let value = String::from_utf8_lossy(self.get(key).unwrap_or_default());
        let value = excerpt(&value);
        VoxError::Damaged { offset: self.offset, problem: format!("{key} cannot be {value:?}") }
    }
}
