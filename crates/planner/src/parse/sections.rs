//! Reads the sections of a domain and a problem, in whatever order the file has them.

use super::Reader;
use super::error::{ParseFault, Parsed, quoted};
use super::formulas::number;
use super::syntax::{self, Node};
use crate::model::{Action, Binding, Metric};

const DOMAIN_SECTIONS: [&str; 8] = [
    ":requirements",
    ":types",
    ":constants",
    ":predicates",
    ":functions",
    ":derived",
    ":action",
    ":durative-action",
];
const PROBLEM_SECTIONS: [&str; 7] =
    [":domain", ":requirements", ":objects", ":init", ":goal", ":metric", ":length"];
const ACTION_PARTS: [&str; 3] = [":parameters", ":precondition", ":effect"];

/// A requirement alone is harmless. A feature that is not implemented is refused where it is used.
const REQUIREMENTS: &str = ":strips :typing :negative-preconditions :disjunctive-preconditions :equality \
    :existential-preconditions :universal-preconditions :quantified-preconditions :conditional-effects :fluents \
    :numeric-fluents :adl :action-costs :durative-actions :duration-inequalities :continuous-effects \
    :derived-predicates :timed-initial-literals :preferences :constraints :object-fluents :domain-axioms :time";

impl<'a> Reader<'a> {
    pub(super) fn domain(&mut self, text: &'a str) -> Parsed {
        let tree = syntax::read(text)?;
        let (name, sections) = definition(&tree, "domain", &DOMAIN_SECTIONS)?;
        self.model.domain_name = name.to_owned();
        for section in sections {
            match section.call("a section")? {
                (":requirements", items) => items.iter().try_for_each(requirement)?,
                (":types", items) => self.declare_types(items)?,
                (":constants", items) => self.declare_objects(items)?,
                (":predicates", items) => items.iter().try_for_each(|item| self.declare_predicate(item))?,
                (":functions", items) => self.declare_functions(items)?,
                (":derived", _) => self.derivation(section)?,
                (":durative-action", items) => self.durative_action(section, items)?,
                (_, items) => self.action(section, items)?,
            }
        }
        Ok(())
    }

    pub(super) fn problem(&mut self, text: &'a str) -> Parsed {
        let tree = syntax::read(text)?;
        let (name, sections) = definition(&tree, "problem", &PROBLEM_SECTIONS)?;
        self.model.problem_name = name.to_owned();
        let Some(goal) = sections.iter().copied().find(|section| section.head() == Some(":goal")) else {
            return Err(tree
                .problem(ParseFault::Syntax, "the problem has no goal")
                .suggest("add (:goal ...)"));
        };
        for section in sections {
            match section.call("a section")? {
                (":domain", _) => section.operands::<1>()?[0].name("the domain's name").map(drop)?,
                (":requirements", items) => items.iter().try_for_each(requirement)?,
                (":objects", items) => self.declare_objects(items)?,
                (":init", items) => items.iter().try_for_each(|item| self.initial(item))?,
                (":goal", _) => {
                    self.condition(&section.operands::<1>()?[0])?.flatten_into(&mut self.model.goals)
                }
                (":metric", _) => self.metric(section)?,
                _ => {}
            }
        }
        self.start_cost_at_zero();
        self.model.types.enrol(&self.model.objects);
        let checked = self.model.check_size(&self.model.goals, &[]);
        checked.map_err(|cause| goal.problem(ParseFault::Limit, format!("the goal: {cause}")))
    }

    /// Problems with `:action-costs` often leave this out.
    fn start_cost_at_zero(&mut self) {
        if let Some(&cost) = self.functions.get("total-cost")
            && self.model.functions[cost.index()].parameters.is_empty()
            && self.model.fluents.find(&[cost.0]).is_none()
        {
            self.model.set_initial_value(&[cost.0], 0.0);
        }
    }

