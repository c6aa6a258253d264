//! What a remedy did, or would do, as one reader may be told.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use crate::SeatId;
use crate::campaign::Campaign;
use crate::record::{Audience, Entry, Item, Reader};
use crate::schema::is_default;
use crate::table::{Game, TableEvent, TableEventKind as Kind};

/// Secret events by which a seat learns a card. Each follows a public event that says who learned it.
const CARDS_SEEN: [Kind; 5] = [Kind::Dealt, Kind::Pinned, Kind::Passed, Kind::Shown, Kind::Found];
/// Public events that bring a secret into the open.
const REVEALING: [Kind; 10] = [
    Kind::Dealt,
    Kind::Shown,
    Kind::Played,
    Kind::Discarded,
    Kind::CardRemoved,
    Kind::Revealed,
    Kind::Unsealed,
    Kind::TurnedUp,
    Kind::DiscardedAtRandom,
    Kind::PutBack,
];

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Effects {
    /// A JSON Patch (RFC 6902) from the state before to the state after. A preview that stops compares the old game
    /// with the new at that point.
    #[schema(value_type = Vec<Object>)]
    pub changes: Vec<Value>,
    /// For a preview that stops: `changes` start from the state just after this entry.
    #[serde(skip_serializing_if = "is_default")]
    pub compared_at: Option<u64>,
    /// For a preview that stops: the entries that it could not check. Any of them may yet fall.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unchecked: Vec<u64>,
    /// The game had ended, so anyone may have read its secrets. They close again if play goes on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub secrets_were_open: bool,
    /// Later commands that are no longer legal.
    pub dropped: Vec<Dropped>,
    /// Who has seen a secret that a voided entry dealt or revealed, and that was not dealt or revealed again.
    pub exposed: Vec<Exposure>,
    /// The entries that need a die or card that is not on record. A preview stops at the first.
    pub needs_chance: Vec<u64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Dropped {
    pub seq: u64,
    pub reason: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Exposure {
    pub seq: u64,
    pub players: Vec<SeatId>,
    /// Under fog: each sighting that they had, and now would not have had.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sightings: Vec<String>,
}

/// A command that is no longer legal, with those who may know why.
pub(super) struct Fall {
    pub seq: u64,
    pub reason: String,
    pub audience: Audience,
}

/// What a remedy did, with nothing hidden.
pub(crate) struct Remedied {
    pub(super) falls: Vec<Fall>,
    pub(super) needs_chance: Vec<u64>,
    pub(super) voided: Vec<Entry>,
    /// Entries that were void, and are in effect again as they stand.
    pub(super) restored: Vec<Entry>,
    pub(super) partial: Option<Partial>,
}

/// How far a preview went that stopped.
pub(super) struct Partial {
    /// The old game was at the same point just after this entry.
    pub at: u64,
    pub old: Game,
    pub unchecked: Vec<u64>,
}

impl Remedied {
    /// `reader` has the rights that they have in `now`: the campaign before a preview, or after a ruling.
    pub fn effects(
        self,
        before: &Campaign,
        after: &Campaign,
        now: &Campaign,
        entries: &[Entry],
        reader: &Reader,
    ) -> Effects {
        let viewer = now.effective_reader(reader, now.seq());
        let dropped = self.falls.into_iter().map(|Fall { seq, reason, audience }| Dropped {
            seq,
            reason: if viewer.is_in(&audience) {
                reason
            } else {
                "it is no longer legal; its sender can read why".into()
            },
        });
        let origin = |entry: &Entry| after.record.origin(entry.seq);
        let stand_ins: std::collections::BTreeMap<u64, &Entry> =
            entries.iter().chain(&self.restored).map(|it| (origin(it), it)).collect();
        let exposed =
            self.voided.iter().filter_map(|entry| exposure(now, entry, stand_ins.get(&origin(entry)).copied(), reader));
        let view = |mut game: Game| {
            game.table.seats = before.game.table.seats.clone();
            before.with_game(game).view(&viewer)
        };
        Effects {
            changes: match &self.partial {
                Some(partial) => view(partial.old.clone()).changes_to(view(after.game.clone())),
                None => before.view(reader).changes_to(now.view_of(after, &viewer)),
            },
            compared_at: self.partial.as_ref().map(|partial| partial.at),
            unchecked: self.partial.map(|partial| partial.unchecked).unwrap_or_default(),
            secrets_were_open: before.game.table.has_ended(),
            dropped: dropped.collect(),
            exposed: exposed.collect(),
            needs_chance: self.needs_chance,
        }
    }
}

/// Whether an event brings a secret into the open.
pub(super) fn reveals(campaign: &Campaign, event: &Item) -> bool {
    let is_the_games = || campaign.setup.rulebook.about.revealing.iter().any(|kind| kind == event.kind());
    event.audience().is_none() && (event.is_any(&REVEALING) || is_the_games())
}

/// Whether an event shows a secret that its audience did not make themselves.
pub(super) fn deals(entry: &Entry, event: &Item) -> bool {
    let changes_owner = |event: &Item| {
        event.is(Kind::Changed) && matches!(event.parse(), Ok(TableEvent::Changed { owner: Some(_), .. }))
    };
    let has_secrets = || matches!(event.parse(), Ok(TableEvent::SecretsSet { secrets, .. }) if !secrets.is_empty());
    let is_handed_over = || event.is(Kind::SecretsSet) && has_secrets() && entry.events.iter().any(changes_owner);
    event.audience().is_some()
        && (event.is_any(&CARDS_SEEN) || event.is_any(&[Kind::Rolled, Kind::Reported]) || is_handed_over())
}

fn exposure(campaign: &Campaign, entry: &Entry, stand_in: Option<&Entry>, reader: &Reader) -> Option<Exposure> {
    let told_again = |kind: &str| -> Vec<&Item> {
        stand_in.iter().flat_map(|it| &it.events).filter(|again| again.kind() == kind).collect()
    };
    let (mut players, mut sightings) = (BTreeSet::new(), Vec::new());
    for event in
        entry.events.iter().filter(|event| reveals(campaign, event) || deals(entry, event) || event.is(Kind::Ended))
    {
        let is_visible = campaign.sees(reader, event, entry.seq);
        // Whether another seat's card came up again is that seat's secret, so others go by the kind of event alone.
        let is_void = match is_visible {
            true if event.is(Kind::Reported) => {
                let lost = lost_sightings(campaign, event, &told_again(event.kind()));
                sightings.extend(lost.clone());
                !lost.is_empty()
            }
            true => !told_again(event.kind())
                .iter()
                .any(|again| again.text() == event.text() || again.body() == event.body()),
            false => event.is_any(&CARDS_SEEN) && told_again(event.kind()).is_empty(),
        };
        if is_void {
            players.extend(event.audience().clone().unwrap_or_else(|| campaign.game.table.seats.to_vec()));
        }
    }
    (!players.is_empty()).then(|| Exposure { seq: entry.seq, players: players.into_iter().collect(), sightings })
}

/// In words, the sightings of a report that none of the reports in its place gives the same side.
fn lost_sightings(campaign: &Campaign, report: &Item, again: &[&Item]) -> Vec<String> {
    let seen = |item: &Item| match item.parse() {
        Ok(TableEvent::Reported { side: Some(side), sightings, .. }) => {
            sightings.into_values().map(|it| (side.clone(), it)).collect()
        }
        _ => Vec::new(),
    };
    let (kept, names) = (again.iter().flat_map(|item| seen(item)).collect::<BTreeSet<_>>(), campaign.names());
    let lost = seen(report).into_iter().filter(|sighting| !kept.contains(sighting));
    lost.map(|(side, it)| {
        format!("{} saw {} at {} on turn {}.", names.seat(&side), names.sighting(&it), names.area(&it.at), it.turn)
    })
    .collect()
}
