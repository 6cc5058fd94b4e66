//! The engine's process: found, checked, started with a home folder of its own, paused, and ended.
//!
//! Invariant: the engine does not outlive us. A shell in its process group waits on a pipe from us, and kills the group
//! when that closes, which it does however we end.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::error::cannot;
use crate::{Error, VERSION};

const PROGRAM: &str = "pyrogenesis";
const WATCHDOG: &str = r#"trap '' HUP INT TERM; read -r _; kill -s TERM 0; rm -rf -- "$1"; kill -s KILL 0"#;
/// The engine's output, in its home folder.
const LOG: &str = "output.log";
/// What the engine prints at the end of an orderly shutdown.
const LAST_WORDS: &str = "TIMER| shutdown misc";
/// How much of the log's end is searched for the cause of a failure.
const LOG_TAIL: u64 = 64 << 10;
/// What the engine gets of our environment: how to find its libraries, and the screen and speakers for a window.
const INHERITED: [&str; 8] = [
    "PATH",
    "LD_LIBRARY_PATH",
    "LANG",
    "DISPLAY",
    "XAUTHORITY",
    "WAYLAND_DISPLAY",
    "XDG_RUNTIME_DIR",
    "PULSE_SERVER",
];
const VERSION_TIMEOUT: Duration = Duration::from_secs(30);

pub(crate) struct Process {
    engine: Child,
    watchdog: Child,
    home: TempDir,
}

/// The engine's program, which is `chosen` if that is given, once it has said that it is of the right version.
pub(crate) fn locate(chosen: Option<&Path>) -> Result<PathBuf, Error> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut usual =
        std::env::split_paths(&path).chain(["/usr/games".into()]).map(|folder| folder.join(PROGRAM));
    let program = match chosen {
        Some(program) if program.is_file() => program.to_owned(),
        Some(program) => return Err(Error::Missing(format!("{} is no file", program.display()))),
        None => usual
            .find(|program| program.is_file())
            .ok_or_else(|| Error::Missing(format!("{PROGRAM} is neither on PATH nor in /usr/games")))?,
    };
    let program = std::path::absolute(&program).map_err(cannot(format!("find {}", program.display())))?;
    let mut asked = Process::start(&program, &["--version".into()])?;
    asked.wait_for_end(VERSION_TIMEOUT);
    let log = asked.log();
    let found = log.lines().next().unwrap_or_default().trim();
    if found.split(' ').any(|word| word == VERSION) {
        Ok(program)
    } else {
        Err(Error::Version { program, found: found.chars().take(200).collect() })
    }
}

impl Process {
    pub fn start(program: &Path, arguments: &[String]) -> Result<Self, Error> {
        let home = tempfile::Builder::new().prefix("fieldcraft-zeroad-").tempdir();
        let home = home.map_err(cannot("make a home folder for 0 A.D."))?;
        let logs = File::create(home.path().join(LOG)).and_then(|log| Ok((log.try_clone()?, log)));
        let (output, errors) = logs.map_err(cannot("make a log for 0 A.D."))?;
        system::hand_over(home.path()).map_err(cannot("give 0 A.D. its home folder"))?;

        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", WATCHDOG, "fieldcraft-zeroad-watchdog"]).arg(home.path());
        shell.env_clear().env("PATH", "/usr/bin:/bin").current_dir("/");
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut watchdog = system::spawn(&mut shell, None).map_err(cannot("start /bin/sh"))?;

        let mut command = Command::new(program);
        command.args(arguments).env_clear().env("HOME", home.path()).current_dir(home.path());
        // X looks for its key in the home folder unless it is told otherwise.
        command.envs(std::env::home_dir().map(|home| ("XAUTHORITY", home.join(".Xauthority"))));
        command.envs(INHERITED.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        command.stdin(Stdio::null()).stdout(output).stderr(errors);
        match system::spawn(&mut command, Some(&watchdog)) {
            Ok(engine) => Ok(Self { engine, watchdog, home }),
            Err(cause) => {
                // Waiting closes its pipe.
                let _ = watchdog.wait();
                Err(cannot(format!("start {}", program.display()))(cause))
            }
        }
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    pub fn is_alive(&mut self) -> bool {
        matches!(self.engine.try_wait(), Ok(None))
    }

    /// Whether it ends well within `timeout`.
    pub fn wait_for_end(&mut self, timeout: Duration) -> bool {
        let deadline = Instant::now() + timeout;
        while self.is_alive() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(10));
        }
        matches!(self.engine.try_wait(), Ok(Some(status)) if status.success())
    }

