//! Events about the campaign rather than the game. No ruling takes these back.

use derive_more::From;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::{EnumDiscriminants, EnumString, IntoStaticStr};
use utoipa::ToSchema;

use super::{Absence, DisputeStatus, ProposalStatus, Ruled};
use crate::chance::ChanceEvent;
use crate::record::{Digest, Entry, Kind, Pending, PublicKey, Receipt};
use crate::ruleset::Seat;
use crate::schema::is_default;
use crate::table::{GameEvent, Options, Scenario, Table, TableEvent, TableEventKind};
use crate::{Actor, Id, Rejection, SeatId, Verdict};

/// Any event. It keeps its type from being decided until its entry is hashed.
#[derive(Debug, Clone, Serialize, From)]
#[serde(untagged)]
pub enum Event {
    Game(GameEvent),
    Chance(ChanceEvent),
    Record(RecordEvent),
}

pub type PendingEvent = Pending<Event>;

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Created {
    pub name: String,
    pub ruleset: Id,
    pub rules_version: u32,
    pub players: Vec<Seat>,
    /// The scenario, less its secret pieces and secret attributes, which are events of their own.
    pub scenario: Scenario,
    #[schema(value_type = Object)]
    pub options: Options,
    pub public: bool,
    pub supplied_chance: bool,
    /// Left out when it is true.
    #[serde(default = "yes", skip_serializing_if = "is_true")]
    pub moderated: bool,
}

pub(crate) fn yes() -> bool {
    true
}

fn is_true(truth: &bool) -> bool {
    *truth
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema, EnumDiscriminants)]
#[serde(tag = "type", rename_all = "snake_case")]
#[strum_discriminants(name(RecordEventKind), derive(EnumString, IntoStaticStr), strum(serialize_all = "snake_case"))]
pub enum RecordEvent {
    /// The campaign began.
    Created(#[schema(inline)] Box<Created>),
    /// The campaign moved here from the host with this key.
    Imported { public_key: PublicKey, receipt: Receipt },
    /// The service was restored from a backup.
    Restored {},
    /// A player joined.
    SeatAdded { player: SeatId, name: String },
    /// A seat is now shown by this name.
    SeatRenamed { player: SeatId, name: String },
    /// A bot now plays this seat.
    BotSeated { player: SeatId },
    /// The bot no longer plays this seat.
    BotUnseated { player: SeatId },
    /// A message, to everyone or to some seats.
    Said {
        text: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        to: Option<Vec<Actor>>,
        /// The SHA-256 of each picture that goes with it.
        #[serde(default, skip_serializing_if = "is_default")]
        pictures: Vec<Digest>,
    },
    /// A player is away. This replaces any earlier absence of theirs.
    WentAway { player: SeatId, absence: Absence },
    /// A player's absence is over.
    CameBack { player: SeatId },
    /// Play stopped until a moderator resumes it.
    Paused { reason: String },
    /// Play goes on.
    Resumed {},
    /// Entry `seq` was challenged. The dispute's id is this entry's `seq`.
    Disputed { seq: u64, reason: String, pause: bool },
    /// A statement was added to a dispute.
    Testified { dispute: u64, text: String },
    /// A dispute was upheld, dismissed or withdrawn.
    Settled { dispute: u64, status: DisputeStatus, reason: String },
    /// A settled dispute is open again.
    Appealed { dispute: u64, reason: String },
    /// Its appellant withdrew an appeal, and the dispute is settled as it was before.
    AppealWithdrawn { dispute: u64, reason: String },
    /// In a dispute about a secret: the reason or statement that is left empty in this entry's other events.
    Argued {
        dispute: u64,
        text: String,
        /// The dispute is about a private message, so the game's end does not open this.
        #[serde(default, skip_serializing_if = "is_default")]
        about_message: bool,
    },
    /// A player asked the others to agree to a remedy, or with no moderator to an order. The proposal's id is this entry's `seq`.
    Proposed {
        player: SeatId,
        /// The remedy. An amendment's `command` is `{"type": "hidden"}` here, and follows in `proposed_command`.
        #[schema(value_type = Object)]
        remedy: Value,
    },
    /// The command that a proposed amendment would play. It is secret if that command would be.
    ProposedCommand {
        #[schema(value_type = Object)]
        command: Value,
    },
    /// A player agreed to a proposal.
    Agreed { proposal: u64, player: SeatId },
    /// A proposal was carried, declined or lapsed.
    ProposalClosed { proposal: u64, status: ProposalStatus },
    /// The players agreed to have a referee. From now on the campaign has a moderator, who reads every secret.
    RefereeCalled {},
    /// The players agreed to this change of the deadline, which is written as in a moderator's mail.
    DeadlineAgreed { text: String },
    /// The secret rolls of entry `seq` came into the open.
    RollShown {
        seq: u64,
        /// Its `rolled` events with their salts, so that each gives the digest that stood in its place.
        #[schema(value_type = Vec<Object>)]
        rolls: Vec<Value>,
    },
    /// The game went back to just after entry `base`. The entries played again follow.
    Ruled(#[schema(inline)] Ruled),
    /// Why entry `seq` was no longer legal after a ruling. Its sender may read this.
    Fell { seq: u64, reason: String },
}

impl Kind for RecordEventKind {
    type Body = RecordEvent;
}

impl Ruled {
    /// What an entry rules, if it is a ruling.
    pub fn of(entry: &Entry) -> Verdict<Option<Ruled>> {
        let event = entry.events_of(&[RecordEventKind::Ruled])?.pop();
        Ok(if let Some(RecordEvent::Ruled(ruled)) = event { Some(ruled) } else { None })
    }
}

impl Entry {
    /// The pictures of its message or its story, if it has one and that is not hidden.
    pub fn pictures(&self) -> Vec<Digest> {
        let said = self.events_of(&[RecordEventKind::Said]).unwrap_or_default().pop();
        match (said, self.events_of(&[TableEventKind::Published]).unwrap_or_default().pop()) {
            (Some(RecordEvent::Said { pictures, .. }), _) | (_, Some(TableEvent::Published { pictures, .. })) => {
                pictures
            }
            _ => Vec::new(),
        }
    }
}

impl Created {
    /// It is read by itself, since for a variant of an enum serde first copies the whole scenario into a tree.
    pub fn read(first: &Entry) -> Verdict<Created> {
        let event = first.events.iter().rfind(|event| event.is(RecordEventKind::Created));
        event.ok_or_else(|| Rejection::damaged("the first entry does not create a campaign"))?.parse()
    }

    /// The table before any event.
    pub fn table(&self) -> Table {
        let seats = self.players.iter().map(|seat| seat.id.clone()).collect();
        let mut table = Table::new(&self.scenario, seats, self.options.clone());
        table.is_unmoderated = !self.moderated;
        table
    }
}

impl From<TableEvent> for Event {
    fn from(event: TableEvent) -> Event {
        Event::Game(GameEvent::Table(event))
    }
}
