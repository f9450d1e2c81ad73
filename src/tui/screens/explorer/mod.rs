//! All that a host offers, as a tree with the values at the cursor. Members are pinned here.

mod tree;

use std::sync::Arc;

use crossterm::event::{KeyCode, MouseEvent, MouseEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Position, Rect};
use ratatui::text::Line;
use ratatui::widgets::{StatefulWidget, Widget};
use unicode_width::UnicodeWidthStr;

use super::ChartScreen;
use crate::model::{Address, Graph, Member, Reading};
use crate::text::{count, pad};
use crate::tui::action::{Action, Group, grouped, require};
use crate::tui::commands::{general, time, values};
use crate::tui::message::{Effect, Reply};
use crate::tui::screen::{Next, Outcome, Screen, Typing};
use crate::tui::shared::{Scene, Shared};
use crate::tui::theme::Tone;
use crate::tui::widgets::field::TextField;
use crate::tui::widgets::list::{LineList, Viewport, moved};
use crate::tui::widgets::looks::severity_tone;
use crate::tui::widgets::scope::{Scope, ScopeView};
use crate::tui::widgets::text::{cut, spread};
use tree::{Row, RowKind, Tree};

/// With more members than this, only the block of the first tile starts out open.
const MOST_OPEN_AT_FIRST: usize = 100;
/// Each tag on screen costs a request a poll, so only those near the selection are asked for.
const POLLED_AROUND_SELECTION: usize = 12;
const TREE_WIDTH: u16 = 72;
const LEAST_TREE_ROWS: u16 = 22;

#[derive(Default)]
pub struct ExplorerScreen {
    graph: Arc<Graph>,
    tree: Tree,
    rows: Vec<Row>,
    selected: usize,
    viewport: Viewport,
    scope: ScopeView,
    search: TextField,
    /// The search has the keyboard.
    is_searching: bool,
}

impl ExplorerScreen {
    pub fn open(shared: &mut Shared) -> Outcome {
        let mut graph = shared.scene().graph();
        let host = shared.host();
        let browses = !host.dialect.capabilities.lists_members && !shared.setup.is_recorded;
        require(
            browses || graph.len() > 0,
            "the members are not known yet. Start the host, or run the scenario once",
        )?;

        // What has been polled so far depends on where the user has been, and the tiles do not.
        if browses && !shared.has_record() {
            let tiles = shared.selected.iter().flat_map(|open| &open.tiles);
            graph = Arc::new(Graph::of_tags(tiles.map(String::as_str)));
        }

        let mut screen = Self {
            graph,
            ..Self::default()
        };
        screen.open_blocks_of_interest(shared);
        screen.relist();
        screen.select_first_tile(shared);
        if browses {
            browse(shared, String::new());
        }
        Ok(Next::open(screen))
    }

    fn open_blocks_of_interest(&mut self, shared: &Shared) {
        let is_small = self.graph.len() <= MOST_OPEN_AT_FIRST || self.graph.blocks.len() == 1;
        let tiles = shared.selected.iter().flat_map(|open| &open.tiles);
        let first_tile = tiles.filter_map(|path| self.graph.find(path).ok()).next();

        for (id, member) in self.graph.members() {
            if is_small || first_tile.as_ref().is_some_and(|tile| tile.member == id) {
                self.tree.open(&member.block);
                self.tree
                    .open(&format!("{}.{}", member.block, member.service));
            }
        }
    }

    fn select_first_tile(&mut self, shared: &Shared) {
        let first_tile = shared.selected.as_ref().and_then(|open| open.tiles.first());
        let row = self
            .rows
            .iter()
            .position(|row| Some(&row.path) == first_tile);
        self.selected = row.unwrap_or(0);
        // The first row may be a heading, which cannot be selected.
        self.step_off_group(1);
    }

    /// A group is only a heading, and there is always a row after it.
    fn step_off_group(&mut self, direction: isize) {
        let row = self.rows.get(self.selected);
        if row.is_some_and(|row| row.kind == RowKind::Group) {
            let onward = if direction < 0 && self.selected > 0 {
                -1
            } else {
                1
            };
            self.selected = moved(self.selected, onward, self.rows.len());
        }
    }

