//! One module for each command.

pub(crate) mod bench;
pub(crate) mod completions;
pub(crate) mod doctor;
pub(crate) mod edit;
pub(crate) mod inspect;
pub(crate) mod mesh;
pub(crate) mod new;
pub(crate) mod render;
