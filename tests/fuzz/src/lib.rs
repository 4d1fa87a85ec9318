//! Seeds for the fuzz targets, from the conformance corpus. Each target writes its own at start-up.

use std::fs;
use std::path::Path;

use toolgate_corpus::{Group, Source, random, text};

fn groups() -> impl Iterator<Item = Group> {
    Source::FIXTURES.into_iter().chain([Source::Random]).flat_map(Source::groups)
}

/// The schemas that an input of the scanner target chooses from, by its first two bytes.
pub fn scanned_groups() -> impl Iterator<Item = Group> {
    groups().filter(|group| group.refusal.is_none())
}

/// Writes each instance as compact, respelled or damaged text.
pub fn seed_scanner() {
    let mut rng = random::stream(0);
    for (choice, group) in (0_u16..).zip(scanned_groups()) {
        for (number, case) in group.cases.iter().enumerate() {
            let text = match number % 3 {
                0 => case.data.to_string().into_bytes(),
                1 => text::respelled(&case.data, &mut rng).into_bytes(),
                _ => text::damaged(&case.data, &mut rng),
            };
            let input = [&choice.to_le_bytes(), &text[..]].concat();
            write("scanner", &format!("{choice}-{number}"), &input);
        }
    }
}

/// Writes each schema, refused ones included, with a few of its instances.
pub fn seed_admission() {
    for (number, group) in groups().enumerate() {
        let instances = group.cases.into_iter().take(3).map(|case| case.data);
        let input: serde_json::Value = [group.schema].into_iter().chain(instances).collect();
        write("admission", &number.to_string(), input.to_string().as_bytes());
    }
}

fn write(target: &str, name: &str, input: &[u8]) {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    fs::create_dir_all(&directory)
        .and_then(|()| fs::write(directory.join(name), input))
        .expect("the corpus directory is writable");
}
