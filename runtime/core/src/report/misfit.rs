//! The report for a valid instance that its Rust type cannot hold.

use super::location::{Segment, Trail};
use super::{Violation, Violations};

/// What does not fit, and where. The path grows while decoding unwinds.
#[derive(Debug)]
pub(crate) struct Misfit {
    /// It holds no value of the instance.
    pub message: String,
    keys_backwards: Vec<Key>,
    /// The report of a generated type, if that has refused the value.
    refusal: Option<Box<Violations>>,
}

#[derive(Debug)]
enum Key {
    Name(String),
    Index(usize),
}

impl Misfit {
    #[cold]
    pub fn new(message: String) -> Self {
        Self { message, keys_backwards: Vec::new(), refusal: None }
    }

    #[cold]
    pub fn refused(report: Violations) -> Self {
        let message = report.to_string().replace('\n', "; ");
        Self { refusal: Some(report.into()), ..Self::new(message) }
    }

    /// Something for which no more exact words can be had.
    #[cold]
    pub fn unexplained() -> Self {
        Self::new("matches the schema, but is not a value that the tool can take".to_owned())
    }

    #[cold]
    pub fn in_member(&mut self, name: &str) {
        self.keys_backwards.push(Key::Name(name.to_owned()));
    }

    #[cold]
    pub fn in_item(&mut self, index: usize) {
        self.keys_backwards.push(Key::Index(index));
    }

    #[cold]
    pub fn report(&self) -> Violations {
        if let (Some(report), []) = (&self.refusal, &*self.keys_backwards) {
            return Violations::clone(report);
        }
        let path = |out: &mut String| write_path(&Trail::ROOT, &self.keys_backwards, out);
        let mut report = Violations::default();
        report.push(Violation::new(
            "representation",
            |_| {},
            path,
            |out| out.push_str(&self.message),
        ));
        report
    }
}

fn write_path(trail: &Trail<'_>, keys_backwards: &[Key], out: &mut String) {
    const MOST_BYTES: usize = 400;
    match keys_backwards {
        [] => trail.write(out, MOST_BYTES),
        [rest @ .., Key::Name(name)] => write_path(&trail.then(Segment::Name(name)), rest, out),
        [rest @ .., Key::Index(index)] => {
            write_path(&trail.then(Segment::Index(*index)), rest, out);
        }
    }
}
