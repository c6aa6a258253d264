//! The mailbox that the admin has connected in the console, and the file that keeps it.
//!
//! The file is in the data folder and only its owner may read it, like the admin's token. It is not in the store, so
//! no backup, second copy or export holds the password, and a restored copy does not read the live service's mail.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Server;
use super::server::{Login, Security, is_loopback};

/// It has no `Debug`, so that it cannot be logged.
#[derive(Clone, Serialize, Deserialize)]
pub struct Account {
    pub address: String,
    pub user: String,
    pub password: String,
    pub smtp: Endpoint,
    pub imap: Endpoint,
    /// With none, it goes by the address's provider.
    pub has_plus_addresses: Option<bool>,
    /// PEM text: authorities to trust besides the system's, or a server's own certificate.
    pub certificate: Option<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Endpoint {
    pub host: String,
    pub port: u16,
    pub security: Security,
}

impl Account {
    pub fn path(data: &Path) -> PathBuf {
        data.join("mailbox.json")
    }

    /// The error never quotes the file.
    pub fn load(data: &Path) -> Result<Option<Account>, String> {
        match fs::read(Account::path(data)) {
            Ok(bytes) => serde_json::from_slice(&bytes).map_err(|_| "it is damaged".into()),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error.to_string()),
        }
    }

    /// After a crash, the file is the old one or the new.
    pub fn save(&self, data: &Path) -> io::Result<()> {
        // One name for every draft, so that no crash leaves a password where `forget` does not look.
        let mut options = fs::File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.write(true).create(true).truncate(true).open(draft(data))?;
        file.write_all(&serde_json::to_vec_pretty(self)?)?;
        file.sync_all()?;
        fs::rename(draft(data), Account::path(data))?;
        sync_folder(data)
    }

    pub fn forget(data: &Path) -> io::Result<()> {
        for path in [draft(data), Account::path(data)] {
            match fs::remove_file(path) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                removed => removed?,
            }
        }
        sync_folder(data)
    }

    /// One of its two servers, with its login. No password crosses a network in the clear.
    pub(super) fn server(&self, Endpoint { host, port, security }: &Endpoint) -> Result<Server, String> {
        if *security == Security::None && !is_loopback(host) {
            return Err(format!(
                "`{host}` is another computer, so the password must be encrypted; choose TLS or STARTTLS"
            ));
        }
        let login = Some(Login { user: self.user.clone(), password: self.password.clone() });
        Ok(Server { host: host.clone(), port: *port, security: *security, login, folder: "INBOX".into() })
    }
}

fn draft(data: &Path) -> PathBuf {
    Account::path(data).with_extension("json.new")
}

/// Makes the folder's names durable, where its file system can.
fn sync_folder(data: &Path) -> io::Result<()> {
    match if cfg!(unix) { fs::File::open(data)?.sync_all() } else { Ok(()) } {
        Err(error) if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => Ok(()),
        synced => synced,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEPT: &str = r#"{
        "address": "ledger@example.org", "user": "ledger", "password": "hunter2",
        "smtp": {"host": "smtp.example.org", "port": 587, "security": "start_tls"},
        "imap": {"host": "imap.example.org", "port": 993, "security": "tls"}
    }"#;

    #[test]
    fn only_this_machine_is_given_the_password_in_the_clear() {
        let account: Account = serde_json::from_str(KEPT).unwrap();
        let plain = |host: &str| account.server(&Endpoint { host: host.into(), port: 25, security: Security::None });
        assert!(plain("smtp.example.org").unwrap_err().contains("choose TLS or STARTTLS"));
        assert_eq!(plain("localhost").unwrap().to_string(), "localhost port 25 (no encryption)");
    }

    #[test]
    fn a_damaged_file_is_not_quoted() {
        let data = tempfile::tempdir().unwrap();
        fs::write(Account::path(data.path()), KEPT.replace("587", r#""hunter2""#)).unwrap();
        assert_eq!(Account::load(data.path()).err().unwrap(), "it is damaged");
    }
}
