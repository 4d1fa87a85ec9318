//! The public interface, as users call it.

mod refusals;
mod registry;
mod reports;
mod unions;
