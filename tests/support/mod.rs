//! A project in a folder of its own, the real binary, and hosts on free ports. The benchmarks use it too.

#![allow(
    dead_code,
    clippy::unwrap_used,
    reason = "each user needs only part of it, and a failure here is a failed test"
)]

mod terminal;

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

pub use terminal::Terminal;

pub const BINARY: &str = env!("CARGO_BIN_EXE_stepdeck");
pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

pub struct Project {
    folder: tempfile::TempDir,
    pub root: PathBuf,
}

pub struct Done {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Project {
    /// Its name is as odd as people's folders are.
    pub fn empty() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("Prüfstand #2 (100% 温度)");
        std::fs::create_dir(&root).unwrap();
        Self { folder, root }
    }

    pub fn of_samples() -> Self {
        let project = Self::empty();
        for entry in ["scenarios", "topologies"]
            .iter()
            .flat_map(|name| Path::new(REPOSITORY).join(name).read_dir().unwrap())
        {
            let path = entry.unwrap().path();
            project.write(
                path.strip_prefix(REPOSITORY).unwrap(),
                std::fs::read(&path).unwrap(),
            );
        }
        project
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.root.join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: impl AsRef<Path>) -> String {
        std::fs::read_to_string(self.root.join(name)).unwrap()
    }

    pub fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "{name} has no {old}");
        self.write(name, self.read(name).replace(old, new));
    }

    /// Writes a Dale scenario. `body` gives, or replaces, any keys.
    pub fn scenario(&self, id: &str, body: Value) {
        let mut file = json!({"version": 1, "id": id, "topology": "default"});
        file.as_object_mut()
            .unwrap()
            .extend(body.as_object().unwrap().clone());
        self.write(format!("scenarios/{id}.scenario.json"), format!("{file:#}"));
    }

    /// The files of a folder, in the order of their names.
    pub fn files(&self, folder: &str) -> Vec<PathBuf> {
        let mut files: Vec<_> = self
            .root
            .join(folder)
            .read_dir()
            .into_iter()
            .flatten()
            .map(|e| e.unwrap().path())
            .collect();
        files.sort();
        files
    }

    /// An environment with nothing of the user's in it.
    pub fn environment(&self) -> Vec<(String, String)> {
        let home = self.folder.path().join("home").display().to_string();
        let inherited =
            std::env::vars().filter(|(name, _)| ["PATH", "SystemRoot"].contains(&name.as_str()));
        inherited
            .chain([
                ("HOME".to_owned(), home),
                ("TERM".to_owned(), "xterm-256color".to_owned()),
            ])
            .collect()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(BINARY);
        command
            .args(shell_words::split(line).unwrap())
            .current_dir(&self.root)
            .env_clear()
            .envs(self.environment());
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn run(&self, line: &str) -> Done {
        Done::of(self.command(line).spawn().unwrap())
    }

    /// Starts `demo-host` with further flags.
    pub fn host(&self, flags: &str) -> Server {
        Server::start(
            self.command(&format!("demo-host --port 0 {flags}"))
                .stderr(Stdio::null()),
        )
    }
}

impl Done {
    pub fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self {
            code: output.status.code().unwrap_or(-1),
            out,
            err,
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.out.contains(text) || self.err.contains(text),
            "no {text:?} in:\n{}\n{}",
            self.out,
            self.err
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out)
            .unwrap_or_else(|error| panic!("{error}:\n{}\n{}", self.out, self.err))
    }
}

/// A process that prints its port as JSON, and is killed when this is dropped.
pub struct Server {
    child: Child,
    pub port: u16,
}

impl Server {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        Self {
            child,
            port: serde_json::from_str::<Value>(&line).unwrap()["port"]
                .as_u64()
                .unwrap() as u16,
        }
    }

    /// One request on a connection of its own. Gives the body.
    pub fn request(&self, line: &str) -> String {
        request(self.port, line)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

pub fn request(port: u16, line: &str) -> String {
    use std::io::{Read, Write};
    let (mut stream, mut reply) = (
        std::net::TcpStream::connect(("127.0.0.1", port)).unwrap(),
        String::new(),
    );
    stream
        .write_all(
            format!("{line} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 0\r\nConnection: close\r\n\r\n").as_bytes(),
        )
        .unwrap();
    stream.read_to_string(&mut reply).unwrap();
    reply.split_once("\r\n\r\n").unwrap().1.to_owned()
}

/// A port that is ours for as long as this lives, and that refuses every connection.
pub fn dead_port() -> (tokio::net::TcpSocket, u16) {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let port = socket.local_addr().unwrap().port();
    (socket, port)
}

#[track_caller]
pub fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::park_timeout(Duration::from_millis(2));
    }
}

pub fn signal(pid: u32, name: &str) {
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -{name} {pid}")])
            .status()
            .unwrap()
            .success()
    );
}
