//! What the unit tests share: a seeded configuration, and a project with demo hosts of its own.

use std::sync::Arc;
use std::time::Duration;

use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::demo::{Demo, Options, unpack_samples};
use crate::record::Run;
use crate::scenario::{Scenario, Source};
use crate::session::{Hosts, Job, Session, Stop};
use crate::target::devhost::{DevHost, StartOptions};
use crate::target::gateway::{Access, Gateway};
use crate::workspace::Project;
use crate::workspace::Workspace;

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(0x57e9_dec4),
        failure_persistence: None,
        ..Config::default()
    }
}

pub fn block_on<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap()
        .block_on(work)
}

/// The text of a Dale scenario with the id `t`. `body` gives, or replaces, any keys.
pub fn dale(body: Value) -> String {
    let mut file = json!({"version": 1, "id": "t", "topology": "default"});
    file.as_object_mut()
        .unwrap()
        .extend(body.as_object().unwrap().clone());
    format!("{file:#}")
}

pub fn parse(text: &str) -> Scenario {
    Scenario::parse(Source::decode("t.scenario.json", text.as_bytes()))
}

/// The sample project in a folder of its own, with demo hosts on a free port.
pub struct Lab {
    pub folder: tempfile::TempDir,
    pub workspace: Arc<Workspace>,
    pub hosts: Hosts,
    pub demo: Option<Demo>,
    pub options: Options,
}

impl Lab {
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    /// The blocks' seconds are short, so that tests do not wait long for them.
    pub fn on_real_clock() -> Self {
        Self::with(|options| (options.stepped, options.tick) = (false, Duration::from_millis(10)))
    }

    fn with(adjust: impl FnOnce(&mut Options)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        unpack_samples(folder.path()).unwrap();
        let project = Project::locate(Some(&folder.path().join("scenarios")));
        let mut options = Options::new(project.scenarios.clone(), project.topologies());
        adjust(&mut options);
        let demo = Demo::start(0, options.clone()).unwrap();
        let (url, timeout) = (demo.gateway_url().parse().unwrap(), Duration::from_secs(10));
        let gateway = Gateway::new(Access {
            url,
            is_default: false,
            timeout,
            authority: None,
            login: None,
            header: None,
        });
        let hosts = Hosts {
            dev: vec![DevHost::new(demo.url().parse().unwrap()).unwrap()],
            gateway: gateway.unwrap(),
            private: true,
        };
        Self {
            folder,
            workspace: Arc::new(Workspace::new(project)),
            hosts,
            demo: Some(demo),
            options,
        }
    }

    pub fn path(&self, name: &str) -> std::path::PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "{name} has no {old}");
        self.write(name, &self.read(name).replace(old, new));
    }

    /// Raises the temperature at which the fan starts, so that `grid-limit` fails.
    pub fn break_the_cooling(&self) {
        self.edit(
            "topologies/site.topology.json",
            r#""StartAbove": 30"#,
            r#""StartAbove": 50"#,
        );
    }

    pub fn job(&self, scenario: Scenario) -> Job {
        let host = self.hosts.of(&scenario);
        Job {
            scenario: Arc::new(scenario),
            host,
            options: StartOptions::default(),
            by_host: false,
            timeout: None,
            pins: Vec::new(),
        }
    }

    pub fn sample(&self, id: &str) -> Job {
        self.job(self.workspace.project.load(id).unwrap())
    }

    pub fn run(&self, job: Job) -> Run {
        let mut lease = self.hosts.lease(&job.host);
        block_on(Session::straight(job, Stop::default()).play(
            &self.workspace,
            &mut lease,
            &mut |_| {},
        ))
    }

    pub fn run_dale(&self, body: Value) -> Run {
        self.run(self.job(parse(&dale(body))))
    }
}
