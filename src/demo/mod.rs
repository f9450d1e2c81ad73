//! The built-in hosts: a DevHost and an Ignition gateway, on one loopback port, speaking the real protocols.

mod blocks;
mod devhost;
mod equipment;
mod exceptions;
mod gateway;
mod hub;
mod routes;
mod runner;
mod samples;
mod world;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::time::Duration;

use axum::serve::ListenerExt;
use tokio::sync::oneshot;

pub use samples::unpack_samples;

#[derive(Clone, Debug)]
pub struct Options {
    pub scenarios: PathBuf,
    pub topologies: PathBuf,
    pub stepped: bool,
    /// How long a recycle keeps the host down.
    pub recycle: Duration,
    /// How long a block's second lasts on the real clock.
    pub tick: Duration,
}

/// Serves on a thread of its own, until it is dropped.
pub struct Demo {
    pub port: u16,
    _alive: oneshot::Sender<()>,
}

impl Options {
    pub fn new(scenarios: PathBuf, topologies: PathBuf) -> Self {
        Self {
            scenarios,
            topologies,
            stepped: true,
            recycle: Duration::ZERO,
            tick: Duration::from_secs(1),
        }
    }
}

impl Demo {
    /// Port 0 picks a free one.
    pub fn start(port: u16, options: Options) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        let port = listener.local_addr()?.port();

        // The topology is read here, so that what happens to its file once this returns comes later.
        let host = {
            let _inside_runtime = runtime.enter();
            devhost::Host::start(options)
        };

        let (alive, dropped) = oneshot::channel();
        let serve = async move {
            let listener = tokio::net::TcpListener::from_std(listener)?
                .tap_io(|stream| _ = stream.set_nodelay(true));
            let app = routes::router(host).merge(gateway::router());
            tokio::select! {
                served = axum::serve(listener, app) => served,
                _ = dropped => Ok(()),
            }
        };
        std::thread::Builder::new()
            .name("demo".to_owned())
            .spawn(move || runtime.block_on(serve))?;
        Ok(Self {
            port,
            _alive: alive,
        })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    pub fn gateway_url(&self) -> String {
        format!("{}/system/webdev/demo", self.url())
    }
}
