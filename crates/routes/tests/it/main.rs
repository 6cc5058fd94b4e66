//! Tests through the public interface.

mod clearance;
mod corpus;
mod forests;
mod influence;
mod narrows;
mod nearest;
mod oracle;
mod profiles;
mod random_maps;
mod scenes;
