//! The servers of the mail providers that are known to take a password.

use super::Endpoint;
use super::server::Security::{self, StartTls, Tls};

pub struct Provider {
    pub id: &'static str,
    pub name: &'static str,
    /// What its customer must do first.
    pub advice: &'static str,
    smtp: (&'static str, u16, Security),
    imap: (&'static str, u16, Security),
}

const APP_PASSWORD: &str = "It wants an app password, which you make in the account’s security settings.";
const IMAP_IS_OFF: &str = "Turn IMAP on in the mailbox’s settings first.";

pub const PROVIDERS: &[Provider] = &[
    Provider {
        id: "gmail",
        name: "Gmail",
        advice: "It wants an app password, which you can make once two-step sign-in is on.",
        smtp: ("smtp.gmail.com", 465, Tls),
        imap: ("imap.gmail.com", 993, Tls),
    },
    Provider {
        id: "fastmail",
        name: "Fastmail",
        advice: "It wants an app password, and a plan that has IMAP.",
        smtp: ("smtp.fastmail.com", 465, Tls),
        imap: ("imap.fastmail.com", 993, Tls),
    },
    Provider {
        id: "icloud",
        name: "iCloud",
        advice: APP_PASSWORD,
        smtp: ("smtp.mail.me.com", 587, StartTls),
        imap: ("imap.mail.me.com", 993, Tls),
    },
    Provider {
        id: "mailbox-org",
        name: "mailbox.org",
        advice: "It takes the mailbox’s password or, with two-step sign-in, an app password.",
        smtp: ("smtp.mailbox.org", 465, Tls),
        imap: ("imap.mailbox.org", 993, Tls),
    },
    Provider {
        id: "yahoo",
        name: "Yahoo",
        advice: APP_PASSWORD,
        smtp: ("smtp.mail.yahoo.com", 465, Tls),
        imap: ("imap.mail.yahoo.com", 993, Tls),
    },
    Provider {
        id: "aol",
        name: "AOL",
        advice: APP_PASSWORD,
        smtp: ("smtp.aol.com", 465, Tls),
        imap: ("imap.aol.com", 993, Tls),
    },
    Provider {
        id: "gmx-net",
        name: "GMX (.net, .de)",
        advice: IMAP_IS_OFF,
        smtp: ("mail.gmx.net", 587, StartTls),
        imap: ("imap.gmx.net", 993, Tls),
    },
    Provider {
        id: "gmx-com",
        name: "GMX (.com)",
        advice: IMAP_IS_OFF,
        smtp: ("mail.gmx.com", 587, StartTls),
        imap: ("imap.gmx.com", 993, Tls),
    },
    Provider {
        id: "zoho",
        name: "Zoho (.com)",
        advice: "Turn IMAP on in the mailbox’s settings first, which needs a paid plan.",
        smtp: ("smtp.zoho.com", 465, Tls),
        imap: ("imap.zoho.com", 993, Tls),
    },
    Provider {
        id: "proton",
        name: "Proton",
        advice: "Its Bridge must run on the same computer as this service. Give the Bridge’s password, and paste the \
            certificate that it exports under “Less usual settings”.",
        smtp: ("127.0.0.1", 1025, StartTls),
        imap: ("127.0.0.1", 1143, StartTls),
    },
];

impl Provider {
    pub fn find(id: &str) -> Option<&'static Provider> {
        PROVIDERS.iter().find(|provider| provider.id == id)
    }

    /// For SMTP, and then for IMAP.
    pub fn endpoints(&self) -> [Endpoint; 2] {
        [self.smtp, self.imap].map(|(host, port, security)| Endpoint { host: host.into(), port, security })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// RFC 8314 gives the ports. Proton's Bridge has its own.
    #[test]
    fn each_provider_is_reached_encrypted_on_the_port_that_suits() {
        for provider in PROVIDERS.iter().filter(|provider| provider.id != "proton") {
            let [smtp, imap] = Provider::find(provider.id).unwrap().endpoints();
            assert!(matches!((smtp.port, smtp.security), (465, Tls) | (587, StartTls)), "{}", provider.id);
            assert_eq!((imap.port, imap.security), (993, Tls), "{}", provider.id);
            assert_eq!((&*smtp.host, &*imap.host), (provider.smtp.0, provider.imap.0));
        }
    }
}
