//! From the kernel's axes to the world's. The kernel's rows run the way that memory does.

use std::sync::LazyLock;

use cuesta_layout::quad::{X, Y, Z};

use crate::{
    AxisOrder, Face,
    mesh::quad::{self, U_SHIFT, V_SHIFT},
    simd::{Lanes, Words},
};

/// Where the six-bit fields of a low word are.
const FIELDS: [u32; 5] = [X.shift, Y.shift, Z.shift, U_SHIFT, V_SHIFT];

/// How the quads of one direction are turned.
#[derive(Clone, Copy)]
pub(super) struct Orientation {
    /// Their direction in the world.
    pub(super) face: Face,
    /// Their direction in the kernel.
    pub(super) kernel_face: Face,
    /// Whether the kernel's u is the world's v.
    pub(super) is_transposed: bool,
    /// Where each of [`FIELDS`] is in the world's quads, unless none moves.
    places: Option<[u32; 5]>,
}

impl Orientation {
    /// One for each of [`Face::ALL`]. `order` names the world's axes for the kernel's x, z and y.
    pub(super) fn all(order: AxisOrder) -> &'static [Self; 6] {
        // Working them out would be a fiftieth of the time for a small chunk.
        static TABLE: LazyLock<[[Orientation; 6]; 6]> = LazyLock::new(|| {
            AxisOrder::ALL.map(|order| Face::ALL.map(|face| Orientation::new(order, face)))
        });
        &TABLE[order as usize]
    }

    fn new(order: AxisOrder, face: Face) -> Self {
        let [fastest, middle, slowest] = order.axes();
        let axes = [fastest, slowest, middle];
        let kernel_axis =
            usize::from(face.axis() == slowest) + 2 * usize::from(face.axis() == middle);
        let kernel_face = Face::ALL[2 * kernel_axis + usize::from(face.is_positive())];
        let [u, v] = quad::tangents(kernel_face).map(|axis| axes[axis]);
        let is_transposed = u > v;
        let [x, y, z] = axes.map(|axis| FIELDS[axis]);
        let [u, v] = if is_transposed { [V_SHIFT, U_SHIFT] } else { [U_SHIFT, V_SHIFT] };
        let places = Some([x, y, z, u, v]).filter(|&places| places != FIELDS);
        Self { face, kernel_face, is_transposed, places }
    }

    /// Moves the fields of quads' low words to where the world has them.
    #[inline(always)]
    pub(super) fn turn<L: Lanes>(self, simd: L, low: L::Words) -> L::Words {
        let Some(places) = self.places else { return low };
        let mut turned = simd.splat(0);
        for i in 0..FIELDS.len() {
            turned = turned | (low.shr(FIELDS[i]) & simd.splat(63)).shl(places[i]);
        }
        turned
    }
}
