//! The checkers behind asserted formats.
//!
//! Each format is a static of its own. Generated code names only those that its schemas assert, so
//! the linker drops the rest, Unicode tables included. [`named`] reaches them all, and is for
//! compiling schemas. Those that need the tables exist only under the feature `unicode-formats`,
//! which rustc names when generated code misses one.
//!
//! A name means the same in both dialects, and every checker takes time linear in its input.

mod digits;
mod email;
mod host;
#[cfg(feature = "unicode-formats")]
mod idn;
mod pointer;
#[cfg(feature = "unicode-formats")]
mod regex;
mod template;
mod time;
mod width;

#[cfg(all(test, feature = "unicode-formats"))]
mod tests;

use std::fmt;
use std::hash::{Hash, Hasher};

use fluent_uri::{Iri, IriRef, Uri, UriRef};

use crate::number::Num;

/// What the `format` keyword does. Each mode asserts more than the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Formats {
    /// It only describes a value, and any name is allowed.
    #[default]
    Annotation,
    /// A value must have its format if that has a checker, and any other name is ignored.
    Known,
    /// A value must have its format, and a schema that names an unknown one is refused.
    Assertion,
}

/// A format that can be asserted. It governs either strings or numbers.
#[derive(Clone, Copy)]
pub struct Format {
    /// The name as a schema writes it, such as `date-time`.
    pub name: &'static str,
    /// What a value looks like, for a report. It is empty for a custom format.
    pub(crate) form: &'static str,
    check: Check,
}

#[derive(Clone, Copy)]
enum Check {
    String(fn(&str) -> bool),
    Number(fn(Num) -> bool),
    /// The index of a function that only generated code can call.
    Deferred(usize),
}

impl Format {
    /// A format of strings that the user's function checks.
    #[must_use]
    pub const fn custom(name: &'static str, check: fn(&str) -> bool) -> Self {
        Self { name, form: "", check: Check::String(check) }
    }

    /// What stands for a custom format in the code generator, which numbers them.
    #[must_use]
    pub const fn deferred(index: usize) -> Self {
        Self { name: "", form: "", check: Check::Deferred(index) }
    }

    /// The number of a [`deferred`](Self::deferred) format.
    #[must_use]
    pub const fn deferred_index(&self) -> Option<usize> {
        if let Check::Deferred(index) = self.check { Some(index) } else { None }
    }

    /// Whether the string has this format. A numeric format accepts every string.
    #[inline]
    #[must_use]
    pub fn accepts_string(&self, string: &str) -> bool {
        match self.check {
            Check::String(check) => check(string),
            Check::Number(_) | Check::Deferred(_) => true,
        }
    }

    /// Whether the number has this format. A format of strings accepts every number.
    #[inline]
    #[must_use]
    pub fn accepts_number(&self, number: Num) -> bool {
        match self.check {
            Check::Number(check) => check(number),
            Check::String(_) | Check::Deferred(_) => true,
        }
    }

    /// Whether this format governs numbers instead of strings.
    #[inline]
    #[must_use]
    pub fn is_numeric(&self) -> bool {
        matches!(self.check, Check::Number(_))
    }
}

impl fmt::Debug for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Format").field(&self.name).finish()
    }
}

impl PartialEq for Format {
    fn eq(&self, other: &Self) -> bool {
        // One function may have two addresses, which costs a shared validator but no verdict.
        self.name == other.name
            && match (self.check, other.check) {
                (Check::String(one), Check::String(other)) => std::ptr::fn_addr_eq(one, other),
                (Check::Number(one), Check::Number(other)) => std::ptr::fn_addr_eq(one, other),
                (Check::Deferred(one), Check::Deferred(other)) => one == other,
                _ => false,
            }
    }
}

impl Eq for Format {}

