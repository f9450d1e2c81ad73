//! One self-contained page, with no scripts. Its markup is in `templates/report.html`.

use std::io;

use askama::Template;

use super::coverage::{self, Spec};
use super::set::ReportSet;
use super::svg::Figure;
use crate::text::printable;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    set: &'a ReportSet,
    title: String,
    specs: Vec<Spec>,
}

pub fn render(set: &ReportSet) -> io::Result<String> {
    let name = match set.single_report() {
        Some(report) => &report.run.scenario.id,
        None => "Project",
    };
    let page = Page {
        set,
        title: format!("{name}: {}", set.headline().word()),
        specs: coverage::of(set),
    };

    let html = page.render().map_err(io::Error::other)?;
    Ok(printable(&html) + "\n")
}
