//! One pass over NBT that checks its limits, and can pick values out on the way. Chunks are read by that alone:
//! most of their bytes are names that are not wanted or have been seen before, and decoding those would take as
//! long as decompressing them.

use serde::{Deserialize, de::DeserializeOwned};

use crate::{Cause, error::Limit};

/// The game's own limit.
const DEPTH: Limit = Limit { most: 512, what: "levels of nesting" };

const END: u8 = 0;
const BYTE: u8 = 1;
const SHORT: u8 = 2;
const INT: u8 = 3;
const LONG: u8 = 4;
const FLOAT: u8 = 5;
const DOUBLE: u8 = 6;
const BYTE_ARRAY: u8 = 7;
const STRING: u8 = 8;
const LIST: u8 = 9;
const COMPOUND: u8 = 10;
const INT_ARRAY: u8 = 11;
const LONG_ARRAY: u8 = 12;

/// It stands before a value. Each of its readers takes that whole value, or fails if it is of another type.
pub(crate) struct Walk<'a> {
    rest: &'a [u8],
    tag: u8,
    depth: u64,
    values: u64,
    limit: Limit,
}

/// A value as the file has it, which is known to be sound.
#[derive(Clone, Copy)]
pub(crate) struct Raw<'a> {
    pub(crate) tag: u8,
    pub(crate) bytes: &'a [u8],
}

impl<'a> Walk<'a> {
    pub(crate) fn at_root(bytes: &'a [u8], values: Limit) -> Result<Self, Cause> {
        let mut walk = Self { rest: bytes, tag: COMPOUND, depth: 0, values: 0, limit: values };
        if walk.take_array()? != [COMPOUND] {
            return Err(Cause::damaged("it does not start with an NBT compound"));
        }
        walk.take_string().map(|_| walk)
    }

    /// Of a compound. `read` is given each one's name, and must take its value.
    #[inline]
    pub(crate) fn entries(
        &mut self,
        mut read: impl FnMut(&mut Self, &'a [u8]) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        self.enter(COMPOUND)?;
        while let [tag @ 1..=u8::MAX] = self.take_array()? {
            let name = self.take_string()?;
            self.stand_before(tag)?;
            read(self, name)?;
        }
        self.depth -= 1;
        Ok(())
    }

    /// Of a list. `read` must take each.
    #[inline]
    pub(crate) fn items(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        self.enter(LIST)?;
        let [tag] = self.take_array()?;
        for _ in 0..self.take_length()? {
            self.stand_before(tag)?;
            read(self)?;
        }
        self.depth -= 1;
        Ok(())
    }

    pub(crate) fn int(&mut self) -> Result<i32, Cause> {
        match self.tag {
            BYTE => Ok(i8::from_be_bytes(self.take_array()?).into()),
            SHORT => Ok(i16::from_be_bytes(self.take_array()?).into()),
            INT => Ok(i32::from_be_bytes(self.take_array()?)),
            _ => Err(wrong_type()),
        }
    }

    pub(crate) fn string(&mut self) -> Result<&'a [u8], Cause> {
        self.expect(STRING).and_then(|()| self.take_string())
    }

    pub(crate) fn bytes(&mut self) -> Result<&'a [u8], Cause> {
        self.expect(BYTE_ARRAY).and_then(|()| self.take_items(1))
    }

    /// They are big-endian.
    pub(crate) fn longs(&mut self) -> Result<&'a [[u8; 8]], Cause> {
        self.expect(LONG_ARRAY).and_then(|()| Ok(self.take_items(8)?.as_chunks().0))
    }

    #[inline]
    pub(crate) fn raw(&mut self) -> Result<Raw<'a>, Cause> {
        let (tag, start) = (self.tag, self.rest);
        self.skip()?;
        Ok(Raw { tag, bytes: &start[..start.len() - self.rest.len()] })
    }

    #[inline]
    pub(crate) fn skip(&mut self) -> Result<(), Cause> {
        match self.tag {
            STRING => self.take_string().map(drop),
            _ => self.skip_any(),
        }
    }

    fn skip_any(&mut self) -> Result<(), Cause> {
        match self.tag {
            BYTE => self.take(1),
            SHORT => self.take(2),
            INT | FLOAT => self.take(4),
            LONG | DOUBLE => self.take(8),
            BYTE_ARRAY => self.take_items(1),
            INT_ARRAY => self.take_items(4),
            LONG_ARRAY => self.take_items(8),
            STRING => self.take_string(),
            LIST => return self.items(Self::skip),
            COMPOUND => return self.entries(|walk, _| walk.skip()),
            END => Err(Cause::damaged("a list has items of no type")),
            tag => Err(Cause::damaged(format!("NBT has no tag {tag}"))),
        }
        .map(drop)
    }

    #[inline]
    fn stand_before(&mut self, tag: u8) -> Result<(), Cause> {
        self.tag = tag;
        self.values += 1;
        self.limit.check(self.values)
    }

    #[inline]
    fn expect(&self, tag: u8) -> Result<(), Cause> {
        if self.tag == tag { Ok(()) } else { Err(wrong_type()) }
    }

    #[inline]
    fn enter(&mut self, tag: u8) -> Result<(), Cause> {
        self.depth += 1;
        self.expect(tag).and_then(|()| DEPTH.check(self.depth))
    }

    #[inline]
    fn take(&mut self, bytes: usize) -> Result<&'a [u8], Cause> {
        self.rest.split_off(..bytes).ok_or_else(cut_short)
    }

    #[inline]
    fn take_array<const N: usize>(&mut self) -> Result<[u8; N], Cause> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or_else(cut_short)?;
        self.rest = rest;
        Ok(*bytes)
    }

    #[inline]
    fn take_length(&mut self) -> Result<usize, Cause> {
        usize::try_from(i32::from_be_bytes(self.take_array()?))
            .map_err(|_| Cause::damaged("a length is negative"))
    }

    #[inline]
    fn take_string(&mut self) -> Result<&'a [u8], Cause> {
        let length = u16::from_be_bytes(self.take_array()?);
        self.take(length.into())
    }

    #[inline]
    fn take_items(&mut self, item_bytes: usize) -> Result<&'a [u8], Cause> {
        let length = self.take_length()?;
        self.take(length.saturating_mul(item_bytes))
    }
}

impl Raw<'_> {
    pub(crate) fn parse<T: DeserializeOwned>(self) -> Result<T, Cause> {
        #[derive(Deserialize)]
        struct Root<T> {
            v: T,
        }
        // `fastnbt` reads only whole files.
        let file = [&[COMPOUND, 0, 0, self.tag, 0, 1, b'v'], self.bytes, &[END]].concat();
        fastnbt::from_bytes(&file).map(|Root { v }| v).map_err(Cause::damaged)
    }
}

#[cold]
fn cut_short() -> Cause {
    Cause::damaged("its NBT is cut short")
}

#[cold]
fn wrong_type() -> Cause {
    Cause::damaged("a value in its NBT is of the wrong type")
}
