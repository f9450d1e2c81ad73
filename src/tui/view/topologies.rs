//! The topologies: their blocks, links and contracts, which one the host is on, and which scenarios use each.

use ratatui::layout::Rect;

use super::ink::{Ink, padded, take_left, toned};
use crate::model::Graph;
use crate::scenario::Topology;
use crate::text::list;
use crate::tui::state::{App, Cursor, Scroll, Toned};
use crate::tui::theme::Tone;

pub fn draw(ink: &mut Ink, mut area: Rect, app: &App, cursor: &Cursor, scroll: &Scroll) {
    let ids = app.topology_ids();
    let is_current =
        |id: &String| app.host.graph.topology.as_ref() == Some(id) && !app.host.is_lost();
    let file = |id: &String| {
        app.shelf
            .library
            .iter()
            .flat_map(|library| library.topology_files())
            .find(|file| file.id == *id)
    };
    let columns = (usize::from(area.width) / 4).max(24);
    let inside = padded(ink.frame(
        take_left(&mut area, columns),
        true,
        &[toned(Tone::Strong, "Topologies")],
        &[],
    ));
    for (index, row) in cursor
        .window(ids.len(), inside.height.into())
        .zip(inside.rows())
    {
        let mark = match file(&ids[index]) {
            Some(file) if file.findings.has_errors() => toned(Tone::Bad, "! "),
            _ => toned(
                Tone::Good,
                if is_current(&ids[index]) {
                    "● "
                } else {
                    "  "
                },
            ),
        };
        ink.write(row, &[mark, toned(Tone::Text, &ids[index])]);
        if index == cursor.at {
            ink.select(row);
        }
    }
    let Some(id) = ids.get(cursor.at) else {
        let inside = padded(ink.frame(area, false, &[], &[]));
        return ink.page(
            inside,
            &[toned(
                Tone::Dim,
                "There are no topology files, and no host.",
            )],
            scroll,
        );
    };
    let state = Vec::from_iter(is_current(id).then(|| toned(Tone::Good, "● the host is on it")));
    let inside = padded(ink.frame(area, false, &[toned(Tone::Strong, id)], &state));
    let users: Vec<&String> = app
        .shelf
        .scenarios()
        .iter()
        .filter(|s| s.topology() == Some(id))
        .map(|s| &s.id)
        .collect();
    let mut lines = vec![toned(
        Tone::Dim,
        format!(
            "used by {}",
            if users.is_empty() {
                "no scenario".to_owned()
            } else {
                list(&users, 30)
            }
        ),
    )];
    let (file, graph) = (
        file(id),
        if is_current(id) {
            Some(&app.host.graph)
        } else {
            app.shelf.survey.graphs.get(id)
        },
    );
    lines.extend(file.iter().flat_map(|file| {
        file.findings
            .errors()
            .iter()
            .map(|e| toned(Tone::Bad, e.render(&file.source, inside.width.into())))
    }));
    lines.extend(graph.is_none().then(|| {
        toned(
            Tone::Dim,
            "No host has been seen on it, so only what the file wires is known.",
        )
    }));
    lines.extend(blocks(
        file.map(|file| &**file),
        graph.map(|graph| &**graph),
    ));
    ink.page(inside, &lines, scroll);
}

fn blocks(file: Option<&Topology>, graph: Option<&Graph>) -> Vec<Toned> {
    let dotted = |(block, part): &(String, String)| format!("{block}.{part}");
    let links: Vec<(String, String)> = match (file, graph) {
        (Some(file), _) => file
            .links
            .iter()
            .chain(&file.pairings)
            .map(|(from, to)| (dotted(from), dotted(to)))
            .collect(),
        (None, graph) => graph.map(|graph| graph.links.clone()).unwrap_or_default(),
    };
    let named: Vec<(&String, &str)> = match file {
        Some(file) => file
            .blocks
            .iter()
            .map(|block| (&block.name, &*block.type_name))
            .collect(),
        None => graph
            .iter()
            .flat_map(|graph| &graph.blocks)
            .map(|block| (&block.name, ""))
            .collect(),
    };
    let mut lines = Vec::new();
    for (name, type_name) in named {
        lines.extend([
            toned(Tone::Text, ""),
            toned(Tone::Accent, format!("{name}  {type_name}")),
        ]);
        let ends = links
            .iter()
            .flat_map(|(from, to)| [(from, "→", to), (to, "←", from)]);
        let own: Vec<_> = ends
            .filter_map(|(end, way, other)| {
                Some((
                    end.strip_prefix(name.as_str())?.strip_prefix('.')?,
                    way,
                    other,
                ))
            })
            .collect();
        lines.extend(
            own.iter()
                .map(|(part, way, other)| toned(Tone::Text, format!("  {part} {way} {other}"))),
        );
        let mapped: Vec<&String> = file
            .iter()
            .flat_map(|file| &file.mapped_contracts)
            .filter(|end| end.0 == *name)
            .map(|end| &end.1)
            .collect();
        let Some((graph, block)) = graph.and_then(|graph| Some((graph, graph.block(name)?))) else {
            lines.extend(
                mapped
                    .iter()
                    .map(|contract| toned(Tone::Text, format!("  {contract}: contract"))),
            );
            continue;
        };
        let unwired = block
            .interfaces
            .iter()
            .filter(|interface| !own.iter().any(|(part, ..)| part == interface));
        lines
            .extend(unwired.map(|interface| toned(Tone::Warn, format!("  {interface} ○ unwired"))));
        for (member, contract) in graph
            .members_of(block)
            .filter_map(|(_, member)| Some((member, member.contract()?)))
        {
            let words = format!(
                "  {}: {}",
                member.name,
                if contract.drivable { "input" } else { "output" }
            );
            lines.push(match &contract.endpoint {
                None => toned(Tone::Warn, words + " ○ unwired"),
                Some(_) if file.is_some() && !mapped.contains(&&member.name) => {
                    toned(Tone::Warn, words + " ○ unwired, so on a mock")
                }
                Some(_) => toned(Tone::Text, words),
            });
        }
    }
    lines
}
