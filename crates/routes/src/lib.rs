//! Routes, travel times, sight and threat layers, flow fields and local avoidance.

pub mod avoidance;
pub mod sight;
