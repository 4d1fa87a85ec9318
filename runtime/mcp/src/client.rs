//! What a client says when all that it wants is a server's whole tool list.

use serde_json::{Value, json};

use crate::errors::{ErrorObject, METHOD_NOT_FOUND, UNSUPPORTED_VERSION};

/// The last protocol version that has `initialize`.
const LEGACY_VERSION: &str = "2025-11-25";

/// The first protocol version in which every request stands alone.
pub const MODERN_VERSION: &str = "2026-07-28";

/// A way to open a connection.
///
/// Servers hide the tools that need a capability which the client lacks, so each declares as many as
/// it can. [`reply_to`] then turns down whatever the server asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opening {
    /// `initialize`. It comes first, since many older servers exit or hang on any other request.
    Initialize,
    /// `initialize` with no detail in its capabilities, for servers that refuse unknown members.
    PlainInitialize,
    /// `server/discover`, for servers that have no handshake.
    Discover,
}

impl Opening {
    /// What to try when a server has answered this with `refusal`.
    #[must_use]
    pub fn after(self, refusal: &ErrorObject) -> Option<Self> {
        match (self, refusal.code) {
            (Self::Initialize, Some(METHOD_NOT_FOUND | UNSUPPORTED_VERSION))
            | (Self::PlainInitialize, _) => Some(Self::Discover),
            (Self::Initialize, _) => Some(Self::PlainInitialize),
            (Self::Discover, _) => None,
        }
    }

    /// The method and parameters of the first request.
    #[must_use]
    pub fn request(self) -> (&'static str, Value) {
        if self == Self::Discover {
            return ("server/discover", self.params());
        }
        let params = json!({
            "protocolVersion": LEGACY_VERSION,
            "capabilities": self.capabilities(),
            "clientInfo": client_info(),
        });
        ("initialize", params)
    }

    /// The notification that follows the answer to the first request.
    #[must_use]
    pub fn acknowledgement(self) -> Option<&'static str> {
        (self != Self::Discover).then_some("notifications/initialized")
    }

    /// The parameters that every later request starts from.
    #[must_use]
    pub fn params(self) -> Value {
        if self != Self::Discover {
            return json!({});
        }
        json!({ "_meta": {
            "io.modelcontextprotocol/protocolVersion": MODERN_VERSION,
            "io.modelcontextprotocol/clientCapabilities": self.capabilities(),
            "io.modelcontextprotocol/clientInfo": client_info(),
        } })
    }

    fn capabilities(self) -> Value {
        if self == Self::PlainInitialize {
            return json!({ "roots": {}, "sampling": {} });
        }
        let mut capabilities = json!({
            "roots": {},
            "sampling": { "context": {}, "tools": {} },
            "elicitation": { "form": {}, "url": {} },
            "extensions": {
                "io.modelcontextprotocol/tasks": {},
                "io.modelcontextprotocol/ui": { "mimeTypes": ["text/html;profile=mcp-app"] },
            },
        });
        if self == Self::Initialize {
            capabilities["tasks"] = json!({
                "requests": { "sampling": { "createMessage": {} }, "elicitation": { "create": {} } },
            });
        }
        capabilities
    }
}

fn client_info() -> Value {
    json!({ "name": "toolgate", "version": env!("CARGO_PKG_VERSION") })
}

/// The response to a server's request, as a line. It grants nothing: no root, no model, no user.
#[must_use]
pub fn reply_to(id: &[u8], method: &str) -> Vec<u8> {
    let outcome = match method {
        "ping" => r#""result":{}"#,
        "roots/list" => r#""result":{"roots":[]}"#,
        "elicitation/create" => r#""result":{"action":"decline"}"#,
        "sampling/createMessage" => r#""error":{"code":-1,"message":"Sampling was declined"}"#,
        _ => r#""error":{"code":-32601,"message":"Method not found"}"#,
    };
    [br#"{"jsonrpc":"2.0","id":"#, id, b",", outcome.as_bytes(), b"}\n"].concat()
}

/// Whether a list may be out of date if the server sent `method` while it was being read. Some
/// servers add tools once they know the client's roots.
#[must_use]
pub fn outdates_list(method: &str) -> bool {
    matches!(method, "notifications/tools/list_changed" | "roots/list")
}
