//! `toolgate proxy`, with each test playing both the client and the server.
#![cfg(unix)]

mod catalogs;
mod endings;
mod http_to_child;
mod http_to_url;
mod lists;
mod options;
mod passing;
mod rig;
mod snapshot_url;
mod stdio_to_url;
mod two_readings;
mod web;
