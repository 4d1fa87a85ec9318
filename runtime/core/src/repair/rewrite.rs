//! Makes a repair's edits in the text that it came from, so that the rest stays as it was written.

use serde_json::Value;

use super::edit::{Action, Edit};
use super::kinds::Repairs;
use crate::scan::Written;

/// Takes back the `edits` that `value` has had, and gives its `text` with them, on one line.
///
/// None if the two differ, as they can where the text has a key that `serde_json` reserves.
pub(super) fn rewrite(text: &[u8], value: &mut Value, edits: &mut [Edit<'_>]) -> Option<Vec<u8>> {
    // An edit that is taken back holds the value that it brought.
    for edit in edits.iter_mut().rev() {
        let target = edit.target(value, 0);
        edit.action.undo(target);
    }
    let (mut tree, mut out) = (Written::read(text)?, Vec::with_capacity(text.len()));
    edits.iter().try_for_each(|edit| apply(edit, tree.at(&edit.pointer)?))?;
    tree.write(&mut out);
    Some(out)
}

fn apply(edit: &Edit<'_>, target: &mut Written) -> Option<()> {
    match (&edit.action, &mut *target) {
        (Action::Replace(_), Written::Scalar(literal)) if edit.kind == Repairs::JSON_TEXT => {
            *target = Written::read(serde_json::from_slice::<String>(literal).ok()?.as_bytes())?;
        }
        (Action::Replace(value), _) => *target = Written::read(value.to_string().as_bytes())?,
        (Action::Wrap, _) => {
            *target = Written::Array(vec![std::mem::replace(target, Written::Array(Vec::new()))]);
        }
        (Action::Unwrap(name), Written::Object(members)) => *target = members.remove(name)?.1,
        (Action::Drop { name, .. }, Written::Object(members)) => _ = members.remove(*name)?,
        (Action::Rename { from, to }, Written::Object(members)) => {
            let member = members.remove(from)?;
            members.insert((*to).to_owned(), member);
        }
        _ => return None,
    }
    Some(())
}
