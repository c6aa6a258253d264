//! Reading a mailbox over IMAP. Messages are followed by UID, so it does not matter what else reads the mailbox.
//!
//! async-imap's `search` and `fetch` give a refusal or a lost connection as an empty answer, and its `select` fails on a
//! mere warning. So the commands are sent as text, and their answers read here.

use std::fmt::Debug;
use std::time::Duration;

use async_imap::error::Error;
use async_imap::imap_proto::{
    AttributeValue, MailboxDatum, MailboxListData, NameAttribute, Response, ResponseCode, Status,
};
use async_imap::{Authenticator, Client, Session};
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::pki_types::ServerName;

use super::read::MAX_MESSAGE_BYTES;
use crate::mail::server::{Login, Security};
use crate::mail::{Authorities, Server, tls};
use crate::prelude::*;

const TIMEOUT: Duration = Duration::from_secs(60);
/// The largest message comes in this time at 30 KB a second.
const MESSAGE_TIMEOUT: Duration = Duration::from_secs(5 * 60);
/// How far back a mailbox is read when it is first connected, or has been rebuilt.
const FIRST_LOOK_BACK: TimeDelta = TimeDelta::days(14);
/// Of a message that is too large, only so much is fetched: enough to say whose it is.
const HEAD_BYTES: usize = 64 << 10;
/// What a server that marks no folder as `\Junk` (RFC 6154) may call it.
const JUNK_NAMES: [&str; 8] =
    ["junk", "junk e-mail", "junk email", "junk mail", "spam", "spamverdacht", "bulk", "bulk mail"];

trait Stream: AsyncRead + AsyncWrite + Unpin + Debug + Send {}
impl<S: AsyncRead + AsyncWrite + Unpin + Debug + Send> Stream for S {}

#[derive(Debug, thiserror::Error)]
pub enum ImapError {
    #[error("the server cannot be reached: {0}")]
    Connect(std::io::Error),
    #[error("no secure connection could be made: {0}")]
    Tls(String),
    #[error("the login was refused: {0}")]
    Login(String),
    #[error("the folder `{0}` cannot be opened: {1}")]
    Folder(String, String),
    #[error("the server did not answer within {} seconds", .0.as_secs())]
    Timeout(Duration),
    #[error("the connection was lost")]
    Lost,
    #[error("the server refused: {0}")]
    Refused(String),
    /// The server says that the trouble is its own, and will pass.
    #[error("the server is out of service: {0}")]
    Unavailable(String),
    #[error("the connection failed: {0}")]
    Protocol(String),
}

/// The text of a parser's error holds all that was received, which may be somebody's orders, so it is left out.
impl From<Error> for ImapError {
    fn from(error: Error) -> ImapError {
        match error {
            Error::Io(error) if error.kind() == std::io::ErrorKind::Other => {
                ImapError::Protocol("the server's answer cannot be understood".into())
            }
            Error::ConnectionLost => ImapError::Lost,
            error => ImapError::Protocol(error.to_string()),
        }
    }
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
    /// The user and the host.
    account: String,
    /// The folder that is open, as a [`Bookmark`] names it.
    pub mailbox: String,
    /// The folder of the URL and then any for spam, each as `SELECT` takes it and as people read it.
    pub folders: Vec<(String, String)>,
    pub message_count: u32,
}

impl Inbox {
    pub async fn open(server: &Server, authorities: &Authorities) -> Result<Inbox, ImapError> {
        let Server { host, folder, login, .. } = server;
        let login = login.as_ref().ok_or_else(|| ImapError::Login("none is given".into()))?;
        let session = in_time(TIMEOUT, async { log_in(connect(server, authorities).await?, login).await }).await?;
        let (account, folders) = (format!("{} {host}", login.user), vec![(folder_name(folder), folder.clone())]);
        let mut inbox = Inbox { session, account, mailbox: String::new(), folders, message_count: 0 };
        inbox.find_junk().await?;
        inbox.select(0).await.map(|()| inbox)
    }

