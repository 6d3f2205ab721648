//! The one way that frameaudit makes an HTTP client.

use std::time::Duration;

/// Trusts the system's roots. It limits only connecting: each caller sets its own limit on the rest.
pub fn client() -> reqwest::ClientBuilder {
    reqwest::Client::builder()
        .user_agent(concat!("frameaudit/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(Duration::from_secs(15))
}

/// For requests that carry a secret, which a redirect would take to another host.
pub fn client_without_redirects() -> Result<reqwest::Client, String> {
    client().redirect(reqwest::redirect::Policy::none()).build().map_err(describe)
}

/// An error with its causes and without its URL, which may hold a secret.
pub fn describe(error: reqwest::Error) -> String {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
    causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

/// Percent-encodes one segment of a URL's path.
pub fn url_segment(name: &[u8]) -> String {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~".contains(&byte);
    name.iter().map(|&byte| if plain(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") }).collect()
}
