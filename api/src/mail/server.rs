//! Where a mail server is and how to log in, read from a URL as people write one.

use std::fmt;
use std::net::IpAddr;
use std::path::Path;

use derive_more::Display;
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use tokio_rustls::rustls::pki_types::CertificateDer;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use url::Url;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    Smtp,
    Imap,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Security {
    /// TLS from the first byte.
    #[display("TLS")]
    Tls,
    /// TLS by STARTTLS, before anything else is sent.
    #[display("STARTTLS")]
    StartTls,
    #[display("no encryption")]
    None,
}

#[derive(Clone, PartialEq, Eq, Display)]
#[display("{host} port {port} ({security})")]
pub struct Server {
    pub host: String,
    pub port: u16,
    pub security: Security,
    pub login: Option<Login>,
    /// The IMAP folder to read.
    pub folder: String,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Login {
    pub user: String,
    pub password: String,
}

impl Server {
    /// The error never repeats the URL, which holds a password.
    pub fn parse(text: &str, protocol: Protocol) -> Result<Server, String> {
        let (name, tls_port, plain_port) = match protocol {
            Protocol::Smtp => ("smtp", 465, 587),
            Protocol::Imap => ("imap", 993, 143),
        };
        let form = || format!("write it as {name}s://USER:PASSWORD@HOST, or {name}://USER:PASSWORD@HOST for STARTTLS");
        let (scheme, rest) = text.trim().split_once("://").ok_or_else(form)?;
        // User names hold `@` and passwords hold anything, so the login is split off by hand, at the last `@`.
        let (login, place) = rest.rsplit_once('@').map_or((None, rest), |(login, place)| (Some(login), place));
        let url = Url::parse(&format!("{name}://{place}")).map_err(|error| format!("{error}; {}", form()))?;
        let host = url.host_str().filter(|host| !host.is_empty()).ok_or_else(form)?.trim_matches(['[', ']']).to_owned();
        let login = login.map(|login| Login::parse(login).ok_or_else(form)).transpose()?;
        if protocol == Protocol::Imap && login.is_none() {
            return Err(format!("a mailbox needs a login; {}", form()));
        }
        let is_tls = match scheme.to_lowercase().strip_prefix(name) {
            Some("s") => true,
            Some("") => false,
            _ => return Err(form()),
        };
        let security = match url.query() {
            _ if is_tls => Security::Tls,
            None if is_loopback(&host) => Security::None,
            None | Some("tls=required") => Security::StartTls,
            Some("tls=off") => Security::None,
            Some(_) => return Err("the only options are ?tls=required and ?tls=off".into()),
        };
        let port = url.port().unwrap_or(if is_tls { tls_port } else { plain_port });
        let folder = Some(decoded(url.path().trim_matches('/'))).filter(|folder| !folder.is_empty());
        Ok(Server { host, port, security, login, folder: folder.unwrap_or_else(|| "INBOX".into()) })
    }
}

impl Login {
    /// A server that refuses a login may repeat it, and its words are shown and logged.
    pub fn redacted(&self, words: &str) -> String {
        if self.password.is_empty() { words.into() } else { words.replace(&self.password, "…") }
    }

    fn parse(text: &str) -> Option<Login> {
        text.split_once(':').map(|(user, password)| Login { user: decoded(user), password: decoded(password) })
    }
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8().map_or_else(|_| text.to_owned(), |text| text.into_owned())
}

pub(super) fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost") || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Certificates to trust besides the system's.
pub type Authorities = Vec<CertificateDer<'static>>;

pub fn read_authorities(path: &Path) -> Result<Authorities, String> {
    let read = CertificateDer::pem_file_iter(path).and_then(|found| found.collect::<Result<Authorities, _>>());
    match read {
        Ok(found) if !found.is_empty() => Ok(found),
        Ok(_) => Err(format!("{} holds no certificate; give a PEM file", path.display())),
        Err(error) => Err(format!("{} cannot be read: {error}", path.display())),
    }
}

pub(super) fn parse_authorities(pem: &str) -> Result<Authorities, String> {
    let found = CertificateDer::pem_slice_iter(pem.as_bytes()).collect::<Result<Authorities, _>>();
    let cure = "the certificate cannot be read; paste all of it, from `-----BEGIN CERTIFICATE-----` to its last line";
    found.ok().filter(|found| !found.is_empty()).ok_or_else(|| cure.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_login_may_be_typed_as_it_is_or_escaped() {
        for url in [
            "imaps://ref@example.org:p@ss/w#rd?@mail.example.org",
            "IMAPS://ref%40example.org:p%40ss%2Fw%23rd%3F@mail.example.org/",
        ] {
            let server = Server::parse(url, Protocol::Imap).unwrap();
            assert_eq!(format!("{server:?} {}", server.folder), "mail.example.org port 993 (TLS) INBOX");
            assert!(server.login == Some(Login { user: "ref@example.org".into(), password: "p@ss/w#rd?".into() }));
        }
    }

    #[test]
    fn only_this_machine_is_reached_without_tls_unasked() {
        let security = |url| Server::parse(url, Protocol::Smtp).unwrap().security;
        assert_eq!(security("smtp://mail.example.org"), Security::StartTls);
        assert_eq!(security("smtp://mail.example.org:25?tls=off"), Security::None);
        assert_eq!(security("smtp://[::1]:2525"), Security::None);
        assert_eq!(security("smtp://localhost?tls=required"), Security::StartTls);
    }

    #[test]
    fn a_bad_url_shows_the_form_and_not_the_password() {
        for url in
            ["ref:hunter2@example.org", "smtps://ref:hunter2@example.org", "imaps://ref:hunter2", "imaps://example.org"]
        {
            let error = Server::parse(url, Protocol::Imap).unwrap_err();
            assert!(error.contains("imaps://USER:PASSWORD@HOST") && !error.contains("hunter2"), "{error}");
        }
    }
}
