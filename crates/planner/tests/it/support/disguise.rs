//! Renames every symbol of a domain and a problem, and shuffles everything whose order has no meaning.

use std::collections::BTreeMap;

use fastrand::Rng;

const KEYWORDS: [&str; 8] = ["define", "domain", "problem", "and", "not", "increase", "decrease", "object"];

#[derive(Clone)]
enum Tree {
    Word(String),
    List(Vec<Tree>),
}

pub fn disguise(texts: [&str; 2], seed: u64) -> [String; 2] {
    let mut disguiser = Disguiser { rng: Rng::with_seed(seed), names: BTreeMap::new() };
    texts.map(|text| {
        let code: Vec<&str> = text.lines().map(|line| line.split(';').next().unwrap()).collect();
        let spaced = code.join(" ").replace('(', " ( ").replace(')', " ) ");
        disguiser.write(&read(&mut spaced.split_whitespace())[0])
    })
}

fn read<'a>(words: &mut impl Iterator<Item = &'a str>) -> Vec<Tree> {
    let mut items = Vec::new();
    while let Some(word) = words.next().filter(|word| *word != ")") {
        items.push(if word == "(" { Tree::List(read(words)) } else { Tree::Word(word.to_owned()) });
    }
    items
}

fn word(tree: &Tree) -> &str {
    if let Tree::Word(word) = tree { word } else { "" }
}

struct Disguiser {
    rng: Rng,
    names: BTreeMap<String, String>,
}

impl Disguiser {
    fn write(&mut self, tree: &Tree) -> String {
        let Tree::List(items) = tree else { return self.rename(word(tree)) };
        let mut items = items.clone();
        match items.first().map_or("", word) {
            "define" => self.rng.shuffle(&mut items[2..]),
            "and" | ":init" | ":predicates" | ":functions" => self.rng.shuffle(&mut items[1..]),
            ":objects" | ":types" => self.shuffle_typed(&mut items, 1),
            ":action" => {
                if let Tree::List(parameters) = &mut items[3] {
                    self.shuffle_typed(parameters, 0);
                }
            }
            _ => {}
        }
        format!("({})\n", items.iter().map(|item| self.write(item)).collect::<Vec<_>>().join(" "))
    }

    /// Turns `a b - t` into `a - t b - t`, so that the names can be moved one by one.
    fn shuffle_typed(&mut self, items: &mut Vec<Tree>, first: usize) {
        let listed = items.split_off(first);
        let kind_after = |at: usize| {
            let dash = listed[at..].iter().position(|item| word(item) == "-");
            dash.map_or(Tree::Word("object".to_owned()), |dash| listed[at + dash + 1].clone())
        };
        let is_name = |&at: &usize| word(&listed[at]) != "-" && (at == 0 || word(&listed[at - 1]) != "-");
        let mut names: Vec<usize> = (0..listed.len()).filter(is_name).collect();
        self.rng.shuffle(&mut names);
        items.extend(
            names.into_iter().flat_map(|at| [listed[at].clone(), Tree::Word("-".to_owned()), kind_after(at)]),
        );
    }

    fn rename(&mut self, word: &str) -> String {
        if let Some(name) = word.strip_prefix('?') {
            return format!("?{}", self.rename(name));
        }
        if KEYWORDS.contains(&word) || !word.starts_with(char::is_alphabetic) {
            return word.to_owned();
        }
        self.names
            .entry(word.to_owned())
            .or_insert_with(|| (0..12).map(|_| self.rng.lowercase()).collect())
            .clone()
    }
}
