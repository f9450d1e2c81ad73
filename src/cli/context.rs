//! The flags that every verb takes, and the project and hosts that they lead to.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::output::{Exit, Outcome, Output, usage};
use crate::demo::{self, Demo};
use crate::session::Hosts;
use crate::target::Url;
use crate::target::devhost::{Configuration, DevHost};
use crate::target::gateway::{Access, Gateway};
use crate::workspace::Workspace;
use crate::workspace::{Project, Settings, user_state};

pub const DEFAULT_PORT: u16 = 5000;
const DEFAULT_GATEWAY: &str = "http://localhost:8088/system/webdev";

#[derive(clap::Args)]
#[command(next_help_heading = "Project and hosts")]
pub struct Shared {
    /// The scenarios directory [default: ./scenarios, else ./testing/scenarios]
    #[arg(long, global = true)]
    dir: Option<PathBuf>,
    /// The DevHost's port on this machine. Repeat it to spread a suite over several [default: 5000]
    #[arg(long, global = true, value_name = "N")]
    pub port: Vec<u16>,
    /// The DevHost's URL, instead of a port
    #[arg(long, global = true, conflicts_with = "port")]
    url: Option<String>,
    /// The Ignition gateway, as http://HOST:8088/system/webdev/PROJECT
    #[arg(long, global = true, value_name = "URL")]
    pub gateway: Option<String>,
    /// A PEM file with the authority that signed the gateway's certificate
    #[arg(long, global = true, value_name = "FILE")]
    gateway_ca: Option<PathBuf>,
    /// How long one request to the gateway may take [default: 10]
    #[arg(long, global = true, value_name = "SECONDS")]
    gateway_timeout: Option<f64>,
    /// How long a tag of the initial state may take to read back [default: 2]
    #[arg(long, global = true, value_name = "SECONDS")]
    verify_timeout: Option<f64>,
    /// Use the built-in hosts, and the sample project where there is no scenarios directory
    #[arg(long, global = true, conflicts_with_all = ["port", "url", "gateway"])]
    pub demo: bool,
    /// Accepted and ignored, as `dale scenario` does
    #[arg(long = "project", global = true, hide = true, value_name = "FILE")]
    _project: Option<PathBuf>,
}

pub struct Context {
    pub flags: Shared,
    pub settings: Settings,
    pub workspace: Arc<Workspace>,
    pub output: Output,
    demo: OnceCell<Demo>,
}

impl Context {
    pub fn new(flags: Shared, output: Output) -> Outcome<Self> {
        if flags.demo && (!flags.port.is_empty() || flags.url.is_some() || flags.gateway.is_some())
        {
            return Err(usage(
                "--demo brings its own hosts. Leave out --port, --url and --gateway",
            ));
        }
        let given = Settings {
            dir: flags.dir.clone(),
            port: flags.port.first().copied(),
            url: flags.url.clone(),
            gateway: flags.gateway.clone(),
            gateway_ca: flags.gateway_ca.clone(),
            gateway_timeout: flags.gateway_timeout,
            verify_timeout: flags.verify_timeout,
            ..Settings::default()
        };
        let settings = given.complete().map_err(usage)?;
        let mut project = Project::locate(settings.dir.as_deref());
        if flags.demo && settings.dir.is_none() && !project.scenarios.exists() {
            let root = user_state().unwrap_or_else(std::env::temp_dir).join("demo");
            let unwritable = |error| {
                Exit::Unknown.because(format!(
                    "the samples cannot be put in {}: {error}",
                    root.display()
                ))
            };
            demo::unpack_samples(&root).map_err(unwritable)?;
            project = Project::locate(Some(&root.join("scenarios")));
        }
        let mut workspace = Workspace::new(project);
        workspace.keep_runs = settings.keep_runs.unwrap_or(workspace.keep_runs).max(1);
        workspace.verify_timeout =
            seconds("verify-timeout", settings.verify_timeout)?.unwrap_or(workspace.verify_timeout);
        workspace.by.clone_from(&settings.by);
        Ok(Self {
            flags,
            settings,
            workspace: Arc::new(workspace),
            output,
            demo: OnceCell::new(),
        })
    }

    pub fn project(&self) -> &Project {
        &self.workspace.project
    }

