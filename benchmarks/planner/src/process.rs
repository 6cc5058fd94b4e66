//! Runs a program under a limit on CPU time, and measures it.

use std::ffi::OsStr;
use std::io::{Read, Seek};
use std::process::{Command, Stdio};

use wait4::Wait4;

pub struct Finished {
    pub succeeded: bool,
    pub stdout: String,
    /// User and system time of the whole process.
    pub seconds: f64,
    pub peak_bytes: u64,
}

/// Keeps a runaway planner from taking the machine's memory.
const ADDRESS_SPACE: u64 = 8 << 30;

pub fn run(cpu_seconds: u32, command: &[&dyn AsRef<OsStr>]) -> Finished {
    let mut output = tempfile::tempfile().expect("a temporary file");
    let child = Command::new("prlimit")
        .args([format!("--cpu={cpu_seconds}"), format!("--as={ADDRESS_SPACE}"), "--core=0".to_owned()])
        .args(command.iter().map(|word| word.as_ref()))
        .stdout(output.try_clone().expect("a second handle"))
        .stderr(Stdio::null())
        .spawn()
        .expect("prlimit, from util-linux");
    let used = child.wait4().expect("a child to wait for");
    let mut stdout = String::new();
    output.rewind().and_then(|()| output.read_to_string(&mut stdout)).expect("text on stdout");
    let seconds = (used.rusage.utime + used.rusage.stime).as_secs_f64();
    Finished { succeeded: used.status.success(), stdout, seconds, peak_bytes: used.rusage.maxrss }
}
