//! Names for the things in a game, each its own type so that they cannot be mixed up.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A moment, in simulation steps since the game began, or a span of such steps.
pub type Tick = u32;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident($number:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        pub struct $name(pub $number);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

id! {
    /// Names one unit, building or deposit for a whole game. Never reused, so a stale id finds nothing.
    /// It stays the same when the unit changes kind or owner.
    UnitId(u64)
}
id! {
    /// An index into [`Rules::kinds`](crate::Rules::kinds).
    KindId(usize)
}
id! {
    /// An index into [`Rules::upgrades`](crate::Rules::upgrades).
    UpgradeId(usize)
}
id! {
    /// An index into [`Rules::classes`](crate::Rules::classes).
    ClassId(usize)
}
id! {
    /// An index into [`Start::teams`](crate::Start::teams).
    PlayerId(usize)
}
id! {
    /// Players with the same team are allies.
    TeamId(usize)
}
