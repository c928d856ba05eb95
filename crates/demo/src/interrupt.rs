//! Ctrl-C and the other ways in which the system asks a program to end.
#![allow(unsafe_code, reason = "system calls")]

/// Calls `handler`, on a thread of its own, when the program is asked to end. It then must end it.
#[cfg(not(windows))]
pub(crate) fn catch(handler: impl Fn() + Send + Sync + 'static) -> anyhow::Result<()> {
    Ok(ctrlc::set_handler(handler)?)
}

/// When its console is closed, Windows ends a program as soon as the handler returns. So this one
/// never does, and the program has the five seconds that Windows allows.
#[cfg(windows)]
pub(crate) fn catch(handler: impl Fn() + Send + Sync + 'static) -> anyhow::Result<()> {
    use std::sync::OnceLock;

    use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;

    static HANDLER: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();

    extern "system" fn react(_event: u32) -> i32 {
        HANDLER.get().inspect(|handler| handler());
        loop {
            std::thread::park();
        }
    }

    HANDLER.get_or_init(|| Box::new(handler));
    // SAFETY: `react` has the signature of a handler, and may run on any thread.
    if unsafe { SetConsoleCtrlHandler(Some(react), 1) } == 0 {
        return Err(std::io::Error::last_os_error().into());
    }
    Ok(())
}

/// Makes a write past the file-size limit fail like any other, where it would kill the program.
pub(crate) fn survive_file_size_limit() {
    // SAFETY: ignoring a signal runs no code of ours.
    #[cfg(unix)]
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}
