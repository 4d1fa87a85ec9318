//! JSON Pointers.

use std::borrow::Cow;

/// `name` as one step of a pointer.
#[must_use]
pub fn escape(name: &str) -> Cow<'_, str> {
    if name.bytes().any(|byte| matches!(byte, b'~' | b'/')) {
        name.replace('~', "~0").replace('/', "~1").into()
    } else {
        name.into()
    }
}

/// Follows `pointer` down a tree from the node `place`, replacing steps as it goes. `edge` gives the
/// child and the replacement for a few steps from a node; the longest run that has one is taken.
pub fn relocate<'t>(
    mut pointer: &str,
    mut place: u32,
    edge: impl Fn(u32, &str) -> Option<(u32, &'t str)>,
) -> String {
    const MOST_STEPS: usize = 5;
    let mut relocated = String::new();
    loop {
        let ends = pointer.match_indices('/').map(|(at, _)| at).chain([pointer.len()]).skip(1);
        let known =
            ends.take(MOST_STEPS).filter_map(|end| Some((end, edge(place, &pointer[..end])?)));
        let Some((end, (child, steps))) = known.last() else { return relocated + pointer };
        relocated.push_str(steps);
        (pointer, place) = (&pointer[end..], child);
    }
}
