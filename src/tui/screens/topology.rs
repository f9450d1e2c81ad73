//! The project's topologies: how each is wired, what is missing, and which one the host is on.

use std::collections::BTreeSet;

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Line;
use ratatui::widgets::{Block, Borders, Padding, StatefulWidget, Widget};
use unicode_width::UnicodeWidthStr;

use crate::analysis::wiring::{Link, Wiring};
use crate::model::Graph;
use crate::scenario::{Dialect, Topology};
use crate::target::Recycle;
use crate::text::{list, pad};
use crate::tui::action::Action;
use crate::tui::commands::{general, project};
use crate::tui::screen::{Outcome, Screen};
use crate::tui::shared::Shared;
use crate::tui::theme::Tone;
use crate::tui::widgets::list::{LineList, Viewport, moved};
use crate::tui::widgets::page::{Page, Scroll};
use crate::tui::widgets::text::Toned;

pub struct TopologyScreen {
    selected: usize,
    viewport: Viewport,
    scroll: Scroll,
}

impl TopologyScreen {
    /// Opens on the selected scenario's topology, or else on the host's.
    pub fn new(shared: &Shared) -> Self {
        let of_scenario = shared
            .selected
            .as_ref()
            .and_then(|open| open.file.topology());
        let wanted = of_scenario.or(present_topology(shared));
        let position = ids(shared).iter().position(|id| Some(*id) == wanted);
        Self {
            selected: position.unwrap_or(0),
            viewport: Viewport::default(),
            scroll: Scroll::default(),
        }
    }

    fn switch(&mut self, shared: &mut Shared) -> Outcome {
        let id = ids(shared).get(self.selected).copied();
        let id = id.ok_or("there is no topology to switch to")?;
        let how = if present_topology(shared) == Some(id) {
            Recycle::Reset
        } else {
            Recycle::Switch(id.to_owned())
        };
        project::recycle(shared, how)
    }
}

impl Screen for TopologyScreen {
    fn actions(&self, shared: &Shared) -> Vec<Action<Self>> {
        let is_present = ids(shared).get(self.selected).copied() == present_topology(shared);
        let hint = if is_present { "reset" } else { "switch" };
        let recycles = [
            Action::new("Enter", hint, "Switch the host to this", Self::switch),
            Action::new("0", "reset", "Reset the host", project::reset),
            Action::new("m", "clock", "Change the clock mode", project::switch_clock),
        ];
        let mut actions = Vec::from(recycles.map(|each| each.when(project::can_recycle(shared))));
        actions.extend(general::actions());
        actions
    }

    fn hinted_keys(&self, _: &Shared) -> String {
        "Enter 0 m Esc PageDown".to_owned()
    }

    /// A row at a time moves through the topologies, and a page scrolls the one that is shown.
    fn move_by(&mut self, rows: isize, shared: &mut Shared) {
        if rows.unsigned_abs() > 1 {
            return self.scroll.move_by(rows);
        }
        self.selected = moved(self.selected, rows, ids(shared).len());
        self.scroll = Scroll::default();
    }

    fn dialect(&self, shared: &Shared) -> &'static Dialect {
        shared.hosts.that_recycles().dialect
    }

    fn draw(&mut self, area: Rect, buffer: &mut Buffer, shared: &Shared) {
        let theme = &shared.theme;
        let ids = ids(shared);
        let Some(id) = ids.get(self.selected) else {
            let words = "There are no topology files, and no host.";
            return theme.line(Tone::Dim, words).render(area, buffer);
        };

        let widest = ids.iter().map(|id| id.width()).max().unwrap_or(0);
        let list_width = (widest as u16 + 3).min(area.width / 3);
        let [list_area, detail_area] =
            Layout::horizontal([Constraint::Length(list_width), Constraint::Fill(1)]).areas(area);

        let list = LineList {
            len: ids.len(),
            selected: self.selected,
            line: |index: usize, _| list_row(shared, ids[index]),
            theme,
        };
        list.render(list_area, buffer, &mut self.viewport);

        let border = Block::new()
            .borders(Borders::LEFT)
            .border_style(theme.style(Tone::Border))
            .padding(Padding::left(1));
        let inside = border.inner(detail_area);
        border.render(detail_area, buffer);

        let paragraphs = &details(shared, id, inside.width);
        Page { paragraphs, theme }.render(inside, buffer, &mut self.scroll);
    }
}

fn present_topology(shared: &Shared) -> Option<&str> {
    shared.hosts.that_recycles().topology()
}

fn files(shared: &Shared) -> impl Iterator<Item = &Topology> {
    let library = shared.library.files.iter();
    library
        .flat_map(|library| library.topology_files())
        .map(|file| &**file)
}

