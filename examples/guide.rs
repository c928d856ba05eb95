//! The guides, so that their code is compiled and run as tests.
// Only for those tests, since the guides are not a part of this package.
#![cfg_attr(doctest, doc = include_str!("../docs/embedding.md"))]

#[cfg(doctest)]
#[doc = include_str!("../docs/game-logic.md")]
struct GameLogic;

#[cfg(doctest)]
#[doc = include_str!("../docs/meshing.md")]
struct Meshing;

#[cfg(doctest)]
#[doc = include_str!("../docs/blocks.md")]
struct Blocks;

#[cfg(doctest)]
#[doc = include_str!("../docs/your-own-world.md")]
struct YourOwnWorld;

#[cfg(doctest)]
#[doc = include_str!("../docs/building-a-game.md")]
struct BuildingAGame;
