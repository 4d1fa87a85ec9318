//! Differences in what a place tells a model, and that constrains nothing.

use serde_json::Value;
use toolgate_core::equality::equal;
use toolgate_core::program::Types;

use super::{NEW, OLD, Site, Walk, Weight};
use crate::diff::fuel::Spent;
use crate::diff::outline::Variant;
use crate::diff::solver::Term;
use crate::diff::wording;

const KEYWORDS: [&str; 11] = [
    "title",
    "description",
    "default",
    "examples",
    "format",
    "deprecated",
    "readOnly",
    "writeOnly",
    "contentEncoding",
    "contentMediaType",
    "x-mcp-header",
];

/// An index into [`KEYWORDS`], and the value.
type Annotation<'a> = (usize, &'a Value);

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
        self.solver.fuel.spend(all[OLD].len() * all[NEW].len() / 4)?;
        for (index, keyword) in KEYWORDS.into_iter().enumerate() {
            let values =
                |which: usize| all[which].iter().filter(move |it| it.0 == index).map(|it| it.1);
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
                    wording::changed(keyword, gone.get(at).copied(), come.get(at).copied());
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
    let shown: Vec<_> =
        own.filter(|own| is_union || shared.iter().all(|it| it.0 != own.0)).collect();
    [shared, shown].concat()
}

fn outermost<'a>(variant: &Variant<'a>, parts: &[usize]) -> Vec<Annotation<'a>> {
    let mut found = Vec::<Annotation<'a>>::new();
    // A model reads the siblings of a `$ref` in every dialect.
    let schemas =
        parts.iter().filter_map(|&part| variant.version.document.written(part).as_object());
    for (key, value) in schemas.flatten() {
        let index = KEYWORDS.iter().position(|keyword| keyword == key);
        found.extend(
            index.filter(|&it| found.iter().all(|seen| seen.0 != it)).map(|it| (it, value)),
        );
    }
    found
}
