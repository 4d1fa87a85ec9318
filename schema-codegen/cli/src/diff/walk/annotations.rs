//! Differences in what a place tells a model, and that constrains nothing.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use toolgate_admission::Keyword;
use toolgate_core::equality::equal;
use toolgate_core::printable::Printable;
use toolgate_core::program::Types;

use super::{NEW, OLD, Site, Walk, Weight};
use crate::diff::fuel::Spent;
use crate::diff::places::Variant;
use crate::diff::solver::Term;
use crate::diff::wording;

/// In the order that they are listed. The keys that no dialect knows come after these.
const KEYWORDS: [&str; 13] = [
    "title",
    "description",
    "default",
    "examples",
    "example",
    "format",
    "deprecated",
    "readOnly",
    "writeOnly",
    "contentEncoding",
    "contentMediaType",
    "$comment",
    "x-mcp-header",
];

/// A key, after its rank in [`KEYWORDS`].
type Key<'a> = (usize, &'a str);
type Annotation<'a> = (Key<'a>, &'a Value);

impl Walk<'_, '_> {
    pub(super) fn annotations(
        &mut self,
        site: &Site,
        variants: [&[Variant<'_>]; 2],
    ) -> Result<(), Spent> {
        let all = variants.map(gather);
        if all[OLD] == all[NEW] {
            return Ok(());
        }
        self.solver.fuel.spend((all[OLD].len() + all[NEW].len()).pow(2) / 16)?;
        for key in all.iter().flatten().map(|it| it.0).collect::<BTreeSet<_>>() {
            let keyword = Printable::new(key.1, 100).to_string();
            let values =
                |which: usize| all[which].iter().filter(move |it| it.0 == key).map(|it| it.1);
            let [gone, come] = [(OLD, NEW), (NEW, OLD)].map(|(own, other)| {
                let mut only = Vec::new();
                for value in values(own) {
                    let is_equal = |it: &Value| equal(it.into(), value.into(), 0) == Ok(true);
                    if !values(other).chain(only.iter().copied()).any(is_equal) {
                        only.push(value);
                    }
                }
                only
            });
            // Some generators make up a title for everything, and others for nothing.
            let count = if keyword == "title" { usize::min } else { usize::max };
            for at in 0..count(gone.len(), come.len()) {
                let message =
                    wording::changed(&keyword, gone.get(at).copied(), come.get(at).copied());
                self.note(site, Weight::Always, message, [Term::NEVER; 2]);
            }
        }
        Ok(())
    }
}

/// An outer annotation hides an inner one, unless that tells the branches of a union apart.
fn gather<'a>(variants: &[Variant<'a>]) -> Vec<Annotation<'a>> {
    let Some(first) = variants.first() else { return Vec::new() };
    let shared = outermost(first, &first.parts[..first.shared]);
    let is_union = variants.iter().filter(|variant| variant.types != Types::NULL).count() > 1;
    let own = variants.iter().flat_map(|it| outermost(it, &it.parts[it.shared..]));
    let shown: Vec<_> = own.filter(|own| is_union || !shared.contains_key(&own.0)).collect();
    shared.into_iter().chain(shown).collect()
}

fn outermost<'a>(variant: &Variant<'a>, parts: &[usize]) -> BTreeMap<Key<'a>, &'a Value> {
    let mut found = BTreeMap::new();
    // A model reads the siblings of a `$ref` in every dialect.
    let schemas =
        parts.iter().filter_map(|&part| variant.version.document.written(part).as_object());
    for (key, value) in schemas.flatten() {
        let rank = KEYWORDS.iter().position(|keyword| keyword == key);
        // `nullable` is a way to spell a type.
        if rank.is_some() || !(Keyword::exists(key) || key == "nullable") {
            found.entry((rank.unwrap_or(KEYWORDS.len()), key.as_str())).or_insert(value);
        }
    }
    found
}
