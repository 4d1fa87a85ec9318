//! The builder, the macro and their diagnostics, as a user meets them.

mod bundled;
mod cargo;
mod declared;
mod diagnostics;
mod files;
mod folder;
mod hostile;
mod output;
mod providers;
mod shapes;
mod warnings;