    fn relist(&mut self) {
        self.rows = if self.search.is_empty() {
            self.tree.rows(&self.graph)
        } else {
            self.tree.search(&self.graph, self.search.text())
        };
        self.selected = moved(self.selected, 0, self.rows.len());
    }

    fn open_row(&mut self, shared: &mut Shared) -> Outcome {
        let row = self.rows.get(self.selected).ok_or("nothing matches")?;
        let path = row.path.clone();
        match row.kind {
            RowKind::Member { .. } => return shared.toggle_pin(path),
            RowKind::Group => return Ok(Next::Stay),
            RowKind::Folder { .. } => {}
        }

        let is_open = self.tree.toggle(&path);
        if is_open && self.graph.blocks.is_empty() && !self.tree.has_browsed(&path) {
            browse(shared, path);
        }
        self.relist();
        Ok(Next::Stay)
    }

    fn open_chart(&mut self, shared: &mut Shared) -> Outcome {
        shared.open()?;
        let path = self.pointed_member(shared).ok_or("no member is selected")?;
        Ok(Next::open(ChartScreen::new(path)))
    }

    fn start_search(&mut self, _: &mut Shared) -> Outcome {
        self.is_searching = true;
        Ok(Next::Stay)
    }

    /// Ending a search only hands the keys back to its results.
    fn end_search(&mut self, _: &mut Shared) -> Outcome {
        self.is_searching = false;
        Ok(Next::Stay)
    }

    fn clear_search(&mut self, _: &mut Shared) -> Outcome {
        self.is_searching = false;
        self.search.clear();
        self.selected = 0;
        self.relist();
        Ok(Next::Stay)
    }

    fn row_line(&self, row: &Row, name_width: usize, width: u16, shared: &Shared) -> Line<'static> {
        let theme = &shared.theme;
        let indent = "  ".repeat(row.depth);
        let data_type = match &row.kind {
            RowKind::Folder { is_open } => {
                let sign = if *is_open { "▾" } else { "▸" };
                return theme.line(Tone::Strong, format!("{indent}{sign} {}", row.label));
            }
            RowKind::Group => return theme.line(Tone::Dim, format!("{indent}  {}", row.label)),
            RowKind::Member { data_type } => data_type.as_deref(),
        };

        let has_tile = shared
            .selected
            .iter()
            .any(|open| open.tiles.contains(&row.path));
        let name = pad(&row.label, name_width.saturating_sub(indent.len()));
        let mut left = Line::from(vec![
            theme.span(Tone::Accent, indent + if has_tile { "● " } else { "  " }),
            theme.span(Tone::Text, name + "  "),
        ]);

        let scene = shared.scene_with(&row.path);
        let address = scene.find(&row.path);
        if let Some(address) = &address {
            left.extend(value_spans(scene, address, shared).spans);
        }

        let member = address.map(|address| &scene.signals.graph[address.member]);
        let aside = data_type.or(member.map(role)).unwrap_or_default();
        spread(left, theme.line(Tone::Dim, aside), width)
    }

    /// The selected member's display name and description, or else its whole path.
    fn about_selection(&self, shared: &Shared) -> String {
        let Some(path) = self.pointed_member(shared) else {
            return String::new();
        };
        let mut parts = vec![path.clone()];
        if let Ok(address) = self.graph.find(&path) {
            parts.extend(self.graph[address.member].presentation.display_name.clone());
            parts.extend(self.graph.schema(&address).description.clone());
        }
        parts.join(" · ")
    }

    /// Draws the selected member, and under it the scenario's tiles, to compare it with.
    fn draw_scope(&self, area: Rect, buffer: &mut Buffer, shared: &Shared) {
        let pointed = self.pointed_member(shared);
        let tiles = shared.selected.iter().flat_map(|open| &open.tiles);
        let others = tiles.filter(|tile| Some(*tile) != pointed.as_ref());
        let paths: Vec<String> = pointed.iter().chain(others).cloned().collect();

        let scene = match &pointed {
            Some(path) => shared.scene_with(path),
            None => shared.scene(),
        };
        let scope = Scope {
            emphasis: pointed.as_deref(),
            ..scene.scope(&paths, &self.scope, &shared.theme)
        };
        scope.render(area, buffer);
    }

    fn top_line(&self, width: u16, shared: &Shared) -> Line<'static> {
        let theme = &shared.theme;
        let scene = shared.scene();
        let moment = match scene.signals.run {
            Some(_) => format!("values at {}", scene.signals.timeline.time(scene.frame())),
            None if scene.signals.timeline.frames().is_empty() => "no values yet".to_owned(),
            None => "live values".to_owned(),
        };

        if self.is_searching || !self.search.is_empty() {
            let found = format!("{} · {moment}", count(self.rows.len(), "member"));
            let room = width.saturating_sub(found.len() as u16 + 2);
            let search = self.search.line("/ ", self.is_searching, room, theme);
            return spread(search, theme.line(Tone::Dim, found), width);
        }
        spread(
            theme.line(Tone::Strong, "Explorer"),
            theme.line(Tone::Dim, moment),
            width,
        )
    }
}

