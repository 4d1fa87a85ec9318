//! `toolgate validate --repair` and `--reject-misspellings`.
