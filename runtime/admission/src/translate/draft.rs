//! The versions of JSON Schema that translation reads, however their URIs are misspelled.

use crate::dialect::Dialect;

/// A version of JSON Schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Draft {
    /// Draft-04.
    V4,
    /// Draft-06.
    V6,
    /// Draft-07.
    V7,
    /// 2019-09.
    V2019,
    /// 2020-12.
    V2020,
}

impl Draft {
    /// The version that `uri` names. `json-schema.org/schema` has meant each in turn, so names none.
    #[must_use]
    pub fn named(uri: &str) -> Option<Self> {
        if let Some(dialect) = Dialect::named(uri) {
            return Some(if dialect == Dialect::Draft7 { Self::V7 } else { Self::V2020 });
        }
        let lowered = uri.trim().to_ascii_lowercase();
        let mut rest = lowered.trim_end_matches(['#', '/']);
        for prefix in ["http://", "https://", "www."] {
            rest = rest.strip_prefix(prefix).unwrap_or(rest);
        }
        for suffix in [".json", "/schema"] {
            rest = rest.strip_suffix(suffix).unwrap_or(rest);
        }
        match rest.strip_prefix("json-schema.org/draft")?.trim_start_matches(['-', '/', '0']) {
            "4" => Some(Self::V4),
            "6" => Some(Self::V6),
            "7" => Some(Self::V7),
            "2019-09" => Some(Self::V2019),
            "2020-12" => Some(Self::V2020),
            _ => None,
        }
    }

    /// The dialect that it is translated to.
    #[must_use]
    pub fn dialect(self) -> Dialect {
        match self {
            Self::V4 | Self::V6 | Self::V7 => Dialect::Draft7,
            Self::V2019 | Self::V2020 => Dialect::Draft2020,
        }
    }

    /// What it calls `$id`.
    #[must_use]
    pub fn identifier(self) -> &'static str {
        if self == Self::V4 { "id" } else { "$id" }
    }

    /// Whether `keyword` means nothing here, but would in the dialect.
    #[must_use]
    pub fn lacks(self, keyword: &str) -> bool {
        match self {
            Self::V4 => {
                matches!(keyword, "$id" | "const" | "contains" | "propertyNames")
                    || Self::V6.lacks(keyword)
            }
            Self::V6 => matches!(keyword, "if" | "then" | "else"),
            Self::V2019 => matches!(keyword, "prefixItems" | "$dynamicRef" | "$dynamicAnchor"),
            Self::V7 | Self::V2020 => false,
        }
    }

    /// What is said of a `$schema` that had to be rewritten.
    pub(super) fn change(self) -> &'static str {
        match self {
            Self::V4 => "draft-04 was rewritten as draft-07",
            Self::V6 => "draft-06 was rewritten as draft-07",
            Self::V2019 => "2019-09 was rewritten as 2020-12",
            Self::V7 => "the URI was read as that of draft-07",
            Self::V2020 => "the URI was read as that of 2020-12",
        }
    }
}
