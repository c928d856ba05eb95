//! A volume's chunks.

use cuesta_world::{BlockId, BlockPos, Column, ColumnPos, Samples, Stack};

use super::{
    Density, Spot, Volume,
    solids::{Relief, Solid, Solids},
};

impl<D: Density, R: Fn(Spot) -> BlockId> Volume<D, R> {
    pub(super) fn chunks(&self, column: ColumnPos) -> Column {
        let corner = column.blocks().min();
        let ground =
            Samples { origin: [corner.x.into(), corner.z.into()], spacing: 1, size: [64; 2] };
        let all = Solids::new(&self.density, self.heights.clone(), self.step, ground.grown());
        Column::from_stacks(self.bedrock, |x, z, stack| {
            let column = all.inner(x.into(), z.into());
            let solids = all.column(column);
            stack.up_to(self.heights.start, self.bedrock);
            for (index, solid) in solids.iter().enumerate() {
                stack
                    .up_to(solid.bottom.min(self.sea.level), self.sea.liquid)
                    .up_to(solid.bottom, BlockId::AIR);
                let headroom = solids.get(index + 1).map(|next| next.bottom.abs_diff(solid.top));
                let Relief { drop, rise, .. } = all.relief(column, solid);
                let pos =
                    BlockPos::new(corner.x + i32::from(x), solid.top - 1, corner.z + i32::from(z));
                self.stack_solid(
                    stack,
                    Spot { pos, depth: 0, headroom, slope: drop.min(rise) },
                    solid,
                );
            }
            stack.up_to(self.sea.level, self.sea.liquid);
        })
    }

    #[inline]
    fn stack_solid(&self, stack: &mut Stack, surface: Spot, solid: &Solid) {
        let block_at = |y: i32| {
            (self.rule)(Spot {
                pos: BlockPos { y, ..surface.pos },
                depth: (surface.pos.y - y) as u32,
                ..surface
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
