//! `toolgate diff`.
//!
//! `catalogs` pairs the tools of two releases, and `schemas` compares each pair of schemas. There,
//! `walk` lists what differs, place by place, and `judge` asks the `solver` what each difference
//! breaks. The walk only words the changes: that no value is lost is the solver's proof about the
//! whole of both schemas.

mod catalogs;
mod change;
mod declared;
mod fuel;
mod judge;
mod output;
mod places;
mod reading;
mod schemas;
mod solver;
mod version;
mod walk;
mod wording;

use std::path::{Path, PathBuf};

use toolgate_core::stack::on_new_stack;

use self::reading::Catalog;
use crate::inputs::share_no_input;
use crate::report::{Report, SERVER_LIST_LABEL, Stop};

#[derive(clap::Args)]
pub struct Args {
    /// The earlier catalog: a file, a directory of `.json` files, or `-` for standard input.
    old: PathBuf,
    /// The later one.
    new: PathBuf,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args, Clone, Copy, Default)]
struct Options {
    /// Compare all values, and not only those with declared properties.
    #[arg(long)]
    exact: bool,
    /// Refuse older drafts, the schemas of OpenAPI and Gemini, and other languages' regex spellings.
    #[arg(long)]
    no_translate: bool,
    /// Let a `$ref` name another file of the same catalog, by its relative path or its `$id`.
    #[arg(long)]
    bundle: bool,
}

pub fn run(Args { old, new, options }: &Args, report: &mut Report) -> Result<(), Stop> {
    share_no_input([old, new])?;
    compare([old, new].map(|path| reading::from_path(path, *options)), *options, report)
}

/// Prints the changes from the catalog at `old` to a server's list, with the default options.
pub fn print(old: &Path, new_text: &str, report: &mut Report) -> Result<(), Stop> {
    let options = Options::default();
    compare(
        [reading::from_path(old, options), reading::from_text(SERVER_LIST_LABEL, new_text)],
        options,
        report,
    )
}

fn compare(catalogs: [Catalog; 2], options: Options, report: &mut Report) -> Result<(), Stop> {
    let (old, new) = match catalogs {
        [Ok(old), Ok(new)] => (old, new),
        both => {
            return Err(Stop::Refused(
                both.into_iter().filter_map(Result::err).flatten().collect(),
            ));
        }
    };
    let mut changes = Vec::new();
    let mut job = || changes = catalogs::compare(&old, &new, options);
    if !on_new_stack(solver::STACK_BYTES, &mut job) {
        return Err(Stop::Failed("the system has no thread to compare the schemas on".to_owned()));
    }
    let printed = output::print(changes, report);
    // The command is about to end, and freeing these would add a tenth to its time.
    std::mem::forget((old, new));
    printed
}