    /// The name of a new action, and the items after it.
    pub(super) fn action_name<'n>(
        &self,
        section: &Node<'a>,
        items: &'n [Node<'a>],
    ) -> Parsed<(&'a str, &'n [Node<'a>])> {
        let (name_node, parts) =
            items.split_first().ok_or_else(|| section.expected("an action with a name"))?;
        let name = name_node.name("the action's name")?;
        if self.model.action_ids.contains_key(name) {
            return Err(super::declarations::duplicate(name_node, "action", name));
        }
        Ok((name, parts))
    }

    /// Also brings the parameters into scope.
    pub(super) fn action_with_parameters(
        &mut self,
        name: &str,
        parameters: Option<&Node<'a>>,
    ) -> Parsed<Action> {
        let mut action = Action::new(name);
        if let Some(parameters) = parameters {
            for (name, kind) in self.variable_list(parameters.list("a list of parameters")?)? {
                self.variables.push((name, action.parameter(&name[1..], kind), kind));
            }
        }
        Ok(action)
    }

    fn action(&mut self, section: &Node<'a>, items: &[Node<'a>]) -> Parsed {
        let (name, parts) = self.action_name(section, items)?;
        let [parameters, precondition, effect] = action_parts(parts, ACTION_PARTS)?;
        let mut action = self.action_with_parameters(name, parameters)?;
        if let Some(precondition) = precondition {
            action.requires(self.condition(precondition)?);
        }
        if let Some(effect) = effect {
            self.effect(effect, &mut action.effects)?;
        }
        self.finish_action(section, action);
        Ok(())
    }

    pub(super) fn finish_action(&mut self, section: &Node, action: Action) {
        self.variables.clear();
        self.action_offsets.push(section.offset);
        self.model.push_action(action);
    }

    fn initial(&mut self, item: &Node<'a>) -> Parsed {
        let mut binding = Binding::default();
        match item.call("a fact or (= (function ...) number)")? {
            ("=", _) => {
                let [fluent, value_node] = item.operands()?;
                let value = number(value_node)?.ok_or_else(|| value_node.expected("a number"))?;
                let key = binding.fluent_key(&self.fluent(fluent)?);
                let earlier = self.model.initial_value(key);
                if !earlier.is_nan() && earlier != value {
                    let cause = format!("this fluent already has the value {earlier}");
                    return Err(item.problem(ParseFault::Duplicate, cause).suggest("keep one of the two"));
                }
                self.model.set_initial_value(key, value);
            }
            ("at", [_, fact]) if fact.as_list().is_some() => {
                return Err(item.unsupported("timed initial literals"));
            }
            // What is not listed is false already.
            ("not", _) => drop(self.atom(&item.operands::<1>()?[0])?),
            _ => {
                let atom = self.basic_atom(item)?;
                self.model.facts.intern(binding.atom_key(&atom));
            }
        }
        Ok(())
    }

    fn metric(&mut self, section: &Node<'a>) -> Parsed {
        let [direction, expr] = section.operands()?;
        let maximize = match direction.as_word() {
            Some("minimize") => false,
            Some("maximize") => true,
            _ => return Err(direction.expected("minimize or maximize")),
        };
        self.in_metric = true;
        self.model.metric = Some(Metric { maximize, expr: self.expr(expr)? });
        self.in_metric = false;
        Ok(())
    }
}

/// The name in `(define (KIND name) ...)`, and its sections sorted as in `order`.
fn definition<'a, 'n>(
    tree: &'n Node<'a>,
    kind: &str,
    order: &[&str],
) -> Parsed<(&'a str, Vec<&'n Node<'a>>)> {
    let shape = format!("(define ({kind} NAME) ...)");
    let ("define", [title, sections @ ..]) = tree.call(&shape)? else {
        return Err(tree.problem(ParseFault::Syntax, format!("expected {shape}")));
    };
    if title.head() != Some(kind) {
        let problem = title.problem(ParseFault::Syntax, format!("expected ({kind} NAME)"));
        return Err(problem.suggest("the domain file comes first, then the problem file"));
    }
    let ranked = sections.iter().map(|section| Ok((section_rank(section, order)?, section)));
    let mut ranked = ranked.collect::<Parsed<Vec<_>>>()?;
    ranked.sort_by_key(|(rank, _)| *rank);
    Ok((title.operands::<1>()?[0].name("a name")?, ranked.into_iter().map(|(_, section)| section).collect()))
}

fn section_rank(section: &Node, order: &[&str]) -> Parsed<usize> {
    let (keyword, _) = section.call("a section such as (:init ...) or (:action ...)")?;
    order.iter().position(|known| *known == keyword).ok_or_else(|| match keyword {
        ":axiom" => section.unsupported("axioms").suggest("write it as (:derived HEAD BODY)"),
        ":process" | ":event" => section.unsupported("processes and events"),
        ":constraints" => section.unsupported("trajectory constraints"),
        ":task" | ":method" | ":htn" => section.unsupported("hierarchical tasks"),
        _ => {
            let hint = if keyword.starts_with(':') {
                format!("the sections are {}", order.join(" "))
            } else {
                "is there a spare \")\" before it?".to_owned()
            };
            let problem = section.problem(ParseFault::Syntax, format!("unknown section {}", quoted(keyword)));
            problem.suggest_closest(keyword, order.iter().copied(), &hint)
        }
    })
}

/// What follows each of `keywords`.
pub(super) fn action_parts<'a, 'n, const N: usize>(
    items: &'n [Node<'a>],
    keywords: [&str; N],
) -> Parsed<[Option<&'n Node<'a>>; N]> {
    let mut parts = [None; N];
    for pair in items.chunks(2) {
        let unknown =
            || pair[0].expected(&format!("{} or {}", keywords[..N - 1].join(", "), keywords[N - 1]));
        let keyword =
            pair[0].as_word().ok_or_else(|| unknown().suggest("is there a spare \")\" before it?"))?;
        let Some(part) = keywords.iter().position(|known| *known == keyword) else {
            return Err(unknown().suggest_closest(keyword, keywords, "an action has only these parts"));
        };
        let value = pair
            .get(1)
            .ok_or_else(|| pair[0].problem(ParseFault::Syntax, format!("nothing follows {keyword}")))?;
        if parts[part].replace(value).is_some() {
            return Err(pair[0]
                .problem(ParseFault::Duplicate, format!("a second {keyword}"))
                .suggest("join them with (and ...)"));
        }
    }
    Ok(parts)
}

fn requirement(node: &Node) -> Parsed {
    let word = node.word("a requirement such as :typing")?;
    if REQUIREMENTS.split(' ').any(|known| known == word) {
        return Ok(());
    }
    let problem = node.unsupported(&format!("the requirement {}", quoted(word)));
    Err(problem.suggest_closest(
        word,
        REQUIREMENTS.split(' '),
        "this planner reads PDDL2.1 and derived predicates",
    ))
}
