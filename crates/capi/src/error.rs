//! From Rust's errors and panics to a status and a message.

use std::{
    cell::RefCell,
    ffi::{CString, c_char},
    fmt::Display,
    panic::{AssertUnwindSafe, catch_unwind},
};

use cuesta_engine::{
    CommandError, DocumentError,
    formats::FileError,
    terrain::TerrainError,
    world::{EditError, StoreError},
};
use cuesta_renderer::RenderError;

use self::CuestaStatus::*;

/// How a call ended. Later versions may add errors.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum CuestaStatus {
    /// It worked.
    CuestaOk = 0,
    /// An argument is null, out of range or unknown, or the call is out of order. Nothing has changed.
    CuestaErrorInvalidArgument = 1,
    /// The command makes sense, but the world does not allow it. Nothing has changed.
    CuestaErrorRefused = 2,
    /// A file cannot be opened or written.
    CuestaErrorFile = 3,
    /// The saved blocks that it needs are damaged.
    CuestaErrorDamaged = 4,
    /// The world's file or your generator has failed for now. The same call may work later.
    CuestaErrorTryAgain = 5,
    /// The device lacks something.
    CuestaErrorUnsupported = 6,
    /// The GPU's memory has run out. What is there still draws, and the rest is tried again.
    CuestaErrorOutOfMemory = 7,
    /// Vulkan has lost the device. Destroy the renderer; the world can be drawn by a new one.
    CuestaErrorDeviceLost = 8,
    /// Another Vulkan call has failed.
    CuestaErrorVulkan = 9,
    /// A fault in Cuesta, or no thread could be started. Destroy the handles that the call was given.
    CuestaErrorInternal = 10,
}

pub(crate) struct Failure {
    status: CuestaStatus,
    message: String,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

impl CuestaStatus {
    pub(crate) fn because(self, cause: impl Display) -> Failure {
        Failure { status: self, message: cause.to_string() }
    }
}

pub(crate) fn invalid(cause: impl Display) -> Failure {
    CuestaErrorInvalidArgument.because(cause)
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Runs the body of a function, so that neither an error nor a panic gets further.
#[inline]
pub(crate) fn guard(body: impl FnOnce() -> Result) -> CuestaStatus {
    let failure = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return CuestaOk,
        Ok(Err(failure)) => failure,
        Err(payload) => {
            let text = payload.downcast_ref::<String>().map(String::as_str);
            let text = text.or(payload.downcast_ref::<&str>().copied());
            CuestaErrorInternal
                .because(format!("Cuesta has a fault: {}", text.unwrap_or("a panic")))
        }
    };
    // While a thread is ending, there may be nowhere to keep it.
    let _ = LAST_ERROR.try_with(|last| last.replace(c_text(&failure.message)));
    failure.status
}

/// A zero would end the text early, so it becomes U+FFFD.
pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// The message of the last call on this thread that failed, or "" if none has. It is never null.
///
/// Threads: any; each has its own. Lifetimes: it lasts until this thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        if error.is_transient() { CuestaErrorTryAgain } else { CuestaErrorDamaged }.because(error)
    }
}

impl From<EditError> for Failure {
    fn from(error: EditError) -> Self {
        match error {
            EditError::Store(cause) => cause.into(),
            EditError::Damaged(_) | EditError::DamagedData { .. } => {
                CuestaErrorDamaged.because(error)
            }
            _ => invalid(error),
        }
    }
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        CuestaErrorFile.because(error)
    }
}

impl From<DocumentError> for Failure {
    fn from(error: DocumentError) -> Self {
        match error {
            DocumentError::NoFile | DocumentError::WrongExtension(_) => invalid(error),
            _ => CuestaErrorFile.because(error),
        }
    }
}

impl From<CommandError> for Failure {
    fn from(error: CommandError) -> Self {
        match error {
            CommandError::Edit(cause) => cause.into(),
            CommandError::Store(cause) => cause.into(),
            CommandError::Save(cause) => cause.into(),
            CommandError::File(_) | CommandError::Schematic(_) => CuestaErrorFile.because(error),
            CommandError::Damaged(_) => CuestaErrorDamaged.because(error),
            CommandError::Syntax(_) | CommandError::Block(_) => invalid(error),
            _ => CuestaErrorRefused.because(error),
        }
    }
}

impl From<TerrainError> for Failure {
    fn from(error: TerrainError) -> Self {
        match error {
            TerrainError::Store(cause) => cause.into(),
            TerrainError::Job(_) => CuestaErrorInternal.because(error),
            _ => invalid(error),
        }
    }
}

impl From<RenderError> for Failure {
    fn from(error: RenderError) -> Self {
        let status = match error {
            RenderError::Unsupported(_) => CuestaErrorUnsupported,
            RenderError::OutOfMemory => CuestaErrorOutOfMemory,
            RenderError::DeviceLost => CuestaErrorDeviceLost,
            RenderError::Vulkan(_) | RenderError::Memory(_) => CuestaErrorVulkan,
            _ => CuestaErrorInvalidArgument,
        };
        status.because(error)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        assert_eq!(guard(|| panic!("a\0{}", 7)), CuestaErrorInternal);
        let message = LAST_ERROR.with_borrow(CString::clone);
        assert_eq!(message.to_str(), Ok("Cuesta has a fault: a\u{fffd}7"));
    }
}
