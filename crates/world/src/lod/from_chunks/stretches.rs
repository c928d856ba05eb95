//! Where each column of blocks is solid or liquid. It goes up layer by layer, and works on a place only
//! where that changes, so a column of chunks costs its surface and not its volume.

use crate::{
    BlockId, Chunk, Column, Registry, blocks::shape::FromAfar, space::bits::bits,
    storage::selection::Selection,
};

/// The most stretches in a cell. Past it, the narrowest gaps are closed.
const MAX_STRETCHES: usize = 12;
/// A gap that is at most this high, and this far under all the open ground of its column of chunks, cannot be
/// seen from afar.
const BURIED: i32 = 32;
/// Nor can a tunnel of this height that is under that ground at all.
const TUNNEL: u32 = 10;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stretch {
    /// `i32::MIN` goes down for ever.
    pub(super) bottom: i32,
    pub(super) top: i32,
    /// Glass counts as a liquid.
    pub(super) is_liquid: bool,
}

/// The stretches of each cell of a column of chunks. A cell is solid wherever any of its blocks is, so no
/// wall gets a hole.
pub(super) struct Stretches {
    all: Vec<Stretch>,
    /// For each cell, row by row: where its stretches start and end.
    cells: Vec<[u32; 2]>,
}

/// The cells of one layer, as a bit at the first block of each.
#[derive(PartialEq)]
struct Layer {
    solid: [u64; 64],
    liquid: [u64; 64],
}

struct Scan<'a, const WIDTH: usize> {
    wanted: &'a [u64; 64],
    below: Layer,
    /// For each cell, the y at which it last changed.
    since: Vec<i32>,
    ended: Vec<(u16, Stretch)>,
}

impl Stretches {
    /// Cells are `WIDTH` blocks wide: 1 or 2. `wanted` has a bit at the first block of those to look at.
    pub(super) fn new<const WIDTH: usize>(
        column: &Column,
        registry: &Registry,
        wanted: &[u64; 64],
    ) -> Self {
        let count = (64 / WIDTH).pow(2);
        let below = Layer { solid: [0; 64], liquid: [0; 64] };
        let mut scan = Scan::<WIDTH> { wanted, below, since: vec![0; count], ended: Vec::new() };
        scan.chunk(i32::MIN, &Chunk::filled(column.below()), registry);
        for y in column.stored() {
            scan.chunk(64 * y, column.chunk(y), registry);
        }
        scan.chunk(64 * column.stored().end, &Chunk::filled(BlockId::AIR), registry);
        Self::sorted(&scan.ended, count)
    }

    fn sorted(ended: &[(u16, Stretch)], count: usize) -> Self {
        let mut cells = vec![[0; 2]; count];
        ended.iter().for_each(|&(cell, _)| cells[usize::from(cell)][1] += 1);
        let mut start = 0;
        for cell in &mut cells {
            let length = std::mem::replace(cell, [start; 2])[1];
            start += length;
        }
        let mut all = vec![Stretch::default(); ended.len()];
        for &(cell, stretch) in ended {
            let end = &mut cells[usize::from(cell)][1];
            all[*end as usize] = stretch;
            *end += 1;
        }
        Self { all, cells }
    }

    /// Fills the gaps that are buried, and leaves no cell with too many stretches. Returns the height under
    /// which gaps count as buried.
    pub(super) fn simplify(&mut self) -> i32 {
        let surface =
            |cell| self.of(cell).iter().rfind(|it| !it.is_liquid).map_or(i32::MIN, |it| it.top);
        let buried =
            (0..self.cells.len()).map(surface).min().unwrap_or(i32::MIN).saturating_sub(BURIED);
        for [start, end] in self.cells.iter_mut().filter(|[start, end]| end - start > 1) {
            let stretches = &mut self.all[*start as usize..*end as usize];
            let mut count = join(stretches, BURIED as u32, buried);
            if count > 1 && stretches[0].top < buried + BURIED - 4 {
                count = join(&mut stretches[..count], TUNNEL, buried + BURIED - 4);
            }
            let mut widest = 1;
            while count > MAX_STRETCHES {
                count = join(&mut stretches[..count], widest, i32::MAX);
                widest *= 2;
            }
            *end = *start + count as u32;
        }
        buried
    }

    /// From the bottom up.
    #[inline]
    pub(super) fn of(&self, cell: usize) -> &[Stretch] {
        let [start, end] = self.cells[cell];
        &self.all[start as usize..end as usize]
    }
}

/// Closes the gaps under a `ceiling` that are at most `widest`. Returns how many stretches are left.
#[inline]
pub(super) fn join(stretches: &mut [Stretch], widest: u32, ceiling: i32) -> usize {
    let mut kept: usize = 0;
    for index in 0..stretches.len() {
        let next = stretches[index];
        // A solid joins the last solid, through any liquid. A liquid joins only one just before it.
        let joined = match next.is_liquid {
            false => stretches[..kept].iter().rposition(|it| !it.is_liquid),
            true => kept.checked_sub(1).filter(|&last| stretches[last].is_liquid),
        };
        match joined.filter(|&last| {
            next.bottom <= ceiling && next.bottom.abs_diff(stretches[last].top) <= widest
        }) {
            Some(last) => {
                stretches[last].top = next.top;
                kept = last + 1;
            }
            None => {
                stretches[kept] = next;
                kept += 1;
            }
        }
    }
    kept
}

impl<const WIDTH: usize> Scan<'_, WIDTH> {
    fn chunk(&mut self, bottom: i32, chunk: &Chunk, registry: &Registry) {
        let [solid, liquid] = [FromAfar::Solid, FromAfar::SeeThrough]
            .map(|kind| Selection::new(chunk, |block| registry.shape(block).from_afar == kind));
        let mut last_fills = [None; 2];
        for y in 0..if chunk.as_uniform().is_some() { 1 } else { 64 } {
            let fills = [solid.fills_layer(y), liquid.fills_layer(y)];
            if std::mem::replace(&mut last_fills, fills) == fills && !fills.contains(&None) {
                continue;
            }
            let solid = self.cells_with(&solid, y);
            let liquid = self.cells_with(&liquid, y);
            let liquid = std::array::from_fn(|z| liquid[z] & !solid[z]);
            self.layer(bottom + y as i32, Layer { solid, liquid });
        }
    }

    #[inline]
    fn cells_with(&self, blocks: &Selection, y: usize) -> [u64; 64] {
        match blocks.fills_layer(y) {
            Some(true) => *self.wanted,
            Some(false) => [0; 64],
            None => {
                let rows = blocks.layer(y);
                std::array::from_fn(|z| {
                    let row = rows[z] | rows[z | (WIDTH - 1)];
                    (row | row >> (WIDTH - 1)) & self.wanted[z]
                })
            }
        }
    }

    #[inline]
    fn layer(&mut self, y: i32, layer: Layer) {
        for z in (0..64).step_by(WIDTH) {
            let (solid, liquid) = (self.below.solid[z], self.below.liquid[z]);
            for x in bits((solid ^ layer.solid[z]) | (liquid ^ layer.liquid[z])) {
                let cell = 64 / WIDTH * (z / WIDTH) + x / WIDTH;
                let bottom = std::mem::replace(&mut self.since[cell], y);
                if (solid | liquid) >> x & 1 == 1 {
                    let is_liquid = liquid >> x & 1 == 1;
                    self.ended.push((cell as u16, Stretch { bottom, top: y, is_liquid }));
                }
            }
        }
        self.below = layer;
    }
}
