//! Generated types, the user's own types, and what an agent loop needs.

mod agent;
mod generated;
mod others;
mod own;
mod repair;
mod source;

#[test]
fn types_parse_exactly_what_is_valid_and_keep_it() {
    toolgate_types::check_the_corpus();
}
