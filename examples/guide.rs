//! The embedding guide, so that its code is compiled and run as tests.
// Only for those tests, since the guide is not a part of this package.
#![cfg_attr(doctest, doc = include_str!("../docs/embedding.md"))]
