//! The embedding guide, so that its code is compiled and run as tests.
#![doc = include_str!("../docs/embedding.md")]
