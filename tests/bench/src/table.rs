//! Sums races up as ratios, and prints them.

use std::collections::BTreeSet;

use crate::engines::{
    BOON, CORVUS, FALLBACK, GENERATED, JSON_TEXT, MACRO, PARSE_AND_MACRO, REPAIRING, REPORTING,
    RUN_TIME,
};
use crate::race::{Race, duration, geometric_mean};

pub const VALUE: &str = "Value";
pub const TEXT: &str = "text";
pub const SHUFFLED: &str = "text, all tools shuffled";
pub const REPORT: &str = "report";
pub const REPAIR: &str = "repair";
pub const MENDED: &str = "repair that succeeds";
pub const COMPILE: &str = "compile";
pub const FIRST_CALL: &str = "first call";

/// One of our engines against the best of some peers.
struct Comparison {
    title: &'static str,
    workload: &'static str,
    /// Every set, unless one is named.
    set: Option<&'static str>,
    ours: &'static str,
    peers: &'static [&'static str],
}

const TEXT_PEERS: &[&str] = &[JSON_TEXT, PARSE_AND_MACRO, CORVUS];

const fn compare(
    title: &'static str,
    workload: &'static str,
    ours: &'static str,
    peers: &'static [&'static str],
) -> Comparison {
    Comparison { title, workload, set: None, ours, peers }
}

const COMPARISONS: [Comparison; 13] = [
    compare("Generated, `Value`", VALUE, GENERATED, &[MACRO]),
    compare("Generated, `Value` with `preserve_order`", VALUE, GENERATED, &[CORVUS]),
    compare("Generated, text", TEXT, GENERATED, TEXT_PEERS),
    compare("Generated, text, all tools shuffled", SHUFFLED, GENERATED, TEXT_PEERS),
    compare("Fallback, `Value`", VALUE, FALLBACK, &[RUN_TIME]),
    compare("Fallback, `Value` with `preserve_order`", VALUE, FALLBACK, &[CORVUS]),
    compare("Fallback, `Value`, against boon", VALUE, FALLBACK, &[BOON]),
    compare("Fallback, text", TEXT, FALLBACK, TEXT_PEERS),
    compare("Fallback, text, against jsonschema", TEXT, FALLBACK, &[JSON_TEXT]),
    compare("Invalid call, report as text", REPORT, GENERATED, &[MACRO]),
    Comparison {
        set: Some("resend"),
        ..compare("Patterns (`resend`), `Value`", VALUE, GENERATED, &[MACRO])
    },
    compare("Admitting and compiling", COMPILE, FALLBACK, &[BOON]),
    compare("First call in a new process", FIRST_CALL, GENERATED, &[MACRO]),
];

/// These have no peer. A ratio of 0.5 is a repair that costs twice its report.
const REPAIRS: [Comparison; 2] = [
    compare("Repairing any invalid call", REPAIR, REPAIRING, &[REPORTING]),
    compare("Repairing a call that can be", MENDED, REPAIRING, &[REPORTING]),
];

/// One line of the table. The times are geometric means over its sets.
pub struct Row {
    pub title: String,
    pub peer: String,
    pub ours: String,
    pub theirs: String,
    pub ratio: f64,
    /// The set with the lowest ratio, if there are several.
    pub worst: Option<(String, f64)>,
}

impl Comparison {
    /// On each set the peer that does best there counts, against our time in the same race.
    fn row(&self, races: &[Race], is_catalog: bool) -> Option<Row> {
        let is_ours = |race: &&Race| {
            race.workload == self.workload
                && race.is_catalog == is_catalog
                && self.set.is_none_or(|set| set == race.set)
        };
        let sets: BTreeSet<_> =
            races.iter().filter(is_ours).map(|race| race.set.as_str()).collect();
        let closest = |set| {
            let pairs =
                races.iter().filter(is_ours).filter(|race| race.set == set).flat_map(|race| {
                    self.peers.iter().filter_map(move |&peer| {
                        Some((set, peer, race.time(self.ours)?, race.time(peer)?))
                    })
                });
            pairs.min_by(|left, right| (left.3 / left.2).total_cmp(&(right.3 / right.2)))
        };
        let results: Vec<_> = sets.into_iter().filter_map(closest).collect();
        let ours = geometric_mean(results.iter().map(|result| result.2))?;
        let theirs = geometric_mean(results.iter().map(|result| result.3))?;
        let ratios = results.iter().map(|&(set, _, ours, theirs)| (set.to_owned(), theirs / ours));
        Some(Row {
            title: format!("{}{}", self.title, if is_catalog { "" } else { " (documents)" }),
            peer: results
                .iter()
                .map(|result| result.1)
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect::<Vec<_>>()
                .join(", "),
            ours: duration(ours),
            theirs: duration(theirs),
            ratio: theirs / ours,
            worst: ratios
                .min_by(|left, right| left.1.total_cmp(&right.1))
                .filter(|_| results.len() > 1),
        })
    }
}

pub fn rows(races: &[Race]) -> Vec<Row> {
    [true, false]
        .into_iter()
        .flat_map(|is_catalog| {
            COMPARISONS.iter().filter_map(move |comparison| comparison.row(races, is_catalog))
        })
        .collect()
}

pub fn repair_rows(races: &[Race]) -> Vec<Row> {
    REPAIRS.iter().filter_map(|comparison| comparison.row(races, true)).collect()
}

pub fn print(rows: &[Row]) {
    println!(
        "\n| Row | Against | toolgate | Peer | Ratio | Worst set |\n| --- | --- | ---: | ---: | ---: | --- |"
    );
    for Row { title, peer, ours, theirs, ratio, worst } in rows {
        let worst =
            worst.as_ref().map(|(set, ratio)| format!("{ratio:.2}x `{set}`")).unwrap_or_default();
        println!("| {title} | {peer} | {ours} | {theirs} | **{ratio:.2}x** | {worst} |");
    }
}

/// Prints every engine's time on one workload: for each set if `by_set`, and as means.
pub fn print_times(races: &[Race], workload: &str, by_set: bool) {
    let races: Vec<_> = races.iter().filter(|race| race.workload == workload).collect();
    let Some(fullest) = races.iter().max_by_key(|race| race.times.len()) else { return };
    let engines: Vec<_> = fullest.times.iter().map(|(engine, _)| engine.as_str()).collect();
    println!(
        "\n| {workload} | {} |\n| --- |{}",
        engines.join(" | "),
        " ---: |".repeat(engines.len())
    );
    let line = |title: &str, races: &[&Race]| {
        let mean = |engine: &&str| {
            geometric_mean(races.iter().filter_map(|race| race.time(engine)))
                .map(duration)
                .unwrap_or_default()
        };
        if !races.is_empty() {
            println!("| {title} | {} |", engines.iter().map(mean).collect::<Vec<_>>().join(" | "));
        }
    };
    races.iter().filter(|_| by_set).for_each(|race| line(&race.set, &[race]));
    for (title, is_catalog) in [("Catalogs", true), ("Documents", false)] {
        line(
            title,
            &races.iter().copied().filter(|race| race.is_catalog == is_catalog).collect::<Vec<_>>(),
        );
    }
}
