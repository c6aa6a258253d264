//! Which entries a reader asks for. Pages, streams and spreadsheets take the same parameters.

use std::ops::RangeInclusive;

use chrono::{NaiveDate, NaiveDateTime, NaiveTime};
use ledger_engine::campaign::{RecordEventKind, SCHEMAS};
use ledger_engine::record::Item;
use ledger_engine::table::TableEventKind;
use ledger_engine::text::{fold, nearest, no_such};
use utoipa::IntoParams;

use super::places::Place;
use crate::app::Order;
use crate::event_types;
use crate::prelude::*;

#[derive(Default, Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct EntryQuery {
    /// Start after this `seq`: with `order=desc`, at the one below it.
    pub after: Option<u64>,
    /// At most this many entries. A page has 100 unless this is given, and never over 1,000.
    pub limit: Option<u32>,
    /// `desc` gives the newest first. A stream does not take it.
    #[param(inline)]
    order: Option<Order>,
    /// Only entries sent by, or for, this actor.
    actor: Option<String>,
    /// Only entries with an event of one of these types, which have commas between.
    #[param(example = "rolled,moved")]
    event: Option<String>,
    /// Another name for `event`.
    #[serde(rename = "type")]
    kind: Option<String>,
    /// Only entries with an event about this piece.
    piece: Option<String>,
    /// Only entries with an event that names this area or hex. Give its id or its name.
    place: Option<String>,
    /// Only entries that were played in this turn.
    turn: Option<u32>,
    /// Only entries from this time on: `2026-12-25T10:00:00Z`, or a date. With no offset, it is in UTC.
    #[param(example = "2026-01-01")]
    since: Option<String>,
    /// Only entries up to and including this time. A date means the end of that day.
    #[param(example = "2036-01-01T10:00:00Z")]
    until: Option<String>,
    /// `true` leaves out the void entries.
    effective: Option<bool>,
}

/// A query whose names and times have been read.
pub struct EntryFilter {
    pub after: Option<u64>,
    pub limit: Option<u32>,
    pub order: Order,
    actor: Option<String>,
    /// An entry has an event from each of these lists of types.
    events: Vec<Vec<String>>,
    piece: Option<String>,
    place: Option<Place>,
    turn: Option<u32>,
    times: Option<RangeInclusive<DateTime<Utc>>>,
    is_effective: bool,
}

impl EntryQuery {
    pub fn checked(self, campaign: &Campaign) -> Verdict<EntryFilter> {
        let EntryQuery { after, limit, order, actor, event, kind, piece, place, turn, since, until, effective } = self;
        let given = |text: Option<String>| text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
        let mut events = Vec::new();
        for (name, list) in [("event", event), ("type", kind)] {
            let types = event_types::read_list(&list.unwrap_or_default(), Some(&campaign.setup().rulebook));
            events.extend(Some(types.map_err(|error| error.at(name))?).filter(|types| !types.is_empty()));
        }
        let place = given(place).map(|typed| Place::read(&typed, &campaign.setting().map)).transpose();
        Ok(EntryFilter {
            after,
            limit,
            order: order.unwrap_or_default(),
            actor: given(actor).map(|typed| read_actor(typed, campaign)).transpose()?,
            events,
            piece: given(piece),
            place: place.map_err(|error| error.at("place"))?,
            turn,
            times: read_times(since.as_deref(), until.as_deref())?,
            is_effective: effective == Some(true),
        })
    }
}

impl EntryFilter {
    /// `entry` is as its reader sees it, so that a filter cannot find what is hidden.
    pub fn wants(&self, campaign: &Campaign, entry: &Entry) -> bool {
        self.admits(campaign, entry.seq) && self.matches(campaign, entry)
    }

    /// The part of [`wants`](Self::wants) that needs no reading.
    pub fn admits(&self, campaign: &Campaign, seq: u64) -> bool {
        self.turn.is_none_or(|turn| campaign.period_of(seq).turn == turn)
            && !(self.is_effective && campaign.voided_by(seq).is_some())
    }

    /// Stands for the test that [`matches`](Self::matches) makes, unless every entry passes that.
    pub fn digest(&self) -> Option<Digest> {
        let EntryFilter { actor, events, piece, place, times, .. } = self;
        let narrows = [actor.is_some(), !events.is_empty(), piece.is_some(), place.is_some(), times.is_some()];
        narrows.contains(&true).then(|| Digest::of(format!("{:?}", (actor, events, piece, place, times))))
    }

    /// The rest of it, which a ruling cannot change.
    pub fn matches(&self, campaign: &Campaign, entry: &Entry) -> bool {
        let EntryFilter { actor, events, piece, place, times, .. } = self;
        let has = |test: &dyn Fn(&Item) -> bool| entry.events.iter().any(test);
        actor.as_deref().is_none_or(|actor| entry.actor == actor || entry.for_seat.as_deref() == Some(actor))
            && events.iter().all(|types| has(&|event| types.iter().any(|kind| kind == event.kind())))
            && times.as_ref().is_none_or(|times| entry.at.parse::<DateTime<Utc>>().is_ok_and(|at| times.contains(&at)))
            && piece.as_deref().is_none_or(|piece| has(&|event| is_about(event, piece)))
            && place.as_ref().is_none_or(|place| has(&|event| place.is_in(event, &campaign.setup().rulebook)))
    }