impl Screen for ExplorerScreen {
    fn actions(&self, shared: &Shared) -> Vec<Action<Self>> {
        let clear = Action::new("Esc", "clear", "Clear the search", Self::clear_search);
        if self.is_searching {
            let end = Action::new(
                "Enter Tab",
                "to the list",
                "End the search",
                Self::end_search,
            );
            let mut actions = grouped(Group::Moving, [end, clear]);
            actions.extend(general::while_typing());
            return actions;
        }

        let on_member = require(
            self.pointed_member(shared).is_some(),
            "no member is selected",
        );
        let enter = match on_member {
            Ok(()) => Action::new(
                "Enter Space",
                "pin",
                "Pin or unpin the member",
                Self::open_row,
            ),
            Err(_) => Action::new("Enter Space", "open", "Open or close it", Self::open_row),
        };
        let mut actions = vec![
            enter,
            Action::new("/", "search", "Search", Self::start_search),
            Action::new("c", "chart", "Show the member's chart", Self::open_chart).when(on_member),
            Action::new("w", "close", "Close the explorer", |_, _| Ok(Next::Close)).rare(),
        ];
        actions.extend(time::actions(shared));
        actions.extend(values::actions(shared));
        actions.extend(general::actions());
        actions
    }

    fn hinted_keys(&self, _: &Shared) -> String {
        if self.is_searching {
            return "Enter Down Up Esc".to_owned();
        }
        "Enter / c s a [ ] Esc".to_owned()
    }

    fn is_typing(&self) -> bool {
        self.is_searching
    }

    /// Members begin with a capital, so a capital begins a search.
    fn take_typing(&mut self, typing: Typing, _: &mut Shared) -> Outcome {
        if !self.is_searching {
            let is_capital = |code| matches!(code, KeyCode::Char(letter) if letter.is_uppercase());
            if !matches!(typing, Typing::Key(key) if is_capital(key.code)) {
                return Ok(Next::Stay);
            }
            self.is_searching = true;
            self.search.clear();
        }

        self.search.edit(typing)?;
        self.selected = 0;
        self.relist();
        Ok(Next::Stay)
    }

    fn move_by(&mut self, rows: isize, _: &mut Shared) {
        self.selected = moved(self.selected, rows, self.rows.len());
        self.step_off_group(rows);
    }

    fn take_mouse(&mut self, event: MouseEvent, shared: &mut Shared) -> Outcome {
        let row = self.viewport.row_at(Position::new(event.column, event.row));
        match (event.kind, row) {
            (MouseEventKind::Down(_), Some(row)) if row == self.selected => self.open_row(shared),
            (MouseEventKind::Down(_), Some(row)) => {
                self.selected = moved(row, 0, self.rows.len());
                Ok(Next::Stay)
            }
            _ => general::take_wheel(self, event, shared),
        }
    }

    fn take_reply(&mut self, reply: &Reply, shared: &mut Shared) -> Next {
        if let Reply::Browsed { folder, entries } = reply {
            match entries {
                Ok(tags) => self.tree.add_browsed(folder.clone(), tags.clone()),
                Err(fault) => shared.say(Tone::Warn, fault.to_string()),
            }
            self.relist();
        }
        Next::Stay
    }

