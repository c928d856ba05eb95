//! A source that is late, fails or is damaged is never taken for air.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex},
};

use cuesta_mesher::{MeshId, Pool};
use cuesta_terrain::{Terrain, TerrainError, TerrainOptions, load_region};
use cuesta_world::*;

const ROCK: BlockId = BlockId(3);
const AWKWARD: ColumnPos = ColumnPos::new(1, 0);
const IN_AWKWARD: BlockPos = BlockPos::new(70, 3, 5);

/// What the source says of the awkward column.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Answer {
    Ready,
    NotYet,
    Failed,
    Damaged,
}

struct Server {
    answer: Mutex<Answer>,
    asked: Mutex<BTreeMap<ColumnPos, u32>>,
    bounds: Option<BlockBox>,
}

impl Generator for Server {
    fn generate(&self, _: ColumnPos) -> Column {
        unreachable!("a world calls only `try_generate`")
    }

    fn try_generate(&self, pos: ColumnPos) -> Generated {
        *self.asked.lock().unwrap().entry(pos).or_default() += 1;
        match if pos == AWKWARD { *self.answer.lock().unwrap() } else { Answer::Ready } {
            _ if self.bounds.is_some_and(|bounds| !bounds.columns().any(|it| it == pos)) => {
                Generated::Ready(Column::EMPTY)
            }
            Answer::Ready => {
                Generated::Ready(Column::from_chunks(BlockId::AIR, 0, vec![Chunk::filled(ROCK)]))
            }
            Answer::NotYet => Generated::NotYet,
            Answer::Failed => Generated::Failed("timed out".into()),
            Answer::Damaged => Generated::Damaged("bad checksum".into()),
        }
    }

    fn bounds(&self) -> Option<BlockBox> {
        self.bounds
    }
}

impl Server {
    fn world(answer: Answer, bounds: Option<BlockBox>) -> (Arc<Self>, World) {
        let server = Arc::new(Self { answer: answer.into(), asked: Mutex::default(), bounds });
        (server.clone(), World::generated(Registry::standard(), server))
    }

    fn say(&self, answer: Answer) {
        *self.answer.lock().unwrap() = answer;
    }

    fn times_asked(&self, pos: ColumnPos) -> u32 {
        self.asked.lock().unwrap().get(&pos).copied().unwrap_or(0)
    }
}

struct Run {
    server: Arc<Server>,
    world: World,
    terrain: Terrain,
    shown: BTreeSet<ColumnPos>,
    errors: Vec<TerrainError>,
}

impl Run {
    /// With a horizon, in full, and with blocks only.
    fn in_each_mode(answer: Answer) -> [Self; 3] {
        let options = TerrainOptions::new().detail(3.0).distance(300.0);
        let finite = Some(BlockBox::new([-192, 0, -192], [191, 63, 191]));
        [(None, options), (finite, options), (None, options.blocks_only(200.0))].map(
            |(bounds, options)| {
                let (server, world) = Server::world(answer, bounds);
                let terrain = Terrain::new(&world, &Pool::new(1).unwrap(), options).unwrap();
                Self { server, world, terrain, shown: BTreeSet::new(), errors: Vec::new() }
            },
        )
    }

    fn until(&mut self, x: f64, is_done: impl Fn(&Self) -> bool) {
        for _ in 0..20_000 {
            match self.terrain.update(&mut self.world, &[[x, 80.0, 0.0]]) {
                Ok(batches) => {
                    for (id, _) in batches.iter().flat_map(|batch| &batch.insert) {
                        if let MeshId::Chunk(pos) = id {
                            self.shown.insert(pos.column());
                        }
                    }
                }
                Err(error) => self.errors.push(error),
            }
            if is_done(self) {
                return;
            }
            self.terrain.wait();
        }
        panic!("it spins, or never gets there: {:?}", self.terrain.stats());
    }

    fn is_ready(&self, pos: ColumnPos) -> bool {
        self.terrain.is_ready(&self.world, pos.blocks())
    }
}

#[test]
fn streaming_goes_on_round_a_column_that_is_withheld_and_shows_it_when_it_comes() {
    let elsewhere = ColumnPos::new(-2, 0);
    for answer in [Answer::NotYet, Answer::Failed] {
        for mut run in Run::in_each_mode(answer) {
            run.until(0.0, |run| run.is_ready(elsewhere) && run.server.times_asked(AWKWARD) > 2);
            assert!(!run.is_ready(AWKWARD) && !run.terrain.is_settled());
            assert!(!run.shown.contains(&AWKWARD));
            assert_eq!(run.world.get(IN_AWKWARD), None);
            assert_eq!(run.errors.is_empty(), answer == Answer::NotYet);
            for error in &run.errors {
                assert!(matches!(error, TerrainError::Store(it) if it.column() == Some(AWKWARD)));
                let text = "the column of blocks at x 64, z 0 could not be loaded: timed out";
                assert_eq!(error.to_string(), text);
            }

            run.server.say(Answer::Ready);
            run.until(0.0, |run| run.terrain.is_settled());
            assert!(run.is_ready(AWKWARD));
            assert_eq!(run.shown.contains(&AWKWARD), run.shown.contains(&elsewhere));
            assert_eq!(run.world.get(IN_AWKWARD), Some(ROCK));
            assert_eq!(run.server.times_asked(elsewhere), 1);
        }
    }
}

#[test]
fn a_late_column_is_no_longer_waited_for_once_the_viewer_has_left() {
    let [horizon, _, blocks_only] = Run::in_each_mode(Answer::NotYet);
    for mut run in [horizon, blocks_only] {
        run.until(0.0, |run| run.server.times_asked(AWKWARD) > 1);
        run.until(5000.0, |run| run.terrain.is_settled());
        assert_eq!(run.world.get(IN_AWKWARD), None);
    }
}

