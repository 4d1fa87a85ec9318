//! Identifiers for any text. They are ASCII, so that no lint minds them and no two look alike.

use std::collections::{HashMap, HashSet};

use heck::ToSnakeCase;

use super::model::{Definition, Id};

const MOST_CHARACTERS: usize = 64;

/// The types that generated code names, or that a reader would mistake for the usual ones.
pub(super) const RESERVED_TYPES: [&str; 16] = [
    "BTreeMap", "Box", "Default", "Err", "Into", "LazyLock", "Map", "None", "Ok", "Option",
    "Result", "Self", "Some", "String", "Value", "Vec",
];

const SIGNS: &str = "! not \" quote # hash $ dollar % percent & and ' apostrophe ( open ) close * star + plus \
    , comma - minus . dot / slash : colon ; semicolon < less = equal > greater ? question @ at [ open \
    \\ backslash ] close ^ caret _ underscore ` backtick { open | or } close ~ tilde";

const ACCENTS: &str = "àáâãäåāăą a çćč c ďđ d èéêëēėęě e ğ g ìíîïīı i łľ l ñńň n òóôõöøōő o ř r śşš s \
    ţť t ùúûüūůű u ýÿ y źżž z ß ss æ ae œ oe";

fn look_up(table: &'static str, character: char) -> Option<&'static str> {
    let words: Vec<_> = table.split(' ').collect();
    words.chunks(2).find(|pair| pair[0].contains(character)).map(|pair| pair[1])
}

/// The words of `text`, in snake case. A sign is a word where it is likely to carry meaning.
fn words(text: &str) -> String {
    let only_signs = !text.chars().any(char::is_alphanumeric);
    let mut ascii = String::new();
    for (index, character) in text.chars().take(MOST_CHARACTERS).enumerate() {
        let is_meant =
            only_signs || "+<>*".contains(character) || index == 0 && "-!".contains(character);
        if character.is_ascii_alphanumeric() {
            ascii.push(character);
        } else if character.is_ascii() {
            let name = is_meant.then(|| look_up(SIGNS, character).unwrap_or("space"));
            ascii.extend([" ", name.unwrap_or_default(), " "]);
        } else if let Some(plain) = character.to_lowercase().find_map(|it| look_up(ACCENTS, it)) {
            ascii.push_str(plain);
        } else if only_signs || character.is_alphanumeric() {
            ascii.extend([" ".to_owned(), format!("u{:x} ", u32::from(character))]);
        } else {
            ascii.push(' ');
        }
    }
    if ascii.trim().is_empty() { "empty".to_owned() } else { ascii.to_snake_case() }
}

/// The name of a field.
pub(super) fn snake(text: &str) -> String {
    match words(text) {
        name if name.starts_with(|it: char| it.is_ascii_digit()) => format!("_{name}"),
        name if matches!(&*name, "self" | "super" | "crate") => name + "_",
        name => name,
    }
}

/// The name of a type or variant.
pub(super) fn pascal(text: &str) -> String {
    let mut name = String::new();
    for word in words(text).split('_').filter(|word| !word.is_empty()) {
        if word.starts_with(|it: char| it.is_ascii_digit()) {
            name.push_str(if name.is_empty() { "V" } else { separator(&name) });
        }
        name.extend([&word[..1].to_ascii_uppercase(), &word[1..]]);
    }
    if name.is_empty() { "Empty".to_owned() } else { name }
}

/// What keeps a number that follows `name` apart from it.
fn separator(name: &str) -> &'static str {
    let is_snake = !name.starts_with(|it: char| it.is_ascii_uppercase());
    if is_snake || name.ends_with(|it: char| it.is_ascii_digit()) { "_" } else { "" }
}

