//! Errors and warnings about a file, each with a place and a fix.

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

use super::{Source, Span};
use crate::model::Mistake;
use crate::text::{fit, printable};

/// How many errors, and how many warnings, one file reports. More would be the same mistake over again.
const MOST: usize = 200;

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub is_error: bool,
    pub span: Span,
    pub mistake: Mistake,
}

impl Diagnostic {
    /// `FILE:LINE:COLUMN: problem; fix`.
    pub fn line(&self, source: &Source) -> String {
        let at = self.span.start;
        format!(
            "{}:{}:{}: {}",
            source.name,
            source.line(at),
            source.column(at),
            self.mistake
        )
    }

    /// The problem, the source line with the place marked, and the fix.
    pub fn render(&self, source: &Source, width: usize) -> String {
        let level = if self.is_error {
            Level::ERROR
        } else {
            Level::WARNING
        };
        let title = level.primary_title(&self.mistake.problem);
        let (line, number) = (
            source.line_span(self.span.start),
            source.line(self.span.start),
        );
        let text = source.slice(line);
        let group = if text.is_empty() || text.len() > 10_000 {
            title.element(
                Origin::path(&source.name)
                    .line(number)
                    .char_column(source.column(self.span.start)),
            )
        } else {
            let inside = |offset: usize| text.floor_char_boundary(offset - line.start);
            let mark = AnnotationKind::Primary.span(inside(self.span.start)..inside(self.span.end));
            title.element(
                Snippet::source(text)
                    .path(&source.name)
                    .line_start(number)
                    .annotation(mark),
            )
        };
        let report = [group.element(Level::HELP.message(&self.mistake.fix))];
        printable(&Renderer::plain().term_width(width.max(40)).render(&report))
    }
}

/// The diagnostics of one file, in the order of the text.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

impl Findings {
    pub fn error(&mut self, span: Span, problem: impl Into<String>, fix: impl Into<String>) {
        self.add(true, span, Mistake::new(problem, fix));
    }

    pub fn warning(&mut self, span: Span, problem: impl Into<String>, fix: impl Into<String>) {
        self.add(false, span, Mistake::new(problem, fix));
    }

    pub fn add(&mut self, is_error: bool, span: Span, mistake: Mistake) {
        let list = if is_error {
            &mut self.errors
        } else {
            &mut self.warnings
        };
        let mistake = match list.len() {
            ..MOST => Mistake::new(fit(&mistake.problem, 400), fit(&mistake.fix, 400)),
            MOST => Mistake::new(
                format!("there are more than {MOST} of these"),
                "mend the others to see the rest",
            ),
            _ => return,
        };
        let place = list.partition_point(|earlier| earlier.span.start <= span.start);
        list.insert(
            place,
            Diagnostic {
                is_error,
                span,
                mistake,
            },
        );
    }

    pub fn extend(&mut self, other: Self) {
        for found in other.errors.into_iter().chain(other.warnings) {
            self.add(found.is_error, found.span, found.mistake);
        }
    }

    pub fn errors(&self) -> &[Diagnostic] {
        &self.errors
    }

    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    /// Errors, then warnings.
    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.errors.iter().chain(&self.warnings)
    }
}
