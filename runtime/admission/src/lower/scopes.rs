//! Dynamic scopes, reduced to what a `$dynamicRef` can observe: the outermost binding of each anchor.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use crate::bounds::MAX_SUBSCHEMAS;
use crate::document::{Document, PositionId, Target};

pub(super) type ScopeId = usize;

type Bindings<'s> = BTreeMap<&'s str, PositionId>;

pub(super) struct Scopes<'s> {
    /// For each resource, its anchors that some reference asks for and another resource has too.
    contested: Vec<Vec<(&'s str, PositionId)>>,
    bindings: Vec<Bindings<'s>>,
    ids: HashMap<Bindings<'s>, ScopeId>,
    entered: HashMap<(ScopeId, usize), ScopeId>,
    bindings_copied: usize,
}

impl<'s> Scopes<'s> {
    pub const EMPTY: ScopeId = 0;

    pub fn new(document: &Document<'s>) -> Self {
        let asked_for: HashSet<_> = (0..document.len())
            .filter_map(|id| document[id].dynamic_reference?.dynamic_anchor)
            .collect();
        let mut owners = HashMap::<&str, usize>::default();
        for (name, _) in document.resources.iter().flat_map(|resource| &resource.dynamic_anchors) {
            *owners.entry(name).or_default() += 1;
        }
        let is_contested =
            |(name, _): &(&str, PositionId)| asked_for.contains(name) && owners[name] > 1;
        let contested = document.resources.iter().map(|resource| {
            resource.dynamic_anchors.iter().copied().filter(is_contested).collect()
        });
        Self {
            contested: contested.collect(),
            bindings: vec![Bindings::new()],
            ids: HashMap::default(),
            entered: HashMap::default(),
            bindings_copied: 0,
        }
    }

    /// The scope after `resource` is entered from `outer`.
    pub fn enter(&mut self, outer: ScopeId, resource: usize) -> ScopeId {
        if self.contested[resource].is_empty() || self.is_overgrown() {
            return outer;
        }
        *self.entered.entry((outer, resource)).or_insert_with(|| {
            let mut bindings: Bindings<'s> = self.contested[resource].iter().copied().collect();
            bindings.extend(&self.bindings[outer]);
            self.bindings_copied += bindings.len();
            *self.ids.entry(bindings).or_insert_with_key(|bindings| {
                self.bindings.push(bindings.clone());
                self.bindings.len() - 1
            })
        })
    }

    pub fn is_overgrown(&self) -> bool {
        self.bindings_copied > 10 * MAX_SUBSCHEMAS
    }

    /// Where a reference leads in `scope`.
    pub fn resolve(&self, scope: ScopeId, target: Target<'s>) -> PositionId {
        let bound = target.dynamic_anchor.and_then(|name| self.bindings[scope].get(name));
        bound.copied().unwrap_or(target.position)
    }
}
