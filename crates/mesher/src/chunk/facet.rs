//! The faces of blocks that are not cubes: slabs, stairs and crossed plants.
//!
//! They are few, so they are found one block at a time. To the cubes round them they count as air.

use cuesta_kernel::internal::{facet, tangents};
use cuesta_layout::facet as layout;
use cuesta_world::{BlockId, BlockKind, BlockPos, Face, LocalPos, Snapshot, internal::planes_of};

use crate::Facet;

/// Adds the facets of a snapshot's middle chunk.
pub(crate) fn find_facets(snapshot: &Snapshot, facets: &mut Vec<Facet>) {
    let chunk = snapshot.chunk([0; 3]);
    for &block in planes_of(chunk).palette {
        match snapshot.registry().kind(block) {
            BlockKind::Cross => {
                chunk.places_of(block).for_each(|pos| add_plant(pos, block, facets))
            }
            BlockKind::Partial(octants) => chunk
                .places_of(block)
                .for_each(|pos| add_partial(snapshot, pos, block, Octants(octants), facets)),
            _ => {}
        }
    }
}

/// Two crossed rectangles, each seen from both sides.
fn add_plant(pos: LocalPos, block: BlockId, facets: &mut Vec<Facet>) {
    let sides = [Face::NegX, Face::PosX, Face::NegZ, Face::PosZ];
    facets.extend(sides.map(|face| facet(pos, block, face, layout::IS_CROSSED.put(1))));
}

/// One of the eight half-size cubes of a block, as `x | y << 1 | z << 2`.
#[derive(Clone, Copy)]
struct Octant(u8);

impl Octant {
    /// The octant behind quarter `u | v << 1` of a face, in the lower or upper half of its axis.
    fn behind(face: Face, is_upper: bool, quarter: u8) -> Self {
        let [u, v] = tangents(face);
        Self(u8::from(is_upper) << face.axis() | (quarter & 1) << u | (quarter >> 1) << v)
    }

    /// The one that it touches along an axis, whether in its own block or in the next.
    fn across(self, axis: usize) -> Self {
        Self(self.0 ^ 1 << axis)
    }
}

/// The solid octants of a block, a bit each.
#[derive(Clone, Copy)]
struct Octants(u8);

impl Octants {
    const NONE: Self = Self(0);
    const ALL: Self = Self(u8::MAX);

    fn contains(self, octant: Octant) -> bool {
        self.0 >> octant.0 & 1 == 1
    }
}

/// The rectangles that quarters of a face can be joined into, largest first: the whole, its four
/// halves, and the quarters themselves. Bit `u | v << 1` is a quarter.
const RECTANGLES: [u8; 9] =
    [0b1111, 0b0011, 0b1100, 0b0101, 0b1010, 0b0001, 0b0010, 0b0100, 0b1000];

/// Adds the faces of a block's octants that no other octant hides, its own or a neighbour's.
fn add_partial(
    snapshot: &Snapshot,
    pos: LocalPos,
    block: BlockId,
    own: Octants,
    facets: &mut Vec<Facet>,
) {
    for face in Face::ALL {
        let neighbor = octants_beyond(snapshot, pos, face);
        for is_upper in [false, true] {
            let is_on_surface = is_upper == face.is_positive();
            let in_front = if is_on_surface { neighbor } else { own };

            let mut exposed = 0;
            for quarter in 0..4 {
                let octant = Octant::behind(face, is_upper, quarter);
                if own.contains(octant) && !in_front.contains(octant.across(face.axis())) {
                    exposed |= 1 << quarter;
                }
            }
            for rectangle in RECTANGLES {
                if exposed & rectangle == rectangle {
                    exposed &= !rectangle;
                    facets.push(facet(pos, block, face, shape_of(rectangle, face, is_upper)));
                }
            }
        }
    }
}

/// The octants that can hide something in the block beyond a face.
fn octants_beyond(snapshot: &Snapshot, pos: LocalPos, face: Face) -> Octants {
    if snapshot.wall(face) == Some(pos.to_array()[face.axis()]) {
        return Octants::ALL;
    }
    let next = BlockPos::from(pos.to_array().map(i32::from)).offset(face.normal());
    let block = snapshot.chunk(next.chunk().to_array()).get(next.local());
    match snapshot.registry().kind(block) {
        BlockKind::Opaque => Octants::ALL,
        BlockKind::Partial(octants) => Octants(octants),
        _ => Octants::NONE,
    }
}

/// A facet's fields for one of [`RECTANGLES`].
fn shape_of(rectangle: u8, face: Face, is_upper: bool) -> u32 {
    let first = rectangle.trailing_zeros() as u8;
    let lacks = |quarter: u8| u32::from(rectangle >> quarter & 1 == 0);
    layout::OCTANT.put(Octant::behind(face, is_upper, first).0.into())
        | layout::IS_HALF_U.put(lacks(first ^ 1))
        | layout::IS_HALF_V.put(lacks(first ^ 2))
}
