//! Runs another planner by its command line, and reads and validates its plan.
//!
//! No shell is involved: the command is a program and its arguments, and the model reaches it only as files.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use fieldcraft_planner::{Invalid, Model, ParseError, Plan, Source};
use tempfile::TempDir;

const DOMAIN: &str = "{domain}";
const PROBLEM: &str = "{problem}";
const PLAN: &str = "{plan}";
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(60);
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// A planner that is a program of its own, such as Metric-FF, ENHSP, LPG or ferroplan.
///
/// In its arguments, `{domain}` and `{problem}` become the paths of the model's PDDL files. The plan is read from
/// the path that replaces `{plan}` or, if no argument has that, from among the lines that the program prints.
/// [`Model::parse_plan`] lists the styles. Of plan files that the program numbers, as `{plan}.2` or `{plan}_2.SOL`,
/// the last valid one is taken.
///
/// ```no_run
/// # fn example(model: fieldcraft_planner::Model) -> Result<(), fieldcraft_harness::external::ExternalError> {
/// use std::time::Duration;
///
/// use fieldcraft_harness::external::ExternalPlanner;
///
/// let planner = ExternalPlanner::from_command_line("ff -o {domain} -f {problem}")?;
/// let plan = planner.with_time_limit(Duration::from_secs(5)).solve(model)?;
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExternalPlanner {
    program: String,
    arguments: Vec<String>,
    time_limit: Duration,
}

/// Why an [`ExternalPlanner`] gave no valid plan.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExternalError {
    /// The command line cannot be used.
    #[error("the external planner's command {0}")]
    Command(&'static str),
    /// The program could not be started, or its files could not be written or read.
    #[error("cannot run the external planner {program:?}: {cause}")]
    Io {
        /// As the command gave it.
        program: String,
        /// What the system said.
        cause: io::Error,
    },
    /// It was stopped at its time limit.
    #[error("the external planner found no plan in {} s", .0.as_secs_f64())]
    OutOfTime(Duration),
    /// It was stopped for writing more than [`Source::MAX_BYTES`].
    #[error("the external planner wrote more than {} MiB", Source::MAX_BYTES >> 20)]
    TooMuchOutput,
    /// It ended without a plan. Holds its exit status and its last words.
    #[error("the external planner gave no plan ({0})")]
    NoPlan(String),
    /// Its plan names something that the model lacks, or is in no known style.
    #[error("{0}")]
    Unreadable(ParseError),
    /// Its plan does not work.
    #[error("the external planner's plan is not valid: {0}")]
    Invalid(Invalid),
}

impl ExternalPlanner {
    /// `program` with `arguments`, which are passed as they are but for the placeholders. The time limit is 60 s.
    pub fn new(
        program: impl Into<String>,
        arguments: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<Self, ExternalError> {
        let arguments = arguments.into_iter().map(Into::into).collect();
        let planner = Self { program: program.into(), arguments, time_limit: DEFAULT_TIME_LIMIT };
        if planner.mentions(DOMAIN) && planner.mentions(PROBLEM) {
            Ok(planner)
        } else {
            Err(ExternalError::Command("needs {domain} and {problem}, as in \"ff -o {domain} -f {problem}\""))
        }
    }

    /// Splits `line` into words at spaces outside quotes. Nothing is expanded: `\`, `$`, `*`, `;` and `|` are text.
    pub fn from_command_line(line: &str) -> Result<Self, ExternalError> {
        let words = words(line).ok_or(ExternalError::Command("has a quote that is never closed"))?;
        let (program, arguments) = words.split_first().ok_or(ExternalError::Command("is empty"))?;
        Self::new(program, arguments)
    }

    /// Stops the program after this much wall-clock time. A valid plan that it has written by then still counts.
    #[must_use]
    pub fn with_time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// Runs the program to its end or its time limit.
    pub fn solve(&self, model: impl Into<Arc<Model>>) -> Result<Plan, ExternalError> {
        let mut run = self.start(model)?;
        loop {
            if let Some(plan) = run.poll()? {
                return Ok(plan);
            }
            std::thread::sleep(POLL_INTERVAL);
        }
    }

    /// Starts the program and returns at once, for a game loop that cannot wait.
    pub fn start(&self, model: impl Into<Arc<Model>>) -> Result<ExternalRun, ExternalError> {
        self.spawn(model.into()).map_err(|cause| self.failed(cause))
    }

    fn spawn(&self, model: Arc<Model>) -> io::Result<ExternalRun> {
        let files = Files(tempfile::Builder::new().prefix("fieldcraft").tempdir()?);
        fs::write(files.domain(), model.domain_pddl())?;
        fs::write(files.problem(), model.problem_pddl())?;
        let printed = File::create(files.printed())?;
        let mut command = Command::new(&self.program);
        command.args(self.arguments.iter().map(|argument| files.fill_in(argument)));
        command.stdin(Stdio::null()).stderr(printed.try_clone()?).stdout(printed);
        // Many planners are scripts that start others. A group of their own lets all be stopped together.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let process = Process { child: command.spawn()?, is_stopped: false };
        Ok(ExternalRun { planner: self.clone(), model, began: Instant::now(), process, files })
    }

    fn mentions(&self, placeholder: &str) -> bool {
        self.arguments.iter().any(|argument| argument.contains(placeholder))
    }

    fn failed(&self, cause: io::Error) -> ExternalError {
        ExternalError::Io { program: self.program.clone(), cause }
    }
}

/// An external planner at work. Dropping it stops the program and removes its files.
#[derive(Debug)]
pub struct ExternalRun {
    planner: ExternalPlanner,
    model: Arc<Model>,
    began: Instant,
    process: Process,
    files: Files,
}

impl ExternalRun {
    /// The validated plan, or None while the program is still running. The limits are enforced by this call.
    pub fn poll(&mut self) -> Result<Option<Plan>, ExternalError> {
        let status = self.process.child.try_wait().map_err(|cause| self.planner.failed(cause))?;
        let is_too_large =
            |path: &Path| path.metadata().is_ok_and(|file| file.len() > Source::MAX_BYTES as u64);
        let overflows =
            is_too_large(&self.files.printed()) || self.files.plans().iter().any(|path| is_too_large(path));
        if status.is_none() && !overflows && self.began.elapsed() < self.planner.time_limit {
            return Ok(None);
        }
        self.process.stop();
        match status {
            _ if overflows => Err(ExternalError::TooMuchOutput),
            Some(status) => self.plan(&status.to_string()).map(Some),
            None => self.plan("").map(Some).map_err(|_| ExternalError::OutOfTime(self.planner.time_limit)),
        }
    }

