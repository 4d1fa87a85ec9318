//! The tools and schemas that were compiled at build time, found by name or by identity.

use std::fmt;

use serde_json::{Map, Value};
use toolgate_core::equality::{Digest, equal};
use toolgate_core::view::View;

use crate::generated::{Generated, Translation};
use crate::options::Options;
use crate::tool::Tool;
use crate::validator::Validator;

/// Tools and bare schemas that were compiled at build time.
///
/// [`catalog!`](crate::catalog!) or [`include_catalog!`](crate::include_catalog!) makes one. Its
/// index is built by the compiler, so there is nothing to set up at run time.
pub struct Catalog {
    tools: &'static [&'static Tool],
    schemas: &'static [&'static Validator],
    index: &'static [Slot],
}

impl Catalog {
    /// The catalog with nothing in it.
    pub const EMPTY: Self = catalog(&[], &[], &[Slot::VACANT]);

    /// The tool called `name`.
    #[must_use]
    pub fn tool(&self, name: &str) -> Option<&'static Tool> {
        let tool = self.tools.get(self.position(Key::Tool, Digest::STABLE.string(name))?)?;
        (tool.name() == name).then_some(tool)
    }

    /// Every tool, in the order in which they were listed.
    #[must_use]
    pub fn tools(&self) -> impl ExactSizeIterator<Item = &'static Tool> + use<> {
        self.tools.iter().copied()
    }

    /// The bare schema whose file has this `stem`: `hits` for `schemas/hits.json`.
    #[must_use]
    pub fn schema(&self, stem: &str) -> Option<&'static Validator> {
        let validator =
            self.schemas.get(self.position(Key::Schema, Digest::STABLE.string(stem))?)?;
        (validator.generated()?.name == stem).then_some(validator)
    }

    /// The generated validator for `schema`: a tool's input or output schema, or a bare one.
    ///
    /// A schema matches if it is the same JSON value. Key order does not matter, nor how a number is
    /// spelled; everything else does, descriptions included. The validator treats `format`, and
    /// translates, as it was built to. If two match, the one that asserts formats is chosen.
    #[must_use]
    pub fn find(&self, schema: &Value) -> Option<&'static Validator> {
        self.find_view(schema.into())
    }

    /// [`find`](Self::find), for a schema that is held as a map.
    #[must_use]
    pub fn find_object(&self, schema: &Map<String, Value>) -> Option<&'static Validator> {
        self.find_view(schema.into())
    }

    /// [`find_object`](Self::find_object), passing over a validator that asserts less than `options`
    /// ask, or to which their setting of translation would have made a difference.
    #[must_use]
    pub fn find_object_with(
        &self,
        schema: &Map<String, Value>,
        options: impl Into<Options>,
    ) -> Option<&'static Validator> {
        let digest = Digest::STABLE.of(View::from(schema), 0).ok()?;
        self.find_digested(schema.into(), digest, &options.into())
    }

    /// `options`, with the formats that the tool called `name` was built to assert besides.
    pub fn with_formats_of(&self, name: &str, mut options: Options) -> Options {
        if let Some(built) = self.tool(name).and_then(|tool| tool.input().generated()) {
            options.formats = options.formats.max(built.formats);
            for &format in built.custom {
                if options.custom(format.name).is_none() {
                    options.custom.push(format);
                }
            }
        }
        options
    }

    fn find_view(&self, schema: View<'_>) -> Option<&'static Validator> {
        self.find_where(schema, Digest::STABLE.of(schema, 0).ok()?, &|_| true)
    }

    pub(crate) fn find_digested(
        &self,
        schema: View<'_>,
        digest: u64,
        options: &Options,
    ) -> Option<&'static Validator> {
        self.find_where(schema, digest, &|generated| generated.serves(options))
    }

    fn find_where(
        &self,
        schema: View<'_>,
        digest: u64,
        fits: &dyn Fn(&Generated) -> bool,
    ) -> Option<&'static Validator> {
        [Key::Identity, Key::Translated].into_iter().find_map(|key| {
            let validator = validator_at(self.tools, self.schemas, self.position(key, digest)?)?;
            let generated = validator.generated().filter(|generated| fits(generated))?;
            equal(generated.schema().into(), schema, 0).ok()?.then_some(validator)
        })
    }

    fn position(&self, key: Key, digest: u64) -> Option<usize> {
        self.index[slot_of(self.index, key.salted(digest))]
            .position
            .map(|position| position as usize)
    }
}

