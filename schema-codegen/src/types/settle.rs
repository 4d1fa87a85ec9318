//! What can be decided only once all the types of a module are known.

use std::collections::{HashMap, HashSet};

use super::model::{Body, Case, Definition, Id, Presence, Type};

/// Finishes `definitions`, given the roots of each module.
pub(super) fn settle(definitions: &mut [Definition], modules: &[Vec<Id>]) {
    hide_tags(definitions);
    let mut homes = HashMap::new();
    for (module, roots) in modules.iter().enumerate() {
        homes.extend(reachable(definitions, roots).into_iter().map(|id| (id, module)));
    }
    let module_of = |id| homes.get(&id).copied().unwrap_or(usize::MAX);
    merge_twins(definitions, |id| Some(module_of(id)));
    // What several tools define alike is one type, so that one function can serve them all.
    let defined = (0..definitions.len()).filter(|&id| definitions[id].hint.is_definition);
    let defined: Vec<_> = defined.collect();
    let shared: HashSet<_> = reachable(definitions, &defined).into_iter().collect();
    merge_twins(definitions, |id| (!shared.contains(&id)).then(|| module_of(id)));

    let used = reachable(definitions, &modules.concat());
    let mut layout = Layout { sizes: vec![None; definitions.len()], definitions };
    for id in used {
        layout.size(id, 0);
    }
}

/// The `starts` and all that they are made of, parents first.
pub(super) fn reachable(definitions: &mut [Definition], starts: &[Id]) -> Vec<Id> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for &start in starts {
        let mut next = found.len();
        found.extend(seen.insert(start).then_some(start));
        while let Some(&id) = found.get(next) {
            next += 1;
            let parts = definitions[id].body.types_mut().into_iter().filter_map(|it| it.id());
            found.extend(parts.filter(|&part| seen.insert(part)));
        }
    }
    found
}

/// A tag is no field of its branch, since the variant says the same.
fn hide_tags(definitions: &mut [Definition]) {
    for id in 0..definitions.len() {
        let Body::Enum(union) = definitions[id].body.clone() else { continue };
        let Some(key) = union.tag else { continue };
        for variant in union.variants {
            if let (Case::Tagged(values), Type::Named(branch)) = (variant.case, variant.ty)
                && let [value] = &*values
                && let Body::Object { fields, tag: tag @ None, .. } = &mut definitions[branch].body
                && let Some(at) =
                    fields.iter().position(|it| it.key == key && it.presence == Presence::Required)
            {
                fields.remove(at);
                *tag = Some((key.clone(), value.clone()));
            }
        }
    }
}

/// Gives types of one `scope`, name and body a single definition.
///
/// All of one name start as equal, and are split until their parts are equal too.
fn merge_twins(definitions: &mut [Definition], scope: impl Fn(Id) -> Option<usize>) {
    const MOST_ROUNDS: usize = 64;
    let redirect = |body: &mut Body, firsts: &[Id]| {
        body.types_mut().into_iter().filter_map(Type::id_mut).for_each(|id| *id = firsts[*id]);
    };
    let mut firsts = vec![0; definitions.len()];
    for _ in 0..MOST_ROUNDS {
        let mut seen = HashMap::new();
        let first = |(id, definition): (Id, &Definition)| {
            let mut body = definition.body.clone();
            redirect(&mut body, &firsts);
            *seen
                .entry((
                    definition.hint.name.clone(),
                    definition.is_root.then_some(id),
                    scope(id),
                    body,
                ))
                .or_insert(id)
        };
        let refined: Vec<_> = definitions.iter().enumerate().map(first).collect();
        if refined == firsts {
            return definitions.iter_mut().for_each(|it| redirect(&mut it.body, &firsts));
        }
        firsts = refined;
    }
}

/// Boxes what recurs or is large, and finds which types have a `Default`.
struct Layout<'a> {
    definitions: &'a mut [Definition],
    /// In words, roughly. It is `usize::MAX` while a type is being measured.
    sizes: Vec<Option<usize>>,
}

impl Layout<'_> {
    fn size(&mut self, id: Id, depth: usize) -> usize {
        const LARGEST_INLINE: usize = 128;
        const DEEPEST_INLINE: usize = 16;
        if let Some(size) = self.sizes[id] {
            return size;
        }
        if depth > DEEPEST_INLINE {
            return usize::MAX;
        }
        self.sizes[id] = Some(usize::MAX);
        let mut body = self.definitions[id].body.clone();
        let is_enum = matches!(body, Body::Enum(_));
        let mut total = 1;
        for ty in body.types_mut() {
            let ty = if let Type::Nullable(inner) = ty { &mut **inner } else { ty };
            let mut size = 3;
            if let Type::Named(inner) = *ty {
                size = self.size(inner, depth + 1);
                if size > LARGEST_INLINE {
                    (*ty, size) = (Type::Boxed(inner), 1);
                }
            }
            total = if is_enum { total.max(size) } else { total + size };
        }
        let has_default = |ty: &Type| match *ty {
            Type::Named(inner) => self.definitions[inner].has_default,
            _ => !matches!(ty, Type::Boxed(_)),
        };
        self.definitions[id].has_default = match &body {
            Body::Object { fields, .. } => fields
                .iter()
                .all(|field| field.presence != Presence::Required || has_default(&field.ty)),
            Body::Tuple { places, required, .. } => places[..*required].iter().all(has_default),
            Body::Newtype(inner) => has_default(inner),
            Body::Enum(_) => false,
        };
        self.definitions[id].body = body;
        self.sizes[id] = Some(total);
        total
    }
}
