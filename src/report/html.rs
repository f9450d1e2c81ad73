//! One self-contained page, with no scripts.

use std::io;

use askama::Template;

use super::svg::Figure;
use super::{ReportSet, coverage};

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    book: &'a ReportSet,
    title: String,
    specs: Vec<coverage::Spec>,
}

pub fn render(book: &ReportSet) -> io::Result<String> {
    let title = format!(
        "{}: {}",
        book.only()
            .map_or("Project", |report| &report.run.scenario.id),
        book.headline().word()
    );
    let page = Page {
        book,
        title,
        specs: coverage::of(book),
    }
    .render()
    .map_err(io::Error::other)?;
    Ok(crate::text::printable(&page) + "\n")
}
