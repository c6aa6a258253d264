//! One letter's conversation with an SMTP server (RFC 5321).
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

use super::server::{Authorities, Security, Server};
use super::transport::Undelivered;

/// The least that section 4.5.3.2 allows. A server that is given up on after the data has probably taken the letter.
const COMMAND_TIMEOUT: Duration = Duration::from_secs(5 * 60);
const END_OF_DATA_TIMEOUT: Duration = Duration::from_secs(10 * 60);
/// For a check, and for a goodbye, on which no letter depends.
const SHORT_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub struct Smtp {
    server: Server,
    /// `None` for a server that is reached with no encryption.
    tls: Option<TlsParameters>,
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
        Ok(Smtp { server: server.clone(), tls: (server.security != Security::None).then(tls).transpose()? })
    }

    pub fn check(&self) -> Result<(), Undelivered> {
        self.converse(SHORT_TIMEOUT, |connection| connection.command(Noop).map(drop).map_err(unavailable))
    }

    pub fn send(&self, from: &str, to: &str, message: &[u8]) -> Result<(), Undelivered> {
        let sender =
            from.parse().map_err(|error| unavailable(format!("LEDGER_MAIL_ADDRESS cannot be used: {error}")))?;
        let recipient: Address =
            to.parse().map_err(|error| Undelivered::Refused(format!("the address cannot be used: {error}")))?;
        self.converse(COMMAND_TIMEOUT, |connection| {
            let options = options(connection, from, to, message)?;
            connection.command(Mail::new(Some(sender), options)).map_err(unavailable)?;
            connection.command(Rcpt::new(recipient, Vec::new())).map_err(|error| match code(&error) {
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
        talk: impl FnOnce(&mut SmtpConnection) -> Result<(), Undelivered>,
    ) -> Result<(), Undelivered> {
        let mut connection = self.connect(timeout).map_err(unavailable)?;
        let outcome = talk(&mut connection);
        _ = connection.set_timeout(Some(SHORT_TIMEOUT));
        connection.abort();
        outcome
    }

    fn connect(&self, timeout: Duration) -> Result<SmtpConnection, Error> {
        let (Server { host, port, security, login, .. }, name) = (&self.server, qualified(ClientId::default()));
        let tls_for = |wanted| self.tls.as_ref().filter(|_| *security == wanted);
        let mut connection =
            SmtpConnection::connect((host.as_str(), *port), Some(timeout), &name, tls_for(Security::Tls), None)?;
        if let Some(tls) = tls_for(Security::StartTls) {
            connection.starttls(tls, &name)?;
        }
        if let Some(login) = login {
            connection.auth(DEFAULT_MECHANISMS, &Credentials::new(login.user.clone(), login.password.clone()))?;
        }
        Ok(connection)
    }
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

/// The server has taken the login and the sender, so a fault from here on must not hold up other letters.
fn about_letter(error: Error) -> Undelivered {
    let reason = error.to_string();
    match code(&error) {
        // Some servers ask for a login only once they know the recipient.
        Some(530) => Undelivered::Unavailable(reason),
        // 5.4.5 is congestion (RFC 3463), such as an account that has sent its share for the day.
        _ if reason.contains(": 5.4.5 ") => Undelivered::Deferred(reason),
        None | Some(..=500 | 502..=504) => Undelivered::Deferred(reason),
        _ => Undelivered::Refused(reason),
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
