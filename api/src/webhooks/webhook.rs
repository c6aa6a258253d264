//! What a webhook is, and which entries it wants.

use std::ops::RangeInclusive;

use ledger_engine::campaign::RecordEventKind;

use super::AddressFilter;
use crate::event_types;
use crate::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = WebhookFormat)]
pub enum Format {
    /// The entry as JSON, in a Standard Webhooks envelope.
    Standard,
    /// The entry's sentences as a Discord message that pings nobody.
    Discord,
}

/// Where a campaign's entries are posted, and which of them.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Webhook {
    pub id: String,
    pub campaign: Id,
    pub url: String,
    pub format: Format,
    /// Whose view is posted: `observer`, `moderator` or a seat.
    pub view: Id,
    /// Only entries with an event of one of these types, and rulings. If empty, all.
    pub events: Vec<Id>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"url": "https://dashboard.example/hook", "events": ["rolled", "ruled"]})))]
pub struct NewWebhook {
    url: String,
    /// Left out, `discord` for an address at Discord, and otherwise `standard`.
    format: Option<Format>,
    /// Whose view is posted: `observer`, which is the default, `moderator` or a seat.
    view: Option<Id>,
    /// Only entries with an event of one of these types, and rulings. Left out, all.
    #[serde(default)]
    events: Vec<Id>,
}

impl Webhook {
    pub const OBSERVER: &str = "observer";
    pub const MODERATOR: &str = "moderator";

    pub(super) fn reader(&self) -> Reader {
        match self.view.as_str() {
            Self::OBSERVER => Reader::Observer,
            Self::MODERATOR => Reader::Moderator,
            _ => Reader::Seat(self.view.clone().into()),
        }
    }

    /// Only an event that the view shows can match. A ruling always does, since it may void what has been posted. A chat
    /// does not hear of all that a ruling plays again.
    pub(super) fn wants(&self, entry: &Entry) -> bool {
        let reader = self.reader();
        let mut seen = entry.events.iter().filter(|event| reader.is_in(event.audience()));
        (self.events.is_empty()
            || entry.has_event(RecordEventKind::Ruled)
            || seen.any(|event| self.events.iter().any(|kind| *kind == event.kind())))
            && (self.format != Format::Discord || entry.replays.is_none())
    }

    /// The first entry among `seqs` that it wants.
    pub(super) fn first_wanted(&self, handle: &CampaignHandle, seqs: RangeInclusive<u64>) -> Verdict<Option<Entry>> {
        let mut entries = seqs.map(|seq| handle.history().entry(seq));
        entries.find(|entry| entry.as_ref().map_or(true, |entry| self.wants(entry))).transpose()
    }
}

impl NewWebhook {
    pub fn checked(mut self, campaign: &Campaign, filter: &AddressFilter) -> Verdict<Webhook> {
        let url = filter.check(&self.url)?;
        let is_discord = url
            .domain()
            .is_some_and(|host| matches!(host, "discord.com" | "discordapp.com") || host.ends_with(".discord.com"));
        let format = self.format.unwrap_or(if is_discord { Format::Discord } else { Format::Standard });

        let view = self.view.unwrap_or_else(|| Webhook::OBSERVER.into());
        let seats = campaign.seats().iter().map(|seat| seat.id.as_str());
        let views = [Webhook::OBSERVER, Webhook::MODERATOR].into_iter().chain(seats);
        if !views.clone().any(|known| view == known) {
            return Err(Rejection::unknown("unknown_player", "view", &view, views).at("view"));
        }
        let schemas = event_types::schemas_of(&campaign.setup().rulebook);
        if let Some(unknown) = self.events.iter().find(|kind| !schemas.clone().any(|schema| schema.has(kind))) {
            let known = schemas.flat_map(|schema| schema.variants().keys());
            return Err(Rejection::unknown("unknown_event", "event", unknown, known).at("events"));
        }
        self.events.sort();
        self.events.dedup();
        let (id, campaign) = (format!("{:016x}", rand::random::<u64>()), campaign.setup().id.clone());
        Ok(Webhook { id, campaign, url: url.into(), format, view, events: self.events })
    }
}
