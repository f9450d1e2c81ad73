//! Where two runs part: in the file, in the topology, in the commit, and member by member.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use serde_json::Value;
use similar::{Algorithm, DiffOp, DiffTag};

use crate::model::compare::same;
use crate::model::{Address, Graph, Ticks};
use crate::record::{Run, StepStatus};
use crate::scenario::Step;
use crate::text::{fit, list};

/// After this long the steps are aligned roughly, not minimally.
const ALIGNING: Duration = Duration::from_secs(1);

#[derive(Clone, Debug)]
pub struct Divergence {
    pub path: String,
    pub at: Ticks,
    pub before: String,
    pub after: String,
    pub watched: bool,
}

impl Divergence {
    pub fn sentence(&self) -> String {
        format!(
            "{} at {}: {} → {}",
            self.path, self.at, self.before, self.after
        )
    }
}

#[derive(Clone, Debug)]
pub struct Diff {
    /// What differs in the scenario, the topology and the commit.
    pub causes: Vec<String>,
    /// The steps that both have, and that ended differently.
    pub results: Vec<String>,
    /// In the order in which they first diverged.
    pub members: Vec<Divergence>,
}

impl Diff {
    pub fn between(before: &Run, after: &Run) -> Self {
        let canonical_summary = |run: &Run| {
            run.scenario
                .steps
                .iter()
                .map(Step::canonical_summary)
                .collect::<Vec<_>>()
        };
        let deadline = Some(Instant::now() + ALIGNING);
        let edits = similar::capture_diff_slices_deadline(
            Algorithm::Myers,
            &canonical_summary(before),
            &canonical_summary(after),
            deadline,
        );
        let kept = edits.iter().filter(|edit| edit.tag() == DiffTag::Equal);
        let pairs: Vec<(usize, usize)> = kept
            .flat_map(|edit| edit.old_range().zip(edit.new_range()))
            .collect();
        Self {
            causes: [
                in_scenario(before, after, &edits),
                in_setting(before, after),
            ]
            .concat(),
            results: pairs
                .iter()
                .filter_map(|&(old, new)| in_result((before, old), (after, new)))
                .collect(),
            members: divergences([before, after], reach([before, after], &pairs)),
        }
    }

    /// The first difference in what happened, if there is one.
    pub fn first(&self) -> Option<String> {
        self.members
            .first()
            .map(Divergence::sentence)
            .or_else(|| self.results.first().cloned())
    }
}

fn in_scenario(before: &Run, after: &Run, edits: &[DiffOp]) -> Vec<String> {
    let line = |sign: char, step: &Step| {
        format!("{sign} {}: {}", step.name(), fit(&step.summary(false), 200))
    };
    let mut found = Vec::new();
    for edit in edits.iter().filter(|edit| edit.tag() != DiffTag::Equal) {
        found.extend(
            before.scenario.steps[edit.old_range()]
                .iter()
                .map(|step| line('-', step)),
        );
        found.extend(
            after.scenario.steps[edit.new_range()]
                .iter()
                .map(|step| line('+', step)),
        );
    }
    if found.is_empty() && before.header.file_hash != after.header.file_hash {
        found.push("the file changed, but none of its steps".to_owned());
    }
    found
}

fn in_setting(before: &Run, after: &Run) -> Vec<String> {
    let changed = |what: &str, read: &dyn Fn(&Run) -> Option<String>| {
        let [old, new] = [before, after].map(|run| read(run).unwrap_or_else(|| "none".to_owned()));
        (old != new).then(|| format!("{what}: {old} → {new}"))
    };
    let word = |test: fn(&Run) -> bool, yes: &'static str, no: &'static str| {
        move |run: &Run| Some(if test(run) { yes } else { no }.to_owned())
    };
    let mut found = Vec::from_iter(changed("topology", &|run| run.header.host.topology.clone()));
    type Parts = fn(&Graph) -> BTreeSet<String>;
    let parts: [(&str, Parts); 3] = [
        ("blocks", |graph| {
            graph
                .blocks
                .iter()
                .map(|block| block.name.clone())
                .collect()
        }),
        ("links", |graph| {
            graph
                .links
                .iter()
                .map(|(from, to)| format!("{from} → {to}"))
                .collect()
        }),
        ("members", |graph| {
            graph
                .members()
                .map(|(_, member)| member.path.clone())
                .collect()
        }),
    ];
    for (what, of) in parts {
        let (old, new) = (of(&before.graph), of(&after.graph));
        for (verb, only) in [
            ("removed", old.difference(&new)),
            ("added", new.difference(&old)),
        ] {
            let only: Vec<&String> = only.collect();
            found.extend((!only.is_empty()).then(|| format!("{what} {verb}: {}", list(&only, 6))));
        }
    }
    if before.header.topology_hash.is_some() && after.header.topology_hash.is_some() {
        found.extend(changed("topology file", &|run| {
            run.header.topology_hash.as_deref().map(short)
        }));
    }
    found.extend(changed("commit", &|run| {
        run.header.commit.as_deref().map(short)
    }));
    found.extend(changed(
        "clock",
        &word(|run| run.header.host.stepped, "stepped", "real"),
    ));
    found.extend(changed(
        "host",
        &word(|run| run.header.host.demo, "demo", "real"),
    ));
    found.extend(changed(
        "changed by hand",
        &word(Run::is_changed_by_hand, "yes", "no"),
    ));
    found
}

fn short(hash: &str) -> String {
    hash.chars().take(10).collect()
}