impl Hash for Format {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

macro_rules! formats {
    ($($(#[doc = $doc:literal])* $(#[cfg($when:meta)])? $item:ident = $name:literal, $governs:ident($check:expr), $form:literal;)*) => {
        $(
            $(#[doc = $doc])*
            $(#[cfg($when)])?
            pub static $item: Format = Format { name: $name, form: $form, check: Check::$governs($check) };
        )*

        /// The format of this name, if it has a checker.
        #[must_use]
        pub fn named(name: &str) -> Option<&'static Format> {
            match name {
                $($(#[cfg($when)])? $name => Some(&$item),)*
                _ => None,
            }
        }
    };
}

formats! {
    /// A date and a time with its offset, by RFC 3339.
    DATE_TIME = "date-time", String(time::is_date_time),
        "YYYY-MM-DDThh:mm:ss and an offset, which is Z, +hh:mm or -hh:mm";
    /// A calendar date, by RFC 3339.
    DATE = "date", String(time::is_date), "YYYY-MM-DD";
    /// A time with its offset, by RFC 3339.
    TIME = "time", String(time::is_time), "hh:mm:ss and an offset, which is Z, +hh:mm or -hh:mm";
    /// A date and a time with no offset, as schemars has it.
    PARTIAL_DATE_TIME = "partial-date-time", String(time::is_partial_date_time),
        "YYYY-MM-DDThh:mm:ss, with no offset";
    /// A time with no offset, by RFC 3339.
    PARTIAL_TIME = "partial-time", String(time::is_partial_time), "hh:mm:ss, with no offset";
    /// A date and a time with its offset and its time zone, by RFC 9557.
    ZONED_DATE_TIME = "zoned-date-time", String(time::is_zoned_date_time),
        "YYYY-MM-DDThh:mm:ss+hh:mm[Area/City], with both offset and zone";
    /// A duration, by appendix A of RFC 3339.
    DURATION = "duration", String(time::is_duration),
        "PnYnMnDTnHnMnS or PnW, in whole units and with none skipped, as in P3D or PT1H30M";
    /// A mailbox, by RFC 5321.
    EMAIL = "email", String(email::is_email), "name@example.com, with no display name";
    /// An internationalised mailbox, by RFC 6531.
    #[cfg(feature = "unicode-formats")]
    IDN_EMAIL = "idn-email", String(idn::is_idn_email), "name@example.com, with no display name";
    /// A host name, by RFC 1123, whose `xn--` labels are valid by RFC 5891.
    #[cfg(feature = "unicode-formats")]
    HOSTNAME = "hostname", String(idn::is_hostname),
        "letters, digits and hyphens between dots, with no scheme or port";
    /// A host name that may be internationalised, by RFC 5890.
    #[cfg(feature = "unicode-formats")]
    IDN_HOSTNAME = "idn-hostname", String(idn::is_idn_hostname),
        "labels between dots, with no scheme or port";
    /// Four decimal octets, without leading zeros.
    IPV4 = "ipv4", String(host::is_ipv4), "four numbers from 0 to 255 between dots";
    /// An IPv6 address, by RFC 4291.
    IPV6 = "ipv6", String(host::is_ipv6), "groups of hex digits between colons, as in 2001:db8::1";
    /// An address of either version.
    IP = "ip", String(|text| host::is_ipv4(text) || host::is_ipv6(text)),
        "an IPv4 or IPv6 address, with no port or prefix length";
    /// A URI with a scheme, by RFC 3986.
    URI = "uri", String(|text| Uri::parse(text).is_ok()),
        "a scheme first, as in https://example.com/a, with spaces and non-ASCII percent-encoded";
    /// A URI or a relative reference, by RFC 3986.
    URI_REFERENCE = "uri-reference", String(|text| UriRef::parse(text).is_ok()),
        "a URI or a relative path, with spaces and non-ASCII percent-encoded";
    /// An IRI with a scheme, by RFC 3987.
    IRI = "iri", String(|text| Iri::parse(text).is_ok()),
        "a scheme first, as in https://example.com/a, with spaces percent-encoded";
    /// An IRI or a relative reference, by RFC 3987.
    IRI_REFERENCE = "iri-reference", String(|text| IriRef::parse(text).is_ok()),
        "an IRI or a relative path, with spaces percent-encoded";
    /// A URI template of any level, by RFC 6570.
    URI_TEMPLATE = "uri-template", String(template::is_uri_template),
        "a URI with variables in braces, as in /users/{id}";
    /// A hyphenated UUID of any version and variant.
    UUID = "uuid", String(is_uuid), "hex digits in groups of 8-4-4-4-12";
    /// A JSON Pointer, by RFC 6901.
    JSON_POINTER = "json-pointer", String(pointer::is_json_pointer),
        "each step after a slash, as in /a/0, with ~0 for ~ and ~1 for /";
    /// A number of levels up, followed by a JSON Pointer or `#`.
    RELATIVE_JSON_POINTER = "relative-json-pointer", String(pointer::is_relative_json_pointer),
        "a number of levels up and then a pointer or #, as in 1/a";
    /// A regular expression that ECMA-262 accepts with the `u` flag.
    #[cfg(feature = "unicode-formats")]
    REGEX = "regex", String(regex::is_regex), "ECMA-262 syntax, with no slashes or flags around it";

    /// An integer that fits `i8`.
    INT8 = "int8", Number(width::fits::<i8>), "an integer from -128 to 127";
    /// An integer that fits `i16`.
    INT16 = "int16", Number(width::fits::<i16>), "an integer from -32768 to 32767";
    /// An integer that fits `i32`.
    INT32 = "int32", Number(width::fits::<i32>), "an integer from -2147483648 to 2147483647";
    /// An integer that fits `i64`.
    INT64 = "int64", Number(width::fits::<i64>),
        "an integer from -9223372036854775808 to 9223372036854775807";
    /// An integer that fits `i128`.
    INT128 = "int128", Number(width::fits_i128), "an integer above -2^127 and below 2^127";
    /// An integer that fits `i64`, whatever the target's pointer width.
    INT = "int", Number(width::fits::<i64>),
        "an integer from -9223372036854775808 to 9223372036854775807";
    /// An integer that fits `u8`.
    UINT8 = "uint8", Number(width::fits::<u8>), "an integer from 0 to 255";
    /// An integer that fits `u16`.
    UINT16 = "uint16", Number(width::fits::<u16>), "an integer from 0 to 65535";
    /// An integer that fits `u32`.
    UINT32 = "uint32", Number(width::fits::<u32>), "an integer from 0 to 4294967295";
    /// An integer that fits `u64`.
    UINT64 = "uint64", Number(width::fits::<u64>), "an integer from 0 to 18446744073709551615";
    /// An integer that fits `u128`.
    UINT128 = "uint128", Number(width::fits_u128), "an integer from 0 and below 2^128";
    /// An integer that fits `u64`, whatever the target's pointer width.
    UINT = "uint", Number(width::fits::<u64>), "an integer from 0 to 18446744073709551615";
    /// A number that rounds to a finite `f32`.
    FLOAT = "float", Number(width::fits_f32), "a number from -3.4028235e38 to 3.4028235e38";
    /// A number that rounds to a finite `f64`.
    DOUBLE = "double", Number(width::fits_f64),
        "a number from -1.7976931348623157e308 to 1.7976931348623157e308";
}

fn is_uuid(text: &str) -> bool {
    const SHAPE: &[u8; 36] = b"xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    // Without an early exit the loop is a few vector instructions.
    text.len() == SHAPE.len()
        && text.bytes().zip(SHAPE).fold(true, |fits, (byte, &shape)| {
            fits & if shape == b'-' { byte == b'-' } else { byte.is_ascii_hexdigit() }
        })
}
