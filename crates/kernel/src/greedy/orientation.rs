//! From the kernel's axes to the world's. The kernel's rows run the way that memory does.

use cuesta_layout::quad::{X, Y, Z};

use crate::{
    AxisOrder, Face,
    mesh::quad::{self, U_SHIFT, V_SHIFT},
    simd::{Lanes, Words},
};

/// How the quads of one direction are turned.
#[derive(Clone, Copy)]
pub(super) struct Orientation {
    /// Their direction in the world.
    pub(super) face: Face,
    /// Their direction in the kernel.
    pub(super) kernel_face: Face,
    /// Whether the kernel's u is the world's v.
    pub(super) is_transposed: bool,
    /// The world's axis for the kernel's x, y and z.
    axes: [usize; 3],
}

impl Orientation {
    /// `order` names the world's axes for the kernel's x, z and y.
    pub(super) fn new(order: AxisOrder, face: Face) -> Self {
        let [fastest, middle, slowest] = order.axes();
        let axes = [fastest, slowest, middle];
        let kernel_axis =
            usize::from(face.axis() == slowest) + 2 * usize::from(face.axis() == middle);
        let kernel_face = Face::ALL[2 * kernel_axis + usize::from(face.is_positive())];
        let [u, v] = quad::tangents(kernel_face).map(|axis| axes[axis]);
        Self { face, kernel_face, is_transposed: u > v, axes }
    }

    /// Moves the fields of quads' low words to where the world has them.
    #[inline(always)]
    pub(super) fn turn<L: Lanes>(self, simd: L, low: L::Words) -> L::Words {
        if self.axes == [0, 1, 2] {
            return low;
        }
        let shifts = [X.shift, Y.shift, Z.shift];
        let [u, v] = if self.is_transposed { [V_SHIFT, U_SHIFT] } else { [U_SHIFT, V_SHIFT] };
        let moves = [
            (X.shift, shifts[self.axes[0] % 3]),
            (Y.shift, shifts[self.axes[1] % 3]),
            (Z.shift, shifts[self.axes[2] % 3]),
            (U_SHIFT, u),
            (V_SHIFT, v),
        ];
        let mut turned = simd.splat(0);
        for (from, to) in moves {
            turned = turned | (low.shr(from) & simd.splat(63)).shl(to);
        }
        turned
    }
}