/// What to call one of the things in a collection: `Labels` holds `Label`.
pub(super) fn element(collection: &str, suffix: &str) -> String {
    let ends = |endings: &[&str]| endings.iter().any(|ending| collection.ends_with(ending));
    let without = |count: usize| &collection[..collection.len() - count];
    match collection.len() {
        _ if ends(&[suffix]) => collection.to_owned(),
        _ if ends(&["Children"]) => without(3).to_owned(),
        5.. if ends(&["ies"]) && !ends(&["eries", "ovies", "okies", "pecies"]) => {
            without(3).to_owned() + "y"
        }
        5.. if ends(&["Queries"]) => without(3).to_owned() + "y",
        5.. if ends(&["sses", "xes", "tches", "nches", "rches", "shes", "tuses", "iases"]) => {
            without(2).to_owned()
        }
        3.. if ends(&["s"]) && !ends(&["ss", "us", "is", "ias", "eries"]) => without(1).to_owned(),
        _ => format!("{collection}{suffix}"),
    }
}

/// Whether a generator numbered a definition, as in `def0` or Zod's `__schema0`, and named nothing.
pub(super) fn is_serial(definition: &str) -> bool {
    let stem = definition.trim_end_matches(|it: char| it.is_ascii_digit());
    stem.len() < definition.len() && matches!(stem.trim_matches('_'), "" | "def" | "schema")
}

pub(super) fn is_keyword(name: &str) -> bool {
    name == "gen" || syn::parse_str::<syn::Ident>(name).is_err()
}

/// `name` as source code.
pub(super) fn escaped(name: String) -> String {
    // No keyword is longer, and asking costs more than all else here.
    if name.len() <= 8 && is_keyword(&name) { format!("r#{name}") } else { name }
}

/// Names that must differ from one another.
#[derive(Default)]
pub(super) struct Scope {
    taken: HashSet<String>,
    last_numbers: HashMap<String, usize>,
}

impl Scope {
    pub fn without<'a>(reserved: impl IntoIterator<Item = &'a str>) -> Self {
        Self { taken: reserved.into_iter().map(str::to_owned).collect(), ..Self::default() }
    }

    /// Takes `name` if it is free, and else `fallback`, with a number if need be.
    pub fn take(&mut self, name: &str, fallback: &str) -> String {
        if let Some(free) =
            [name, fallback].into_iter().find(|it| self.taken.insert((*it).to_owned()))
        {
            return free.to_owned();
        }
        let number = self.last_numbers.entry(fallback.to_owned()).or_insert(1);
        let stem = fallback.trim_end_matches('_');
        loop {
            *number += 1;
            let numbered = format!("{stem}{}{number}", separator(stem));
            if self.taken.insert(numbered.clone()) {
                return numbered;
            }
        }
    }

    /// A name for each of the `wishes`. Those that have the first right to theirs choose first.
    pub fn take_all(&mut self, wishes: &[(String, bool)]) -> Vec<String> {
        let mut names = vec![None; wishes.len()];
        for has_right in [true, false] {
            for (name, wish) in names.iter_mut().zip(wishes).filter(|(_, wish)| wish.1 == has_right)
            {
                *name = self.taken.insert(wish.0.clone()).then(|| wish.0.clone());
            }
        }
        let or_numbered = |(name, (wish, _)): (Option<String>, &(String, bool))| {
            name.unwrap_or_else(|| self.take(wish, wish))
        };
        names.into_iter().zip(wishes).map(or_numbered).collect()
    }
}

/// A name for each of the `used` definitions. Where several want one, their parents tell them apart.
pub(super) fn of_definitions(definitions: &[Definition], used: &[Id]) -> HashMap<Id, String> {
    let mut wanted = HashMap::<&str, usize>::new();
    for &id in used {
        *wanted.entry(&definitions[id].hint.name).or_default() += 1;
    }
    let mut order = used.to_vec();
    order.sort_by_key(|&id| (!definitions[id].is_root, !definitions[id].hint.is_definition));
    let (mut scope, mut names) = (Scope::without(RESERVED_TYPES), HashMap::new());
    for id in order {
        let Definition { hint, is_root, .. } = &definitions[id];
        let full = if hint.name == hint.parent {
            format!("Inner{}", hint.name)
        } else if hint.name.starts_with(&hint.parent) {
            hint.name.clone()
        } else {
            format!("{}{}", hint.parent, hint.name)
        };
        let has_right = *is_root || hint.is_definition || wanted[&*hint.name] == 1;
        names.insert(id, scope.take(if has_right { &hint.name } else { &full }, &full));
    }
    names
}
