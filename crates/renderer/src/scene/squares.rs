//! Where each tile of the atlas goes in the layers of one image. This makes no Vulkan call.
//!
//! A tile with a layer to itself filters best, so all get one if that costs little. Otherwise each keeps
//! about its own size, and shares a layer with others of that size.

use cuesta_layout::square;
use cuesta_world::Atlas;

/// Up to this many pixels in all, tiles are scaled up to the largest without a second thought.
const CHEAP_PIXELS: u64 = 2 << 20;
/// Every device has images of this size.
const MAX_SIDE: u32 = 4096;
/// The most squares along a layer's side.
const MAX_ACROSS: u32 = square::COLUMN.max + 1;

/// One tile's place.
#[derive(Clone, Copy)]
pub(super) struct Square {
    pub(super) layer: u32,
    /// Counted in squares of its own size.
    pub(super) column: u32,
    pub(super) row: u32,
    /// In pixels.
    pub(super) side: u32,
}

pub(super) struct Squares {
    /// Of every layer, in pixels.
    pub(super) side: u32,
    pub(super) layers: u32,
    /// For each tile.
    pub(super) squares: Vec<Square>,
}

impl Squares {
    /// `None` if the tiles do not fit in that many layers.
    pub(super) fn plan(atlas: &Atlas, max_layers: u32) -> Option<Self> {
        let max_layers = max_layers.min(square::LAYER.max + 1);
        let pictures = atlas.tiles().filter_map(|tile| atlas.picture(tile));
        let sides: Vec<u32> =
            pictures.map(|it| it.width().max(it.height()).next_power_of_two()).collect();
        let own_pixels: u64 = sides.iter().map(|&side| u64::from(side).pow(2)).sum();

        let apart = Self::packed(&vec![atlas.tile_size(); sides.len()], atlas.tile_size());
        let pixels = u64::from(apart.layers) * u64::from(apart.side).pow(2);
        if apart.layers <= max_layers && pixels <= CHEAP_PIXELS.max(own_pixels + own_pixels / 4) {
            return Some(apart);
        }
        let layer_sides = (0..).map(|doublings| atlas.tile_size().next_power_of_two() << doublings);
        let mut plans =
            layer_sides.take_while(|&side| side <= MAX_SIDE).map(|side| Self::packed(&sides, side));
        plans.find(|plan| plan.layers <= max_layers)
    }

    /// Each tile's side is `side` halved some number of times.
    fn packed(tile_sides: &[u32], side: u32) -> Self {
        #[derive(Clone, Copy, Default)]
        struct OpenLayer {
            layer: u32,
            used: u32,
        }
        let mut layers = 0;
        let mut by_halvings = [OpenLayer::default(); MAX_ACROSS.ilog2() as usize + 1];
        let place = |&tile_side: &u32| {
            let across = (side / tile_side).min(MAX_ACROSS);
            let open = &mut by_halvings[across.ilog2() as usize];
            if open.used % (across * across) == 0 {
                *open = OpenLayer { layer: layers, used: 0 };
                layers += 1;
            }
            let (column, row) = (open.used % across, open.used / across);
            open.used += 1;
            Square { layer: open.layer, column, row, side: side / across }
        };
        let squares = tile_sides.iter().map(place).collect();
        Self { side, layers, squares }
    }

    /// A square as shaders read it.
    pub(super) fn word(&self, place: Square) -> u32 {
        square::LAYER.put(place.layer)
            | square::COLUMN.put(place.column)
            | square::ROW.put(place.row)
            | square::HALVINGS.put((self.side / place.side).ilog2())
    }
}
