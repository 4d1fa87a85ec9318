//! Tools whose schemas rmcp derives from Rust types. They reach the build through the snapshot.

use std::collections::BTreeSet;

use rmcp::handler::server::wrapper::Parameters;
use rmcp::{Json, tool, tool_router};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Library;
use crate::books::BOOKS;

#[derive(Deserialize, JsonSchema)]
struct Shelf {
    #[schemars(length(min = 1, max = 30))]
    genre: String,
}

#[derive(Serialize, JsonSchema)]
struct Average {
    pages: f64,
}

#[tool_router(router = derived_router, vis = "pub(crate)")]
impl Library {
    #[tool(description = "List the genres on the shelves")]
    fn list_genres() -> Json<BTreeSet<&'static str>> {
        Json(BOOKS.iter().map(|book| book.genre).collect())
    }

    #[tool(description = "The average length of the books of a genre")]
    fn average_pages(Parameters(shelf): Parameters<Shelf>) -> Json<Average> {
        let books = BOOKS.iter().filter(|book| book.genre == shelf.genre);
        let (pages, count) = books.fold((0, 0), |(pages, count), it| (pages + it.pages, count + 1));
        // A bug, left in to be caught: with no books this is NaN, which serde_json writes as null.
        Json(Average { pages: f64::from(pages) / f64::from(count) })
    }
}
