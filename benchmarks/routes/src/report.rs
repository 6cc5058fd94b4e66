//! One line of figures for each map, and their summary.

use std::fmt;

/// How the maps' values of a figure are combined.
#[derive(Clone, Copy)]
pub enum Over {
    GeometricMean,
    Mean,
    Greatest,
    Sum,
}

#[derive(Clone)]
pub struct Row {
    map: String,
    figures: Vec<(String, Over, f64)>,
}

impl Row {
    pub fn new(map: &str) -> Self {
        Self { map: map.to_owned(), figures: Vec::new() }
    }

    pub fn add(&mut self, name: &str, over: Over, value: f64) {
        self.figures.push((name.to_owned(), over, value));
    }

    /// A time or a ratio of times.
    pub fn speed(&mut self, name: &str, value: f64) {
        self.add(name, Over::GeometricMean, value);
    }

    /// The mean and the worst of some ratios.
    pub fn quality(&mut self, name: &str, ratios: &[f64]) {
        if ratios.is_empty() {
            return;
        }
        self.add(&format!("{name} mean"), Over::Mean, ratios.iter().sum::<f64>() / ratios.len() as f64);
        self.add(&format!("{name} worst"), Over::Greatest, ratios.iter().copied().fold(0.0, f64::max));
    }
}

fn rounded(value: f64) -> String {
    let decimals = if value.fract() == 0.0 {
        0
    } else if value < 2.0 {
        4
    } else {
        1
    };
    format!("{value:.decimals$}")
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:17}", self.map)?;
        self.figures.iter().try_for_each(|(name, _, value)| write!(f, " | {name} {}", rounded(*value)))
    }
}

#[derive(Default)]
pub struct Report {
    figures: Vec<(String, Over, Vec<f64>)>,
}

impl Report {
    pub fn add(&mut self, row: Row) {
        for (name, over, value) in row.figures {
            match self.figures.iter_mut().find(|figure| figure.0 == name) {
                Some(figure) => figure.2.push(value),
                None => self.figures.push((name, over, vec![value])),
            }
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.figures.iter().try_for_each(|(name, over, values)| {
            let least = values.iter().copied().fold(f64::INFINITY, f64::min);
            let greatest = values.iter().copied().fold(0.0, f64::max);
            let whole = match over {
                Over::GeometricMean => support::geometric_mean(values),
                Over::Mean => values.iter().sum::<f64>() / values.len() as f64,
                Over::Greatest => greatest,
                Over::Sum => values.iter().sum(),
            };
            let [whole, least, greatest] = [whole, least, greatest].map(rounded);
            writeln!(f, "{name:28} {whole:>9}   ({least} to {greatest} on {} maps)", values.len())
        })
    }
}
