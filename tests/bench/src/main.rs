//! Times toolgate beside its peers, and prints the tables of `docs/performance.md`.
//!
//! - `--quick` leaves out everything that runs Cargo: corvus, the build rows, the command and scaling.
//! - `--valid` leaves out the invalid calls, except from the reports' row.
//! - `--builds`, `--command` and `--repair` run only those parts.
//! - `--sets` prints each set's times too.
//! - `--chart FILE` draws the ratios as SVG.

// The build for corvus only runs races, and hands them to the main build.
#![cfg_attr(not(feature = "peers"), allow(dead_code))]

mod builds;
mod chart;
#[cfg(feature = "peers")]
mod command;
mod engines;
#[cfg(feature = "peers")]
mod first_call;
#[cfg(feature = "peers")]
mod interfaces;
mod race;
mod table;
mod workload;

use corpus::Set;
use toolgate::Repairs;

use crate::race::{Race, race};
use crate::workload::Workload;

const VALID: &str = "--valid";
const REPAIR: &str = "--repair";

fn races(sets: &[Set]) -> Vec<Race> {
    let only_valid = std::env::args().any(|argument| argument == VALID);
    let mut races = Vec::new();
    let mut record = |workload: &str, work: &Workload<'_>, times| {
        races.push(Race {
            workload: workload.to_owned(),
            set: work.name.to_owned(),
            is_catalog: work.is_catalog,
            times,
        });
    };
    for (index, set) in sets.iter().enumerate() {
        let mut work = Workload::of(&set.name, [(index, set)]);
        work.calls.retain(|call| call.is_valid || !only_valid);
        record(table::VALUE, &work, race(work.calls.len(), engines::on_values(&work)));
        record(table::TEXT, &work, race(work.calls.len(), engines::on_text(&work)));
        #[cfg(feature = "peers")]
        {
            let (schemas, engines) = engines::on_schemas(&work);
            record(table::COMPILE, &work, race(schemas, engines));
            record(table::FIRST_CALL, &work, first_call::race(&work));
        }
        let mut work = Workload::of(&set.name, [(index, set)]);
        work.calls.retain(|call| !call.is_valid);
        if !work.calls.is_empty() {
            record(table::REPORT, &work, race(work.calls.len(), engines::on_reports(&work)));
        }
    }
    let mut work = Workload::of("all", sets.iter().enumerate().filter(|(_, set)| set.is_catalog));
    work.calls.retain(|call| call.is_valid || !only_valid);
    fastrand::Rng::with_seed(1).shuffle(&mut work.calls);
    record(table::SHUFFLED, &work, race(work.calls.len(), engines::on_text(&work)));
    races
}

/// The races on each catalog's invalid calls: on all of them, and on those that can be repaired.
fn repair_races(sets: &[Set]) -> Vec<Race> {
    let mut races = Vec::new();
    for (index, set) in sets.iter().enumerate().filter(|(_, set)| set.is_catalog) {
        let mut work = Workload::of(&set.name, [(index, set)]);
        for workload in [table::REPAIR, table::MENDED] {
            work.calls.retain(|call| {
                let (place, schema) = work.schemas[call.schema];
                let repair =
                    |it: toolgate::Validator| it.repair(&mut call.value.clone(), Repairs::ALL).ok();
                !call.is_valid
                    && (workload == table::REPAIR
                        || engines::generated(place, schema).and_then(repair).is_some())
            });
            if !work.calls.is_empty() {
                let (workload, set) = (workload.to_owned(), set.name.clone());
                races.push(Race {
                    workload,
                    set,
                    is_catalog: true,
                    times: engines::repairs(&work),
                });
            }
        }
    }
    races
}

#[cfg(not(feature = "peers"))]
fn main() {
    if std::env::args().any(|argument| argument == REPAIR) {
        return table::print(&table::repair_rows(&repair_races(&corpus::sets())));
    }
    println!("{}", serde_json::to_string(&races(&corpus::sets())).unwrap());
}

/// The output of another program of this package.
fn cargo_run(arguments: &[&str]) -> String {
    let mut cargo = std::process::Command::new(env!("CARGO"));
    cargo
        .args(["run", "--quiet", "--release"])
        .args(arguments)
        .current_dir(env!("CARGO_MANIFEST_DIR"));
    let output = cargo.stderr(std::process::Stdio::inherit()).output().unwrap();
    assert!(output.status.success(), "cargo run {arguments:?} failed");
    String::from_utf8(output.stdout).unwrap()
}

#[cfg(feature = "peers")]
fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let after = |flag: &str| {
        arguments.iter().position(|argument| argument == flag).map(|index| &arguments[index + 1..])
    };
    if let Some(arguments) = after(first_call::FLAG) {
        return first_call::child(arguments);
    }
    if let Some(arguments) = after(command::FLAG) {
        return command::child(arguments);
    }
    let sets = corpus::sets();
    let catalogs = sets.iter().enumerate().filter(|(_, set)| set.is_catalog);
    let Some((largest, catalog)) = catalogs.max_by_key(|(_, set)| set.schemas.len()) else {
        eprintln!(
            "there are no catalogs in {}; point TOOLGATE_DATA at the data",
            corpus::directory().display()
        );
        std::process::exit(2);
    };
    if after("--builds").is_some() {
        return table::print(&builds::rows(catalog));
    }
    if after("--command").is_some() {
        return command::print(&sets);
    }
    if after(REPAIR).is_some() {
        return table::print(&table::repair_rows(&repair_races(&sets)));
    }
    let is_full = after("--quick").is_none();

    let mut races = races(&sets);
    for workload in [table::VALUE, table::TEXT, table::REPORT, table::COMPILE, table::FIRST_CALL] {
        table::print_times(&races, workload, after("--sets").is_some());
    }
    if is_full {
        let corvus = cargo_run(&[
            "--no-default-features",
            "--features",
            "corvus",
            "--target-dir",
            "target/corvus",
            "--",
            if after(VALID).is_some() { VALID } else { "" },
        ]);
        races.extend(serde_json::from_str::<Vec<Race>>(&corvus).unwrap());
    }
    let mut rows = table::rows(&races);
    if is_full {
        rows.extend(builds::rows(catalog));
    }
    table::print(&rows);
    if let Some([file, ..]) = after("--chart") {
        std::fs::write(file, chart::draw(&rows)).unwrap();
    }
    table::print(&table::repair_rows(&repair_races(&sets)));
    interfaces::print(catalog, ours::CATALOGS[largest]);
    if is_full {
        print!("{}", cargo_run(&["--bin", "scaling"]));
        command::print(&sets);
    }
}
