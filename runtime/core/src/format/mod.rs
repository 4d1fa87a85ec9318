//! The checkers behind asserted formats.