    /// Whether it has shut down. One whose window is closed during a request then hangs, and so is ended here.
    pub fn end_if_shut_down(&mut self) -> bool {
        let has_shut_down = self.log().lines().last().is_some_and(|line| line.starts_with(LAST_WORDS));
        if has_shut_down {
            // These fail only for a process that has ended already.
            let _ = self.engine.kill();
            let _ = self.engine.wait();
        }
        has_shut_down
    }

    /// The engine spins a core while it waits for a request, so it runs only while we wait for it.
    pub fn set_running(&mut self, running: bool) {
        if self.is_alive() {
            system::set_running(&self.engine, running);
        }
    }

    /// The end of the engine's output.
    pub fn log(&self) -> String {
        let mut bytes = Vec::new();
        // A log that cannot be read only makes a message poorer.
        let _ = File::open(self.home().join(LOG)).and_then(|mut log| {
            log.seek(SeekFrom::Start(log.metadata()?.len().saturating_sub(LOG_TAIL)))?;
            log.take(LOG_TAIL).read_to_end(&mut bytes)
        });
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// An error that says `what` happened, and what the engine last complained of.
    pub fn failure(&mut self, what: &str) -> Error {
        let log = self.log();
        let complaint =
            log.rfind("ERROR").map(|start| log[start..].lines().take(3).collect::<Vec<_>>().join(" "));
        let ended =
            self.engine.try_wait().ok().flatten().map(|status| format!("it has ended, with {status}"));
        let parts: Vec<_> = [Some(what.to_owned()), ended, complaint].into_iter().flatten().collect();
        Error::Engine(parts.join("; "))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // These fail only for a process that has ended already.
        let _ = self.engine.kill();
        let _ = self.engine.wait();
        let _ = self.watchdog.wait();
    }
}

#[cfg(unix)]
mod system {
    use std::io;
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::CommandExt;
    use std::path::Path;
    use std::process::{Child, Command};

    use rustix::process::{Pid, Signal, geteuid, kill_process};

    /// The user and group `nobody`. The engine refuses to run as root.
    const NOBODY: u32 = 65_534;

    pub fn hand_over(folder: &Path) -> io::Result<()> {
        std::fs::set_permissions(folder, PermissionsExt::from_mode(0o700))?;
        if geteuid().is_root() {
            std::os::unix::fs::chown(folder, Some(NOBODY), Some(NOBODY))
        } else {
            Ok(())
        }
    }

    /// Starts `command` in the process group of `leader`, or in a new one.
    pub fn spawn(command: &mut Command, leader: Option<&Child>) -> io::Result<Child> {
        if geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command.process_group(leader.map_or(0, |leader| leader.id().cast_signed())).spawn()
    }

    pub fn set_running(child: &Child, running: bool) {
        // The next request shows whether it has died meanwhile.
        let _ = kill_process(Pid::from_child(child), if running { Signal::CONT } else { Signal::STOP });
    }
}

#[cfg(not(unix))]
mod system {
    use std::io;
    use std::path::Path;
    use std::process::{Child, Command};

    pub fn hand_over(_: &Path) -> io::Result<()> {
        Ok(())
    }

    pub fn spawn(_: &mut Command, _: Option<&Child>) -> io::Result<Child> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "0 A.D. can be played only on Unix"))
    }

    pub fn set_running(_: &Child, _: bool) {}
}
