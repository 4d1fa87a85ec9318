//! Runs groups on every engine: generated and fallback, on `Value` and on text, verdict and report.

mod agreement;
mod identity;
mod unique_keys;

use fastrand::Rng;
use toolgate::{Catalog, Formats, Options, Validator};

use crate::{Case, Entry, Group, Refusal, random, text};

pub use agreement::{Fault, agree_on_text, agree_on_value};
pub use identity::check_identity;

/// The generated catalogs, by name.
pub type Catalogs = [(&'static str, &'static Catalog)];

impl Group {
    /// The group's format mode.
    #[must_use]
    pub fn formats(&self) -> Formats {
        if self.asserts_formats { Formats::Assertion } else { Formats::Annotation }
    }

    /// How the fallback compiles the group.
    pub fn options(&self) -> Options {
        Options::from(self.formats()).translate(self.translates)
    }

    /// Compiles the schema at run time.
    #[must_use]
    pub fn fallback(&self) -> Validator {
        let compiled = Validator::compile_with(&self.schema, self.options());
        let fallback = compiled
            .unwrap_or_else(|error| panic!("{}: {error}\n{}", self.description, self.schema));
        assert!(!fallback.is_generated(), "{}", self.description);
        fallback
    }

    /// The catalog that the schema was generated into.
    #[must_use]
    pub fn generated_catalog(&self, catalogs: &Catalogs) -> &'static Catalog {
        let named = catalogs.iter().find(|(name, _)| *name == self.catalog());
        named.expect("the build script emitted this source").1
    }

    /// The validator that the build script generated.
    #[must_use]
    pub fn generated(&self, catalogs: &Catalogs) -> &'static Validator {
        let catalog = self.generated_catalog(catalogs);
        let found = match &self.entry {
            Entry::Schema { stem } => catalog.schema(stem),
            Entry::Tool { name, is_output, .. } => catalog
                .tool(name)
                .and_then(|tool| if *is_output { tool.output() } else { Some(tool.input()) }),
        };
        (found.filter(|validator| validator.is_generated()))
            .unwrap_or_else(|| panic!("{}: no generated validator", self.description))
    }

    /// The generated validator, then the fallback.
    #[must_use]
    pub fn validators(&self, catalogs: &Catalogs) -> Vec<Validator> {
        vec![self.generated(catalogs).clone(), self.fallback()]
    }
}

impl Refusal {
    /// Whether a refusal with this code and pointer is the expected one.
    #[must_use]
    pub fn is(&self, code: &str, pointer: &str) -> bool {
        self.code == code && self.pointer.as_ref().is_none_or(|expected| expected == pointer)
    }
}

/// What a run covered, and what went wrong in it.
#[derive(Default)]
pub struct Tally {
    /// The schemas that were admitted.
    pub admitted: usize,
    /// The schemas that were refused as expected.
    pub refused: usize,
    /// The checks that were made on admitted schemas.
    pub checks: usize,
    /// Those that every engine passed.
    pub passed: usize,
    /// A description of each failure.
    pub failures: Vec<String>,
}

impl Tally {
    /// Counts one check.
    pub fn record(&mut self, group: &Group, outcome: Result<(), Fault>) {
        self.checks += 1;
        match outcome {
            Ok(()) => self.passed += 1,
            Err(fault) => self.fail(group, &fault),
        }
    }

    fn fail(&mut self, group: &Group, fault: &str) {
        let Group { description, schema, .. } = group;
        self.failures
            .push(format!("{description}\n{fault:.3000}\nschema: {:.3000}", schema.to_string()));
    }

    /// Panics with the shortest failures, or if nothing was checked.
    #[track_caller]
    pub fn assert_clean(&self) {
        let mut shortest = self.failures.clone();
        shortest.sort_by_key(String::len);
        shortest.truncate(5);
        let (failed, checks) = (self.failures.len(), self.checks);
        assert!(failed == 0, "{failed} failures in {checks} checks:\n\n{}", shortest.join("\n\n"));
        assert!(checks > 0, "nothing was checked");
    }
}

/// Checks each group's refusal, or else each of its instances in several spellings.
pub fn check_verdicts(
    groups: impl IntoIterator<Item = Group>,
    validators: impl Fn(&Group) -> Vec<Validator>,
) -> Tally {
    let (mut tally, mut rng) = (Tally::default(), random::stream(0));
    for group in groups {
        if let Some(refusal) = &group.refusal {
            match Validator::compile_with(&group.schema, group.options()) {
                Err(error) if refusal.is(error.code().as_str(), error.pointer()) => {
                    tally.refused += 1;
                }
                other => tally.fail(&group, &format!("expected {refusal:?}, got {other:?}")),
            }
            continue;
        }
        tally.admitted += 1;
        let validators = validators(&group);
        for case in &group.cases {
            tally.record(&group, check_case(&validators, case, &mut rng));
        }
    }
    tally
}

fn check_case(
    validators: &[Validator],
    Case { data, valid }: &Case,
    rng: &mut Rng,
) -> Result<(), Fault> {
    let report = agree_on_value(validators, data)?;
    if valid.is_some_and(|valid| valid != report.is_ok()) {
        return Err(format!("every engine gives {report:?}, against the label\ninstance: {data}"));
    }
    for spelling in [data.to_string(), text::respelled(data, rng)] {
        if agree_on_text(validators, spelling.as_bytes())? != report.is_ok() {
            return Err(format!(
                "the spelling changes the verdict from {report:?}\ntext: {spelling}"
            ));
        }
    }
    Ok(())
}

/// Checks the text path against `serde_json::from_slice` on damaged text of each instance, and on
/// text with a repeated key.
pub fn check_damaged_text(
    groups: impl IntoIterator<Item = Group>,
    validators: impl Fn(&Group) -> Vec<Validator>,
) -> Tally {
    let (mut tally, mut rng) = (Tally::default(), random::stream(0));
    let mutations = random::MUTATIONS.get();
    for group in groups.into_iter().filter(|group| group.refusal.is_none()) {
        let validators = validators(&group);
        for Case { data, .. } in &group.cases {
            for _ in 0..mutations {
                let damaged = text::damaged(data, &mut rng);
                tally.record(&group, agree_on_text(&validators, &damaged).map(drop));
            }
            for _ in 0..mutations.div_ceil(2) {
                if let Some(repeated) = text::with_repeated_keys(data, &group.cases, &mut rng) {
                    tally.record(&group, check_repeated_keys(&validators, &repeated));
                }
            }
        }
    }
    tally
}

fn check_repeated_keys(
    validators: &[Validator],
    repeated: &text::RepeatedKeys,
) -> Result<(), Fault> {
    let text::RepeatedKeys { text, readings } = repeated;
    let is_accepted = agree_on_text(validators, text.as_bytes())?;
    match readings.iter().find(|reading| !validators[0].is_valid(reading)) {
        Some(invalid) if is_accepted => {
            Err(format!("accepted, though a parser may read {invalid}\ntext: {text}"))
        }
        _ => Ok(()),
    }
}
