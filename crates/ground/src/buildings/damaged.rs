//! What is still known of a building whose own note cannot be read.

use cuesta_world::{BlockBox, StoreError, World};

use super::notes;

#[derive(Clone, Debug)]
pub(super) struct DamagedBuilding {
    pub(super) cause: StoreError,
    /// The box round all that was changed to build it, or the whole world if that is lost too.
    bounds: BlockBox,
}

impl DamagedBuilding {
    /// Finds where it stands from the notes of its site. It fails only if the store fails for now.
    pub(super) fn locate(world: &World, id: u64, cause: StoreError) -> Result<Self, StoreError> {
        for note in [notes::site_before(id), notes::site_after(id)] {
            match notes::read_model(world, &note) {
                Ok(model) => return Ok(Self { cause, bounds: model.bounds() }),
                Err(error) if error.is_transient() => return Err(error),
                Err(_) => {}
            }
        }
        Ok(Self { cause, bounds: BlockBox::WORLD })
    }

    /// Whether it may stand on some of an area, at any height.
    pub(super) fn may_cover(&self, area: BlockBox) -> bool {
        flattened(self.bounds).intersection(flattened(area)).is_some()
    }
}

fn flattened(blocks: BlockBox) -> BlockBox {
    BlockBox::new([blocks.min().x, 0, blocks.min().z], [blocks.max().x, 0, blocks.max().z])
}