    /// Nothing is contacted yet. With `--demo`, this starts the demo hosts.
    pub fn hosts(&self) -> Outcome<Hosts> {
        let (settings, demo) = (&self.settings, self.demo()?);
        let local = |port: &u16| format!("http://127.0.0.1:{port}");
        let mut urls: Vec<String> = match (demo, &settings.url, &self.flags.port[..]) {
            (Some(demo), ..) => vec![demo.url()],
            (None, Some(url), _) => vec![url.clone()],
            (None, None, []) => vec![local(&settings.port.unwrap_or(DEFAULT_PORT))],
            (None, None, ports) => ports.iter().map(local).collect(),
        };
        let mut seen = std::collections::HashSet::new();
        urls.retain(|url| seen.insert(url.clone()));
        let dev = urls
            .iter()
            .map(|url| DevHost::new(parse_url("url", url, &["http"])?).map_err(usage));
        let named = demo
            .map(Demo::gateway_url)
            .or_else(|| settings.gateway.clone());
        let secret = |name: &str| {
            std::env::var(format!("STEPDECK_GATEWAY_{name}"))
                .ok()
                .filter(|v| !v.is_empty() && demo.is_none())
        };
        let access = Access {
            url: parse_url(
                "gateway",
                named.as_deref().unwrap_or(DEFAULT_GATEWAY),
                &["http", "https"],
            )?,
            is_default: named.is_none(),
            timeout: seconds("gateway-timeout", settings.gateway_timeout)?
                .unwrap_or(Duration::from_secs(10)),
            authority: settings.gateway_ca.clone(),
            login: secret("USER").map(|user| (user, secret("PASSWORD").unwrap_or_default())),
            header: secret("HEADER"),
        };
        Ok(Hosts {
            dev: dev.collect::<Outcome<_>>()?,
            gateway: Gateway::new(access).map_err(usage)?,
            private: demo.is_some(),
        })
    }

    /// The running DevHost's configuration.
    pub fn live_configuration(&self) -> Outcome<Configuration> {
        let host = self.hosts()?.dev.swap_remove(0);
        let fetch = async {
            host.greet().await?;
            host.configuration().await
        };
        block_on(fetch)?.map_err(|fault| Exit::Unknown.because(fault))
    }

    fn demo(&self) -> Outcome<Option<&Demo>> {
        if self.flags.demo && self.demo.get().is_none() {
            let started = Demo::start(
                0,
                demo::Options::new(
                    self.project().scenarios.clone(),
                    self.project().topologies(),
                ),
            );
            let _ = self.demo.set(started.map_err(|error| {
                Exit::Unknown.because(format!("the demo cannot start: {error}"))
            })?);
        }
        Ok(self.demo.get())
    }
}

pub fn block_on<T>(work: impl Future<Output = T>) -> Outcome<T> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(|e| Exit::Unknown.because(e))?;
    let done = runtime.block_on(work);
    // A name lookup that hangs must not hold up the exit.
    runtime.shutdown_background();
    Ok(done)
}

pub fn seconds(name: &str, given: Option<f64>) -> Outcome<Option<Duration>> {
    let wrong = |seconds| {
        usage(format!(
            "--{name} must be a number of seconds from 0 to 1e9, not {seconds}"
        ))
    };
    given
        .map(|s| {
            Duration::try_from_secs_f64(s)
                .ok()
                .filter(|_| s <= 1e9)
                .ok_or_else(|| wrong(s))
        })
        .transpose()
}

/// The configurations in files, and in the JSON files of folders.
pub fn read_configurations(paths: &[PathBuf]) -> Outcome<Vec<Configuration>> {
    let read = |path: &Path| {
        let bytes = std::fs::read(path)
            .map_err(|error| usage(format!("{} cannot be read: {error}", path.display())))?;
        Configuration::parse(&encoding_rs::UTF_8.decode(&bytes).0).map_err(|error| {
            let path = path.display();
            usage(format!("{path} is not a host's configuration: {error}. Export one with `dale dev --export-config`"))
        })
    };
    let mut found = Vec::new();
    for path in paths {
        let inside = std::fs::read_dir(path)
            .map(|entries| entries.flatten().map(|entry| entry.path()).collect());
        let mut files: Vec<PathBuf> = inside.unwrap_or_else(|_| vec![path.clone()]);
        files.retain(|file| {
            file == path
                || file
                    .extension()
                    .is_some_and(|end| end.eq_ignore_ascii_case("json"))
        });
        files.sort();
        if files.is_empty() {
            return Err(usage(format!(
                "{} holds no *.json configuration",
                path.display()
            )));
        }
        found.extend(
            files
                .iter()
                .map(|file| read(file))
                .collect::<Outcome<Vec<_>>>()?,
        );
    }
    Ok(found)
}

/// The URL itself stays out of every message, since it may hold a password.
fn parse_url(flag: &str, text: &str, schemes: &[&str]) -> Outcome<Url> {
    match Url::parse(text) {
        Ok(url) if !url.username().is_empty() || url.password().is_some() => Err(usage(format!(
            "--{flag} must not hold credentials. A gateway's go in STEPDECK_GATEWAY_USER and STEPDECK_GATEWAY_PASSWORD"
        ))),
        Ok(url)
            if schemes.contains(&url.scheme())
                && url.query().is_none()
                && url.fragment().is_none() =>
        {
            Ok(url)
        }
        _ => Err(usage(format!(
            "--{flag} must be a URL like {}://HOST:PORT, with no ? or #",
            schemes.join(":// or ")
        ))),
    }
}
