//! Sends one message, to an address that the guard permits.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use chrono::TimeDelta;
use reqwest::Client;
use reqwest::header::{CONTENT_TYPE, RETRY_AFTER};
use tokio::sync::Semaphore;

use super::Guard;
use super::guard::Private;
use super::message::Message;
use crate::outbound::{cause, http_client};

const TIMEOUT: Duration = Duration::from_secs(15);
/// Each holds a socket, and the service needs the rest of its files for other things.
const MAX_AT_ONCE: usize = 64;

pub(super) struct Post {
    guard: Guard,
    /// Made on first use, since it reads the system's certificates.
    client: OnceLock<reqwest::Result<Client>>,
    turns: Semaphore,
}

pub(super) struct Reply {
    pub status: u16,
    pub retry_after: Option<TimeDelta>,
}

impl Post {
    pub fn new(guard: Guard) -> Post {
        Post { guard, client: OnceLock::new(), turns: Semaphore::new(MAX_AT_ONCE) }
    }

    pub fn guard(&self) -> &Guard {
        &self.guard
    }

    /// The answer's body is never read. An error does not hold the URL, which may be a secret.
    pub async fn send(&self, url: &str, message: Message) -> Result<Reply, String> {
        // The admin may have narrowed what is allowed since the webhook was made.
        let url = self.guard.check(url).map_err(|error| error.detail.clone())?;
        let client = self.client.get_or_init(|| self.new_client()).as_ref().map_err(describe)?;
        let request = client.post(url).header(CONTENT_TYPE, "application/json").body(message.body);
        let request = message.headers.into_iter().fold(request, |request, (name, value)| request.header(name, value));
        let _turn = self.turns.acquire().await;
        let response = request.send().await.map_err(|error| describe(&error.without_url()))?;
        let seconds = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse::<f64>().ok());
        let retry_after = seconds.and_then(|seconds| TimeDelta::try_seconds(seconds.ceil().max(0.0) as i64));
        Ok(Reply { status: response.status().as_u16(), retry_after })
    }

    /// A proxy would lead past the guard.
    fn new_client(&self) -> reqwest::Result<Client> {
        http_client(|client| {
            client.dns_resolver(Arc::new(self.guard.clone())).no_proxy().pool_max_idle_per_host(0).timeout(TIMEOUT)
        })
    }
}

fn describe(error: &reqwest::Error) -> String {
    match cause(error) {
        _ if error.is_timeout() => format!("the receiver did not answer within {} seconds", TIMEOUT.as_secs()),
        cause if cause.is::<Private>() => cause.to_string(),
        cause => format!("the receiver could not be reached: {cause}"),
    }
}
