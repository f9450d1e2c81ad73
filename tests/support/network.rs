//! Servers and ports on the loopback address.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tokio::net::TcpSocket;

/// A process that prints its port as JSON, and is killed when this is dropped.
pub struct Server {
    child: Child,
    pub port: u16,
}

impl Server {
    /// Returns once the process has said where it listens.
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();

        let mut first_line = String::new();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        output.read_line(&mut first_line).unwrap();

        let announcement: Value = serde_json::from_str(&first_line).unwrap();
        let port = announcement["port"].as_u64().unwrap().try_into().unwrap();
        Self { child, port }
    }

    /// See [`request`].
    pub fn request(&self, line: &str) -> String {
        request(self.port, line)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if self.child.kill().is_ok() {
            let _ = self.child.wait();
        }
    }
}

/// Sends one request, such as `GET /api/configuration`, on a connection of its own. Gives the
/// body of the answer.
pub fn request(port: u16, line: &str) -> String {
    let headers = "Host: localhost\r\nContent-Length: 0\r\nConnection: close\r\n";
    let request = format!("{line} HTTP/1.1\r\n{headers}\r\n");

    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap();
    stream.write_all(request.as_bytes()).unwrap();

    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();

    let (_head, body) = reply.split_once("\r\n\r\n").unwrap();
    body.to_owned()
}

/// A port that refuses every connection, and the socket that holds it. Keep the socket for as long
/// as the port is in use, or another test's server may be given that port.
pub fn dead_port() -> (TcpSocket, u16) {
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind((Ipv4Addr::LOCALHOST, 0).into()).unwrap();

    let port = socket.local_addr().unwrap().port();
    (socket, port)
}
