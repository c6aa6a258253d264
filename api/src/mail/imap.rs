//! Reading a mailbox over IMAP. Messages are followed by UID, so it does not matter what else reads the mailbox.

use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

use async_imap::types::Fetch;
use async_imap::{Client, Session};
use chrono::{DateTime, TimeDelta, Utc};
use futures_util::TryStreamExt;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::pki_types::ServerName;
use tokio_rustls::rustls::{ClientConfig, RootCertStore, crypto};

use super::read::MAX_MESSAGE_BYTES;
use super::server::{Authorities, Security, Server};

const TIMEOUT: Duration = Duration::from_secs(60);
/// How far back a mailbox is read when it is first connected, or has been rebuilt.
const FIRST_LOOK_BACK: TimeDelta = TimeDelta::days(14);
/// Of a message that is too large, only so much is fetched: enough to say whose it is.
const HEAD_BYTES: usize = 64 << 10;

trait Stream: AsyncRead + AsyncWrite + Unpin + Debug + Send {}
impl<S: AsyncRead + AsyncWrite + Unpin + Debug + Send> Stream for S {}

#[derive(Debug, thiserror::Error)]
pub enum ImapError {
    #[error("the server cannot be reached: {0}")]
    Connect(std::io::Error),
    #[error("no secure connection could be made: {0}")]
    Tls(String),
    #[error("the login was refused: {0}")]
    Login(async_imap::error::Error),
    #[error("the folder `{0}` cannot be opened: {1}")]
    Folder(String, async_imap::error::Error),
    #[error("the server did not answer within {} seconds", TIMEOUT.as_secs())]
    Timeout,
    #[error("the connection was lost")]
    Lost,
    #[error("the connection failed: {0}")]
    Protocol(#[from] async_imap::error::Error),
}

/// How far a mailbox has been read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bookmark {
    /// Names the account, the folder and its UIDVALIDITY. UIDs mean nothing in another.
    pub mailbox: String,
    pub uid: u32,
}

pub enum Fetched {
    Whole(Vec<u8>),
    /// The start of a message that is too large.
    Head(Vec<u8>),
    /// It has been deleted, or the server cannot produce it.
    Gone,
}

pub struct Inbox {
    session: Session<Box<dyn Stream>>,
    mailbox: String,
    pub message_count: u32,
}

impl Inbox {
    pub async fn open(server: &Server, authorities: &Authorities) -> Result<Inbox, ImapError> {
        in_time(async {
            let (user, password) = server.login.as_ref().map_or(("", ""), |login| (&login.user, &login.password));
            let client = connect(server, authorities).await?;
            let mut session = client.login(user, password).await.map_err(|(error, _)| ImapError::Login(error))?;
            let folder = &server.folder;
            let status = session.select(folder).await.map_err(|error| ImapError::Folder(folder.clone(), error))?;
            let mailbox = format!("{user} {} {folder} {}", server.host, status.uid_validity.unwrap_or_default());
            Ok(Inbox { session, mailbox, message_count: status.exists })
        })
        .await
    }

    /// The messages after `read`, oldest first.
    pub async fn unread(&mut self, read: Option<&Bookmark>, now: DateTime<Utc>) -> Result<Vec<Bookmark>, ImapError> {
        let last = read.filter(|read| read.mailbox == self.mailbox).map(|read| read.uid);
        let query = match last {
            Some(last) => format!("UID {}:*", last.saturating_add(1)),
            None => format!("SINCE {}", (now - FIRST_LOOK_BACK).format("%d-%b-%Y")),
        };
        let found = in_time(async {
            self.confirm().await?;
            let found = self.session.uid_search(query).await?;
            self.confirm().await.map(|()| found)
        });
        // `N:*` always holds the newest message, even if that is below N.
        let mut uids: Vec<u32> = found.await?.into_iter().filter(|uid| Some(*uid) > last).collect();
        uids.sort_unstable();
        Ok(uids.into_iter().map(|uid| Bookmark { mailbox: self.mailbox.clone(), uid }).collect())
    }

