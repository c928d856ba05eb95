//! Four rows at a time: the operations that the kernel needs, and their portable form.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// An instruction set. Holding a value is proof that the processor has it.
pub(crate) trait Lanes: Copy {
    /// Four rows of 64 blocks.
    type Vector: Vector;

    /// Calls `stage`, compiled for this instruction set. That reaches only what is inlined into
    /// it, which is why the kernel says `inline(always)` so often.
    fn run<R>(self, stage: impl FnOnce() -> R) -> R;

    fn load(self, rows: &[u64; 4]) -> Self::Vector;

    /// The four words from `words[index]` on.
    #[inline(always)]
    fn at(self, words: &[u64], index: usize) -> Self::Vector {
        self.load(words[index..index + 4].try_into().expect("the range is four long"))
    }

    #[inline(always)]
    fn splat(self, row: u64) -> Self::Vector {
        self.load(&[row; 4])
    }
}

pub(crate) trait Vector:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    fn to_array(self) -> [u64; 4];

    fn shl<const BITS: i32>(self) -> Self;

    fn shr<const BITS: i32>(self) -> Self;

    /// Moves every block to the next higher x.
    #[inline(always)]
    fn up(self) -> Self {
        self.shl::<1>()
    }

    /// Moves every block to the next lower x.
    #[inline(always)]
    fn down(self) -> Self {
        self.shr::<1>()
    }

    /// Adds each row as a number.
    fn add(self, other: Self) -> Self;

    /// The rows one before these: the last of `before`, then the first three of `self`.
    fn preceded_by(self, before: Self) -> Self;

    fn any(self) -> bool;

    /// Bit `x` of the four rows, as a four-bit number.
    fn column(self, x: u32) -> u32;

    /// Writes the rows that are not zero to the start of `bits`, and their numbers, counted from
    /// `first`, to `rows`. Returns how many there are; what follows them is rubbish.
    fn compress(self, first: u16, bits: &mut [u64; 4], rows: &mut [u16; 4]) -> usize;

    #[inline(always)]
    fn store(self, words: &mut [u64], index: usize) {
        words[index..index + 4].copy_from_slice(&self.to_array());
    }
}

/// A word of a chunk's x side, which has a bit for each z, dealt out to four rows at a time.
pub(crate) struct Side<V>(V);

impl<V: Vector> Side<V> {
    #[inline(always)]
    pub(crate) fn new(simd: impl Lanes<Vector = V>, word: u64) -> Self {
        Self(simd.load(&[word, word >> 1, word >> 2, word >> 3]))
    }

    /// The next four rows, each with its bit at x = 63 if `east`, otherwise at x = 0.
    #[inline(always)]
    pub(crate) fn deal(&mut self, east: bool) -> V {
        let on_top = self.0.shl::<63>();
        self.0 = self.0.shr::<4>();
        if east { on_top } else { on_top.shr::<63>() }
    }
}

/// Plain arrays, which the compiler turns into whatever vectors the target always has.
#[derive(Clone, Copy)]
pub(crate) struct Portable;

#[derive(Clone, Copy)]
pub(crate) struct Array([u64; 4]);

impl Lanes for Portable {
    type Vector = Array;

    #[inline(never)]
    fn run<R>(self, stage: impl FnOnce() -> R) -> R {
        stage()
    }

    #[inline(always)]
    fn load(self, rows: &[u64; 4]) -> Array {
        Array(*rows)
    }
}

impl Array {
    #[inline(always)]
    fn from_fn(lane: impl Fn(usize) -> u64) -> Self {
        Self([lane(0), lane(1), lane(2), lane(3)])
    }
}

macro_rules! bitwise {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Array {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::from_fn(|i| self.0[i].$method(other.0[i]))
            }
        }
    )*};
}

bitwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Array {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::from_fn(|i| !self.0[i])
    }
}

impl Vector for Array {
    #[inline(always)]
    fn to_array(self) -> [u64; 4] {
        self.0
    }

    #[inline(always)]
    fn shl<const BITS: i32>(self) -> Self {
        Self::from_fn(|i| self.0[i] << BITS)
    }

    #[inline(always)]
    fn shr<const BITS: i32>(self) -> Self {
        Self::from_fn(|i| self.0[i] >> BITS)
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::from_fn(|i| self.0[i].wrapping_add(other.0[i]))
    }

    #[inline(always)]
    fn preceded_by(self, before: Self) -> Self {
        Self([before.0[3], self.0[0], self.0[1], self.0[2]])
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] != 0
    }

    #[inline(always)]
    fn column(self, x: u32) -> u32 {
        self.0.iter().rfold(0, |column, row| column << 1 | (row >> x & 1) as u32)
    }

    #[inline(always)]
    fn compress(self, first: u16, bits: &mut [u64; 4], rows: &mut [u16; 4]) -> usize {
        let mut count = 0;
        for (lane, row) in (0..).zip(self.0) {
            (bits[count & 3], rows[count & 3]) = (row, first + lane);
            count += usize::from(row != 0);
        }
        count
    }
}
