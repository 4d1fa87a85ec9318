//! Schemas that are costly to validate against, with their generated validators.

pub mod schemas;

toolgate::include_catalog!();
