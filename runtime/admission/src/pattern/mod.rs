//! Compiles ECMA-262 patterns.
