//! A plain HTTP server whose every answer a test decides.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

#[derive(Clone, Debug)]
pub struct Request {
    /// The method and the target.
    pub line: String,
    pub head: String,
    pub body: String,
}

impl Request {
    pub fn read(stream: impl Read) -> Option<Self> {
        let (mut reader, mut head) = (BufReader::new(stream), String::new());
        while !head.ends_with("\r\n\r\n") {
            reader.read_line(&mut head).ok().filter(|read| *read > 0)?;
        }
        let length = head
            .to_lowercase()
            .lines()
            .find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        let mut body = String::new();
        reader
            .take(length.unwrap_or(0))
            .read_to_string(&mut body)
            .ok()?;
        Some(Self {
            line: head.split(" HTTP/").next()?.to_owned(),
            head,
            body,
        })
    }
}

pub struct Mock {
    pub port: u16,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Mock {
    /// Each connection carries one request. The handler is told how many came before it.
    pub fn start(handler: impl Fn(usize, &Request, TcpStream) + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (mock, handler) = (
            Self {
                port: listener.local_addr().unwrap().port(),
                requests: Arc::default(),
            },
            Arc::new(handler),
        );
        let requests = Arc::downgrade(&mock.requests);
        std::thread::spawn(move || {
            for (stream, requests) in listener
                .incoming()
                .flatten()
                .map_while(|stream| Some((stream, requests.upgrade()?)))
            {
                let handler = Arc::clone(&handler);
                std::thread::spawn(move || {
                    let request = Request::read(&stream)?;
                    let number = requests
                        .lock()
                        .map(|mut all| (all.len(), all.push(request.clone())))
                        .ok()?
                        .0;
                    drop(requests);
                    stream
                        .set_nodelay(true)
                        .ok()
                        .map(|()| handler(number, &request, stream))
                });
            }
        });
        mock
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

impl Drop for Mock {
    /// One last connection ends the listener's thread.
    fn drop(&mut self) {
        self.requests = Arc::default();
        let _ = TcpStream::connect(("127.0.0.1", self.port));
    }
}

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
