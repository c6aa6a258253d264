//! Handing one finished message to an SMTP server, or to a Maildir. Both block until it is safely there.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use lettre::address::Envelope;
use lettre::transport::smtp::authentication::Credentials;
use lettre::transport::smtp::client::{Certificate, Tls, TlsParameters};
use lettre::transport::smtp::{self, SmtpTransport};
use lettre::{Address, Transport as _};

use super::server::{Authorities, Security, Server};

const SMTP_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub enum Transport {
    Smtp(Box<SmtpTransport>),
    Maildir(PathBuf),
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Undelivered {
    /// No message would get through just now.
    #[error("{0}")]
    Unavailable(String),
    /// The server put this message off.
    #[error("{0}")]
    Deferred(String),
    /// This message will never be accepted.
    #[error("{0}")]
    Refused(String),
}

impl Transport {
    pub fn smtp(server: &Server, authorities: &Authorities) -> Result<Transport, String> {
        let tls = || {
            let mut tls = TlsParameters::builder(server.host.clone());
            for authority in authorities {
                tls = tls.add_root_certificate(Certificate::from_der(authority.to_vec())?);
            }
            tls.build_rustls()
        };
        let tls = match server.security {
            Security::Tls => tls().map(Tls::Wrapper),
            Security::StartTls => tls().map(Tls::Required),
            Security::None => Ok(Tls::None),
        };
        let mut builder = SmtpTransport::builder_dangerous(&server.host)
            .port(server.port)
            .tls(tls.map_err(|error| error.to_string())?)
            .timeout(Some(SMTP_TIMEOUT));
        if let Some(login) = &server.login {
            builder = builder.credentials(Credentials::new(login.user.clone(), login.password.clone()));
        }
        Ok(Transport::Smtp(Box::new(builder.build())))
    }

    /// Connects and logs in, and sends nothing.
    pub fn check(&self) -> Result<(), Undelivered> {
        match self {
            Transport::Smtp(smtp) => smtp.test_connection().map(drop).map_err(classify),
            Transport::Maildir(_) => Ok(()),
        }
    }

    /// `name` is unique to the message, so that a second try replaces the first in a Maildir.
    pub fn send(&self, name: &str, from: &str, to: &str, message: &[u8]) -> Result<(), Undelivered> {
        match self {
            Transport::Smtp(smtp) => {
                let envelope = Envelope::new(Some(address(from)?), vec![address(to)?]).expect("there is a recipient");
                smtp.send_raw(&envelope, message).map(drop).map_err(|error| {
                    // If the server answers otherwise, the fault is this letter's, which must not hold up the rest.
                    let is_own =
                        matches!(error.status().map(u16::from), None | Some(500 | 504)) && self.check().is_ok();
                    if is_own { Undelivered::Deferred(error.to_string()) } else { classify(error) }
                })
            }
            Transport::Maildir(folder) => deliver(folder, name, message)
                .map_err(|error| Undelivered::Unavailable(format!("{} cannot be written: {error}", folder.display()))),
        }
    }
}

fn address(text: &str) -> Result<Address, Undelivered> {
    text.parse().map_err(|error| Undelivered::Refused(format!("the address cannot be used: {error}")))
}

fn classify(error: smtp::Error) -> Undelivered {
    let reason = error.to_string();
    match error.status().map(u16::from) {
        // A closing server, a refused login or a bad command is no fault of this message.
        None | Some(421 | 454 | 500 | 502..=504 | 530..=539) => Undelivered::Unavailable(reason),
        Some(..500) => Undelivered::Deferred(reason),
        Some(_) => Undelivered::Refused(reason),
    }
}

fn deliver(maildir: &Path, name: &str, message: &[u8]) -> io::Result<()> {
    let mut folders = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
    for part in ["tmp", "new", "cur"] {
        folders.recursive(true).create(maildir.join(part))?;
    }
    let draft = maildir.join("tmp").join(name);
    let mut file = File::create(&draft)?;
    file.write_all(message)?;
    file.sync_all()?;
    fs::rename(draft, maildir.join("new").join(name))?;
    #[cfg(unix)]
    File::open(maildir.join("new"))?.sync_all()?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_try_leaves_one_message_in_the_maildir() {
        let folder = tempfile::tempdir().unwrap();
        let maildir = Transport::Maildir(folder.path().join("outbox"));
        for _ in 0..2 {
            maildir.send("1.acre", "ledger@example.org", "ann@example.org", b"hello").unwrap();
        }
        let count = |part| fs::read_dir(folder.path().join("outbox").join(part)).unwrap().count();
        assert_eq!((count("new"), count("tmp"), count("cur")), (1, 0, 0));
        assert_eq!(fs::read(folder.path().join("outbox/new/1.acre")).unwrap(), b"hello");
    }
}
