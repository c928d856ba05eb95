//! The guides, so that their code is compiled and run as tests.
#![cfg(doctest)]

#[doc = include_str!(concat!(env!("OUT_DIR"), "/joined.md"))]
struct Embedding;

#[doc = include_str!("../docs/renderer.md")]
struct Renderer;

#[doc = include_str!("../docs/guides/meshing.md")]
struct Meshing;

#[doc = include_str!("../docs/guides/your-own-world.md")]
struct YourOwnWorld;

#[doc = include_str!("../docs/guides/blocks.md")]
struct Blocks;

#[doc = include_str!("../docs/guides/real-land.md")]
struct RealLand;

#[doc = include_str!("../docs/guides/minecraft.md")]
struct Minecraft;

#[doc = include_str!("../docs/guides/saving.md")]
struct Saving;

#[doc = include_str!("../docs/guides/buildings.md")]
struct Buildings;

#[doc = include_str!("../docs/guides/game-logic.md")]
struct GameLogic;

#[doc = include_str!("../docs/guides/building-a-game.md")]
struct BuildingAGame;