    async fn find_junk(&mut self) -> Result<(), ImapError> {
        let mut found = Vec::new();
        let listed = self.ask(r#"LIST "" "*""#, TIMEOUT, |response| {
            if let Response::MailboxData(MailboxDatum::List(MailboxListData { name_attributes, name, .. })) = response {
                let own_name = name.rsplit(['/', '.']).next().unwrap_or_default().to_lowercase();
                let is_marked = name_attributes.contains(&NameAttribute::Junk);
                if (is_marked || JUNK_NAMES.contains(&&*own_name))
                    && !name_attributes.contains(&NameAttribute::NoSelect)
                {
                    found.push((!is_marked, format!("\"{name}\""), name.to_string()));
                }
            }
        });
        match listed.await {
            Ok(()) | Err(ImapError::Refused(_)) => {}
            Err(error) => return Err(error),
        }
        let junk = found.into_iter().min().map(|(_, quoted, name)| (quoted, name));
        let junk = junk.filter(|(quoted, _)| *quoted != self.folders[0].0);
        self.folders.extend(junk);
        Ok(())
    }

    /// Opens one of its `folders`.
    pub async fn select(&mut self, index: usize) -> Result<(), ImapError> {
        let ((quoted, name), mut validity, mut count) = (self.folders[index].clone(), 0, 0);
        let command = format!("SELECT {quoted}");
        let selected = self.ask(&command, TIMEOUT, |response| match response {
            Response::MailboxData(MailboxDatum::Exists(exists)) => count = *exists,
            Response::Data { outcome, .. } => {
                if let Some(ResponseCode::UidValidity(given)) = outcome.code {
                    validity = given;
                }
            }
            _ => {}
        });
        selected.await.map_err(|error| match error {
            ImapError::Refused(why) => ImapError::Folder(name.clone(), why),
            error => error,
        })?;
        (self.mailbox, self.message_count) = (format!("{} {name} {validity}", self.account), count);
        Ok(())
    }

    /// The messages after `read`, oldest first.
    pub async fn unread(&mut self, read: Option<&Bookmark>, now: DateTime<Utc>) -> Result<Vec<Bookmark>, ImapError> {
        let last = read.filter(|read| read.mailbox == self.mailbox).map(|read| read.uid);
        let query = match last {
            Some(last) => format!("UID {}:*", last.saturating_add(1)),
            None => format!("SINCE {}", (now - FIRST_LOOK_BACK).format("%d-%b-%Y")),
        };
        let mut uids = self.search(&query).await?;
        // `N:*` always holds the newest message, even if that is below N.
        uids.retain(|uid| Some(*uid) > last);
        Ok(uids.into_iter().map(|uid| Bookmark { mailbox: self.mailbox.clone(), uid }).collect())
    }

    pub async fn holds(&mut self, uid: u32) -> Result<bool, ImapError> {
        Ok(self.search(&format!("UID {uid}")).await?.contains(&uid))
    }

    async fn search(&mut self, query: &str) -> Result<Vec<u32>, ImapError> {
        // A server need not show new mail to a search until it has had a chance to announce it.
        self.ask("NOOP", TIMEOUT, |_| {}).await?;
        let mut uids = Vec::new();
        self.ask(&format!("UID SEARCH {query}"), TIMEOUT, |response| {
            if let Response::MailboxData(MailboxDatum::Search(found)) = response {
                uids.extend(found);
            }
        })
        .await?;
        uids.sort_unstable();
        Ok(uids)
    }

    pub async fn fetch(&mut self, uid: u32) -> Result<Fetched, ImapError> {
        let size = self.fetch_item(uid, "RFC822.SIZE", |item| match item {
            AttributeValue::Rfc822Size(size) => Some(*size as usize),
            _ => None,
        });
        let Some(size) = size.await? else { return Ok(Fetched::Gone) };
        // Some servers only estimate the size, so no more is ever asked for than shows a message to be too large.
        let most = if size > MAX_MESSAGE_BYTES { HEAD_BYTES } else { MAX_MESSAGE_BYTES + 1 };
        let name = format!("BODY.PEEK[]<0.{most}>");
        let body = self.fetch_item(uid, &name, |item| match item {
            AttributeValue::BodySection { section: None, data: Some(data), .. } => Some(data.to_vec()),
            _ => None,
        });
        Ok(match body.await? {
            Some(whole) if size.max(whole.len()) <= MAX_MESSAGE_BYTES => Fetched::Whole(whole),
            Some(head) => Fetched::Head(head[..head.len().min(HEAD_BYTES)].into()),
            None => Fetched::Gone,
        })
    }

    /// Frees the connection at once, since a server allows only a few.
    pub async fn hang_up(&mut self) {
        _ = tokio::time::timeout(TIMEOUT, self.session.get_mut().shutdown()).await;
    }

    /// A folder that may only be read refuses this, which does no harm.
    pub async fn mark_seen(&mut self, uid: u32) -> Result<(), ImapError> {
        match self.ask(&format!("UID STORE {uid} +FLAGS.SILENT (\\Seen)"), TIMEOUT, |_| {}).await {
            Err(ImapError::Refused(_)) => Ok(()),
            marked => marked,
        }
    }

    async fn fetch_item<T>(
        &mut self,
        uid: u32,
        name: &str,
        read: impl Fn(&AttributeValue) -> Option<T>,
    ) -> Result<Option<T>, ImapError> {
        let mut found = None;
        self.ask(&format!("UID FETCH {uid} {name}"), MESSAGE_TIMEOUT, |response| {
            if let Response::Fetch(_, items) = response
                && items.contains(&AttributeValue::Uid(uid))
            {
                found = items.iter().find_map(&read).or(found.take());
            }
        })
        .await?;
        Ok(found)
    }

    /// Sends a command, and passes on each response before the one that ends it. Only `OK` is a success.
    async fn ask(&mut self, command: &str, limit: Duration, mut take: impl FnMut(&Response)) -> Result<(), ImapError> {
        in_time(limit, async {
            let id = self.session.run_command(command).await?;
            loop {
                let response = self.session.read_response().await.map_err(Error::Io)?.ok_or(ImapError::Lost)?;
                match response.parsed() {
                    Response::Done { tag, status: Status::Ok, .. } if *tag == id => return Ok(()),
                    Response::Done { outcome, .. } => return Err(refusal(outcome.information.as_deref())),
                    Response::Data { status: Status::Bye, outcome } => {
                        let words = outcome.information.as_deref().unwrap_or_default();
                        return Err(ImapError::Protocol(format!("the server hung up: {words}")));
                    }
                    other => take(other),
                }
            }
        })
        .await
    }
}

