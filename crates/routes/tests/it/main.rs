//! Tests through the public interface.

mod clearance;
mod corpus;
mod narrows;
mod nearest;
mod oracle;
mod profiles;
mod random_maps;
mod scenes;
