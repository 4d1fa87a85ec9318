//! Makes a repair's edits in the text that it came from, so that the rest stays as it was written.

use serde_json::Value;

use super::edit::{Action, Edit};
use super::kinds::Repairs;
use crate::scan::Written;

/// `text` on one line, with the `edits` that turned its value into `repaired`.
pub(super) fn rewrite(text: &[u8], mut repaired: Value, edits: &mut [Edit<'_>]) -> Vec<u8> {
    // An edit that is taken back holds the value that it brought.
    for edit in edits.iter_mut().rev() {
        let target = edit.target(&mut repaired, 0);
        edit.action.undo(target);
    }
    let mut out = Vec::with_capacity(text.len());
    let edited = Written::read(text).and_then(|mut tree| {
        edits.iter().try_for_each(|edit| apply(edit, tree.at(&edit.pointer)?))?;
        Some(tree)
    });
    edited.expect("the text was parsed, and its value edited, in the same way").write(&mut out);
    out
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
