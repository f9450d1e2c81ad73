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

    let kinds = [
        (SignalKind::terminate(), Signal::Terminate),
        (SignalKind::hangup(), Signal::Terminate),
        (SignalKind::interrupt(), Signal::Interrupt),
    ];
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

#[cfg(not(unix))]
pub async fn interruption() -> Signal {
    match tokio::signal::ctrl_c().await {
        Ok(()) => Signal::Interrupt,
        Err(_) => std::future::pending().await,
    }
}
