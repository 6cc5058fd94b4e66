//! Reads a plan as the competitions, Metric-FF or LPG write it.

use super::Source;
use super::error::{ParseError, ParseFault, Parsed, Problem, wrong_count};
use super::formulas::{object, undeclared};
use super::syntax::{Node, tokens};
use crate::model::Model;
use crate::plan::{Plan, Step, Timing};
use crate::validate::{Invalid, Valid};

/// Metric-FF and its descendants print their plan after this, among other output.
const FF_BANNER: &str = "found legal plan as follows";

/// A plan, and for each step its place in that text and, unless the plan keeps it, any time that the text gives it.
struct Written {
    plan: Plan,
    times: Vec<Option<f64>>,
    offsets: Vec<usize>,
}

impl Model {
    /// Reads a plan in any of these styles, in any letter case:
    ///
    /// | Style | A line |
    /// |---|---|
    /// | Competition | `(move a b)`, with `;` before a comment |
    /// | Metric-FF | `step 0: MOVE A B`, alone or within the planner's whole output |
    /// | LPG | `0.0003: (MOVE A B) [1]`, where steps are taken in order of their times |
    ///
    /// Names and arities are checked here; types and preconditions by [`validate`](Self::validate). Steps of one
    /// time happen together. If they interfere, no sequence stands for them, and the plan is refused.
    ///
    /// With durative actions each line is `START: (action argument ...) [DURATION]`, and the plan keeps the times.
    pub fn parse_plan(&self, source: Source) -> Result<Plan, ParseError> {
        let written = self.read_plan(&source.lower_case()?).map_err(|fault| source.locate(fault))?;
        match self.interference(&written.plan, &written.times) {
            None => Ok(written.plan),
            Some(invalid) => {
                let offset = invalid.step.map_or(0, |step| written.offsets[step]);
                Err(source.locate(Problem::new(offset, ParseFault::Interference, invalid.to_string())))
            }
        }
    }

    /// Reads a plan as [`parse_plan`](Self::parse_plan) does and validates it. Here steps that interfere make the
    /// plan [`Invalid`], and only text that cannot be read is an error.
    pub fn validate_text(&self, source: Source) -> Result<Result<Valid, Invalid>, ParseError> {
        let Written { plan, times, .. } =
            self.read_plan(&source.lower_case()?).map_err(|fault| source.locate(fault))?;
        Ok(self.interference(&plan, &times).map_or_else(|| self.validate(&plan), Err))
    }

    fn read_plan(&self, text: &str) -> Parsed<Written> {
        let banner_end = text.rfind(FF_BANNER).map(|start| start + FF_BANNER.len());
        let mut offset = banner_end.unwrap_or(0);
        let (mut entries, mut latest) = (Vec::new(), 0.0);
        let is_temporal = self.is_temporal();
        for line in text[offset..].split_inclusive(['\n', '\r']) {
            let words: Vec<Node> = tokens(line).map(|(at, word)| Node::new_word(offset + at, word)).collect();
            offset += line.len();
            let (time, rest) = split_time(&words);
            if banner_end.is_some() && time.is_none() && !words.is_empty() {
                break;
            }
            // A line without a time follows the line before it.
            latest = time.unwrap_or(latest);
            for step in self.read_steps(rest)? {
                let timing = if is_temporal { Some(self.read_timing(&step, time, rest)?) } else { None };
                let time = time.filter(|_| !is_temporal);
                entries.push((latest, ((step, timing), (time, rest[0].offset))));
            }
        }
        entries.sort_by(|a, b| a.0.total_cmp(&b.0));
        let ((steps, timings), (times, offsets)): ((_, Vec<_>), _) =
            entries.into_iter().map(|entry| entry.1).unzip();
        Ok(Written { plan: Plan { steps, times: timings.into_iter().flatten().collect() }, times, offsets })
    }

