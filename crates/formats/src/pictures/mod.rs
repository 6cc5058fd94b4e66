//! Ready-made pictures.
