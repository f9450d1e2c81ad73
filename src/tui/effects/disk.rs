//! The effects that read and write files, one after the other on a thread of their own.

use std::collections::VecDeque;
use std::io::Write;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Instant;

use atomic_write_file::AtomicWriteFile;

use crate::analysis::Diff;
use crate::author::{Addition, insert};
use crate::model::Graph;
use crate::report::ReportSet;
use crate::review::Verdict;
use crate::scenario::{Scenario, Source};
use crate::tui::message::{Effect, Message, Subject};
use crate::tui::state::Survey;
use crate::tui::theme::Tone;
use crate::workspace::Library;
use crate::workspace::Workspace;

pub struct Disk {
    effects: Sender<Effect>,
    /// Closes when the thread ends.
    ended: Receiver<()>,
}

impl Disk {
    pub fn start(
        workspace: &Arc<Workspace>,
        is_demo: bool,
        messages: &Sender<Message>,
        first: impl FnOnce() + Send + 'static,
    ) -> Self {
        let ((effects, inbox), (running, ended)) = (channel(), channel());
        let clerk = Clerk {
            workspace: Arc::clone(workspace),
            is_demo,
            messages: messages.clone(),
        };
        std::thread::spawn(move || {
            let (_running, mut waiting): (Sender<()>, _) = (running, VecDeque::new());
            first();
            while let Some(effect) = waiting.pop_front().or_else(|| inbox.recv().ok()) {
                waiting.extend(inbox.try_iter());
                // Only the last of several loads or surveys is still wanted.
                let is_same_kind = |later: &Effect| {
                    std::mem::discriminant(later) == std::mem::discriminant(&effect)
                };
                if !(matches!(effect, Effect::Load { .. } | Effect::Survey(_))
                    && waiting.iter().any(is_same_kind))
                {
                    clerk.perform(effect);
                }
            }
        });
        Self { effects, ended }
    }

    pub fn ask(&self, effect: Effect) {
        let _ = self.effects.send(effect);
    }

    pub fn finish(self, deadline: Instant) {
        drop(self.effects);
        let _ = self
            .ended
            .recv_timeout(deadline.saturating_duration_since(Instant::now()));
    }
}

struct Clerk {
    workspace: Arc<Workspace>,
    is_demo: bool,
    messages: Sender<Message>,
}

impl Clerk {
    fn tell(&self, message: Message) {
        let _ = self.messages.send(message);
    }

    fn perform(&self, effect: Effect) {
        let workspace = &*self.workspace;
        match effect {
            Effect::Survey(library) => self.tell(Message::Survey(self.survey(&library))),
            Effect::Load { scenario, with_run } => {
                let id = scenario.id.clone();
                let known = scenario
                    .topology()
                    .and_then(|topology| workspace.configuration(topology, self.is_demo));
                let run = with_run.then(|| workspace.latest(&id)).flatten();
                self.tell(Message::Loaded {
                    id: id.clone(),
                    marks: workspace.marks(&id),
                    run: run.map(Arc::new),
                    graph: known.map(|known| known.graph),
                });
                self.perform(Effect::LoadCurrent(scenario));
            }
            Effect::LoadCurrent(scenario) => {
                let current = workspace.assessor().current(&scenario);
                self.tell(Message::Current(scenario.id.clone(), current));
            }
            Effect::Remember(id, marks) => workspace.remember_marks(&id, &marks),
            Effect::Save(run, item, draft) => {
                let folder = workspace.reviews.folder.display();
                let save = |verdict| {
                    workspace
                        .reviews
                        .save(&verdict)
                        .map_err(|error| format!("{folder} cannot be written: {error}"))
                };
                let saved = Verdict::new(&run, &item, draft)
                    .map_err(|error| error.to_string())
                    .and_then(save);
                self.perform(Effect::LoadCurrent(Arc::clone(&run.scenario)));
                self.tell(Message::Saved(saved));
            }
            Effect::Export {
                subject,
                format,
                copy,
            } => {
                let saved = self
                    .book(subject)
                    .save(format, &workspace.project.results());
                self.tell(match saved {
                    Ok((path, text)) if copy => Message::Copyable(path, text),
                    Ok((path, _)) => {
                        Message::Notice(Tone::Good, format!("exported to {}", path.display()))
                    }
                    Err(why) => Message::Notice(
                        Tone::Bad,
                        format!("the report could not be written: {why}"),
                    ),
                });
            }
            Effect::Compare(run) => {
                let compared = workspace.baseline(&run).map(|baseline| {
                    let diff = Diff::between(&baseline.run, &run);
                    (Box::new(baseline), diff)
                });
                self.tell(Message::Compared(
                    compared.map_err(|error| error.to_string()),
                ));
            }
            Effect::Insert {
                scenario,
                graph,
                after,
                addition,
            } => {
                self.tell(Message::Inserted(
                    self.insert(&scenario, &graph, after, &addition),
                ));
            }
            _ => {}
        }
    }

    fn survey(&self, library: &Library) -> Survey {
        let (workspace, mut survey) = (&*self.workspace, Survey::default());
        let used = library
            .scenarios
            .iter()
            .filter_map(|scenario| scenario.topology());
        let topologies: std::collections::BTreeSet<&str> = used
            .chain(library.topology_files().iter().map(|file| &*file.id))
            .collect();
        for topology in topologies {
            survey.graphs.extend(
                workspace
                    .configuration(topology, self.is_demo)
                    .map(|known| (topology.to_owned(), known.graph)),
            );
        }
        let assessor = workspace.assessor();
        let with_runs = workspace.store.scenarios();
        for scenario in &library.scenarios {
            let graph = scenario
                .topology()
                .and_then(|topology| survey.graphs.get(topology));
            let findings = workspace.findings(scenario, graph.map(|graph| &**graph), library);
            survey.findings.extend(
                findings
                    .iter()
                    .next()
                    .is_some()
                    .then(|| (Survey::key(scenario), findings.clone())),
            );
            let standing = with_runs
                .contains(&scenario.id)
                .then(|| assessor.standing(scenario))
                .flatten();
            survey
                .standings
                .extend(standing.map(|standing| (scenario.id.clone(), standing)));
        }
        survey
    }

    fn book(&self, subject: Subject) -> ReportSet {
        let workspace = &self.workspace;
        match subject {
            Subject::Run(run) => ReportSet::of(workspace.report(run)),
            Subject::Project(library) => {
                let scenarios = library.scenarios.iter();
                let runs = scenarios.filter_map(|scenario| workspace.latest(&scenario.id));
                workspace.assessor().project_book(runs.collect(), &library)
            }
        }
    }

    fn insert(
        &self,
        scenario: &Scenario,
        graph: &Graph,
        after: Option<usize>,
        addition: &Addition,
    ) -> Result<Arc<Scenario>, String> {
        let failed = |error| format!("{} cannot be edited: {error}", scenario.source.name);
        let path = self
            .workspace
            .project
            .file(scenario)
            .canonicalize()
            .map_err(failed)?;
        let bytes = insert(
            &std::fs::read(&path).map_err(failed)?,
            scenario,
            graph,
            after,
            addition,
        )
        .map_err(|error| error.to_string())?;
        let mut file = AtomicWriteFile::open(&path).map_err(failed)?;
        file.write_all(&bytes)
            .and_then(|()| file.commit())
            .map_err(failed)?;
        Ok(Arc::new(Scenario::parse(Source::decode(
            &scenario.source.name,
            &bytes,
        ))))
    }
}
