//! The top level of a Dale scenario file.

use std::sync::Arc;

use jsonc_parser::ast::Value as Node;

use super::Dialect;
use super::json::{self, span};
use super::reader::Reader;
use super::{
    DALE_SUFFIX, Findings, JudgeItem, Particulars, Scenario, Section, Source, Span, dale_step, lint,
};
use crate::model::Capabilities;

pub(super) static DIALECT: Dialect = Dialect {
    name: "dale",
    capabilities: Capabilities {
        moves_equipment: false,
        can_recycle: true,
        pushes_changes: true,
        lists_members: true,
        acknowledges_writes: true,
        has_log: true,
        has_own_runner: true,
    },
    recognises: |source| source.name.ends_with(DALE_SUFFIX) && !Scenario::resembles_plc(source),
    parse,
};

const KEYS: [&str; 11] = [
    "$schema",
    "version",
    "id",
    "title",
    "description",
    "topology",
    "specs",
    "setup",
    "steps",
    "watch",
    "judge",
];

pub fn parse(source: Arc<Source>) -> Scenario {
    let id = source
        .name
        .strip_suffix(DALE_SUFFIX)
        .unwrap_or(&source.name);
    let nowhere = Span::default();
    let particulars = Particulars::Dale {
        topology: String::new(),
        topology_span: nowhere,
        steps_span: None,
        root_span: nowhere,
    };
    let mut scenario = Scenario::empty(Arc::clone(&source), id, &DIALECT, particulars);
    let mut reader = Reader {
        source: &source,
        findings: Findings::default(),
    };
    if let Some(root) = json::parse(&source, &mut reader.findings) {
        read(&mut reader, &root, &mut scenario);
    }
    scenario.findings = reader.findings;
    if !scenario.is_broken() {
        let warnings = lint::order_of_steps(&scenario);
        scenario.findings.extend(warnings);
    }
    scenario
}

fn read(reader: &mut Reader, root: &Node, scenario: &mut Scenario) {
    let Some(fields) = reader.object(root, "a scenario", &KEYS) else {
        return;
    };
    if let Some(version) = reader.required(fields, "version")
        && reader.source.slice(span(version)) != "1"
    {
        reader.error(
            version,
            "'version' must be the integer 1",
            "write \"version\": 1",
        );
    }
    reader.dale_id(fields, &scenario.id);
    reader.optional_text(fields, "$schema");
    let (topology, topology_span) = reader.required_text(fields, "topology").unwrap_or_default();
    let steps_span = fields.raw("steps").map(span);
    scenario.particulars = Particulars::Dale {
        topology,
        topology_span,
        steps_span,
        root_span: fields.span(),
    };
    scenario.title = reader.optional_text(fields, "title");
    scenario.description = reader.optional_text(fields, "description");
    scenario.specs = reader.texts(fields, "specs");
    for (key, section) in [("setup", Section::Setup), ("steps", Section::Steps)] {
        let nodes = reader.list(fields, key);
        scenario.steps.reserve_exact(nodes.len());
        for (index, node) in nodes.iter().enumerate() {
            scenario
                .steps
                .extend(dale_step::read(reader, node, section, index));
        }
    }
    scenario.watch = reader
        .list(fields, "watch")
        .iter()
        .filter_map(|n| dale_step::path(reader, n, "watch"))
        .collect();
    scenario.judge = reader
        .list(fields, "judge")
        .iter()
        .filter_map(|node| judge_item(reader, node))
        .collect();
}

fn judge_item(reader: &mut Reader, node: &Node) -> Option<JudgeItem> {
    let fields = reader.object(node, "a judge item", &["text", "spec"])?;
    let spec = reader.optional_text(fields, "spec");
    Some(JudgeItem {
        text: reader.required_text(fields, "text")?.0,
        spec,
    })
}