    pub async fn fetch(&mut self, uid: u32) -> Result<Fetched, ImapError> {
        let Some(size) = self.fetch_items(uid, "RFC822.SIZE").await?.iter().find_map(|fetch| fetch.size) else {
            return Ok(Fetched::Gone);
        };
        let is_too_large = size as usize > MAX_MESSAGE_BYTES;
        let items = if is_too_large { format!("BODY.PEEK[]<0.{HEAD_BYTES}>") } else { "BODY.PEEK[]".into() };
        Ok(match self.fetch_items(uid, &items).await?.iter().find_map(Fetch::body) {
            Some(head) if is_too_large => Fetched::Head(head.to_vec()),
            Some(whole) => Fetched::Whole(whole.to_vec()),
            None => Fetched::Gone,
        })
    }

    pub async fn mark_seen(&mut self, uid: u32) -> Result<(), ImapError> {
        let command = format!("UID STORE {uid} +FLAGS.SILENT (\\Seen)");
        in_time(async { Ok(self.session.run_command_and_check_ok(command).await?) }).await
    }

    async fn fetch_items(&mut self, uid: u32, items: &str) -> Result<Vec<Fetch>, ImapError> {
        in_time(async {
            let mut fetched: Vec<Fetch> = self.session.uid_fetch(uid.to_string(), items).await?.try_collect().await?;
            fetched.retain(|fetch| fetch.uid == Some(uid));
            self.confirm().await.map(|()| fetched)
        })
        .await
    }

    /// The client reports a connection that closed as an empty answer. This tells the two apart, and lets the server
    /// announce new mail.
    async fn confirm(&mut self) -> Result<(), ImapError> {
        Ok(self.session.run_command_and_check_ok("NOOP").await?)
    }
}

async fn in_time<T>(work: impl Future<Output = Result<T, ImapError>>) -> Result<T, ImapError> {
    tokio::time::timeout(TIMEOUT, work).await.map_err(|_| ImapError::Timeout)?
}

async fn connect(server: &Server, authorities: &Authorities) -> Result<Client<Box<dyn Stream>>, ImapError> {
    let tcp = TcpStream::connect((server.host.as_str(), server.port)).await.map_err(ImapError::Connect)?;
    match server.security {
        Security::None => greeted(Box::new(tcp)).await,
        Security::Tls => greeted(secured(Box::new(tcp), server, authorities).await?).await,
        Security::StartTls => {
            let mut client = greeted(Box::new(tcp)).await?;
            client.run_command_and_check_ok("STARTTLS", None).await.map_err(tls_error)?;
            Ok(Client::new(secured(client.into_inner(), server, authorities).await?))
        }
    }
}

async fn greeted(stream: Box<dyn Stream>) -> Result<Client<Box<dyn Stream>>, ImapError> {
    let mut client = Client::new(stream);
    client.read_response().await.map_err(ImapError::Connect)?.ok_or(ImapError::Lost)?;
    Ok(client)
}

async fn secured(stream: Box<dyn Stream>, server: &Server, extra: &Authorities) -> Result<Box<dyn Stream>, ImapError> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs.into_iter().chain(extra.clone()));
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but it builds wherever Rust does")]
    let builder = ClientConfig::builder_with_provider(Arc::new(crypto::ring::default_provider()));
    let versions = builder.with_safe_default_protocol_versions().map_err(tls_error)?;
    let config = versions.with_root_certificates(roots).with_no_client_auth();
    let name = ServerName::try_from(server.host.clone()).map_err(tls_error)?;
    Ok(Box::new(TlsConnector::from(Arc::new(config)).connect(name, stream).await.map_err(tls_error)?))
}

fn tls_error(error: impl ToString) -> ImapError {
    ImapError::Tls(error.to_string())
}
