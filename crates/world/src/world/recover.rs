//! Putting back edits that could not be saved.

use crate::{
    BlockBox, Chunk, EditError, StoreError, World,
    persist::patch::Patch,
    persist::store::{self, Key},
    world::attach::Header,
    world::transactions::{Contents, Tour},
};

impl World {
    /// Lays the [records of a save](crate::Save::records) that was never written over this world,
    /// which must be of the same source. Their chunks and notes replace its own, as one step of the undo
    /// history. Returns the number of chunks.
    ///
    /// # Errors
    /// If they are damaged or from another generator, or one of their chunks cannot be edited.
    pub fn recover(&mut self, records: &[(String, Option<Vec<u8>>)]) -> Result<u64, EditError> {
        let record = |wanted: Key| {
            let wanted = wanted.to_string();
            records.iter().find(|(key, _)| *key == wanted)?.1.as_deref()
        };
        self.check_generator(record(Key::Generator))?;
        if let Some(header) = record(Key::Header) {
            self.registry = Header::read(header, &self.registry)?.register(&self.registry)?;
        }
        self.transaction(|world| {
            let mut tour = Tour::default();
            let mut chunks = 0;
            for (key, record) in records {
                if let Some(name) = key.strip_prefix(store::NOTES) {
                    world.set_note(name, record.as_deref())?;
                } else if let Some(pos) = store::chunk_of(key) {
                    if !BlockBox::WORLD.contains(pos.origin()) {
                        return Err(StoreError::new(format!("{key} is outside the world")).into());
                    }
                    let patch =
                        record.as_deref().map_or(Patch::Untouched, |it| Patch::Strokes(it.into()));
                    patch.over(&Chunk::EMPTY, &world.registry)?;
                    tour.visit(world, pos)?;
                    world.change(pos.blocks(), Contents::Patch(patch));
                    chunks += 1;
                }
            }
            Ok(chunks)
        })
    }
}