    /// `words` are those of the step's line, after its time.
    fn read_timing(&self, step: &Step, start: Option<f64>, words: &[Node]) -> Parsed<Timing> {
        let lacks = |what| {
            let problem = words[0].problem(ParseFault::Syntax, format!("this step has no {what}"));
            problem.suggest("write it as START: (action argument ...) [DURATION]")
        };
        let start = start.ok_or_else(|| lacks("start time"))?;
        if !self.is_durative(step.action) {
            return Ok(Timing { start, duration: 0.0 });
        }
        let tail = words.iter().filter_map(Node::as_word).skip_while(|word| !word.starts_with('['));
        let tail: String = tail.take(4).collect();
        // LPG prints `[D:5.0; C:1.0]`.
        let digits =
            tail.trim_start_matches('[').trim_start_matches("d:").split(']').next().unwrap_or_default();
        let duration = digits.parse().ok().filter(|duration: &f64| duration.is_finite());
        Ok(Timing { start, duration: duration.ok_or_else(|| lacks("duration"))? })
    }

    fn read_steps(&self, mut words: &[Node]) -> Parsed<Vec<Step>> {
        let is = |node: &Node, word| node.as_word() == Some(word);
        match words {
            // Metric-FF's own last step, where the goal has a disjunction.
            [only] if is(only, "reach-goal") && self.find_action("reach-goal").is_none() => {
                return Ok(Vec::new());
            }
            [name, arguments @ ..] if !is(name, "(") => return Ok(vec![self.read_step(name, arguments)?]),
            _ => {}
        }
        let mut steps = Vec::new();
        while let Some((first, rest)) = words.split_first() {
            if first.as_word().is_some_and(|word| word.starts_with('[')) {
                break;
            }
            if !is(first, "(") {
                return Err(first.expected("\"(\" or the end of the line"));
            }
            let Some(close) = rest.iter().position(|node| is(node, ")")) else {
                let problem =
                    Problem::new(first.offset, ParseFault::Brackets, "this \"(\" is not closed on its line");
                return Err(problem.suggest("write each step as (action argument ...)"));
            };
            let (name, arguments) =
                rest[..close].split_first().ok_or_else(|| rest[close].expected("an action"))?;
            steps.push(self.read_step(name, arguments)?);
            words = &rest[close + 1..];
        }
        Ok(steps)
    }

    fn read_step(&self, name_node: &Node, arguments: &[Node]) -> Parsed<Step> {
        let name = name_node.word("an action")?;
        let Some(&action) = self.action_ids.get(name) else {
            let known = self.actions.iter().map(|action| &*action.name);
            return Err(undeclared(name_node, "action", name).suggest_closest(
                name,
                known,
                "a comment starts with \";\"",
            ));
        };
        let schema = &self.actions[action.index()];
        if arguments.len() != schema.parameters.len() {
            let problem = name_node
                .problem(ParseFault::Arity, wrong_count(name, schema.parameters.len(), arguments.len()));
            return Err(
                problem.suggest(format!("its parameters are ({})", self.parameters_text(&schema.parameters)))
            );
        }
        Ok(Step {
            action,
            arguments: arguments.iter().map(|node| object(self, node)).collect::<Parsed<_>>()?,
        })
    }
}

/// Takes a leading `12:`, `12 :` or `step 12:` off a line.
fn split_time<'a, 'n>(words: &'n [Node<'a>]) -> (Option<f64>, &'n [Node<'a>]) {
    let word = |index: usize| words.get(index).and_then(Node::as_word).unwrap_or_default();
    let first = usize::from(word(0) == "step");
    let (digits, used) = match word(first).strip_suffix(':') {
        Some(digits) => (digits, 1),
        None if word(first + 1) == ":" => (word(first), 2),
        None => return (None, words),
    };
    match digits.parse::<f64>() {
        Ok(time) if time.is_finite() => (Some(time), &words[first + used..]),
        _ => (None, words),
    }
}
