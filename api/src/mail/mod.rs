//! Play by email: reading messages, writing letters, and what is kept of both. `app::mail` runs the orders in them.
//!
//! ```text
//! mail fetcher or POST /v1/mail → receive → answer → entries + receipt ─┐
//! any other commit → mark → notifier → reports ─────────────────────────┴→ outbox → mail sender → SMTP or Maildir
//! ```

mod account;
mod addresses;
mod check;
pub mod inbound;
mod letter_id;
mod log;
mod mailer;
pub mod outbound;
mod providers;
pub mod server;
mod settings;
mod tls;

pub use account::{Account, Endpoint};
pub use addresses::{on_the_wire, secret_address, secret_in};
pub use check::{Check, Cures, Step};
pub use inbound::addressing::{Addressee, SEARCHED_BYTES, author, concerned};
pub use inbound::directives::Directive;
pub use inbound::headers::{Headers, read_headers};
pub use inbound::imap::{Bookmark, Fetched, ImapError, Inbox};
pub use inbound::read::automatic::Automatic;
pub use inbound::read::{Incoming, OWN_HEADER, Unreadable, Written};
pub use letter_id::LetterId;
pub use log::{MailLog, MailOutcome, MailRecord};
pub use mailer::{Mailer, Servers};
pub use outbound::compose::{Heading, Letter, Mailbox, compose, one_line};
pub use outbound::letters::{LetterBuilder, LetterReason, letter, notify};
pub use outbound::outbox::{
    Backlog, Envelope, MAX_WAITING_EACH, QueuedLetter, backlogs, has_room, queue, waiting, withdraw,
};
pub use outbound::reach::{delays, tell_moderator_of, untold_seats};
pub use outbound::reasons::{letter_reasons, remind};
pub use outbound::transport::{Transport, Undelivered};
pub use providers::{PROVIDERS, Provider};
pub use server::{Authorities, Server};
pub use settings::{MailFlags, MailSettings};
