//! A plain HTTP server whose every answer a test decides.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

#[derive(Clone, Debug)]
pub struct Request {
    /// The method and the target, such as `GET /hub`.
    pub line: String,
    /// The first line and the headers, as they were sent.
    pub head: String,
    pub body: String,
}

impl Request {
    /// `None` if the connection ends before the head does.
    pub fn read(stream: impl Read) -> Option<Self> {
        let mut reader = BufReader::new(stream);

        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            if reader.read_line(&mut head).ok()? == 0 {
                return None;
            }
        }

        let mut body = String::new();
        let length = content_length(&head).unwrap_or(0);
        reader.take(length).read_to_string(&mut body).ok()?;

        let line = head.split(" HTTP/").next()?.to_owned();
        Some(Self { line, head, body })
    }
}

fn content_length(head: &str) -> Option<u64> {
    head.to_lowercase()
        .lines()
        .find_map(|line| line.strip_prefix("content-length: ")?.parse().ok())
}

/// Listens on a free port until it is dropped.
pub struct Mock {
    pub port: u16,
    shared: Arc<Shared>,
}

/// What the test and the server's threads both see.
#[derive(Default)]
struct Shared {
    requests: Mutex<Vec<Request>>,
    is_dropped: AtomicBool,
}

impl Shared {
    /// Notes a request, and gives the number of those that came before it.
    fn note(&self, request: &Request) -> usize {
        let mut requests = self.requests.lock().unwrap();
        requests.push(request.clone());
        requests.len() - 1
    }
}

impl Mock {
    /// Each connection carries one request, and has a thread of its own. The handler is told how
    /// many requests came before this one.
    pub fn start(handler: impl Fn(usize, &Request, TcpStream) + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let port = listener.local_addr().unwrap().port();

        let shared = Arc::new(Shared::default());
        thread::spawn({
            let shared = Arc::clone(&shared);
            move || listen(&listener, &shared, &Arc::new(handler))
        });

        Self { port, shared }
    }

    /// Every request so far, in the order in which they came.
    pub fn requests(&self) -> Vec<Request> {
        self.shared.requests.lock().unwrap().clone()
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        self.shared.is_dropped.store(true, Ordering::SeqCst);

        // The listener's thread is waiting for a connection, so one last one lets it end.
        let _ = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port));
    }
}

fn listen(
    listener: &TcpListener,
    shared: &Arc<Shared>,
    handler: &Arc<impl Fn(usize, &Request, TcpStream) + Send + Sync + 'static>,
) {
    for stream in listener.incoming().flatten() {
        if shared.is_dropped.load(Ordering::SeqCst) {
            return;
        }

        let shared = Arc::clone(shared);
        let handler = Arc::clone(handler);
        thread::spawn(move || {
            let Some(request) = Request::read(&stream) else {
                return;
            };

            let number = shared.note(&request);
            if stream.set_nodelay(true).is_ok() {
                handler(number, &request, stream);
            }
        });
    }
}

/// Every answer names a location, so that any status of a redirect makes a whole one.
pub fn answer(stream: impl Write, status: u16, body: &str) {
    answer_with(stream, status, "Location: /elsewhere", body);
}

/// `header` is one line, as `Name: value`.
pub fn answer_with(mut stream: impl Write, status: u16, header: &str, body: &str) {
    let head = format!(
        "HTTP/1.1 {status} X\r\nContent-Length: {}\r\n{header}\r\nConnection: close",
        body.len()
    );
    let _ = stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes());
}

/// Says nothing until the client gives up.
pub fn stall(mut stream: TcpStream) {
    let _ = stream.read(&mut [0]);
}
