//! JSON as a tree that keeps the order of members and the spelling of numbers and strings.

use std::collections::BTreeMap;

use super::number;
use super::string::Literal;
use super::syntax::{self, token};

pub(crate) enum Written {
    Scalar(Box<[u8]>),
    Array(Vec<Written>),
    /// Each member with its position.
    Object(BTreeMap<String, (usize, Written)>),
}

impl Written {
    /// From well-formed text that repeats no key.
    pub fn read(text: &[u8]) -> Option<Self> {
        let (byte, at) = token(text, 0);
        Self::read_at(text, byte, at, 0).ok().map(|(tree, _)| tree)
    }

    fn read_at(text: &[u8], byte: u8, at: usize, depth: u32) -> Result<(Self, usize), usize> {
        let end = match byte {
            b'[' => {
                let mut items = Vec::new();
                let end = syntax::array(text, at, depth, |byte, at| {
                    let (item, end) = Self::read_at(text, byte, at, depth + 1)?;
                    items.push(item);
                    Ok(end)
                })?;
                return Ok((Self::Array(items), end));
            }
            b'{' => {
                let mut members = BTreeMap::new();
                let end = syntax::object(text, at, depth, |name, byte, at| {
                    let (value, end) = Self::read_at(text, byte, at, depth + 1)?;
                    let name = String::from_utf8(name.to_vec(text)).map_err(|_| at)?;
                    members.insert(name, (at, value));
                    Ok(end)
                })?;
                return Ok((Self::Object(members), end));
            }
            b'"' => Literal::read_out_of_line(text, at).ok_or(at)?.after(),
            ..=b'9' => number::skip(text, at)?,
            _ => syntax::word(text, at)?.1,
        };
        Ok((Self::Scalar(text[at..end].into()), end))
    }

    /// The part that `pointer` leads to.
    pub fn at(&mut self, pointer: &str) -> Option<&mut Self> {
        pointer.split('/').skip(1).try_fold(self, |tree, step| match tree {
            Self::Scalar(_) => None,
            Self::Array(items) => items.get_mut(step.parse::<usize>().ok()?),
            Self::Object(members) => {
                Some(&mut members.get_mut(&step.replace("~1", "/").replace("~0", "~"))?.1)
            }
        })
    }

    /// Appends it without white space.
    pub fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Scalar(literal) => out.extend_from_slice(literal),
            Self::Array(items) => write_each(out, *b"[]", items, |out, item| item.write(out)),
            Self::Object(members) => {
                let mut members: Vec<_> = members.iter().collect();
                members.sort_unstable_by_key(|(_, (position, _))| *position);
                write_each(out, *b"{}", &members, |out, (name, (_, value))| {
                    // Writing a string to memory cannot fail.
                    _ = serde_json::to_writer(&mut *out, name);
                    out.push(b':');
                    value.write(out);
                });
            }
        }
    }
}

fn write_each<T>(
    out: &mut Vec<u8>,
    [open, close]: [u8; 2],
    parts: &[T],
    write: impl Fn(&mut Vec<u8>, &T),
) {
    out.push(open);
    for (index, part) in parts.iter().enumerate() {
        out.extend((index > 0).then_some(b','));
        write(out, part);
    }
    out.push(close);
}
