//! Conversations with an SMTP server (RFC 5321).
//!
//! The same code means different things at different steps: 550 to `RCPT` is about one letter, and 550 to the login or
//! to `MAIL` is about all of them. lettre's transport does not say which step failed, so the steps are taken here.

use std::net::Ipv4Addr;
use std::time::Duration;

use lettre::Address;
use lettre::transport::smtp::Error;
use lettre::transport::smtp::authentication::{Credentials, DEFAULT_MECHANISMS};
use lettre::transport::smtp::client::{Certificate, SmtpConnection, TlsParameters};
use lettre::transport::smtp::commands::{Data, Mail, Noop, Rcpt};
use lettre::transport::smtp::extension::{ClientId, Extension, MailBodyParameter, MailParameter};
use lettre::transport::smtp::response::{Response, Severity};
use parking_lot::Mutex;

use crate::mail::server::Security;
use crate::mail::{Authorities, Server, Undelivered};

/// The least that section 4.5.3.2 allows. A server that is given up on after the data has probably taken the letter.
const COMMAND_TIMEOUT: Duration = Duration::from_secs(5 * 60);
const END_OF_DATA_TIMEOUT: Duration = Duration::from_secs(10 * 60);
/// For a check, and for a goodbye, on which no letter depends.
const SHORT_TIMEOUT: Duration = Duration::from_secs(30);
/// How servers that give no enhanced code speak of a wrong address, and of the account that is sending.
const NO_SUCH_READER: [&str; 7] =
    ["no such", "nobody", "unknown", "not exist", "not found", "invalid", "mailbox unavailable"];
const ABOUT_ACCOUNT: [&str; 7] = ["again", "later", "limit", "sender", "relay", "block", "policy"];

pub struct Smtp {
    server: Server,
    authorities: Authorities,
    /// `None` for a server that is reached with no encryption.
    tls: Option<TlsParameters>,
    /// It has sent a letter, and waits for the next. Providers count logins.
    kept: Mutex<Option<SmtpConnection>>,
}

impl Smtp {
    pub fn new(server: &Server, authorities: &Authorities) -> Result<Smtp, Error> {
        let tls = || {
            let mut tls = TlsParameters::builder(server.host.clone());
            for authority in authorities {
                tls = tls.add_root_certificate(Certificate::from_der(authority.to_vec())?);
            }
            tls.build_rustls()
        };
        let tls = (server.security != Security::None).then(tls).transpose()?;
        Ok(Smtp { server: server.clone(), authorities: authorities.clone(), tls, kept: Mutex::default() })
    }

    pub fn check(&self) -> Result<(), Undelivered> {
        let checked =
            self.converse(SHORT_TIMEOUT, |connection| connection.command(Noop).map(drop).map_err(unavailable));
        self.hang_up();
        checked
    }

    pub fn hang_up(&self) {
        self.kept.lock().take().into_iter().for_each(goodbye);
    }

    pub fn send(&self, from: &str, to: &str, message: &[u8]) -> Result<(), Undelivered> {
        let sender: Address =
            from.parse().map_err(|error| unavailable(format!("the service's own address cannot be used: {error}")))?;
        let recipient: Address =
            to.parse().map_err(|error| Undelivered::Refused(format!("the address cannot be used: {error}")))?;
        self.converse(COMMAND_TIMEOUT, |connection| {
            let options = options(connection, from, to, message)?;
            connection.command(Mail::new(Some(sender.clone()), options)).map_err(unavailable)?;
            connection.command(Rcpt::new(recipient.clone(), Vec::new())).map_err(|error| match code(&error) {
                // Section 4.5.3.1.10: here it stands for 452.
                Some(552) => Undelivered::Deferred(error.to_string()),
                _ => about_letter(error),
            })?;
            expect(connection.command(Data), Severity::PositiveIntermediate)?;
            connection.set_timeout(Some(END_OF_DATA_TIMEOUT)).map_err(unavailable)?;
            expect(connection.message(message), Severity::PositiveCompletion)
        })
    }

    fn converse(
        &self,
        timeout: Duration,
        talk: impl Fn(&mut SmtpConnection) -> Result<(), Undelivered>,
    ) -> Result<(), Undelivered> {
        let kept = self.kept.lock().take();
        let is_reused = kept.is_some();
        let mut connection = kept.map_or_else(|| self.connect(timeout), Ok)?;
        let outcome = connection.set_timeout(Some(timeout)).map_err(unavailable).and_then(|()| talk(&mut connection));
        match outcome {
            Ok(()) => *self.kept.lock() = Some(connection),
            Err(_) => goodbye(connection),
        }
        match outcome {
            // The server may take only so many letters on one connection.
            Err(Undelivered::Unavailable(_)) if is_reused => self.converse(timeout, talk),
            outcome => outcome,
        }
    }

