//! Tests through the public interface.

mod clearance;
mod oracle;
mod random_maps;
mod scenes;
