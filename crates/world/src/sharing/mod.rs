//! A server's world, and its clients' copies of it. There are no sockets here: all is bytes that a host carries.
//!
//! ```text
//! Replica ─► greeting ─► Peer      once
//!         ◄─ definitions, columns, changes, columns to forget
//!         ─► requests for edits
//! ```
//!
//! `docs/saves.md` has the layout of each message.

mod peer;
mod replica;
mod wire;

pub use self::{peer::Peer, replica::Replica};
use crate::{BlockPos, ColumnPos, EditError, StoreError};

/// Why a message was refused, or none could be made. A refused message changes no block.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ShareError {
    /// It is longer than any that an honest peer sends.
    #[error("a message of {bytes} bytes is over the limit of {limit}")]
    #[non_exhaustive]
    TooLong {
        /// Its length.
        bytes: usize,
        /// The most that is taken.
        limit: usize,
    },
    /// It is no message, has been changed on its way, or names a block that is not known.
    #[error("the message cannot be read: {0}")]
    Malformed(StoreError),
    /// The client speaks this version of the protocol.
    #[error("the client speaks version {0} of the protocol, and the server {ours}", ours = wire::VERSION)]
    Version(u32),
    /// It cannot follow the one before, so one has been lost or is out of order.
    #[error("the message is out of order")]
    OutOfOrder,
    /// It changes this column, which the client has not been sent.
    #[error("the message changes column ({}, {}), which is not shared", .0.x, .0.z)]
    NotShared(ColumnPos),
    /// The server has sent more blocks than fit in this many bytes.
    #[error("the server's blocks need more than the limit of {0} bytes")]
    TooMuchMemory(usize),
    /// The world refused the blocks, or its store or source failed.
    #[error(transparent)]
    World(EditError),
}

impl From<EditError> for ShareError {
    fn from(error: EditError) -> Self {
        match error {
            EditError::Message(cause) => Self::Malformed(cause),
            other => Self::World(other),
        }
    }
}

fn check_length(bytes: &[u8], limit: usize) -> Result<(), ShareError> {
    if bytes.len() > limit {
        return Err(ShareError::TooLong { bytes: bytes.len(), limit });
    }
    Ok(())
}

/// A block, and what a client wants it to be.
type Edit = (BlockPos, crate::BlockId);
