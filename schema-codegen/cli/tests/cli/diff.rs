//! `toolgate diff`.
