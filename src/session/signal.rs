//! The ways in which the process is asked to end.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Signal {
    /// Ctrl-C.
    Interrupt,
    /// SIGTERM, or a hang-up.
    #[cfg(unix)]
    Terminate,
}

/// The next signal. The handlers are in place once this returns, which must be inside a runtime.
#[cfg(unix)]
pub fn interruption() -> impl Future<Output = Signal> {
    use std::task::Poll;

    use tokio::signal::unix::{SignalKind, signal};

    let mut kinds = vec![
        (SignalKind::terminate(), Signal::Terminate),
        (SignalKind::interrupt(), Signal::Interrupt),
    ];
    // A handler would undo what `nohup` has arranged.
    if !is_hang_up_ignored() {
        kinds.push((SignalKind::hangup(), Signal::Terminate));
    }

    let mut streams: Vec<_> = kinds
        .into_iter()
        .filter_map(|(kind, meaning)| Some((signal(kind).ok()?, meaning)))
        .collect();
    std::future::poll_fn(move |context| {
        let arrived = streams
            .iter_mut()
            .find_map(|(stream, meaning)| stream.poll_recv(context).is_ready().then_some(*meaning));
        arrived.map_or(Poll::Pending, Poll::Ready)
    })
}

/// Whether this process was started with SIGHUP ignored.
///
/// Asking the system takes `unsafe`, or a `/proc` that macOS lacks. But a child inherits an ignored
/// signal, so a shell that survives its own hang-up gives the answer on any Unix.
#[cfg(unix)]
fn is_hang_up_ignored() -> bool {
    std::process::Command::new("/bin/sh")
        .args(["-c", "kill -HUP $$"])
        .env_clear()
        .output()
        .is_ok_and(|shell| shell.status.success())
}

#[cfg(not(unix))]
pub async fn interruption() -> Signal {
    match tokio::signal::ctrl_c().await {
        Ok(()) => Signal::Interrupt,
        Err(_) => std::future::pending().await,
    }
}
