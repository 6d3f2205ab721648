//! The one way that frameaudit makes an HTTP client.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use std::time::Duration;

/// All but the unreserved characters of RFC 3986.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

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
    percent_encode(name, RESERVED).to_string()
}
