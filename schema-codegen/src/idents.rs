//! The names of the generated `static`s.

use std::collections::{HashMap, HashSet};

use heck::ToShoutySnakeCase;
use proc_macro2::Span;
use syn::Ident;

use crate::read::entry::Entry;

const MOST_BYTES: usize = 128;

/// A distinct identifier for each entry: `list-issues` becomes `LIST_ISSUES`.
///
/// Where names collide, tools come before schemas and then the names decide, so moving a tool to
/// another file renames nothing. The later ones get `_2`, `_3` and so on.
pub(crate) fn choose(entries: &[&Entry<'_>]) -> Vec<Ident> {
    let mut idents: Vec<String> = entries.iter().map(|entry| natural(entry)).collect();
    let mut order: Vec<usize> = (0..entries.len()).collect();
    order.sort_by_key(|&index| (!entries[index].is_tool, &entries[index].name));

    // Natural names are handed out first, so a number never takes the name of another entry.
    let mut taken = HashSet::from(["CATALOG".to_owned()]);
    order.retain(|&index| !taken.insert(idents[index].clone()));
    let mut last_numbers = HashMap::new();
    for index in order {
        let number = last_numbers.entry(idents[index].clone()).or_insert(1);
        idents[index] = loop {
            *number += 1;
            let numbered = format!("{}_{number}", idents[index]);
            if taken.insert(numbered.clone()) {
                break numbered;
            }
        };
    }
    idents.iter().map(|ident| Ident::new(ident, Span::call_site())).collect()
}

fn natural(entry: &Entry<'_>) -> String {
    let keep_ascii = |character: char| if character.is_ascii() { character } else { '_' };
    let ascii: String = entry.name.chars().take(MOST_BYTES).map(keep_ascii).collect();
    let ident = ascii.to_shouty_snake_case();
    let prefix = if entry.is_tool { "TOOL" } else { "SCHEMA" };
    match ident.bytes().next() {
        None => prefix.to_owned(),
        Some(b'0'..=b'9') => format!("{prefix}_{ident}"),
        Some(_) => ident,
    }
}
