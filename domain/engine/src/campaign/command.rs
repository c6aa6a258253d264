//! A command on its way in, and the commands that are about the campaign rather than the game.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::{EnumDiscriminants, EnumString, IntoStaticStr};
use utoipa::ToSchema;

use super::{History, Remedy};
use crate::chance::{Seeds, Supplied};
use crate::record::{Digest, Kind, Reader, Sender};
use crate::schema::is_default;
use crate::{Actor, Rejection, SeatId, Verdict};

/// The most that go with one message.
pub const MAX_PICTURES: usize = 4;

/// What deciding needs from outside.
pub struct Host<'a> {
    pub now: DateTime<Utc>,
    /// Random bytes, fresh for each request, from which salts are made.
    pub entropy: Digest,
    /// With none, the decision is a preview.
    pub seeds: Option<&'a mut Seeds>,
    pub history: &'a dyn History,
}

impl Host<'_> {
    pub(crate) fn for_preview(&self) -> Host<'_> {
        Host { now: self.now, entropy: self.entropy, seeds: None, history: self.history }
    }
}
#[derive(Debug, Clone)]
pub struct Request {
    pub sender: Sender,
    pub command: Value,
    /// The sender's text, mixed into the dice.
    pub luck: String,
    /// Faces and cards from a real table, to use instead of the ledger's own.
    pub supplied: Option<Vec<Supplied>>,
    /// Whom the answer is for.
    pub reader: Reader,
    /// It only asks whether the table would take the command, and stops where a script would run.
    pub is_probe: bool,
}

impl Request {
    pub fn with_luck(self, luck: impl Into<String>) -> Request {
        Request { luck: luck.into(), ..self }
    }

    pub fn supplying(self, supplied: Option<Vec<Supplied>>) -> Request {
        Request { supplied, ..self }
    }

    pub fn read_by(self, reader: Reader) -> Request {
        Request { reader, ..self }
    }

    pub fn new(sender: Sender, command: Value) -> Request {
        let reader = Reader::from(&sender.actor);
        Request { sender, command, luck: String::new(), supplied: None, reader, is_probe: false }
    }
}

/// These are open under every ruleset, and no ruling voids them.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, EnumDiscriminants)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum_discriminants(name(RecordCommandKind), derive(EnumString, IntoStaticStr), strum(serialize_all = "snake_case"))]
pub enum RecordCommand {
    /// Send a message to everyone or, with `to`, in private. The moderator reads private messages too.
    Say {
        text: String,
        to: Option<Vec<Actor>>,
        /// At most four images that you have uploaded.
        #[serde(default, skip_serializing_if = "is_default")]
        pictures: Vec<Digest>,
    },
    /// Tell the table that you are away. The deadline waits for you, within your allowance.
    Away {
        /// Your last day away, such as `2027-03-01`, `1 March` or `Monday`.
        until: String,
        /// Instead, this player reads your hand and gives your orders.
        deputy: Option<Actor>,
        /// Instead, the game does not wait for you, and your standing orders play.
        #[serde(default, skip_serializing_if = "is_default")]
        play_on: bool,
    },
    /// End your absence.
    Back {},
    /// Add a player. Moderator only.
    AddSeat { player: SeatId, name: Option<String> },
    /// Change the name by which a seat is shown. Moderator only.
    RenameSeat { player: SeatId, name: String },
    /// Let a bot play your seat. A moderator may name any `player`.
    SeatBot { player: Option<SeatId> },
    /// Take your seat back from its bot. A moderator may name any `player`.
    UnseatBot { player: Option<SeatId> },
    /// Stop the players' commands until `resume`. Moderator only.
    Pause {
        #[serde(default, skip_serializing_if = "is_default")]
        reason: String,
    },
    /// End a pause, also one that a dispute asked for. Moderator only.
    Resume {},
    /// Challenge an entry. The dispute's id is its own entry's `seq`. One about a secret is as private as that secret.
    Dispute {
        seq: u64,
        reason: String,
        /// Stop the players' commands until the dispute is settled.
        #[serde(default, skip_serializing_if = "is_default")]
        pause: bool,
    },
    /// Add a statement to an open dispute.
    Testify { dispute: u64, text: String },
    /// Withdraw your own dispute, or your appeal.
    Withdraw {
        dispute: u64,
        #[serde(default, skip_serializing_if = "is_default")]
        reason: String,
    },
    /// Rule that the disputed entry stands. Moderator only.
    Dismiss { dispute: u64, reason: String },
    /// Find for a dispute without changing the game. A remedy that names the dispute upholds it too. Moderator only.
    Uphold { dispute: u64, reason: String },
    /// Reopen a dispute that was upheld or dismissed.
    Appeal { dispute: u64, reason: String },
    /// Take back your last command, if it used no chance, revealed nothing and nobody has acted since.
    TakeBack {
        #[serde(default, skip_serializing_if = "is_default")]
        reason: String,
    },
    /// Show everyone a roll that you made in secret.
    ShowRoll { seq: u64 },
    /// Ask the other players to agree to a remedy, such as `strike 12` or `amend 12 to (ORDER)`, with `because` and
    /// a reason. The proposal's id is its own entry's `seq`.
    Propose { remedy: Remedy },
    /// With no moderator: ask the others to agree to an order of a moderator's, a `deadline`, a `draw` or a `referee`.
    ProposeOrder {
        #[schema(value_type = Option<Object>)]
        command: Option<Value>,
        /// Such as `within 3 days`, `extend by 2 days` or `off`.
        deadline: Option<String>,
        /// All who have not resigned share the victory.
        #[serde(default, skip_serializing_if = "is_default")]
        draw: bool,
        /// From then on, the moderator's link and the host read every secret, and rule.
        #[serde(default, skip_serializing_if = "is_default")]
        referee: bool,
    },
    /// Agree to a proposal. The last agreement carries it out.
    Agree { proposal: u64 },
    /// Turn a proposal down, or withdraw your own.
    Decline { proposal: u64 },
}

impl Kind for RecordCommandKind {
    type Body = RecordCommand;
}

pub(crate) fn moderators_only(sender: &Sender, detail: &str) -> Verdict {
    if sender.moderates() { Ok(()) } else { Err(Rejection::forbidden("moderator_only", detail)) }
}
