//! The file's primitives: little-endian integers, strings and dictionaries, read without trust.

use std::str::FromStr;

use super::VoxError;

/// An item takes ten times as much memory as it does file.
const MAX_LIST: u64 = 1 << 20;

/// What is left of a file or of one chunk in it.
pub(super) struct Bytes<'a> {
    rest: &'a [u8],
    /// Of `rest`, in the file.
    offset: usize,
}

impl<'a> Bytes<'a> {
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
        (self.rest, self.offset) = (rest, self.offset + taken.len());
        Ok(taken)
    }

    pub(super) fn section(&mut self, count: u32) -> Result<Self, VoxError> {
        let offset = self.offset;
        Ok(Self { rest: self.take(count.into())?, offset })
    }

    pub(super) fn word(&mut self) -> Result<[u8; 4], VoxError> {
        Ok(self.take(4)?.as_chunks().0[0])
    }

    pub(super) fn u32(&mut self) -> Result<u32, VoxError> {
        self.word().map(u32::from_le_bytes)
    }

    /// A count, then that many items. Nothing is reserved on the count's word alone.
    pub(super) fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, VoxError>,
    ) -> Result<Vec<T>, VoxError> {
        match u64::from(self.u32()?) {
            count @ ..=MAX_LIST => (0..count).map(|_| item(self)).collect(),
            count => {
                Err(self.damaged(format!("a list has {count} items, and the limit is {MAX_LIST}")))
            }
        }
    }

    fn string(&mut self) -> Result<&'a [u8], VoxError> {
        let length = self.u32()?;
        self.take(length.into())
    }

    pub(super) fn dict(&mut self) -> Result<Dict<'a>, VoxError> {
        let offset = self.offset;
        Ok(Dict { pairs: self.list(|bytes| Ok((bytes.string()?, bytes.string()?)))?, offset })
    }
}

/// Strings stay bytes, since names may be in any encoding and are never needed.
pub(super) struct Dict<'a> {
    pairs: Vec<(&'a [u8], &'a [u8])>,
    offset: usize,
}

impl Dict<'_> {
    pub(super) fn get(&self, key: &str) -> Option<&[u8]> {
        self.pairs.iter().find(|pair| pair.0 == key.as_bytes()).map(|pair| pair.1)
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
            text.split_whitespace().take(N + 1).map(|n| n.replace(',', ".").parse().ok()).collect();
        match numbers.and_then(|numbers| numbers.try_into().ok()) {
            Some(numbers) => Ok(Some(numbers)),
            None => Err(self.invalid(key)),
        }
    }

    pub(super) fn invalid(&self, key: &str) -> VoxError {
        let value = String::from_utf8_lossy(self.get(key).unwrap_or_default());
        let value: String = value.chars().take(40).collect();
        VoxError::Damaged { offset: self.offset, problem: format!("{key} cannot be {value:?}") }
    }
}
