//! Runs the Rust snippets of the manual as documentation tests.

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/guide.md")]
struct Guide;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/repair.md")]
struct Repair;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/translation.md")]
struct Translation;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/types.md")]
struct Types;
