//! Signal handling and resource limits, set up once for all runs.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;
use std::{io, thread};

use signal_hook::consts::signal::*;
use signal_hook::iterator::Signals;
use signal_hook::{flag, low_level};

use super::groups::Groups;
use super::resources::set_limits;
use crate::base::sys::is_ignored;
use crate::process::OnSignal;

/// Ensures that no child process outlives this one, or runs while this one is stopped.
pub(in crate::process) struct Guard {
    pub(super) groups: Arc<Groups>,
    /// The deferred signal, or 0.
    signal: Arc<AtomicUsize>,
    is_released: Arc<AtomicBool>,
}

impl Guard {
    /// With [`OnSignal::Exit`], `clean_up` is called between killing the runs and exiting.
    pub fn new(on_signal: OnSignal, clean_up: impl Fn() + Send + 'static) -> io::Result<Guard> {
        if is_ignored(SIGCHLD) {
            // The kernel would discard our children's exit statuses. Any handler prevents that.
            flag::register(SIGCHLD, Arc::default())?;
        }
        set_limits()?;
        let groups = Arc::new(Groups::new());
        let guard =
            Guard { groups: groups.clone(), signal: <_>::default(), is_released: <_>::default() };

        let mut signals = Signals::new((!is_ignored(SIGTSTP)).then_some(SIGTSTP))?;
        // Under `nohup` a hang-up stays ignored.
        let hangup = (!is_ignored(SIGHUP)).then_some(SIGHUP);
        for number in [SIGINT, SIGTERM, SIGQUIT].into_iter().chain(hangup) {
            flag::register_conditional_default(number, guard.is_released.clone())?;
            match on_signal {
                OnSignal::Defer => {
                    _ = flag::register_usize(number, guard.signal.clone(), number as usize)?
                }
                OnSignal::Exit => signals.add_signal(number)?,
            }
        }
        thread::Builder::new().spawn(move || {
            for signal in signals.forever() {
                match signal {
                    SIGTSTP => groups.suspend(),
                    _ => groups.kill_all(|| {
                        clean_up();
                        let _ = low_level::emulate_default_handler(signal);
                    }),
                }
            }
        })?;
        Ok(guard)
    }

    pub fn now(&self) -> Duration {
        self.groups.now()
    }

    pub fn is_interrupted(&self) -> bool {
        self.signal.load(Ordering::Relaxed) != 0
    }

    pub fn kill_orphans(&self) {
        self.groups.kill_orphans();
    }

    pub fn release(&self) {
        self.groups.stop_services();
        self.is_released.store(true, Ordering::SeqCst);
    }

    pub fn raise_deferred_signal(&self) {
        if let signal @ 1.. = self.signal.load(Ordering::SeqCst) {
            let _ = low_level::emulate_default_handler(signal as i32);
        }
    }
}
