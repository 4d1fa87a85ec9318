//! The public interface, as users call it.

mod advice;
mod misspellings;
mod options;
mod refusals;
mod registry;
mod repair;
mod reports;
mod unions;
