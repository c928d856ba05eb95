//! Routes against a search that tries every step until nothing improves.

use crate::*;

/// Names by place. All else is air.
struct Yard(BTreeMap<[i32; 3], &'static str>);

impl Yard {
    fn name(&self, [x, y, z]: [i32; 3], up: i32) -> &str {
        self.0.get(&[x, y + up, z]).unwrap_or(&"air")
    }

    fn is_clear(&self, pos: [i32; 3], up: i32) -> bool {
        ["air", "water", "water[level=2]", "door", "poppy"].contains(&self.name(pos, up))
    }

    fn is_wet(&self, pos: [i32; 3]) -> bool {
        self.name(pos, 0).starts_with("water")
    }

    fn holds_a_walker(&self, pos: [i32; 3]) -> bool {
        let has_floor = ["rock", "slab", "glass"].contains(&self.name(pos, -1));
        self.is_clear(pos, 0) && self.is_clear(pos, 1) && (has_floor || self.is_wet(pos))
    }

    fn cost(&self, from: [i32; 3], to: [i32; 3]) -> Option<u32> {
        let rise = to[1] - from[1];
        let is_beside = (to[0] - from[0]).abs() + (to[2] - from[2]).abs() == 1;
        let has_room = match rise {
            1 => self.is_clear(from, 2),
            -3..=0 => (0..=1 - rise).all(|up| self.is_clear(to, up)),
            _ => false,
        };
        (is_beside && has_room && self.holds_a_walker(to))
            .then(|| if self.is_wet(to) { 3 } else { 1 })
    }

    fn costs_from(&self, start: [i32; 3]) -> BTreeMap<[i32; 3], u32> {
        let mut costs = BTreeMap::from([(start, 0)]);
        loop {
            let before = costs.clone();
            for (&from, &so_far) in &before {
                let at = BlockPos::from(from);
                for to in places(BlockBox::new(at.offset([-1, -3, -1]), at.offset([1, 1, 1]))) {
                    if let Some(cost) = self.cost(from, to).map(|step| so_far + step) {
                        costs.entry(to).and_modify(|old| *old = cost.min(*old)).or_insert(cost);
                    }
                }
            }
            if costs == before {
                return costs;
            }
        }
    }
}

#[test]
fn a_route_is_as_cheap_as_any_and_every_step_is_allowed() {
    let names = [
        "rock",
        "rock",
        "rock",
        "air",
        "air",
        "slab",
        "glass",
        "water",
        "water[level=2]",
        "door",
        "poppy",
        "fence",
        "lava",
    ];
    let region = BlockBox::new([-8, -3, -8], [7, 4, 7]);
    let [mut found, mut cut_off] = [0; 2];
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        let mut yard =
            Yard(places(region).filter(|pos| pos[1] == -3).map(|pos| (pos, "rock")).collect());
        for _ in 0..90 {
            let name = rng.choice(names).unwrap();
            yard.0.extend(places(box_in(region, 4, &mut rng)).map(|pos| (pos, name)));
        }
        let mut world = World::new(registry());
        let blocks: Vec<_> = yard.0.iter().map(|(&pos, name)| (pos, id(&world, name))).collect();
        world.set_many_direct(blocks).unwrap();

        let stands: Vec<_> =
            places(region.grown(1)).filter(|&pos| yard.holds_a_walker(pos)).collect();
        let from = *rng.choice(&stands).unwrap();
        let costs = yard.costs_from(from);
        for &to in stands.iter().step_by(7) {
            let Some(steps) = world.route(from, to, RouteOptions::new()).unwrap() else {
                assert!(!costs.contains_key(&to), "seed {seed}");
                cut_off += 1;
                continue;
            };
            let steps: Vec<_> = steps.iter().map(|pos| pos.to_array()).collect();
            let cost: Option<u32> = steps.windows(2).map(|step| yard.cost(step[0], step[1])).sum();
            assert_eq!(
                (steps[0], steps[steps.len() - 1], cost),
                (from, to, Some(costs[&to])),
                "seed {seed}"
            );
            found += 1;
        }
    }
    assert!(found > 200 && cut_off > 50, "{found} {cut_off}");
}

/// A hut on an endless plain, with its doorway at (5, 0, 0).
fn hut(doorway: [&str; 2]) -> World {
    let mut world = World::generated(registry(), PLAIN);
    fill(&mut world, [0, 0, 0], [10, 2, 10], "planks");
    fill(&mut world, [1, 0, 1], [9, 1, 9], "air");
    fill(&mut world, [5, 0, 0], [5, 0, 0], doorway[0]);
    fill(&mut world, [5, 1, 0], [5, 1, 0], doorway[1]);
    world
}

#[test]
fn a_doorway_lets_in_those_that_can_pass_what_is_in_it() {
    let usual = RouteOptions::new();
    for (doorway, options, passes) in [
        (["door", "door[half=upper]"], usual, true),
        (["door", "door[half=upper]"], usual.opens_doors(false), false),
        (["door[open=true]", "air"], usual.opens_doors(false), true),
        (["water", "air"], usual, true),
        (["water", "air"], usual.water_cost(None), false),
        (["trapdoor", "air"], usual, true),
        (["air", "trapdoor"], usual, false),
        (["lava[level=3]", "air"], usual, false),
        (["pane", "air"], usual, false),
    ] {
        let steps = hut(doorway).route([5, 0, -40], [5, 0, 5], options).unwrap();
        assert_eq!(steps.map(|steps| steps.len()), passes.then_some(46), "{doorway:?}");
    }
}

#[test]
fn a_search_is_refused_past_its_limits_and_at_damage() {
    let mut world = World::generated(registry(), PLAIN);
    let options = RouteOptions::new();
    assert_eq!(world.route([0, 0, 0], [700, 0, -500], options).unwrap().unwrap().len(), 1201);
    assert_eq!(
        world.route([0, 0, 0], [700, 0, 0], options.limit(600)),
        Err(RouteError::Limit(600))
    );
    assert_eq!(world.route([0, 0, 0], [2049, 0, 0], options), Err(RouteError::TooFar));
    assert_eq!(world.route([0, 0, 0], [5, 9, 0], options), Ok(None));
    assert!(matches!(world.route([0, i32::MAX, 0], [0; 3], options), Err(RouteError::Blocks(_))));

    let refused = Memory::damaged_plain().route([-9, 0, 9], [99, 0, 9], options);
    assert!(matches!(refused, Err(RouteError::Blocks(EditError::Damaged(_)))));
}