    /// Whether an event of a wanted entry is itself what was asked for.
    pub fn wants_event(&self, campaign: &Campaign, event: &Item) -> bool {
        (self.events.is_empty() || self.event_types().any(|kind| kind == event.kind()))
            && self.piece.as_deref().is_none_or(|piece| is_about(event, piece))
            && self.place.as_ref().is_none_or(|place| place.is_in(event, &campaign.setup().rulebook))
    }

    pub fn event_types(&self) -> impl Iterator<Item = &str> {
        self.events.iter().flatten().map(String::as_str)
    }

    /// Whether it wants every entry, in the order of the record.
    pub fn wants_all(&self) -> bool {
        self.order == Order::Asc && self.turn.is_none() && !self.is_effective && self.digest().is_none()
    }

    /// For a stream or a file, which has no limit unless one is given.
    pub fn most(&self) -> usize {
        self.limit.map_or(usize::MAX, |limit| limit as usize)
    }
}

/// A seat by its id or its name. One that is like none may yet join, and until then has no entries.
fn read_actor(typed: String, campaign: &Campaign) -> Verdict<String> {
    let others = [Actor::Moderator, Actor::Admin, Actor::Ledger];
    let ids = || campaign.seats().iter().map(|seat| seat.id.as_str()).chain(others.iter().map(Actor::as_str));
    let named = || campaign.seats().iter().find(|seat| fold(&seat.name) == fold(&typed)).map(|seat| seat.id.as_str());
    match ids().find(|id| fold(id) == fold(&typed)).or_else(named) {
        Some(id) => Ok(id.into()),
        None if nearest(&typed, ids()).is_none() => Ok(typed),
        None => Err(Rejection::malformed("unknown_player", no_such("player", &typed, ids())).at("actor")),
    }
}

/// The times from `since` to `until`, both included. `None` if neither is given.
pub fn read_times(since: Option<&str>, until: Option<&str>) -> Verdict<Option<RangeInclusive<DateTime<Utc>>>> {
    let end_of_day = TimeDelta::days(1) - TimeDelta::nanoseconds(1);
    let since = since.map(|text| read_time(text, TimeDelta::zero(), "since")).transpose()?;
    let until = until.map(|text| read_time(text, end_of_day, "until")).transpose()?;
    Ok(since.or(until).map(|_| since.unwrap_or(DateTime::<Utc>::MIN_UTC)..=until.unwrap_or(DateTime::<Utc>::MAX_UTC)))
}

/// A ruleset's own events name pieces in fields of their own, so any of their values may be the piece.
fn is_about(event: &Item, piece: &str) -> bool {
    match event.kind() {
        _ if event.is(RecordEventKind::Created) => event.body()["scenario"]["pieces"].get(piece).is_some(),
        _ if event.is_any(&[TableEventKind::PiecesChanged, TableEventKind::Reported]) => {
            let body = event.body();
            ["moves", "pieces"].iter().any(|part| body[part].get(piece).is_some()) || names(&body["gone"], piece)
        }
        kind if SCHEMAS.table_event.has(kind) => event.body()["piece"] == piece,
        kind if SCHEMAS.events().iter().any(|schema| schema.has(kind)) || event.is_hidden() => false,
        _ => event.body().as_object().into_iter().flatten().any(|(key, value)| key != "type" && names(value, piece)),
    }
}

fn names(value: &Value, piece: &str) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| names(item, piece)),
        Value::Object(fields) => fields.contains_key(piece) || fields.values().any(|field| names(field, piece)),
        _ => value == piece,
    }
}

/// `into_day` is the time of day that a bare date stands for.
fn read_time(text: &str, into_day: TimeDelta, parameter: &str) -> Verdict<DateTime<Utc>> {
    // A space after the date stands for `T`. A later one is a `+` that was not escaped in the address.
    let text = text.trim().to_uppercase();
    let text = if text.contains('T') { text } else { text.replacen(' ', "T", 1) }.replace(' ', "+");
    let exact = |clock: &str| {
        let zoned = DateTime::parse_from_str(&text, &format!("%Y-%m-%dT{clock}%#z")).map(|time| time.naive_utc());
        zoned.or_else(|_| NaiveDateTime::parse_from_str(&text, &format!("%Y-%m-%dT{clock}"))).ok()
    };
    let day = || text.parse::<NaiveDate>().ok()?.and_time(NaiveTime::MIN).checked_add_signed(into_day);
    let time = exact("%H:%M:%S%.f").or_else(|| exact("%H:%M")).or_else(day);
    time.map(|time| time.and_utc()).ok_or_else(|| {
        let detail = format!("`{parameter}` is a date such as 2026-12-25, or a time such as 2026-12-25T10:00:00Z");
        Rejection::malformed("invalid_parameter", detail).at(parameter)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_read_as_people_write_it() {
        let read = |text| read_time(text, TimeDelta::hours(10), "since").map(|time| time.to_rfc3339()).ok();
        for text in [
            "2026-12-25T10:00:00.000Z",
            "2026-12-25t10:00z",
            "2026-12-25 10:00",
            "2026-12-25T11:00:00+01:00",
            "2026-12-25T11:00:00 01:00",
            "2026-12-25 05:00:00-05",
            "2026-12-25",
        ] {
            assert_eq!(read(text).as_deref(), Some("2026-12-25T10:00:00+00:00"), "{text}");
        }
        assert_eq!(["", "yesterday", "25/12/2026", "2026-13-01"].map(read), [None, None, None, None]);
    }
}
