//! Tools whose definitions are written as JSON, which is both advertised and compiled.

use rmcp::handler::server::router::tool::ToolRouter;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::CallToolResult;
use serde::Deserialize;
use serde_json::json;
use toolgate_rmcp::ToRmcp;

use crate::Library;
use crate::books::BOOKS;

toolgate::validated_tool! {
    static SEARCH_BOOKS = {
        "name": "search_books",
        "description": "Find books by a part of their title",
        "inputSchema": {
            "type": "object",
            "properties": {
                "query": { "type": "string", "minLength": 1, "maxLength": 40 },
                "limit": { "type": "integer", "minimum": 1, "maximum": 20 }
            },
            "required": ["query"],
            "additionalProperties": false
        },
        "outputSchema": {
            "type": "object",
            "properties": {
                "books": {
                    "type": "array",
                    "items": {
                        "type": "object",
                        "properties": { "id": { "type": "string" }, "title": { "type": "string" } },
                        "required": ["id", "title"]
                    }
                }
            },
            "required": ["books"]
        },
        "annotations": { "readOnlyHint": true }
    };

    #[formats(assertion)]
    static RESERVE_BOOK = include("tools/reserve_book.json");
}

pub static TOOLS: toolgate::Catalog = toolgate::catalog![SEARCH_BOOKS, RESERVE_BOOK];

pub fn router() -> ToolRouter<Library> {
    ToolRouter::new()
        .with_route((SEARCH_BOOKS.to_rmcp(), search_books))
        .with_route((RESERVE_BOOK.to_rmcp(), reserve_book))
}

#[derive(Deserialize)]
struct Search {
    query: String,
    limit: Option<usize>,
}

fn search_books(Parameters(search): Parameters<Search>) -> CallToolResult {
    let query = search.query.to_lowercase();
    let books: Vec<_> = BOOKS
        .iter()
        .filter(|book| book.title.to_lowercase().contains(&query))
        .take(search.limit.unwrap_or(usize::MAX))
        .map(|book| json!({ "id": book.id, "title": book.title }))
        .collect();
    CallToolResult::structured(json!({ "books": books }))
}

#[derive(Deserialize)]
struct Reservation {
    id: String,
    until: String,
}

fn reserve_book(Parameters(wanted): Parameters<Reservation>) -> Result<String, String> {
    let book = BOOKS.iter().find(|book| book.id == wanted.id).ok_or("No book has this id.")?;
    Ok(format!("{} is reserved until {}.", book.title, wanted.until))
}
