//! The feed: the entries of many campaigns, under one cursor.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use actix_web::web::Bytes;
use futures_util::{TryStreamExt, stream};
use itertools::Itertools;
use ledger_engine::Grounds;
use ledger_engine::campaign::RecordEventKind;
use ledger_store::Caller;

use super::entries::MAX_PAGE_BYTES;
use crate::app::{Order, STRIDE, is_listed_for};
use crate::event_types;
use crate::rest::prelude::*;
use crate::web::{MaybeCaller, event_stream, events, last_event_id, page_size, refuse_backwards};

/// A page ends early, with a `next`, once it has looked at this many places in the feed.
const MAX_SCANNED: u64 = 20_000;
/// The most places that are looked at in one step.
const MAX_STEP: u64 = 2048;

#[derive(Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct FeedQuery {
    /// Start after this cursor. Left out, from the beginning or, with `order=desc`, from the end.
    after: Option<u64>,
    /// At most this many entries. A page has 100 unless this is given, and never over 1,000.
    limit: Option<u32>,
    /// `desc` gives the newest first. A stream does not take it.
    #[param(inline)]
    order: Option<Order>,
    /// Only entries with an event of one of these types, which have commas between.
    #[param(example = "ended,ruled")]
    event: Option<String>,
    /// `true` leaves out the void entries.
    effective: Option<bool>,
}

#[derive(Serialize, ToSchema)]
pub struct FeedPage {
    /// In the order in which they were committed, or its reverse. Each names its `campaign`.
    entries: Vec<Entry>,
    /// The `after` for the next page, or `null` at the end.
    #[schema(required)]
    next: Option<u64>,
    /// The `after` with which to read on, also at the end, once there is more.
    cursor: u64,
    /// Entries up to `cursor` that are not here, because their campaign is damaged. Left out if there are none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    skipped: Vec<Skipped>,
}

/// Entries of a damaged campaign, from `first` to `last`.
#[derive(Serialize, ToSchema)]
#[schema(as = FeedSkipped)]
pub struct Skipped {
    campaign: Id,
    first: u64,
    last: u64,
    reason: String,
}

#[derive(Default)]
struct Read {
    /// Each with its cursor.
    entries: Vec<(u64, Entry)>,
    skipped: Vec<Skipped>,
    /// The cursor with which to read on.
    cursor: u64,
    bytes: usize,
    /// It stops at `cursor`, though the step in hand went further.
    is_cut: bool,
}

/// The feed as one caller asks for it.
#[derive(Clone)]
struct Feed {
    ledger: Ledger,
    caller: Option<Caller>,
    order: Order,
    /// If empty, all.
    events: Arc<[String]>,
    is_effective: bool,
    /// A stream sends an entry once, so only a ruling can tell its reader that it has become void.
    passes_rulings: bool,
}

/// Read the entries of many campaigns.
///
/// The admin reads every campaign, with its secrets if it has a moderator. A read-only token reads its own campaigns as
/// an observer does, and with no token you read the public ones.
#[utoipa::path(get, path = "/v1/feed", tag = "dashboards", params(FeedQuery),
    responses((status = OK, description = "One page", body = FeedPage)))]
pub async fn get_feed(
    app: Data<App>,
    MaybeCaller(caller): MaybeCaller,
    Params(query): Params<FeedQuery>,
) -> Result<Json<FeedPage>, Problem> {
    let (feed, limit) = (Feed::new(&app, caller, &query)?, page_size(query.limit)?);
    check_cursor(&app.ledger, query.after)?;
    let Read { entries, skipped, cursor, .. } = feed.read(query.after, limit).await?;
    let entries = entries.into_iter().map(|(_, entry)| entry).collect();
    Ok(Json(FeedPage { entries, next: (!feed.rest(Some(cursor)).is_empty()).then_some(cursor), cursor, skipped }))
}

/// Follow many campaigns live.
///
/// Server-sent events, one for each entry that `/v1/feed` would give, whose `id` is the feed's cursor. A ruling passes
/// every filter. A comment names the entries of a damaged campaign that are skipped. It ends when its token is revoked.
#[utoipa::path(get, path = "/v1/feed/stream", tag = "dashboards",
    params(FeedQuery, ("Last-Event-ID" = Option<u64>, Header, description = "The last cursor received")),
    responses((status = OK, description = "The stream", content_type = "text/event-stream", body = String)))]
