//! Tests through the public interface.

mod clearance;
mod corpus;
mod oracle;
mod random_maps;
mod scenes;