    fn connect(&self, timeout: Duration) -> Result<SmtpConnection, Undelivered> {
        let greeted = self.greet(self.tls.as_ref(), timeout).or_else(|error| self.pinned(timeout).ok_or(error));
        let mut connection = greeted.map_err(unavailable)?;
        if let Some(login) = &self.server.login {
            let credentials = Credentials::new(login.user.clone(), login.password.clone());
            let answer = connection.auth(DEFAULT_MECHANISMS, &credentials);
            answer.map_err(|error| unavailable(login.redacted(&error.to_string())))?;
        }
        Ok(connection)
    }

    /// lettre takes no verifier of ours. So this checks only that the server holds its certificate's key, and then,
    /// before anything is sent, that the certificate is the very one that the host has given.
    fn pinned(&self, timeout: Duration) -> Option<SmtpConnection> {
        self.tls.as_ref().filter(|_| !self.authorities.is_empty())?;
        let tls = TlsParameters::builder(self.server.host.clone())
            .dangerous_accept_invalid_certs(true)
            .dangerous_accept_invalid_hostnames(true);
        let connection = self.greet(Some(&tls.build_rustls().ok()?), timeout).ok()?;
        self.authorities.contains(&connection.peer_certificate().ok()?.into()).then_some(connection)
    }

    fn greet(&self, tls: Option<&TlsParameters>, timeout: Duration) -> Result<SmtpConnection, Error> {
        let (Server { host, port, security, .. }, name) = (&self.server, qualified(ClientId::default()));
        let tls_for = |wanted| tls.filter(|_| *security == wanted);
        let mut connection =
            SmtpConnection::connect((host.as_str(), *port), Some(timeout), &name, tls_for(Security::Tls), None)?;
        if let Some(tls) = tls_for(Security::StartTls) {
            connection.starttls(tls, &name)?;
        }
        Ok(connection)
    }
}

fn goodbye(mut connection: SmtpConnection) {
    _ = connection.set_timeout(Some(SHORT_TIMEOUT));
    connection.abort();
}

/// `EHLO` takes a full domain name or an address (section 4.1.4), and a small machine's own name is seldom either.
fn qualified(name: ClientId) -> ClientId {
    match &name {
        ClientId::Domain(host) if !host.contains('.') => ClientId::Ipv4(Ipv4Addr::LOCALHOST),
        _ => name,
    }
}

/// Only an address can put other bytes than ASCII in our letters, and that takes RFC 6531.
fn options(
    connection: &SmtpConnection,
    from: &str,
    to: &str,
    message: &[u8],
) -> Result<Vec<MailParameter>, Undelivered> {
    let lacking = "the mail server takes only addresses that are written in ASCII";
    if message.is_ascii() && from.is_ascii() && to.is_ascii() {
        Ok(Vec::new())
    } else if connection.server_info().supports_feature(Extension::SmtpUtfEight) {
        Ok(vec![MailParameter::SmtpUtfEight, MailParameter::Body(MailBodyParameter::EightBitMime)])
    } else if from.is_ascii() {
        Err(Undelivered::Refused(lacking.into()))
    } else {
        Err(unavailable(lacking))
    }
}

fn expect(reply: Result<Response, Error>, wanted: Severity) -> Result<(), Undelivered> {
    match reply.map_err(about_letter)?.code() {
        code if code.severity == wanted => Ok(()),
        code => Err(Undelivered::Deferred(format!("the server answered {code} out of turn"))),
    }
}

/// The server has taken the login and the sender. A letter is given up only if the fault is plainly its own.
fn about_letter(error: Error) -> Undelivered {
    let reason = error.to_string();
    let said = reason.to_lowercase();
    // RFC 3463: the subject and the detail of an enhanced code, such as `5.1.1`.
    let enhanced = said.split([' ', '#', '(', ')', '-']).find_map(|word| {
        let (subject, detail) = word.strip_prefix("5.")?.split_once('.')?;
        Some((subject.parse::<u16>().ok()?, detail.parse::<u16>().ok()?))
    });
    let mentions = |words: &[&str]| words.iter().any(|word| said.contains(word));
    match (code(&error), enhanced) {
        // Some servers ask for a login only once they know the recipient.
        (Some(530), _) => Undelivered::Unavailable(reason),
        (None | Some(..=500 | 502..=504), _) | (_, Some((2, 2))) => Undelivered::Deferred(reason),
        (_, Some((1, 1..=6 | 10) | (2, 1 | 3) | (3, 4) | (6, _))) if !mentions(&["sender address"]) => {
            Undelivered::Refused(reason)
        }
        (_, None | Some((0 | 1, 0))) if mentions(&NO_SUCH_READER) && !mentions(&ABOUT_ACCOUNT) => {
            Undelivered::Refused(reason)
        }
        _ => Undelivered::Barred(reason),
    }
}

fn code(error: &Error) -> Option<u16> {
    error.status().map(u16::from)
}

fn unavailable(error: impl ToString) -> Undelivered {
    Undelivered::Unavailable(error.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_machine_with_no_full_name_greets_with_an_address() {
        let greeting = |host: &str| qualified(ClientId::Domain(host.into())).to_string();
        assert_eq!(["attic", "attic.example.org"].map(greeting), ["[127.0.0.1]", "attic.example.org"]);
    }
}