#[test]
fn a_damaged_column_is_reported_where_it_is_and_streaming_settles() {
    for mut run in Run::in_each_mode(Answer::Damaged) {
        run.until(0.0, |run| run.terrain.is_settled());
        let damage: Vec<&Damage> = run.world.damage().collect();
        assert_eq!((damage.len(), damage[0].region), (1, AWKWARD.blocks()));
        assert_eq!(damage[0].cause.to_string(), "bad checksum");
        assert!(run.world.set(IN_AWKWARD, BlockId(1)).is_err());
    }
}

#[test]
fn edits_are_refused_while_the_source_is_out_and_earlier_ones_outlast_it() {
    let pool = Pool::new(0).unwrap();
    for answer in [Answer::NotYet, Answer::Failed, Answer::Damaged] {
        let (server, mut world) = Server::world(Answer::Ready, None);
        world.set(IN_AWKWARD, BlockId(1)).unwrap();
        assert!(world.unload(AWKWARD));

        server.say(answer);
        let loaded = load_region(&mut world, &pool, AWKWARD.blocks());
        match (answer, loaded) {
            (Answer::Damaged, Ok(())) => {}
            (_, Err(TerrainError::Store(error))) => {
                assert!(error.is_transient());
                assert_eq!(error.is_late(), answer == Answer::NotYet);
            }
            other => panic!("{other:?}"),
        }
        assert!(world.set(IN_AWKWARD, BlockId(2)).is_err());

        server.say(Answer::Ready);
        world.unload(AWKWARD);
        world.try_load(AWKWARD).unwrap();
        assert_eq!(world.get(IN_AWKWARD), Some(BlockId(1)), "{answer:?}");
        assert_eq!(world.get([71, 3, 5]), Some(ROCK));
        assert_eq!(world.damage().count(), 0);
    }
}

#[test]
fn a_column_of_chunks_keeps_those_that_are_inside_the_world() {
    let lowest = BlockBox::WORLD.min().chunk().y;
    let highest = BlockBox::WORLD.max().chunk().y;
    for bottom in [i32::MIN, lowest - 2, -1, highest - 1, i32::MAX] {
        let chunks = (1..=3).map(|id| Chunk::filled(BlockId(id))).collect();
        let column = Column::from_chunks(BlockId(9), bottom, chunks);
        for y in lowest..=highest {
            let expected = match i64::from(y) - i64::from(bottom) {
                ..0 => 9,
                index @ 0..3 => index as u16 + 1,
                _ => 0,
            };
            assert_eq!(column.chunk(y).as_uniform(), Some(BlockId(expected)), "{bottom}, {y}");
        }
    }
}

/// Each column is of a block of its own, which the source defines when it first meets it.
struct Modded(Mutex<Registry>);

fn color_of(pos: ColumnPos) -> [u8; 4] {
    [(40 * pos.x) as u8, (40 * pos.z) as u8, 7, 255]
}

impl Generator for Modded {
    fn generate(&self, _: ColumnPos) -> Column {
        unreachable!("a world calls only `try_generate`")
    }

    fn try_generate(&self, pos: ColumnPos) -> Generated {
        let mut own = self.0.lock().unwrap();
        let name = format!("mod:{}_{}", pos.x, pos.z);
        let block = own.find(&name).unwrap_or_else(|| {
            let picture = image::RgbaImage::from_pixel(2, 2, image::Rgba(color_of(pos)));
            let look = FaceLook::textured(own.add_texture(&picture).unwrap());
            let slab = BlockModel::new([Part::new([0.0; 3], [16.0, 8.0, 16.0]).faces(look)]);
            own.add(Block::modelled(name, slab)).unwrap()
        });
        let below = own.resolve("rock").unwrap();
        let mut column =
            Column::from_stacks(below, |_, _, stack| _ = stack.up_to(0, below).up_to(1, block));
        if pos == ColumnPos::new(99, 0) {
            column.set_chunk(1, Chunk::filled(BlockId(9999)));
        }
        Generated::Named(column, own.clone())
    }
}

#[test]
fn a_source_names_new_blocks_as_it_loads_whatever_ids_the_world_has_given_meanwhile() {
    let mut own = Registry::new();
    own.add(Block::colored("rock", BlockKind::Opaque, [1, 2, 3, 255])).unwrap();
    let mut world = World::generated(Registry::standard(), Modded(own.into()));
    let region = BlockBox::new([0; 3], [255, 0, 255]);
    world.load(ColumnPos::new(2, 2));
    world.registry_mut().resolve("#123456").unwrap();
    load_region(&mut world, &Pool::new(2).unwrap(), region).unwrap();
    let tiles = world.registry().atlas().tiles().len();
    world.unload_all();
    load_region(&mut world, &Pool::new(2).unwrap(), region).unwrap();
    assert_eq!(world.registry().atlas().tiles().len(), tiles);

    for pos in region.columns() {
        let (registry, corner) = (world.registry(), pos.chunk(0).origin());
        let block = world.get(corner).unwrap();
        assert_eq!(registry.get(block).unwrap().name(), format!("mod:{}_{}", pos.x, pos.z));
        assert_eq!(registry.mean_color(block, Face::PosY), color_of(pos));
        assert_eq!(world.get(corner.offset([0, -500, 0])), Some(ROCK));
    }

    let before = world.registry().clone();
    world.load(ColumnPos::new(99, 0));
    assert!(world.damage().any(|damage| damage.to_string().contains("no name for block 9999")));
    assert!(*world.registry() == before);
}
