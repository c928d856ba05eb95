//! A summary from the store, made again if it is damaged.

use super::{
    codec::{self, Summary},
    columns,
};
use crate::{
    Column, ColumnPos, Loader, Registry, Store, StoreError, TilePos,
    persist::store::{Key, or_damage},
    storage::resident::Resident,
};

/// A tile's summary exactly as it is stored. One that has no record is empty.
pub(crate) fn read_record(
    store: &dyn Store,
    tile: TilePos,
    registry: &Registry,
) -> Result<Summary, StoreError> {
    codec::unpack(&store.read(&Key::Summary(tile).to_string())?, registry)
}

/// A tile's saved summary, or in place of a damaged one, a new one. It is never taken for empty
/// because it could not be read.
pub(super) fn read(loader: &Loader, tile: TilePos) -> Result<Summary, StoreError> {
    let Some(store) = loader.store.as_deref() else { return Ok(Summary::new()) };
    let cause = match or_damage(read_record(store, tile, &loader.registry))? {
        Ok(summary) => return Ok(summary),
        Err(cause) => cause,
    };
    // A store that calls every read damaged must not send this down to billions of empty tiles.
    let key = Key::Summary(tile).to_string();
    if !store.keys(&key)?.contains(&key) {
        return Ok(Summary::new());
    }
    tracing::warn!(%key, %cause, "a damaged far summary is made again from the blocks");
    match tile.column() {
        Some(pos) => from_chunks(loader, pos),
        None => from_children(loader, tile),
    }
}

fn from_children(loader: &Loader, tile: TilePos) -> Result<Summary, StoreError> {
    let mut summary = Summary::new();
    for child in tile.children() {
        let cells = read(loader, child)?;
        codec::apply(&mut summary, codec::halve(child, &cells, cells.keys().copied().collect()));
    }
    Ok(summary)
}

/// A chunk that is damaged too is summarised as it is drawn: as it was generated.
fn from_chunks(loader: &Loader, pos: ColumnPos) -> Result<Summary, StoreError> {
    let mut summary = Summary::new();
    let Some(generator) = &loader.generator else { return Ok(summary) };
    let Some(far) = generator.far() else { return Ok(summary) };
    let is_generated = generator.bounds().is_none_or(|bounds| bounds.reaches(pos));
    let mut registry = loader.registry.clone();
    let generated =
        if is_generated { loader.generate_into(pos, &mut registry) } else { Ok(Column::EMPTY) };
    // None of the edits over a damaged source are drawn near by, so none are from afar.
    let Ok(generated) = or_damage(generated)? else { return Ok(summary) };
    let mut column = Resident::new(generated);
    loader.read_edits(pos, &column.generated)?.lay_over(pos, &mut column.blocks, &mut registry);
    codec::apply(&mut summary, columns::cells(pos.blocks(), &column, far, &registry));
    Ok(summary)
}