pub async fn stream_feed(
    app: Data<App>,
    request: HttpRequest,
    MaybeCaller(caller): MaybeCaller,
    Params(query): Params<FeedQuery>,
) -> Response {
    let feed = Feed { passes_rulings: true, ..Feed::new(&app, caller.clone(), &query)? };
    refuse_backwards(feed.order)?;
    let start = check_cursor(&app.ledger, last_event_id(&request)?.or(query.after))?;
    let most = query.limit.map_or(usize::MAX, |limit| limit as usize);
    let all = stream::try_unfold((feed, start, most), |(feed, seen, left)| async move {
        let is_revoked = || feed.caller.as_ref().is_some_and(|caller| !feed.ledger.is_current(caller));
        if left == 0 || feed.ledger.feed_end().wait_for(|end| *end > seen || is_revoked()).await.is_err() {
            return Ok(None);
        }
        let Read { entries, skipped, cursor, .. } = feed.read(Some(seen), left.min(STRIDE as usize)).await?;
        // The token is checked after reading, so nothing that came after a revocation is sent.
        if is_revoked() {
            return Ok(None);
        }
        let comment = |Skipped { campaign, first, last, .. }| format!(": skipped {campaign} {first} to {last}\n");
        let mut text = skipped.into_iter().map(comment).collect::<String>().into_bytes();
        text.extend(events(entries.iter().map(|(cursor, entry)| (*cursor, entry))));
        Ok(Some((Bytes::from(text), (feed, cursor, left - entries.len()))))
    });
    let all = all.try_filter(|text| std::future::ready(!text.is_empty()));
    event_stream(&request, caller.as_ref(), all)
}

fn check_cursor(ledger: &Ledger, cursor: Option<u64>) -> Verdict<u64> {
    match (cursor.unwrap_or(0), *ledger.feed_end().borrow()) {
        (cursor, end) if cursor <= end => Ok(cursor),
        (_, end) => {
            let detail =
                format!("this feed ends at {end}; a cursor from another service or a later backup does not fit");
            Err(Rejection::missing("unknown_cursor", detail).at("after"))
        }
    }
}

impl Feed {
    fn new(app: &App, caller: Option<Caller>, query: &FeedQuery) -> Verdict<Feed> {
        if matches!(caller, Some(Caller::Member(_))) {
            let detail = "the feed takes the admin's token, a read-only one, or none; read your campaign's `/entries`";
            return Err(Rejection::forbidden("admin_only", detail));
        }
        let events = event_types::read_list(query.event.as_deref().unwrap_or_default(), None);
        let (events, order) = (events.map_err(|error| error.at("event"))?.into(), query.order.unwrap_or_default());
        let is_effective = query.effective == Some(true);
        Ok(Feed { ledger: app.ledger.clone(), caller, order, events, is_effective, passes_rulings: false })
    }

    fn rest(&self, after: Option<u64>) -> RangeInclusive<u64> {
        self.order.rest(after, *self.ledger.feed_end().borrow())
    }

    /// Up to `limit` entries. They stop early if they are large or far apart, and in front of one that cannot be read
    /// just now.
    async fn read(&self, after: Option<u64>, limit: usize) -> Result<Read, Problem> {
        let (mut unread, mut step, mut scanned) = (self.rest(after), limit as u64, 0);
        let mut read = Read { cursor: after.unwrap_or(0), ..Read::default() };
        while !unread.is_empty() && scanned < MAX_SCANNED && !read.is_cut {
            let (feed, span) = (self.clone(), self.order.take(&mut unread, step));
            let mut reached = if self.order == Order::Asc { *span.end() } else { *span.start() };
            let (mut places, mut handles) = (blocking(move || feed.places(span)).await?, HashMap::new());
            // With no filter each is wanted, so the campaigns of the rest need not be loaded.
            let room = limit - read.entries.len();
            if self.events.is_empty() && places.len() > room {
                places.truncate(room);
                reached = places[room - 1].0;
                unread = self.rest(Some(reached));
            }
            for campaign in places.iter().map(|(_, campaign, _)| campaign).unique() {
                handles.insert(campaign.clone(), self.ledger.campaign(campaign).await);
            }
            let feed = self.clone();
            read = blocking(move || feed.take(read, places, &handles, limit)).await?;
            if !read.is_cut {
                read.cursor = reached;
            }
            (scanned, step) = (scanned + step, MAX_STEP.min(step * 2));
        }
        Ok(read)
    }

