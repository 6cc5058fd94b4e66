//! Colours, pens, fills and symbols. Hues are Okabe and Ito's, which colour-blind readers can tell apart.

use std::fmt;

/// A colour with opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub(crate) [u8; 4]);

impl Colour {
    /// Text and outlines.
    pub const INK: Self = Self::rgb(0x2b, 0x29, 0x26);
    /// The background.
    pub const PAPER: Self = Self::rgb(0xfb, 0xf8, 0xef);
    /// Our side: blue.
    pub const FRIEND: Self = Self::rgb(0x00, 0x72, 0xb2);
    /// The other side: vermilion.
    pub const ENEMY: Self = Self::rgb(0xd5, 0x5e, 0x00);
    /// Bluish green.
    pub const GREEN: Self = Self::rgb(0x00, 0x9e, 0x73);
    /// Orange.
    pub const ORANGE: Self = Self::rgb(0xe6, 0x9f, 0x00);
    /// Reddish purple.
    pub const PURPLE: Self = Self::rgb(0xb5, 0x4f, 0x8c);
    /// Sky blue.
    pub const SKY: Self = Self::rgb(0x56, 0xb4, 0xe9);
    /// Things of lesser note.
    pub const GREY: Self = Self::rgb(0x74, 0x6e, 0x64);

    /// An opaque colour.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self([red, green, blue, u8::MAX])
    }

    /// The colour for the `index`th of several like things. It is never [`Colour::ENEMY`].
    pub fn series(index: usize) -> Self {
        let series = [Self::FRIEND, Self::GREEN, Self::PURPLE, Self::ORANGE, Self::SKY, Self::INK];
        series[index % series.len()]
    }

    /// This colour at an opacity from 0 to 1.
    #[must_use]
    pub fn with_opacity(self, opacity: f64) -> Self {
        let [red, green, blue, _] = self.0;
        Self([red, green, blue, (opacity * 255.0).round() as u8])
    }

    /// The colour `share` of the way (0 to 1) from this one to `other`.
    #[must_use]
    pub fn mixed(self, other: Self, share: f64) -> Self {
        let share = share.clamp(0.0, 1.0);
        Self(std::array::from_fn(|channel| {
            let (from, to) = (f64::from(self.0[channel]), f64::from(other.0[channel]));
            (from + (to - from) * share + 0.5) as u8
        }))
    }

    /// Red, green, blue and opacity.
    pub const fn rgba(self) -> [u8; 4] {
        self.0
    }

    pub(crate) fn opacity(self) -> f64 {
        f64::from(self.0[3]) / 255.0
    }
}

/// Prints as `#rrggbb`, without the opacity.
impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue, _] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// How a line is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    pub(crate) colour: Colour,
    pub(crate) width: f64,
    /// Pixels on, then pixels off.
    pub(crate) dash: Option<[f64; 2]>,
    pub(crate) cased: bool,
}

impl Pen {
    /// A solid line `width` pixels wide.
    pub const fn new(colour: Colour, width: f64) -> Self {
        Self { colour, width, dash: None, cased: false }
    }

    /// This pen, drawing dashes.
    #[must_use]
    pub const fn dashed(self) -> Self {
        Self { dash: Some([3.0 + 2.0 * self.width, 2.0 + 2.0 * self.width]), ..self }
    }

    /// This pen, drawing dots.
    #[must_use]
    pub const fn dotted(self) -> Self {
        Self { dash: Some([0.1, 1.5 + 1.6 * self.width]), ..self }
    }

    /// This pen with a paper-coloured edge, which lifts a route off busy ground.
    #[must_use]
    pub const fn cased(self) -> Self {
        Self { cased: true, ..self }
    }
}

/// How an area is filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fill {
    /// Left as it is.
    None,
    /// One colour.
    Solid(Colour),
    /// Diagonal lines.
    Hatched(Colour),
    /// Diagonal lines both ways.
    CrossHatched(Colour),
}

/// A small mark of fixed size. Its shape carries its meaning, so that colour is never the only signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Symbol {
    /// A small disc.
    Dot,
    /// An open circle.
    Ring,
    /// A filled square.
    Square,
    /// A filled triangle.
    Triangle,
    /// A filled diamond.
    Diamond,
    /// A diagonal cross.
    Cross,
    /// A five-pointed star.
    Star,
    /// A flag whose pole stands on the point.
    Flag,
    /// A ring with cross-hairs.
    Target,
    /// The rectangle that staff maps give a friendly unit.
    FriendlyUnit,
    /// The diamond that staff maps give a hostile unit.
    EnemyUnit,
}

/// The sample beside an entry of the legend.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Key {
    /// A short line.
    Line(Pen),
    /// A short arrow.
    Arrow(Pen),
    /// A small rectangle.
    Area(Fill),
    /// A symbol.
    Symbol(Symbol, Colour),
}
