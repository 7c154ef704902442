//! A pseudo-terminal.

use std::fs::File;
use std::process::Stdio;

use rustix::fs::{Mode, OFlags};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{Winsize, tcsetwinsize};

use super::running::Stream;

pub struct Terminal {
    /// The program's side.
    device: File,
    /// What is written here is typed.
    pub keyboard: File,
    /// All that the terminal is sent, with its escape sequences.
    pub screen: Stream,
}

impl Terminal {
    pub fn new(columns: u16) -> Terminal {
        let ours = File::from(openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap());
        fcntl_setfd(&ours, FdFlags::CLOEXEC).unwrap();
        grantpt(&ours).and_then(|()| unlockpt(&ours)).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let device = rustix::fs::open(ptsname(&ours, []).unwrap(), flags, Mode::empty()).unwrap();
        let size = Winsize { ws_row: 24, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 };
        tcsetwinsize(&device, size).unwrap();
        let keyboard = ours.try_clone().unwrap();
        Terminal { device: device.into(), keyboard, screen: Stream::new(Some(ours)) }
    }

    /// The terminal as one of a program's standard streams.
    pub fn stdio(&self) -> Stdio {
        self.device.try_clone().unwrap().into()
    }

    /// All that it was sent, once the programs that use it have ended.
    pub fn close(mut self) -> String {
        drop(self.device);
        String::from_utf8(self.screen.read_to_end()).unwrap()
    }
}