impl fmt::Debug for Catalog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Catalog")
            .field("tools", &self.tools)
            .field("schemas", &self.schemas.len())
            .finish_non_exhaustive()
    }
}

/// The catalog of these tools and schemas, whose [`index`] is given.
#[must_use]
pub const fn catalog(
    tools: &'static [&'static Tool],
    schemas: &'static [&'static Validator],
    index: &'static [Slot],
) -> Catalog {
    Catalog { tools, schemas, index }
}

/// What a catalog is searched by. One open-addressed table serves them all.
#[derive(Clone, Copy)]
enum Key {
    Tool,
    Schema,
    Identity,
    /// The identity of a schema that was compiled as translated.
    Translated,
}

impl Key {
    const fn salted(self, digest: u64) -> u64 {
        digest.wrapping_add(self as u64)
    }
}

/// One place in a catalog's index.
#[derive(Clone, Copy)]
pub struct Slot {
    digest: u64,
    position: Option<u32>,
}

impl Slot {
    const VACANT: Self = Self { digest: 0, position: None };
}

/// The size of the index for so many tools and schemas.
#[must_use]
pub const fn slots_for(tools: usize, schemas: usize) -> usize {
    (4 * (tools + schemas) + 1).next_power_of_two()
}

/// The slot that holds `digest`, or the vacant one where it belongs.
#[expect(clippy::cast_possible_truncation, reason = "only the low bits are wanted")]
const fn slot_of(index: &[Slot], digest: u64) -> usize {
    let mut slot = digest as usize & (index.len() - 1);
    while index[slot].position.is_some() && index[slot].digest != digest {
        slot = (slot + 1) & (index.len() - 1);
    }
    slot
}

/// Numbers all validators: two for each tool, and then the bare schemas.
const fn validator_at(
    tools: &[&'static Tool],
    schemas: &[&'static Validator],
    position: usize,
) -> Option<&'static Validator> {
    if position >= 2 * tools.len() {
        return Some(schemas[position - 2 * tools.len()]);
    }
    match (position % 2, tools[position / 2]) {
        (0, Tool { input: (_, validator), .. })
        | (_, Tool { output: Some((_, validator)), .. }) => Some(validator),
        _ => None,
    }
}

const fn generated_at(
    tools: &[&'static Tool],
    schemas: &[&'static Validator],
    position: usize,
) -> Option<&'static Generated> {
    match validator_at(tools, schemas, position) {
        Some(validator) => validator.generated(),
        None => None,
    }
}

/// Orders validators of one schema by how much they assert.
const fn strictness(schema: &Generated) -> usize {
    2 * schema.formats as usize + !schema.custom.is_empty() as usize
}

/// Fills the slot for `digest`, unless it is taken and the newcomer does not `win`.
#[expect(clippy::cast_possible_truncation, reason = "no build compiles four billion schemas")]
const fn insert(index: &mut [Slot], digest: u64, position: usize, wins: bool) -> bool {
    let slot = &mut index[slot_of(index, digest)];
    let was_vacant = slot.position.is_none();
    if was_vacant || wins {
        *slot = Slot { digest, position: Some(position as u32) };
    }
    was_vacant
}

/// Builds a catalog's index at compile time.
///
/// # Panics
/// If two tools or two schemas have one name, which fails the build.
#[must_use]
pub const fn index<const SLOTS: usize>(
    tools: &[&'static Tool],
    schemas: &[&'static Validator],
) -> [Slot; SLOTS] {
    let mut index = [Slot::VACANT; SLOTS];
    let mut position = 0;
    while position < 2 * tools.len() + schemas.len() {
        if let Some(schema) = generated_at(tools, schemas, position) {
            let is_translated = matches!(schema.translation, Translation::Applied);
            let digest =
                if is_translated { Key::Translated } else { Key::Identity }.salted(schema.digest);
            let asserts_more = match index[slot_of(&index, digest)].position {
                Some(rival) => matches!(
                    generated_at(tools, schemas, rival as usize),
                    Some(rival) if strictness(schema) > strictness(rival)
                ),
                None => false,
            };
            insert(&mut index, digest, position, asserts_more);
            let is_new = match position.checked_sub(2 * tools.len()) {
                Some(bare) => {
                    insert(&mut index, Key::Schema.salted(schema.name_digest), bare, false)
                }
                None => {
                    position % 2 == 1
                        || insert(
                            &mut index,
                            Key::Tool.salted(schema.name_digest),
                            position / 2,
                            false,
                        )
                }
            };
            assert!(is_new, "two entries of this catalog have the same name");
        }
        position += 1;
    }
    index
}
