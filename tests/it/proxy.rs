//! Stands between stepdeck and a demo host, and lets a test step in.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpStream};

use serde_json::Value;

use crate::mock::{Mock, Request, answer};

pub const STATUS: &str = "GET /api/control/status";
pub const HUB: &str = "GET /hub";

/// `step_in` gives the status and the body of its own answer, or `None` to pass the request on.
pub fn proxy(
    host: u16,
    step_in: impl Fn(&Request) -> Option<(u16, String)> + Send + Sync + 'static,
) -> Mock {
    Mock::start(move |_, asked, client| match step_in(asked) {
        Some((status, body)) => answer(client, status, &body),
        None => relay(forward(host, asked), client),
    })
}

/// A proxy that edits the host's JSON answers. `edit` is given the request's line.
pub fn editing(host: u16, edit: impl Fn(&str, &mut Value) + Send + Sync + 'static) -> Mock {
    proxy(host, move |asked| {
        if !asked.line.starts_with("GET /api/") {
            return None;
        }

        let (status, body) = ask(host, asked);
        let Ok(mut json) = serde_json::from_str(&body) else {
            return Some((status, body));
        };
        edit(&asked.line, &mut json);
        Some((status, json.to_string()))
    })
}

/// Sends a request on to the host, and gives the connection on which its answer comes.
pub fn forward(host: u16, asked: &Request) -> TcpStream {
    // A mock takes one request a connection, so the client must be told not to send another. Only
    // the hub's connection stays open.
    let closing = if asked.line == HUB {
        ""
    } else {
        "Connection: close\r\n"
    };
    let request = format!("{}\r\n{closing}\r\n{}", asked.head.trim_end(), asked.body);

    let mut upstream = TcpStream::connect((Ipv4Addr::LOCALHOST, host)).unwrap();
    upstream.set_nodelay(true).unwrap();
    upstream.write_all(request.as_bytes()).unwrap();
    upstream
}

/// The host's own answer.
pub fn ask(host: u16, asked: &Request) -> (u16, String) {
    let mut reply = String::new();
    forward(host, asked).read_to_string(&mut reply).unwrap();

    let (head, body) = reply.split_once("\r\n\r\n").unwrap();
    let status = head.split(' ').nth(1).unwrap().parse().unwrap();
    (status, body.to_owned())
}

/// Copies both ways until either side closes.
pub fn relay(host: TcpStream, client: TcpStream) {
    relay_up_to(u64::MAX, host, client);
}

/// The same, but it closes once the client has sent `most_bytes` after its request.
pub fn relay_up_to(most_bytes: u64, mut host: TcpStream, mut client: TcpStream) {
    let mut from = client.try_clone().unwrap().take(most_bytes);
    let mut to = host.try_clone().unwrap();
    std::thread::spawn(move || {
        let _ = io::copy(&mut from, &mut to);
        let _ = to.shutdown(Shutdown::Both);
    });

    let _ = io::copy(&mut host, &mut client);
    let _ = client.shutdown(Shutdown::Both);
}

/// The requests that changed the host, or could have.
pub fn changes(proxy: &Mock) -> Vec<String> {
    let lines = proxy.requests().into_iter().map(|request| request.line);
    lines
        .filter(|line| line.starts_with("POST") && !line.ends_with("/validate"))
        .collect()
}
