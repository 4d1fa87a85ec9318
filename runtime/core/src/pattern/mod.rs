//! Matches compiled ECMA-262 patterns.