    /// Stops the program, and gives the valid plan that it has written by now, if any.
    pub fn stop(mut self) -> Option<Plan> {
        self.process.stop();
        self.poll().ok().flatten()
    }

    fn plan(&self, status: &str) -> Result<Plan, ExternalError> {
        let read = |path: PathBuf| match fs::read(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            bytes => bytes.map_err(|cause| self.planner.failed(cause)),
        };
        // A program's chatter may hold any bytes.
        let printed = String::from_utf8_lossy(&read(self.files.printed())?).into_owned();
        if !self.planner.mentions(PLAN) {
            return self.judge(&step_lines(&printed), status, &printed);
        }
        // The newest file may have been cut short when the program was stopped.
        let mut verdicts = self.files.plans().into_iter().map(|path| {
            let bytes = read(path)?;
            let text = fieldcraft_text::decode_commented(&bytes, Some(';'))
                .map_err(|error| self.planner.failed(io::Error::other(error)))?;
            self.judge(&text, status, &printed)
        });
        let newest = verdicts.next().unwrap_or_else(|| self.judge("", status, &printed));
        newest.or_else(|error| verdicts.find_map(Result::ok).ok_or(error))
    }

    fn judge(&self, text: &str, status: &str, printed: &str) -> Result<Plan, ExternalError> {
        let source = Source::new("the external planner's plan", text);
        let verdict = self.model.validate_text(source).map_err(ExternalError::Unreadable)?;
        match (verdict, self.model.parse_plan(source)) {
            (Ok(_), plan) => plan.map_err(ExternalError::Unreadable),
            (Err(_), Ok(plan)) if plan.steps.is_empty() => {
                Err(ExternalError::NoPlan(format!("{status}; its last words: {:?}", last_words(printed))))
            }
            (Err(invalid), _) => Err(ExternalError::Invalid(invalid)),
        }
    }
}

/// None where a quote is never closed. A shell's rules would eat the backslashes of a Windows path.
fn words(line: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for character in line.chars() {
        match quote {
            Some(open) if open == character => quote = None,
            None if character.is_whitespace() => words.extend(word.take()),
            None if matches!(character, '"' | '\'') => {
                quote = Some(character);
                word.get_or_insert_default();
            }
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    quote.is_none().then_some(words)
}

/// Blanks every line that does not start as a step does, with `(`, `3:` or `step 3:`.
fn step_lines(printed: &str) -> String {
    let is_step = |line: &str| {
        let line = line.trim_start().trim_start_matches("step");
        line.starts_with('(')
            || line.split_once(':').is_some_and(|(time, _)| time.trim().parse::<f64>().is_ok())
    };
    printed.lines().flat_map(|line| [if is_step(line) { line } else { "" }, "\n"]).collect()
}

fn last_words(printed: &str) -> String {
    let mut lines: Vec<&str> =
        printed.lines().map(str::trim).filter(|line| !line.is_empty()).rev().take(3).collect();
    lines.reverse();
    lines.join(" / ").chars().take(300).collect()
}

#[derive(Debug)]
struct Files(TempDir);

impl Files {
    fn domain(&self) -> PathBuf {
        self.0.path().join("domain.pddl")
    }

    fn problem(&self) -> PathBuf {
        self.0.path().join("problem.pddl")
    }

    fn plan(&self) -> PathBuf {
        self.0.path().join("plan")
    }

    /// The plan files that exist, best first. Fast Downward and LPG number each better plan as they find it.
    fn plans(&self) -> Vec<PathBuf> {
        let number = |name: &str| match name.strip_prefix("plan")? {
            "" => Some(u64::MAX),
            rest => rest.strip_prefix(['.', '_'])?.trim_end_matches(".SOL").parse().ok(),
        };
        let entries = fs::read_dir(&self.0).into_iter().flatten().flatten();
        let mut plans: Vec<_> =
            entries.filter_map(|entry| Some((number(entry.file_name().to_str()?)?, entry.path()))).collect();
        plans.sort();
        plans.into_iter().rev().map(|(_, path)| path).collect()
    }

    fn printed(&self) -> PathBuf {
        self.0.path().join("printed")
    }

    fn fill_in(&self, argument: &str) -> String {
        let paths = [(DOMAIN, self.domain()), (PROBLEM, self.problem()), (PLAN, self.plan())];
        paths
            .iter()
            .fold(argument.to_owned(), |text, (name, path)| text.replace(name, &path.to_string_lossy()))
    }
}

#[derive(Debug)]
struct Process {
    child: Child,
    is_stopped: bool,
}

impl Process {
    /// The errors mean only that it has ended already.
    fn stop(&mut self) {
        if std::mem::replace(&mut self.is_stopped, true) {
            return;
        }
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
    }
}