    /// The cursor, campaign and `seq` of each entry in the span that the caller may read, in order.
    fn places(&self, span: RangeInclusive<u64>) -> Result<Vec<(u64, Id, u64)>, Error> {
        let (mut runs, caller) = (self.ledger.feed(span)?, self.caller.as_ref());
        // A token loses a campaign that is erased, whose id may go to another.
        let Some(caller) = caller.map_or(Some(None), |caller| self.ledger.current(caller).map(Some)) else {
            return Ok(Vec::new());
        };
        runs.retain(|run| {
            is_listed_for(caller.as_ref(), &run.campaign, self.ledger.is_public(&run.campaign) == Some(true))
        });
        let places = runs.into_iter().flat_map(|run| {
            (run.position..).zip(run.seqs).map(move |(cursor, seq)| (cursor, run.campaign.clone(), seq))
        });
        let mut places = places.collect_vec();
        if self.order == Order::Desc {
            places.reverse();
        }
        Ok(places)
    }

    fn take(
        &self,
        mut read: Read,
        places: Vec<(u64, Id, u64)>,
        handles: &HashMap<Id, Result<Arc<CampaignHandle>, Error>>,
        limit: usize,
    ) -> Result<Read, Error> {
        for (cursor, campaign, seq) in places {
            match handles[&campaign].clone().and_then(|handle| Ok(self.shown(&handle, seq)?)) {
                Ok(entry) => {
                    read.bytes += entry.as_ref().map_or(0, Entry::bytes);
                    read.entries.extend(entry.map(|entry| (cursor, entry)));
                }
                Err(Error::Rejected(erased)) if erased.grounds == Grounds::Missing => {}
                Err(Error::Rejected(damage)) => read.skip(campaign, seq, &damage),
                Err(_) if !read.entries.is_empty() => return Ok(Read { is_cut: true, ..read }),
                Err(error) => return Err(error),
            }
            read.cursor = cursor;
            if read.entries.len() == limit || read.bytes > MAX_PAGE_BYTES {
                return Ok(Read { is_cut: true, ..read });
            }
        }
        Ok(read)
    }

    /// An entry as the caller may see it, if it is wanted.
    fn shown(&self, handle: &CampaignHandle, seq: u64) -> Verdict<Option<Entry>> {
        let campaign = handle.head();
        let own = self.caller.as_ref().and_then(|caller| caller.reader(&campaign.setup().id));
        let Some(reader) = own.or(campaign.setup().public.then_some(Reader::Observer)) else { return Ok(None) };
        if self.is_effective && campaign.voided_by(seq).is_some() {
            return Ok(None);
        }
        let reader = campaign.allowed(reader);
        let entry = campaign.filter(handle.history().entry(seq)?, &reader);
        let is_wanted = self.events.is_empty()
            || entry.events.iter().any(|event| self.events.iter().any(|kind| kind == event.kind()))
            || self.passes_rulings && entry.has_event(RecordEventKind::Ruled);
        Ok(is_wanted.then(|| show(&campaign, entry, &reader)))
    }
}

impl Read {
    fn skip(&mut self, campaign: Id, seq: u64, damage: &Rejection) {
        let adjoins = |run: &&mut Skipped| run.campaign == campaign && (run.last + 1 == seq || seq + 1 == run.first);
        match self.skipped.iter_mut().rfind(adjoins) {
            Some(run) => (run.first, run.last) = (run.first.min(seq), run.last.max(seq)),
            None => self.skipped.push(Skipped { campaign, first: seq, last: seq, reason: damage.to_string() }),
        }
    }
}
