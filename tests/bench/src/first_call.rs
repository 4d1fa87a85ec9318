//! The first call in a new process, when no page of code or data has been touched yet.

use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use crate::engines::{GENERATED, MACRO, generated};
use crate::workload::Workload;

pub const FLAG: &str = "--first-call";

/// The median for each engine, over a new process for each of some valid calls.
pub fn race(work: &Workload<'_>) -> Vec<(String, f64)> {
    const PROCESSES: usize = 31;
    let valid: Vec<_> = work.calls.iter().filter(|call| call.is_valid).collect();
    let mut times = [GENERATED, MACRO].map(|engine| (engine, Vec::new()));
    for call in (0..PROCESSES).map(|index| valid[index * valid.len() / PROCESSES]) {
        let ((set, index), schema) = work.schemas[call.schema];
        for (engine, times) in &mut times {
            let arguments = [
                FLAG,
                engine,
                &set.to_string(),
                &index.to_string(),
                &schema.name,
                &schema.is_output.to_string(),
                &call.text,
            ];
            let output =
                Command::new(std::env::current_exe().unwrap()).args(arguments).output().unwrap();
            times.push(String::from_utf8_lossy(&output.stdout).trim().parse::<f64>().unwrap());
        }
    }
    let median = |(engine, mut times): (&str, Vec<f64>)| {
        times.sort_by(f64::total_cmp);
        (engine.to_owned(), times[PROCESSES / 2])
    };
    times.map(median).into()
}

/// What the new process does: one call, whose nanoseconds it prints.
pub fn child(arguments: &[String]) {
    let [engine, set, index, name, is_output, text] = arguments else {
        panic!("{FLAG} takes six arguments")
    };
    let (set, index): (usize, usize) = (set.parse().unwrap(), index.parse().unwrap());
    let value = serde_json::from_str(text).unwrap();
    let schema =
        corpus::Schema { name: name.clone(), is_output: is_output == "true", value: true.into() };
    let validator = generated((set, index), &schema).unwrap();
    let their_function = black_box(theirs::SETS[set][index].is_valid);
    black_box(Instant::now().elapsed());
    let start = Instant::now();
    let is_valid =
        if engine == GENERATED { validator.is_valid(&value) } else { their_function(&value) };
    println!("{}", start.elapsed().as_nanos());
    assert!(is_valid);
}
