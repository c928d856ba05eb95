//! Records that are damaged for good.

use cuesta_formats::{ExportError, export_glb, export_smooth_glb, export_vox};
use cuesta_ground::{Blueprint, Cell, Ground, GroundError, Refusal};
use cuesta_mesher::MeshOptions;
use cuesta_world::*;

use crate::*;

fn summaries(store: &Flaky) -> Stored {
    store.records().into_iter().filter(|(key, _)| key.starts_with("far/")).collect()
}

#[test]
fn a_tower_outlasts_damage_to_any_of_its_summaries_and_the_next_edit_mends_them() {
    let sound = saved(build_tower);
    let edit = |store: &Arc<Flaky>| {
        let mut world = open(store);
        world.set([990, 0, 990], ROCK).unwrap();
        save(&mut world);
    };
    let expected = Flaky::with(sound.records());
    edit(&expected);

    let keys: Vec<String> = summaries(&sound).into_keys().collect();
    assert_eq!(keys.len(), 17);
    for spoilt in keys.chunks(1).chain([keys.as_slice()]) {
        let store = Flaky::with(sound.records());
        spoilt.iter().for_each(|key| store.spoil(key));
        let world = open(&store);
        assert_eq!(world.audit().unwrap().damaged_summaries.len(), spoilt.len());
        assert_eq!([0, 1, 3, 6].map(|level| far_height(&world, level)), [900.0; 4], "{spoilt:?}");
        edit(&store);
        assert!(store.records() == expected.records(), "{spoilt:?}");
    }
}

#[test]
fn repair_brings_back_lost_summaries_and_drops_false_ones() {
    let sound = saved(build_tower);
    let mut records = sound.records();
    let false_one = records["far/2/3/3"].clone();
    records.retain(|key, _| !key.starts_with("far/"));
    records.insert("far/2/-9/4".to_owned(), false_one);
    let store = Flaky::with(records);

    let mut world = open(&store);
    assert_eq!(far_height(&world, 3), 0.0);
    assert_eq!(world.repair(), Ok(17));
    assert_eq!((far_height(&world, 3), world.columns().len()), (900.0, 0));
    save(&mut world);
    assert!(summaries(&store) == summaries(&sound));
}

#[test]
fn no_query_or_export_answers_from_the_generated_blocks_of_a_damaged_chunk() {
    let store =
        saved(|world| assert!(world.fill(BlockBox::new([70, 0, 5], [75, 9, 9]), ROCK).is_ok()));
    store.spoil("chunk/1/0/0");
    let mut world = open(&store);
    let chunk = ChunkPos::new(1, 0, 0);
    let region = BlockBox::new([0, -4, 0], [127, 9, 63]);
    region.grown(1).columns().for_each(|column| world.load(column));

    let ray = |reach| world.ray([0.5, 1.5, 7.5], [1.0, 0.0, 0.0], reach, |_| true);
    assert_eq!((ray(60.0), ray(99.0)), (Ok(None), Err(RayError::Damaged(chunk))));
    let sweep = |reach| world.sweep([0.0, 1.0, 7.0], [1.0, 2.0, 8.0], [reach, 0.0, 0.0]);
    assert!(sweep(60.0).is_ok());
    assert_eq!(sweep(99.0).unwrap_err().damaged_chunk(), Some(chunk));
    assert!(sweep(99.0).unwrap_err().to_string().contains("(64, 0, 0)"));
    assert!(
        matches!(world.cut(region), Err(EditError::Damaged(it)) if it.region == chunk.blocks())
    );
    assert!(world.cut(BlockBox::new([0, -4, 0], [127, -1, 63])).is_ok());
    assert_eq!(Model::from_world(&world), Err(ModelError::Damaged(chunk)));
    for export in [
        export_vox(&world),
        export_glb(&world, MeshOptions::new()),
        export_smooth_glb(&world, region),
    ] {
        assert_eq!(export.err(), Some(ExportError::Damaged(chunk)));
    }

    // The turf is in a sound chunk, but whether it is the top of the ground is in the damaged one.
    let mut ground = Ground::new(&world, lawn().layout().unwrap()).unwrap();
    let cell = ground.layout().cell_of(72, 6);
    assert_eq!(ground.height(&world, cell), Err(Refusal::DamagedChunk(chunk)));
    let painted = ground.paint(&mut world, cell, ROCK);
    assert!(matches!(painted, Err(GroundError::Edit(EditError::Damaged(_)))), "{painted:?}");
}

#[test]
fn an_undo_that_meets_new_damage_is_refused_whole_and_kept() {
    let store = Arc::<Flaky>::default();
    let mut world = open(&store);
    world.fill(BlockBox::new([60, 0, 5], [70, 0, 5]), ROCK).unwrap();
    save(&mut world);
    world.unload_all();
    store.spoil("chunk/0/0/0");
    assert!(matches!(world.try_undo(), Err(EditError::Damaged(_))) && !world.undo());
    assert_eq!(name_at(&mut world, [70, 0, 5]), "rock");
    assert!(world.discard_damage(ChunkPos::new(0, 0, 0)) && world.undo());
    assert_eq!(name_at(&mut world, [70, 0, 5]), "air");
}

#[test]
fn nothing_is_painted_or_built_where_a_damaged_building_may_stand() {
    let cell = Cell::new(2050, 2050);
    let far_away = Cell::new(2090, 2050);
    let layout = lawn().layout().unwrap();
    let house = Blueprint::built_in("house", unattached().registry_mut()).unwrap();
    let sound = saved(|world| {
        let house = Blueprint::built_in("house", world.registry_mut()).unwrap();
        Ground::new(world, layout).unwrap().place(world, &house, cell, 0).unwrap();
    });
    for parts in [&["building/1"][..], &["building/1", "site/1/before", "site/1/after"]] {
        let store = Flaky::with(sound.records());
        parts.iter().for_each(|part| store.spoil(&format!("note/{part}")));
        let mut world = open(&store);
        let mut ground = Ground::new(&world, layout).unwrap();
        let refusal = Err(GroundError::Refused(Refusal::DamagedBuilding(1)));
        assert_eq!(ground.paint(&mut world, cell.offset([1, 1]), ROCK), refusal);
        assert_eq!(ground.place(&mut world, &house, cell, 0), refusal);
        assert!(matches!(ground.remove(&mut world, 1), Err(GroundError::Damaged { id: 1, .. })));
        // With no record of its site, it could be anywhere.
        assert_eq!(ground.paint(&mut world, far_away, ROCK).is_ok(), parts.len() == 1);

        ground.forget(&mut world, 1).unwrap();
        assert_eq!(ground.paint(&mut world, far_away.offset([1, 0]), ROCK), Ok(16));
    }
}
