//! Why a MagicaVoxel scene could not be read.

/// Why bytes are not a scene that can be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum VoxError {
    /// It is another format.
    #[error("not a MagicaVoxel file of a supported kind: {0}")]
    Unsupported(&'static str),
    /// It is cut short, or a value makes no sense.
    #[error("the file is damaged at byte {offset}: {problem}")]
    Damaged {
        /// In bytes from the start of the file.
        offset: usize,
        /// What is wrong there.
        problem: String,
    },
    /// Its nodes loop, repeat or are missing.
    #[error("the scene graph is damaged: {0}")]
    Graph(String),
    /// Nothing in it can be seen.
    #[error("the scene has no visible voxels")]
    Empty,
    /// It is past a limit.
    #[error("the scene is too large: the limit is {limit} {what}")]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// The most that is allowed.
        limit: u64,
    },
}