fn in_result((before, old): (&Run, usize), (after, new): (&Run, usize)) -> Option<String> {
    let (was, is, name) = (
        before.step_status(old),
        after.step_status(new),
        after.scenario.steps[new].name(),
    );
    let ended = |status| matches!(status, StepStatus::Ok | StepStatus::Failed);
    match before.virtual_elapsed(old).zip(after.virtual_elapsed(new)) {
        _ if !ended(was) || !ended(is) => None,
        _ if was != is => Some(format!("{name}: {} → {}", was.word(), is.word())),
        Some((took, takes)) if took != takes => Some(format!("{name} took {took} → {takes}")),
        _ => None,
    }
}

/// How far each run is compared. One that went further is cut where the other stopped, at the step that both have.
fn reach(runs: [&Run; 2], pairs: &[(usize, usize)]) -> [usize; 2] {
    let cut = |run: &Run, other: &Run, twin: &dyn Fn(usize) -> Option<usize>| {
        let stop = other
            .last_begun()
            .filter(|last| last + 1 < other.attempts.len());
        let attempt = stop
            .and_then(twin)
            .and_then(|step| run.attempt(step))
            .filter(|a| a.outcome.is_some());
        attempt.map_or(run.end_frame(), |attempt| attempt.last_frame)
    };
    [
        cut(runs[0], runs[1], &|step| {
            pairs.iter().find(|pair| pair.1 == step).map(|pair| pair.0)
        }),
        cut(runs[1], runs[0], &|step| {
            pairs.iter().find(|pair| pair.0 == step).map(|pair| pair.1)
        }),
    ]
}

type Changes = [(Ticks, Value)];

/// The members that differ, looking at each run as far as the frame that `reach` gives for it.
pub fn divergences([before, after]: [&Run; 2], reach: [usize; 2]) -> Vec<Divergence> {
    let marks = |run: &Run, end: usize| {
        run.timeline
            .frames()
            .iter()
            .take(end + 1)
            .map(|f| f.at)
            .collect::<BTreeSet<_>>()
    };
    let shared: BTreeSet<Ticks> = &marks(before, reach[0]) & &marks(after, reach[1]);
    let stepped = before.header.host.stepped && after.header.host.stepped;
    let mut found = Vec::new();
    for (id, member) in after.graph.members() {
        let (Ok(old), new) = (before.graph.find(&member.path), Address::from(id)) else {
            continue;
        };
        let then = before.timeline.history(&before.graph, &old, reach[0]);
        let now = after.timeline.history(&after.graph, &new, reach[1]);
        let parting = if stepped {
            part_in_time(&then, &now, &shared)
        } else {
            part_in_order(&then, &now)
        };
        let Some((at, values)) = parting else {
            continue;
        };
        let reader = after.graph.reader(&new);
        let read = |show: &dyn Fn(&Value) -> String| {
            values.map(|value| value.map_or("no value".to_owned(), show))
        };
        let shown = Some(read(&|value| reader.show(value))).filter(|[a, b]| a != b);
        let [was, is] = shown
            .unwrap_or_else(|| read(&|value| reader.exact(value)))
            .map(|text| fit(&text, 200));
        // Within one instant, the order of the host's events hints at cause and effect.
        let order = [(after, &new), (before, &old)]
            .into_iter()
            .find_map(|(run, address)| {
                let point = run
                    .timeline
                    .points(address.member, run.timeline.frame_at(at))
                    .last()?;
                let earlier = run.timeline.frames().partition_point(|frame| frame.at < at);
                Some((point.frame().checked_sub(earlier)?, point.order))
            });
        let watched = after.watched().iter().any(|address| address.member == id);
        found.push((
            order,
            Divergence {
                path: member.path.clone(),
                at,
                before: was,
                after: is,
                watched,
            },
        ));
    }
    found.sort_by_key(|(order, divergence)| (divergence.at, *order));
    found
        .into_iter()
        .map(|(_, divergence)| divergence)
        .collect()
}

/// Compares only at the instants that both runs recorded, since other steps cut time at other marks.
fn part_in_time<'a>(
    a: &'a Changes,
    b: &'a Changes,
    shared: &BTreeSet<Ticks>,
) -> Option<(Ticks, [Option<&'a Value>; 2])> {
    let value_at = |changes: &'a Changes, at| {
        changes[..changes.partition_point(|c| c.0 <= at)]
            .last()
            .map(|c| &c.1)
    };
    let first_in = |changes: &'a Changes| {
        let marks = changes
            .iter()
            .filter_map(|(at, _)| shared.range(at..).next().copied());
        marks
            .map(|at| (at, [value_at(a, at), value_at(b, at)]))
            .find(|(_, values)| match values {
                [Some(a), Some(b)] => !same(a, b),
                [a, b] => a.is_some() != b.is_some(),
            })
    };
    first_in(a)
        .into_iter()
        .chain(first_in(b))
        .min_by_key(|(at, _)| *at)
}

/// On a real clock no two runs share their instants, so only the order of values is compared.
fn part_in_order<'a>(a: &'a Changes, b: &'a Changes) -> Option<(Ticks, [Option<&'a Value>; 2])> {
    let alike = a
        .iter()
        .zip(b)
        .take_while(|(a, b)| same(&a.1, &b.1))
        .count();
    let at = b.get(alike).or(a.get(alike))?.0;
    let value = |changes: &'a Changes| {
        changes
            .get(alike)
            .or(changes.last())
            .map(|change| &change.1)
    };
    Some((at, [Some(value(a)?), Some(value(b)?)]))
}
