//! Ctrl-C and `kill`, put off until what they would lose is on disk.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use signal_hook::consts::{SIGINT, SIGTERM};

#[derive(Default)]
pub struct Interrupt {
    /// Raised once a signal has come.
    pub flag: Arc<AtomicBool>,
    signal: Arc<AtomicUsize>,
}

impl Interrupt {
    /// Catches the signals from now on.
    pub fn catch() -> anyhow::Result<Self> {
        let interrupt = Self::default();
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_usize(signal, Arc::clone(&interrupt.signal), signal as usize)?;
            signal_hook::flag::register(signal, Arc::clone(&interrupt.flag))?;
        }
        Ok(interrupt)
    }

    pub fn has_come(&self) -> bool {
        self.flag.load(SeqCst)
    }

    /// Ends the process as the signal would have, if one has come, so that a script that runs it stops too.
    pub fn obey(&self) -> anyhow::Result<()> {
        if self.has_come() {
            signal_hook::low_level::emulate_default_handler(self.signal.load(SeqCst) as c_int)?;
        }
        Ok(())
    }
}
