//! A volume's chunks.

use cuesta_world::{BlockId, BlockPos, Column, ColumnPos, Samples, Stack};

use super::{
    Density, Spot, Volume,
    solids::{Solid, Solids},
};

impl<D: Density, R: Fn(Spot) -> BlockId> Volume<D, R> {
    pub(super) fn chunks(&self, column: ColumnPos) -> Column {
        let corner = column.blocks().min();
        let ground =
            Samples { origin: [corner.x.into(), corner.z.into()], spacing: 1, size: [64; 2] };
        let solids = Solids::new(&self.density, self.heights.clone(), ground);
        Column::from_stacks(self.bedrock, |x, z, stack| {
            let solids = solids.column(64 * usize::from(z) + usize::from(x));
            stack.up_to(self.heights.start, self.bedrock);
            for (index, solid) in solids.iter().enumerate() {
                stack
                    .up_to(solid.bottom.min(self.sea.level), self.sea.liquid)
                    .up_to(solid.bottom, BlockId::AIR);
                let headroom = solids.get(index + 1).map(|next| next.bottom.abs_diff(solid.top));
                self.stack_solid(stack, corner.offset([x.into(), 0, z.into()]), solid, headroom);
            }
            stack.up_to(self.sea.level, self.sea.liquid);
        })
    }

    #[inline]
    fn stack_solid(
        &self,
        stack: &mut Stack,
        place: BlockPos,
        solid: &Solid,
        headroom: Option<u32>,
    ) {
        let block_at = |y: i32| {
            (self.rule)(Spot {
                pos: BlockPos { y, ..place },
                depth: (solid.top - 1 - y) as u32,
                headroom,
            })
        };
        let mut block = block_at(solid.bottom);
        for y in solid.bottom + 1..solid.top {
            let next = block_at(y);
            if next != block {
                stack.up_to(y, std::mem::replace(&mut block, next));
            }
        }
        stack.up_to(solid.top, block);
    }
}