/// The project's topologies, and the host's if that has no file.
fn ids(shared: &Shared) -> Vec<&str> {
    let of_files = files(shared).map(|file| file.id.as_str());
    let ids: BTreeSet<&str> = of_files.chain(present_topology(shared)).collect();
    ids.into_iter().collect()
}

fn list_row(shared: &Shared, id: &str) -> Line<'static> {
    let theme = &shared.theme;
    let is_broken = files(shared).any(|file| file.id == id && file.findings.has_errors());
    let mut line = if is_broken {
        theme.line(Tone::Bad, "! ")
    } else if present_topology(shared) == Some(id) {
        theme.line(Tone::Good, "● ")
    } else {
        theme.line(Tone::Text, "  ")
    };
    line.push_span(theme.span(Tone::Text, id));
    line
}

fn details(shared: &Shared, id: &str, width: u16) -> Vec<Toned> {
    let file = files(shared).find(|file| file.id == id);
    let graph = shared.known_graph(id);
    let mut paragraphs = vec![Tone::Strong.of(id), Tone::Dim.of(usage(shared, id))];

    if let Some(file) = file {
        for error in file.findings.errors() {
            paragraphs.push(Tone::Bad.of(error.render(&file.source, width.into())));
        }
    }
    if graph.is_none() {
        let words = "No host has been seen on it, so only what the file wires is known.";
        paragraphs.push(Tone::Dim.of(words));
    }

    let wiring = Wiring::of(file, graph);
    paragraphs.extend(section("Links", links(&wiring)));
    paragraphs.extend(section("Blocks", blocks(&wiring)));
    paragraphs.extend(section("Contracts", contracts(file, graph)));
    paragraphs
}

fn section(heading: &str, content: Vec<Toned>) -> Vec<Toned> {
    if content.is_empty() {
        return content;
    }
    let mut paragraphs = vec![Toned::blank(), Tone::Accent.of(heading)];
    paragraphs.extend(content);
    paragraphs
}

fn usage(shared: &Shared, id: &str) -> String {
    let scenarios = shared.library.scenarios().iter();
    let users: Vec<&String> = scenarios
        .filter(|scenario| scenario.topology() == Some(id))
        .map(|scenario| &scenario.id)
        .collect();

    let used_by = match users.len() {
        0 => "used by no scenario".to_owned(),
        _ => format!("used by {}", list(&users, 30)),
    };
    if present_topology(shared) == Some(id) {
        return format!("the host is on it; {used_by}");
    }
    used_by
}

/// One line for each link, with the required ones that are missing first.
fn links(wiring: &Wiring) -> Vec<Toned> {
    let arrow = |link: &Link| format!("  {} ──{}──▶", link.from, link.role);
    let mut lines = Vec::new();

    for link in &wiring.missing {
        lines.push(Tone::Bad.of(format!("{} nothing, but a link is required", arrow(link))));
    }
    for link in &wiring.links {
        let to = link.to.as_deref().unwrap_or_default();
        lines.push(Tone::Text.of(format!("{} {to}", arrow(link))));
    }
    for link in &wiring.unused {
        lines.push(Tone::Dim.of(format!("{} nothing", arrow(link))));
    }
    lines
}

fn blocks(wiring: &Wiring) -> Vec<Toned> {
    let widths = wiring.blocks.iter().map(|block| block.name.width());
    let name_width = widths.max().unwrap_or(0).min(30);

    let blocks = wiring.blocks.iter();
    blocks
        .map(|block| {
            Tone::Text.of(format!(
                "  {}  {}",
                pad(&block.name, name_width),
                block.class
            ))
        })
        .collect()
}

fn contracts(file: Option<&Topology>, graph: Option<&Graph>) -> Vec<Toned> {
    let mapped: Vec<String> = file
        .iter()
        .flat_map(|file| &file.mapped_contracts)
        .map(|(block, contract)| format!("{block}.{contract}"))
        .collect();
    let Some(graph) = graph else {
        return mapped
            .iter()
            .map(|path| Tone::Text.of(format!("  {path}")))
            .collect();
    };

    let mut lines = Vec::new();
    for (_, member) in graph.members() {
        let Some(contract) = member.contract() else {
            continue;
        };
        let path = format!("{}.{}", member.block, member.name);
        let direction = if contract.drivable { "input" } else { "output" };

        lines.push(if contract.endpoint.is_none() {
            Tone::Warn.of(format!("  {path}: {direction} ○ unwired"))
        } else if file.is_some() && !mapped.contains(&path) {
            Tone::Dim.of(format!("  {path}: {direction}, on a mock"))
        } else {
            Tone::Text.of(format!("  {path}: {direction}"))
        });
    }
    lines
}
