//! A loopback HTTP server on a thread of its own, for tests that are not async.

use axum::Router;
use tokio::sync::oneshot;

/// Stops when dropped.
pub struct Server {
    pub url: String,
    _stop: oneshot::Sender<()>,
}

impl Server {
    pub fn start(routes: Router) -> Server {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (stop, stopped) = oneshot::channel();
        std::thread::spawn(move || {
            tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
                let serving = axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), routes);
                tokio::select! { _ = serving.into_future() => {}, _ = stopped => {} }
            });
        });
        Server { url, _stop: stop }
    }
}
