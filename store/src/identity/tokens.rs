//! Who holds which token. Only a token's digest is kept, so the store cannot give one away.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use ledger_engine::record::{Digest, Reader, Sender};
use ledger_engine::{Actor, Id, SeatId};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Reads and writes all of one campaign. A deputy is a second moderator.
    Moderator,
    /// Reads public facts and one seat's secrets, and sends that seat's commands.
    Player,
    /// Reads public facts.
    Observer,
}

/// What one token allows.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Grant {
    /// Names the token without revealing it.
    pub id: String,
    pub campaign: Id,
    pub role: Role,
    /// A player's seat.
    pub player: Option<SeatId>,
    /// Whom or what it was issued for.
    pub name: Option<String>,
    #[schema(format = DateTime)]
    pub issued_at: String,
}

/// A new token. This is the only time that it is shown.
#[derive(Clone, Serialize, ToSchema)]
pub struct Issued {
    pub token: String,
    #[serde(flatten)]
    pub grant: Grant,
}

/// What a read-only token allows: an observer's view of several campaigns, or of all.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct ReadGrant {
    /// Names the token without revealing it.
    pub id: String,
    /// Whom or what it was issued for.
    pub name: Id,
    /// With `null`, all that there are or will be.
    #[schema(required)]
    pub campaigns: Option<BTreeSet<Id>>,
    #[schema(format = DateTime)]
    pub issued_at: String,
    #[serde(skip)]
    pub(crate) digest: Digest,
}

/// A new read-only token. This is the only time that it is shown.
#[derive(Clone, Serialize, ToSchema)]
pub struct IssuedReadToken {
    pub token: String,
    #[serde(flatten)]
    pub grant: ReadGrant,
}

/// The tokens that a campaign starts with.
#[derive(Clone, Serialize, ToSchema)]
pub struct Tokens {
    pub moderator: String,
    pub observer: String,
    pub players: BTreeMap<SeatId, String>,
}

/// The holder of a valid token.
#[derive(Debug, Clone)]
pub enum Caller {
    Admin,
    Member(Arc<Grant>),
    ReadOnly(Arc<ReadGrant>),
}

impl Caller {
    /// How much of a campaign this caller may read, if it has any part in it.
    pub fn reader(&self, campaign: &str) -> Option<Reader> {
        match self {
            Caller::Admin => Some(Reader::Moderator),
            Caller::ReadOnly(grant) => {
                grant.campaigns.as_ref().is_none_or(|ids| ids.contains(campaign)).then_some(Reader::Observer)
            }
            Caller::Member(grant) if grant.campaign != campaign => None,
            Caller::Member(grant) => Some(match (grant.role, &grant.player) {
                (Role::Moderator, _) => Reader::Moderator,
                (Role::Player, Some(seat)) => Reader::Seat(seat.clone()),
                _ => Reader::Observer,
            }),
        }
    }

    /// Who this caller is in a campaign's record, if it may write there.
    pub fn sender(&self, campaign: &str) -> Option<Sender> {
        match (self, self.reader(campaign)?) {
            (Caller::Admin, _) => Some(Sender::new(Actor::Admin)),
            (_, Reader::Moderator) => Some(Sender::new(Actor::Moderator)),
            (_, Reader::Seat(seat)) => Some(Sender::new(seat)),
            (_, Reader::Observer) => None,
        }
    }

    /// Stays the same for a player whose token is rotated, and differs between deputies.
    pub fn identity(&self) -> String {
        match self {
            Caller::Admin => "admin".into(),
            Caller::ReadOnly(grant) => format!("token {}", grant.id),
            Caller::Member(grant) => {
                grant.player.as_ref().map_or(format!("token {}", grant.id), |seat| format!("seat {seat}"))
            }
        }
    }
}

pub(crate) const TOKEN_PREFIX: &str = "cl_";

pub(crate) fn new_token() -> String {
    format!("{TOKEN_PREFIX}{}", hex::encode(crate::random::<24>()))
}

pub(crate) fn token_id(digest: &Digest) -> String {
    hex::encode(&digest.0[..8])
}