    fn pointed_member(&self, _: &Shared) -> Option<String> {
        let row = self.rows.get(self.selected)?;
        matches!(row.kind, RowKind::Member { .. }).then(|| row.path.clone())
    }

    fn live_names(&self, shared: &Shared) -> Option<Vec<String>> {
        let tiles = shared.selected.iter().flat_map(|open| &open.tiles);
        let first = self.selected.saturating_sub(POLLED_AROUND_SELECTION);
        let near = self
            .rows
            .iter()
            .skip(first)
            .take(2 * POLLED_AROUND_SELECTION);
        let members = near.filter(|row| matches!(row.kind, RowKind::Member { .. }));
        Some(tiles.chain(members.map(|row| &row.path)).cloned().collect())
    }

    fn draw(&mut self, area: Rect, buffer: &mut Buffer, shared: &Shared) {
        let theme = &shared.theme;
        let [area, scope_area] = split(area);
        self.draw_scope(scope_area, buffer, shared);

        let [top_row, list_area, about_row] = Layout::vertical([
            Constraint::Length(1),
            Constraint::Fill(1),
            Constraint::Length(1),
        ])
        .areas(area);

        self.top_line(area.width, shared).render(top_row, buffer);
        let about = theme.line(Tone::Dim, self.about_selection(shared));
        cut(about, area.width.into()).render(about_row, buffer);

        let name_widths = self
            .rows
            .iter()
            .map(|row| 2 * row.depth + row.label.width());
        let name_width = name_widths
            .max()
            .unwrap_or(0)
            .min(usize::from(area.width) * 3 / 5);
        let mut viewport = self.viewport.clone();
        let list = LineList {
            len: self.rows.len(),
            selected: self.selected,
            line: |index: usize, width| self.row_line(&self.rows[index], name_width, width, shared),
            theme,
        };
        list.render(list_area, buffer, &mut viewport);
        self.viewport = viewport;
    }
}

/// The areas of the tree and of the scope. A small screen has no room for a scope.
fn split(area: Rect) -> [Rect; 2] {
    if area.width >= 2 * TREE_WIDTH {
        let columns = [Constraint::Length(TREE_WIDTH), Constraint::Fill(1)];
        return Layout::horizontal(columns).spacing(3).areas(area);
    }
    let scope_rows = area
        .height
        .saturating_sub(LEAST_TREE_ROWS)
        .min(area.height / 3);
    Layout::vertical([Constraint::Fill(1), Constraint::Length(scope_rows)]).areas(area)
}

fn browse(shared: &mut Shared, folder: String) {
    let dialect = shared.host().dialect;
    shared.ask_for(Effect::Browse { dialect, folder });
}

/// A member's value at the cursor, with a bad quality or the time of its last change beside it.
fn value_spans(scene: Scene, address: &Address, shared: &Shared) -> Line<'static> {
    let theme = &shared.theme;
    let timeline = scene.signals.timeline;
    let reader = scene.signals.graph.reader(address);
    let Some(value) = timeline.value(address, scene.frame()) else {
        return Line::default();
    };

    let mut line = theme.line(severity_tone(reader.severity(&value)), reader.named(&value));
    let quality = timeline.quality(address.member, scene.frame());
    if let Some(quality) = quality.filter(|quality| !Reading::is_confirmed(quality)) {
        line.push_span(theme.span(Tone::Bad, format!("  {quality}")));
    } else if scene.signals.run.is_some()
        && let Some((frame, _)) = timeline.last_change(address, scene.frame())
    {
        line.push_span(theme.span(Tone::Dim, format!("  since {}", timeline.time(frame))));
    }
    line
}

/// What can be done with a member, in a word.
fn role(member: &Member) -> &'static str {
    match member.contract() {
        Some(contract) if contract.endpoint.is_none() => "unwired",
        Some(contract) if contract.drivable => "input",
        Some(_) => "output",
        // Every tag may be written, so there the word would tell nothing.
        None if member.is_writable() && !member.block.is_empty() => "settable",
        None => "",
    }
}
