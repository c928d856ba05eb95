//! A source of which a save keeps a copy.

use std::sync::Arc;

use cuesta_formats::{Import, Recipe, Source, WorldFile};
use cuesta_terrain::Blockland;
use cuesta_world::{
    BlockBox, BlockPos, Column, ColumnPos, Generated, Generator, PlaceTint, Registry, Store, Tints,
    World,
};

use tempfile::TempDir;

const COLUMNS: [ColumnPos; 2] = [ColumnPos::new(0, 0), ColumnPos::new(1, 0)];

/// Blockland, with tints.
struct Tinted(Blockland);

fn color(tint: PlaceTint, x: i64, z: i64) -> [u8; 3] {
    [tint as u8, x as u8, z as u8]
}

impl Generator for Tinted {
    fn generate(&self, column: ColumnPos) -> Column {
        self.0.generate(column)
    }

    fn tints(&self) -> Option<Arc<dyn Tints>> {
        Some(Arc::new(color))
    }
}

fn stored(folder: &TempDir) -> (Recipe, Arc<WorldFile>) {
    let registry = Registry::standard();
    let import = Import::new(Tinted(Blockland::new(1, &registry).unwrap()), registry, COLUMNS);
    let recipe = Recipe::new(Source::Import(import.starting_at(BlockPos::new(1, 2, 3))));
    let path = folder.path().join("w.cuesta");
    WorldFile::create(&path, &recipe).unwrap();
    (recipe, Arc::new(WorldFile::open(path).unwrap()))
}

fn import(recipe: &Recipe) -> &Import {
    let Source::Import(import) = &recipe.source else { panic!("{recipe:?}") };
    import
}

fn names(recipe: &Recipe) -> Vec<String> {
    let mut world: World = recipe.world(Default::default()).unwrap();
    BlockBox::new([0; 3], [191, 0, 0]).columns().for_each(|pos| world.try_load(pos).unwrap());
    let name = |at: i32| {
        world
            .registry()
            .get(world.get([at % 192, at / 192 - 80, 7]).unwrap())
            .unwrap()
            .name()
            .to_owned()
    };
    (0..192 * 300).map(name).collect()
}

#[test]
fn a_copy_has_the_blocks_the_tints_and_the_start_however_it_is_read() {
    let folder = TempDir::new().unwrap();
    let (original, store) = stored(&folder);
    assert!(names(&original).iter().any(|name| name != "air"));
    for copy in [Recipe::read(&*store).unwrap(), Recipe::open(store.clone()).unwrap()] {
        assert!(names(&copy) == names(&original));
        assert_eq!(import(&copy).start(), Some(BlockPos::new(1, 2, 3)));
        assert_eq!(
            import(&copy).tints().unwrap().color(PlaceTint::Water, 68, 12),
            color(PlaceTint::Water, 68, 12)
        );
        assert!(import(&copy).audit().unwrap().is_empty());
    }
}

#[test]
fn a_column_that_is_damaged_or_missing_is_reported_and_the_other_opens() {
    for record in [Some(vec![1, 2, 3, 4, 5]), None] {
        let folder = TempDir::new().unwrap();
        let (_, store) = stored(&folder);
        store.write(&[("import/1/0".to_owned(), record)]).unwrap();
        let copy = Recipe::open(store).unwrap();
        let damage = import(&copy).audit().unwrap();
        assert_eq!(Vec::from_iter(damage.iter().map(|it| it.region.min().x)), [64]);
        assert!(matches!(import(&copy).try_generate(COLUMNS[0]), Generated::Named(..)));
        assert!(WorldFile::create(folder.path().join("again.cuesta"), &copy).is_err());
    }
}

#[test]
fn a_source_that_fails_is_not_saved_as_air() {
    struct Failing;
    impl Generator for Failing {
        fn generate(&self, _: ColumnPos) -> Column {
            Column::EMPTY
        }

        fn try_generate(&self, _: ColumnPos) -> Generated {
            Generated::Failed("the disk is away".into())
        }
    }
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("w.cuesta");
    let recipe = Recipe::new(Source::Import(Import::new(Failing, Registry::new(), COLUMNS)));
    let error = WorldFile::create(&path, &recipe).unwrap_err();
    assert!(error.to_string().contains("the disk is away") && !path.exists(), "{error}");
}
