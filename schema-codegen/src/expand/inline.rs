//! JSON written as Rust tokens.
//!
//! The tokens are spelled out as JSON text, with each `include("path")` replaced by its file, and
//! that text takes the same way as any file. A list of pieces leads from a byte back to its token.

use std::path::Path;

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use syn::{Lit, LitStr};
use toolgate_core::printable::Printable;

use crate::diagnostic::{Finding, Rule, Source};
use crate::read::Document;
use crate::read::json::quoted;
use crate::read::syntax::{MOST_LEVELS, too_deep};

pub(super) struct Inline {
    pub text: String,
    pieces: Vec<Piece>,
}

/// The origin of the text from `start` to the next piece.
struct Piece {
    start: usize,
    span: Span,
    file: Option<Source>,
}

impl Inline {
    /// Includes are relative to `base`.
    pub(super) fn new(tokens: TokenStream, base: &Path) -> syn::Result<Self> {
        let mut inline = Self { text: String::new(), pieces: Vec::new() };
        inline.push_tokens(tokens, base, 0)?;
        Ok(inline)
    }

    pub(super) fn included_paths(&self) -> impl Iterator<Item = &Path> {
        self.pieces.iter().filter_map(|piece| Some(&*piece.file.as_ref()?.path))
    }

    /// Points at the offending tokens, or at an include with an excerpt of its file.
    pub(super) fn error(&self, finding: Finding) -> syn::Error {
        let piece_at = |offset| {
            let after = self.pieces.partition_point(|piece| piece.start <= offset);
            self.pieces.get(after.saturating_sub(1))
        };
        let range = finding.range.clone();
        let Some(first) = piece_at(range.start) else {
            return error_at(Span::call_site(), finding);
        };
        if let Some(source) = &first.file {
            let finding = finding.at(range.start - first.start..range.end - first.start);
            return syn::Error::new(first.span, finding.in_source(source).to_macro_message());
        }
        // Spans cannot be joined on stable Rust, but an error can stretch between two tokens.
        let last = piece_at(range.end.saturating_sub(1).max(range.start)).unwrap_or(first);
        let ends = [first, last].map(|piece| TokenTree::from(Ident::new("_", piece.span)));
        syn::Error::new_spanned(TokenStream::from_iter(ends), finding.unplaced().to_macro_message())
    }

    fn push(&mut self, text: &str, span: Span) {
        self.pieces.push(Piece { start: self.text.len(), span, file: None });
        self.text.push_str(text);
        // The space keeps `1 2` from reading as `12`.
        if text != "-" {
            self.text.push(' ');
        }
    }

    fn push_tokens(&mut self, tokens: TokenStream, base: &Path, depth: usize) -> syn::Result<()> {
        let mut tokens = tokens.into_iter();
        while let Some(token) = tokens.next() {
            match &token {
                TokenTree::Group(group) => self.push_group(group, base, depth)?,
                TokenTree::Punct(punct) if matches!(punct.as_char(), ',' | ':' | '-') => {
                    self.push(&punct.to_string(), punct.span());
                }
                TokenTree::Literal(literal) => match Lit::new(literal.clone()) {
                    Lit::Str(text) if text.suffix().is_empty() => {
                        self.push(&quoted(&text.value()), literal.span());
                    }
                    number @ (Lit::Int(_) | Lit::Float(_)) if number.suffix().is_empty() => {
                        self.push(&literal.to_string().replace('_', ""), literal.span());
                    }
                    _ => return Err(not_json(&token)),
                },
                TokenTree::Ident(word) => match word.to_string().as_str() {
                    word @ ("true" | "false" | "null") => self.push(word, token.span()),
                    "include" => self.push_file(word, tokens.next(), base)?,
                    _ => return Err(not_json(&token)),
                },
                TokenTree::Punct(_) => return Err(not_json(&token)),
            }
        }
        Ok(())
    }

    fn push_group(&mut self, group: &Group, base: &Path, depth: usize) -> syn::Result<()> {
        if depth > MOST_LEVELS {
            return Err(error_at(group.span_open(), too_deep()));
        }
        let (open, close) = match group.delimiter() {
            Delimiter::Brace => ("{", "}"),
            Delimiter::Bracket => ("[", "]"),
            // A fragment that another macro passed on.
            Delimiter::None => return self.push_tokens(group.stream(), base, depth + 1),
            Delimiter::Parenthesis => return Err(not_json(&group.clone().into())),
        };
        self.push(open, group.span_open());
        self.push_tokens(group.stream(), base, depth + 1)?;
        self.push(close, group.span_close());
        Ok(())
    }

    fn push_file(&mut self, word: &Ident, next: Option<TokenTree>, base: &Path) -> syn::Result<()> {
        let path: Option<LitStr> = match next {
            Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Parenthesis => {
                syn::parse2(group.stream()).ok()
            }
            _ => None,
        };
        let path = path.ok_or_else(|| {
            let help = "write `include(\"path\")`, with a string literal and no `!`";
            error_at(word.span(), Finding::new(Rule::InvalidJson, "malformed include", help))
        })?;
        // Parsed on its own first, so the file is held to strict JSON and is exactly one value.
        let Document { source, .. } = Document::read(base, Path::new(&path.value()))
            .map_err(|diagnostic| syn::Error::new(path.span(), diagnostic.to_macro_message()))?;
        let start = self.text.len();
        self.text.extend([source.text.as_str(), " "]);
        self.pieces.push(Piece { start, span: path.span(), file: Some(source) });
        Ok(())
    }
}

fn error_at(span: Span, finding: Finding) -> syn::Error {
    syn::Error::new(span, finding.unplaced().to_macro_message())
}

fn not_json(token: &TokenTree) -> syn::Error {
    let message = format!("expected JSON, found `{}`", Printable::new(&token.to_string(), 40));
    let help = match token {
        TokenTree::Punct(punct) if punct.as_char() == '#' => {
            "attributes and `///` comments go before the static; inside it, use `//`"
        }
        _ => "put keys and strings in double quotes; Rust expressions are not evaluated here",
    };
    error_at(token.span(), Finding::new(Rule::InvalidJson, message, help))
}
