//! Turns text into a tree of words and bracketed lists.

use super::error::{ParseFault, Parsed, Problem, position, quoted, wrong_count};
use crate::model::MAX_NESTING;

/// A word or a list, and the byte offset at which it starts.
#[derive(Debug)]
pub(super) struct Node<'a> {
    pub offset: usize,
    content: Content<'a>,
}

#[derive(Debug)]
enum Content<'a> {
    Word(&'a str),
    List(Vec<Node<'a>>),
}

impl<'a> Node<'a> {
    pub fn new_word(offset: usize, word: &'a str) -> Self {
        Self { offset, content: Content::Word(word) }
    }

    pub fn as_word(&self) -> Option<&'a str> {
        if let Content::Word(word) = self.content { Some(word) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Self]> {
        if let Content::List(items) = &self.content { Some(items) } else { None }
    }

    /// The word that starts this list.
    pub fn head(&self) -> Option<&'a str> {
        self.as_list()?.first()?.as_word()
    }

    pub fn word(&self, wanted: &str) -> Parsed<&'a str> {
        self.as_word().ok_or_else(|| self.expected(wanted))
    }

    pub fn list(&self, wanted: &str) -> Parsed<&[Self]> {
        self.as_list().ok_or_else(|| self.expected(wanted))
    }

    /// A word that can name a type, object, predicate, function or action.
    pub fn name(&self, wanted: &str) -> Parsed<&'a str> {
        let is_name = |word: &&str| {
            word.starts_with(|first: char| first.is_alphanumeric() || first == '_')
                && word.chars().all(|letter| letter.is_alphanumeric() || "-_.".contains(letter))
        };
        self.as_word().filter(is_name).ok_or_else(|| self.expected(wanted))
    }

    /// A list as its first word and the items after it.
    pub fn call(&self, wanted: &str) -> Parsed<(&'a str, &[Self])> {
        match (self.head(), self.as_list()) {
            (Some(head), Some(items)) => Ok((head, &items[1..])),
            _ => Err(self.expected(wanted)),
        }
    }

    /// The items after the first word, of which there must be `N`.
    pub fn operands<const N: usize>(&self) -> Parsed<&[Self; N]> {
        let (head, operands) = self.call("a list")?;
        operands.try_into().map_err(|_| {
            let problem = self.problem(ParseFault::Arity, wrong_count(head, N, operands.len()));
            problem.suggest(if operands.len() > N {
                "is an (and ...) or a \")\" missing?"
            } else {
                "check its brackets"
            })
        })
    }

    /// Where the name is: the first item of a list, or the word itself.
    pub fn name_offset(&self) -> usize {
        self.as_list().and_then(<[Self]>::first).unwrap_or(self).offset
    }

    pub fn problem(&self, fault: ParseFault, cause: impl Into<String>) -> Problem {
        Problem::new(self.offset, fault, cause)
    }

    pub fn expected(&self, wanted: &str) -> Problem {
        let found = self.as_word().map_or("a list".to_owned(), quoted);
        self.problem(ParseFault::Syntax, format!("expected {wanted}, but found {found}"))
    }

    pub fn unsupported(&self, feature: &str) -> Problem {
        self.problem(ParseFault::Unsupported, format!("unsupported feature: {feature}"))
    }
}

/// Brackets and words with their offsets, without comments.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        while rest.starts_with(';') {
            rest = rest.trim_start_matches(|letter| letter != '\n' && letter != '\r').trim_start();
        }
        let ends_word = |letter: char| matches!(letter, '(' | ')' | ';') || letter.is_whitespace();
        let length = rest.find(ends_word).map_or(rest.len(), |end| end.max(1));
        let (offset, token) = (text.len() - rest.len(), &rest[..length]);
        rest = &rest[length..];
        (length > 0).then_some((offset, token))
    })
}

/// The one list that a PDDL file consists of.
pub(super) fn read(text: &str) -> Parsed<Node<'_>> {
    let mut open: Vec<(usize, Vec<Node>)> = Vec::new();
    // For each depth, the latest bracket that closed a list there.
    let mut closers = [0; MAX_NESTING];
    let mut tokens = tokens(text);
    while let Some((offset, token)) = tokens.next() {
        if token == "(" {
            if open.len() == MAX_NESTING {
                return Err(Problem::new(
                    offset,
                    ParseFault::Limit,
                    format!("brackets nest more than {MAX_NESTING} deep"),
                ));
            }
            open.push((offset, Vec::new()));
            continue;
        }
        let Some((start, items)) = open.last_mut() else {
            return Err(Node::new_word(offset, token).expected("\"(define\""));
        };
        if token != ")" {
            let (start, first) = (*start, items.is_empty());
            items.push(Node::new_word(offset, token));
            check_keyword_depth(text, token, if first { start } else { offset }, first, &open, &closers)?;
            continue;
        }
        let node = Node { offset: *start, content: Content::List(std::mem::take(items)) };
        open.pop();
        closers[open.len()] = offset;
        match (open.last_mut(), node) {
            (Some((_, items)), node) => items.push(node),
            (None, node) => {
                return tokens
                    .next()
                    .map_or(Ok(node), |(after, token)| Err(trailing(text, offset, after, token)));
            }
        }
    }
    Err(match open.last() {
        Some(&(start, _)) => never_closed(start).suggest(format!("the file ends {} \")\" short", open.len())),
        None => {
            Problem::new(0, ParseFault::Syntax, "the file is empty").suggest("PDDL starts with \"(define\"")
        }
    })
}

/// Sections and the parts of an action have a fixed depth, so they show a lost or spare bracket near where it is.
fn check_keyword_depth(
    text: &str,
    word: &str,
    offset: usize,
    starts_list: bool,
    open: &[(usize, Vec<Node>)],
    closers: &[usize],
) -> Parsed {
    let is_action_part =
        matches!(word, ":parameters" | ":precondition" | ":duration" | ":condition" | ":effect");
    let is_section = starts_list && word.starts_with(':') && !is_action_part;
    if open.len() == 2 || !(is_section || is_action_part) {
        return Ok(());
    }
    let line = position(text, offset).0;
    if open.len() > 2 {
        let unclosed = open[open.len() - 1 - usize::from(starts_list)].0;
        Err(never_closed(unclosed).suggest(format!("add \")\" before {} on line {line}", quoted(word))))
    } else if is_action_part {
        let problem = Problem::new(closers[1], ParseFault::Brackets, "this \")\" ends the action too early");
        Err(problem.suggest(format!("remove a \")\" before {} on line {line}", quoted(word))))
    } else {
        Ok(())
    }
}

fn never_closed(offset: usize) -> Problem {
    Problem::new(offset, ParseFault::Brackets, "this \"(\" is never closed")
}

fn trailing(text: &str, closer: usize, after: usize, token: &str) -> Problem {
    if token == ")" {
        return Problem::new(after, ParseFault::Brackets, "this \")\" closes nothing").suggest("remove it");
    }
    let cause =
        format!("this \")\" ends the definition, but more follows on line {}", position(text, after).0);
    Problem::new(closer, ParseFault::Brackets, cause).suggest("remove a \")\" here or just before")
}
