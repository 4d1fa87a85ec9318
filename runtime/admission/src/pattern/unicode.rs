//! The characters of Unicode properties, and letter case as ECMA-262 defines it.

use std::ops::RangeInclusive;
use std::sync::{LazyLock, Mutex, PoisonError};

use icu_properties::props::{ChangesWhenCasemapped, GeneralCategory, GeneralCategoryGroup, Script};
use icu_properties::script::ScriptWithExtensions;
use icu_properties::{CodePointMapData, CodePointSetData};
use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};
use toolgate_core::pattern::syntax::Property;

use super::set::{Range, Set};

/// The characters that have `property`.
pub(super) fn characters(property: Property) -> Set {
    // Finding them walks all of Unicode. There are only so many properties, which bounds the memory.
    static FOUND: Mutex<Vec<(Property, Set)>> = Mutex::new(Vec::new());
    let mut found = FOUND.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, set)) = found.iter().find(|known| known.0 == property) {
        return set.clone();
    }
    let set = find(property);
    found.push((property, set.clone()));
    set
}

fn find(property: Property) -> Set {
    fn collect(ranges: impl Iterator<Item = RangeInclusive<u32>>) -> Set {
        Set::new(ranges.map(RangeInclusive::into_inner).collect())
    }
    match property {
        Property::Category(group) => {
            collect(CodePointMapData::<GeneralCategory>::new().iter_ranges_for_group(group))
        }
        Property::Script(script) => {
            collect(CodePointMapData::<Script>::new().iter_ranges_for_value(script))
        }
        Property::ScriptExtensions(script) => {
            collect(ScriptWithExtensions::new().get_script_extensions_ranges(script))
        }
        Property::Binary("Any") => Set::everything(),
        Property::Binary("ASCII") => Set::new(vec![(0, 127)]),
        Property::Binary("Assigned") => {
            find(Property::Category(GeneralCategoryGroup::Unassigned)).complement()
        }
        Property::Binary("space") => find(Property::Binary("White_Space")),
        Property::Binary(name) => {
            let set = CodePointSetData::new_for_ecma262(name.as_bytes());
            collect(set.expect("ICU has every property of ECMA-262").iter_ranges())
        }
    }
}

/// Every ordered pair of characters that differ only in case, in ascending order.
static CASE_PAIRS: LazyLock<Vec<(u32, u32)>> = LazyLock::new(|| {
    let cased = CodePointSetData::new::<ChangesWhenCasemapped>().iter_ranges().flatten();
    let mut pairs = Vec::new();
    for one in cased.filter_map(char::from_u32) {
        let mut alike = ClassUnicode::new([ClassUnicodeRange::new(one, one)]);
        alike.case_fold_simple();
        let others = alike.iter().flat_map(|range| range.start()..=range.end());
        let others = others.filter(|&other| other != one).map(u32::from);
        pairs.extend(others.flat_map(|other| [(one.into(), other), (other, one.into())]));
    }
    pairs.sort_unstable();
    pairs.dedup();
    pairs
});

/// In ascending order, each character that has a case with a lower code, and the lowest such.
pub(super) fn folds() -> Vec<(u32, u32)> {
    let lowest = CASE_PAIRS.chunk_by(|one, other| one.0 == other.0).map(|cases| cases[0]);
    lowest.filter(|(character, lowest)| lowest < character).collect()
}

/// The ranges of `set`, and the other cases of its characters.
pub(super) fn in_any_case(set: &Set) -> Vec<Range> {
    let mut ranges = set.ranges().to_vec();
    for &(first, last) in set.ranges() {
        let from = CASE_PAIRS.partition_point(|&(character, _)| character < first);
        let inside = CASE_PAIRS[from..].iter().take_while(|&&(character, _)| character <= last);
        ranges.extend(inside.map(|&(_, other)| (other, other)));
    }
    ranges
}