fn refusal(words: Option<&str>) -> ImapError {
    let words = words.unwrap_or("it gave no reason").to_owned();
    // RFC 9051, section 7.1.
    let will_pass = ["[UNAVAILABLE]", "[INUSE]", "[LIMIT]", "[OVERQUOTA]", "[SERVERBUG]"]
        .iter()
        .any(|code| words.starts_with(code));
    if will_pass { ImapError::Unavailable(words) } else { ImapError::Refused(words) }
}

/// A folder's name as a quoted string, in the modified UTF-7 of RFC 3501, section 5.1.3.
fn folder_name(name: &str) -> String {
    let (letters, is_plain) = (name.chars().collect::<Vec<_>>(), |letter: &char| (' '..='~').contains(letter));
    let runs = letters.chunk_by(|one, next| is_plain(one) == is_plain(next)).map(|run| {
        let text = String::from_iter(run);
        if is_plain(&run[0]) {
            return text.replace('&', "&-").replace('\\', r"\\").replace('"', "\\\"");
        }
        let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        format!("&{}-", BASE64_STANDARD_NO_PAD.encode(bytes).replace('/', ","))
    });
    format!("\"{}\"", runs.collect::<String>())
}

/// `LOGIN` takes only ASCII between quotes, so any other login goes by SASL's `PLAIN` (RFC 4616).
async fn log_in(client: Client<Box<dyn Stream>>, login: &Login) -> Result<Session<Box<dyn Stream>>, ImapError> {
    struct Plain(String);
    impl Authenticator for Plain {
        type Response = String;
        fn process(&mut self, _: &[u8]) -> String {
            std::mem::take(&mut self.0)
        }
    }
    let Login { user, password } = login;
    let session = if user.is_ascii() && password.is_ascii() {
        client.login(user, password).await
    } else {
        client.authenticate("PLAIN", Plain(format!("\0{user}\0{password}"))).await
    };
    session.map_err(|(error, _)| match error {
        Error::No(why) | Error::Bad(why) => ImapError::Login(login.redacted(&why)),
        error => error.into(),
    })
}

async fn in_time<T>(limit: Duration, work: impl Future<Output = Result<T, ImapError>>) -> Result<T, ImapError> {
    tokio::time::timeout(limit, work).await.map_err(|_| ImapError::Timeout(limit))?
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
    let greeting = client.read_response().await.map_err(Error::Io)?.ok_or(ImapError::Lost)?;
    if let Response::Data { status: Status::Bye, outcome } = greeting.parsed() {
        return Err(ImapError::Unavailable(outcome.information.as_deref().unwrap_or_default().into()));
    }
    Ok(client)
}

async fn secured(stream: Box<dyn Stream>, server: &Server, extra: &Authorities) -> Result<Box<dyn Stream>, ImapError> {
    let config = tls::config(extra).map_err(tls_error)?;
    let name = ServerName::try_from(server.host.clone()).map_err(tls_error)?;
    Ok(Box::new(TlsConnector::from(Arc::new(config)).connect(name, stream).await.map_err(tls_error)?))
}

fn tls_error(error: impl ToString) -> ImapError {
    ImapError::Tls(error.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first is the RFC's own example.
    #[test]
    fn a_folder_is_named_in_modified_utf_7() {
        assert_eq!(folder_name("~peter/mail/台北/日本語"), r#""~peter/mail/&U,BTFw-/&ZeVnLIqe-""#);
        assert_eq!(folder_name(r#"D&D "a\b""#), r#""D&-D \"a\\b\"""#);
    }
}
