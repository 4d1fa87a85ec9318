//! The public interface, as users call it.

mod options;
mod refusals;
mod registry;
mod reports;
mod unions;
