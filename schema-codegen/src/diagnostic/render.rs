//! The three shapes of a diagnostic: for a terminal, for Cargo and for the macro.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use toolgate_core::printable::Printable;

use super::excerpt::Excerpt;
use super::{Diagnostic, Part, Position, Severity, Subject};

impl Diagnostic {
    /// The text of `Display`, with ANSI colours.
    #[must_use]
    pub fn to_colored_string(&self) -> String {
        self.render(Renderer::styled(), self.level())
    }

    /// One line, which is all that Cargo shows of a build script's warning.
    #[must_use]
    pub fn to_line(&self) -> String {
        self.line(&format!("{}: ", self.code()))
    }

    /// The same without the code, for where that is shown apart.
    #[doc(hidden)]
    #[must_use]
    pub fn to_sentence(&self) -> String {
        self.line("")
    }

    fn line(&self, label: &str) -> String {
        let place = match (self.shown_path(), self.position()) {
            (Some(path), Some(Position { line, column })) => format!("{path}:{line}:{column}: "),
            (Some(path), None) => format!("{path}: "),
            (None, _) => String::new(),
        };
        let subject = self.0.finding.subject.as_ref().map(|subject| format!(" ({subject})"));
        let subject = subject.unwrap_or_default();
        format!("{place}{label}{}{subject}; {}", self.message(), self.help())
    }

    /// Without the word "error", which rustc puts before a macro's message.
    pub(crate) fn to_macro_message(&self) -> String {
        self.render(Renderer::plain(), self.level().no_name())
    }

    fn level(&self) -> Level<'static> {
        match self.severity() {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        }
    }

    fn shown_path(&self) -> Option<String> {
        self.path().map(|path| Printable::new(&path.to_string_lossy(), 1000).to_string())
    }

    fn render(&self, renderer: Renderer, level: Level<'static>) -> String {
        let mut group = Group::with_title(level.primary_title(self.message()).id(self.code()));
        let path = self.shown_path();
        let excerpt = (self.0.source_at.as_ref()).map(|(source, position)| {
            (Excerpt::new(source, self.0.finding.range.clone()), *position)
        });
        if let Some((excerpt, position)) = &excerpt {
            let snippet = Snippet::source(&excerpt.text)
                .path(path.clone())
                .line_start(position.line)
                .annotation(AnnotationKind::Primary.span(excerpt.marked.clone()));
            group = group.element(snippet);
        } else if let Some(path) = &path {
            group = group.element(Origin::path(path));
        }
        if let Some(subject) = &self.0.finding.subject {
            group = group.element(Level::NOTE.message(subject.to_string()));
        }
        group = group.element(Level::HELP.message(self.help()));
        // The excerpt is already cut to size.
        let text = renderer.term_width(2000).render(&[group]);

        let (Some(path), Some((excerpt, position))) = (path, &excerpt) else { return text };
        // The renderer counts columns in the excerpt, which need not begin where the line does.
        let Position { line, column } = position;
        let counted = excerpt.text[..excerpt.marked.start].chars().count() + 1;
        text.replace(&format!("{path}:{line}:{counted}"), &format!("{path}:{line}:{column}"))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(Renderer::plain(), self.level()))
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = match self.part {
            Part::Definition => "tool",
            Part::Input => "the input schema of tool",
            Part::Output => "the output schema of tool",
            Part::Bare => "schema",
        };
        write!(f, "in {part} {}", Printable::quoted(&self.name))?;
        if !self.pointer.is_empty() {
            write!(f, ", at {}", Printable::new(&self.pointer, 300))?;
        }
        Ok(())
    }
}
