//! A save knows the generator that it was made over.

use cuesta_formats::{Recipe, RecipeError, Source, WorldFile};
use cuesta_world::*;

use crate::*;

struct Own(Option<GeneratorId>);

impl Generator for Own {
    fn generate(&self, _: ColumnPos) -> Column {
        Column::EMPTY
    }

    fn identity(&self) -> Option<GeneratorId> {
        self.0.clone()
    }
}

#[test]
fn a_host_saves_with_no_recipe_and_another_generator_or_version_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("own.cuesta");
    WorldFile::create_empty(&path).unwrap();
    let attach = |identity: Option<GeneratorId>| {
        let mut world = World::generated(Registry::standard(), Own(identity));
        world.attach(Arc::new(WorldFile::open(&path).unwrap())).map(|()| world)
    };
    let own = GeneratorId::new("moon dust", 3);
    for identity in [Some(own.clone()), None, Some(own.clone())] {
        let mut world = attach(identity).unwrap();
        let height = world.height(0, 0).flatten().unwrap_or(9);
        world.set([0, height, 0], ROCK).unwrap();
        save(&mut world);
    }

    for given in [GeneratorId::new("moon dust", 4), GeneratorId::new("mars", 3)] {
        let error = attach(Some(given.clone())).unwrap_err();
        let wrong: &WrongGenerator = error.cause().downcast_ref().unwrap();
        assert_eq!((&wrong.saved, &wrong.given), (&own, &given));
        assert!(error.to_string().contains("\"moon dust\", version 3"), "{error}");
    }
    let file = WorldFile::open(&path).unwrap();
    assert_eq!(Recipe::read(&file).err(), Some(RecipeError::Foreign(own)));
}

#[test]
fn the_edits_of_one_seed_are_refused_by_another() {
    let store = Arc::<Flaky>::default();
    let attach = |seed| {
        let mut world = Recipe::new(Source::Blockland(seed)).world(Simd::detect()).unwrap();
        world.attach(store.clone()).map(|()| world)
    };
    save(&mut attach(1).unwrap());
    assert!(attach(1).is_ok() && attach(2).is_err());
}

#[test]
fn a_recipe_keeps_its_version() {
    let stored_version = |recipe: &Recipe| {
        let store = Flaky::default();
        recipe.write(&store).unwrap();
        let json: serde_json::Value = serde_json::from_slice(&store.records()["recipe"]).unwrap();
        (json["generator"].clone(), Recipe::read(&store).map(|read| read.generator))
    };
    let mut recipe = lawn();
    assert_eq!(stored_version(&recipe), (1.into(), Ok(1)));
    recipe.generator = 2;
    let newer = RecipeError::Newer("generator 2".to_owned());
    assert_eq!(stored_version(&recipe), (2.into(), Err(newer.clone())));
    assert_eq!(recipe.world(Simd::detect()).err(), Some(newer));
}
