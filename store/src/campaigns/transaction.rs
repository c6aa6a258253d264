//! One commit to one campaign: any number of commands, with the tokens, contacts and other values that go with them.

use std::collections::BTreeMap;
use std::mem::take;
use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use chrono::SecondsFormat;
use ledger_engine::campaign::{Campaign, GameCheckpoint, History, Request, SCHEMAS, Status};
use ledger_engine::chance::ChanceEventKind;
use ledger_engine::decide::Decision;
use ledger_engine::record::{Digest, Entry, Reader};
use ledger_engine::{Actor, Id, Rejection, SeatId, Verdict};
use serde_json::Value;
use tokio::sync::OwnedMutexGuard;

use super::ledger::unknown_campaign;
use super::submit::check_expected;
use super::{CampaignRow, host};
use crate::identity::{new_token, token_id};
use crate::kv::{Write, keys, to_json};
use crate::log::{FeedRecord, Packed, SnapshotSchedule, StoredEntry, stored};
use crate::writer::PendingWrite;
use crate::{CampaignHandle, Contact, Error, Grant, Issued, Ledger, Role, Store, Tokens, WriteBatch, blocking};

/// In areas, pieces and cards.
const LARGE_TABLE: usize = 1000;
const LARGE_COMMAND: usize = 8 << 10;
/// Putting so much into words takes over a millisecond.
const LARGE_ENTRIES_BYTES: usize = 32 << 10;

/// Sees every commit, and may add to it. This is how mail and webhooks are queued with their entries.
pub trait CommitHook: Send + Sync {
    /// Runs while the campaign is locked, so it must be quick.
    fn before_commit(&self, commit: &Commit, batch: &mut WriteBatch);

    /// Runs on the writer's thread once the commit is durable. It should only wake a worker.
    fn after_commit(&self, _campaign: &Campaign) {}
}

pub struct Commit<'a> {
    /// `None` when the campaign is being created or imported.
    pub before: Option<&'a Campaign>,
    pub after: &'a Campaign,
    /// With nothing hidden. For an import, only the entry that records it.
    pub entries: &'a [Entry],
    pub contacts: &'a BTreeMap<Actor, Contact>,
    /// The tokens issued in this commit.
    pub issued: &'a [Issued],
}

/// Holds its campaign's lock. Dropping it without [`commit`](Transaction::commit) writes nothing, unless it has cast a
/// fresh die or drawn a card: then it is committed all the same, since a caller who could undo that could choose their
/// luck.
pub struct Transaction {
    pub(super) ledger: Ledger,
    /// Gone once the transaction is with the writer.
    lock: Option<OwnedMutexGuard<SnapshotSchedule>>,
    is_new: bool,
    has_cast: bool,
    pending: Arc<Pending>,
    pub(super) row: Arc<CampaignRow>,
    issued: Vec<Issued>,
    revoked: Vec<Digest>,
    schedule: SnapshotSchedule,
    packed: Packed,
    pub(crate) writes: Vec<Write>,
    pub batch: WriteBatch,
}

/// The stored history, and the entries of this transaction on top of it.
#[derive(Clone)]
struct Pending {
    handle: Arc<CampaignHandle>,
    entries: Vec<Entry>,
    campaign: Arc<Campaign>,
    /// Just after the last ruling among `entries`, which the next may go back to.
    ruled: Option<Arc<Campaign>>,
}

impl History for Pending {
    fn entries(&self, seqs: RangeInclusive<u64>) -> Verdict<Vec<Entry>> {
        let stored = self.campaign.seq() - self.entries.len() as u64;
        let mut entries = self.handle.log.entries(*seqs.start()..=stored.min(*seqs.end()))?;
        let index = |seq: u64| (seq.saturating_sub(stored) as usize).min(self.entries.len());
        entries.extend_from_slice(
            self.entries.get(index(seqs.start().saturating_sub(1))..index(*seqs.end())).unwrap_or_default(),
        );
        Ok(entries)
    }

    fn checkpoint(&self, seq: u64) -> Verdict<Campaign> {
        self.own_checkpoint(seq).map_or_else(|| self.handle.log.checkpoint(seq), Ok)
    }

    fn game_checkpoint(&self, seq: u64) -> Verdict<GameCheckpoint> {
        self.own_checkpoint(seq).map_or_else(|| self.handle.log.game_checkpoint(seq), |campaign| Ok(campaign.into()))
    }
}

impl Pending {
    fn on(handle: &Arc<CampaignHandle>, campaign: Arc<Campaign>) -> Arc<Pending> {
        Arc::new(Pending { handle: handle.clone(), entries: Vec::new(), campaign, ruled: None })
    }

    fn own_checkpoint(&self, seq: u64) -> Option<Campaign> {
        [&self.campaign].into_iter().chain(&self.ruled).find(|it| it.seq() <= seq).map(|it| Campaign::clone(it))
    }

    fn keep(&mut self, entries: &[Entry], campaign: &Campaign) {
        self.entries.extend_from_slice(entries);
        self.campaign = Arc::new(campaign.clone());
        if campaign.has_just_ruled() {
            self.ruled = Some(self.campaign.clone());
        }
    }
}

/// Previews of several commands, each on the game as those before it would leave it. It writes nothing.
pub struct DryRun {
    ledger: Ledger,
    pending: Arc<Pending>,
}

impl std::fmt::Debug for DryRun {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "a dry run to entry {}", self.campaign().seq())
    }
}

impl DryRun {
    /// As the previews so far would leave it.
    pub fn campaign(&self) -> &Arc<Campaign> {
        &self.pending.campaign
    }

    pub fn history(&self) -> &dyn History {
        &*self.pending
    }

    /// The entries of the previews that were built on.
    pub fn entries(&self) -> &[Entry] {
        &self.pending.entries
    }

    /// A preview that stops short, or that ends the game and so would open its secrets, is not built on.
    pub async fn decide(&mut self, request: &Request) -> Result<Decision, Error> {
        let decision = self.ledger.decide(self.pending.clone(), request, false).await?;
        if decision.stopped.is_none() && decision.campaign.status() != Status::Ended {
            Arc::make_mut(&mut self.pending).keep(&decision.entries, &decision.campaign);
        }
        Ok(decision)
    }
}

impl Ledger {
    /// What a command would do, with no chance used and no lock taken.
    pub async fn preview(
        &self,
        handle: &Arc<CampaignHandle>,
        campaign: &Arc<Campaign>,
        request: &Request,
    ) -> Result<Decision, Error> {
        self.decide(Pending::on(handle, campaign.clone()), request, false).await
    }

    async fn decide(&self, pending: Arc<Pending>, request: &Request, in_earnest: bool) -> Result<Decision, Error> {
        if pending.handle.is_archived() {
            let detail = "this campaign is archived, and can only be read; the admin can bring it back";
            return Err(Rejection::conflict("campaign_archived", detail).into());
        }
        let (now, ledger) = (self.now(), self.clone());
        let is_slow = may_be_slow(&pending.campaign, request);
        let decide = move |request: &Request| {
            let mut seeds = in_earnest.then(|| pending.handle.seeds.lock());
            let decided = pending.campaign.decide(request, &mut host(now, seeds.as_deref_mut(), &*pending));
            if let Some(detail) = decided.as_ref().err().and_then(|refusal| refusal.for_moderator.clone()) {
                ledger.0.script_failures.lock().insert(pending.campaign.setup().id.clone(), detail);
            }
            Ok(decided?)
        };
        if is_slow {
            let request = request.clone();
            return blocking(move || decide(&request)).await;
        }
        catch_unwind(AssertUnwindSafe(|| decide(request))).unwrap_or(Err(Error::Panicked))
    }
}

/// A script can loop, a remedy play thousands of entries again, and a move search a large map. None may hold up its
/// thread's other requests.
fn may_be_slow(campaign: &Campaign, request: &Request) -> bool {
    let kind = request.command["type"].as_str().unwrap_or_default();
    !campaign.setting().scenario.script.is_empty()
        || is_large(campaign)
        || SCHEMAS.remedy.has(kind)
        || matches!(kind, "propose" | "agree" | "take_back" | "resolve" | "publish" | "revise" | "add_cards")
        || request.command["times"].is_number()
        || bulk(&request.command) > LARGE_COMMAND
}

fn is_large(campaign: &Campaign) -> bool {
    let table = &campaign.unfiltered_game().table;
    campaign.setting().map.areas().len() + table.pieces.len() + table.cards.kinds().len() > LARGE_TABLE
}

/// Roughly its length as text.
fn bulk(value: &Value) -> usize {
    8 + match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(bulk).sum(),
        Value::Object(fields) => fields.values().map(bulk).sum(),
        _ => 0,
    }
}

impl Store {
    /// Waits for the campaign's other transactions, and begins one.
    pub async fn begin(&self, handle: &Arc<CampaignHandle>) -> Transaction {
        let lock = handle.lock.clone().lock_owned().await;
        let pending = Pending::on(handle, handle.head());
        let (issued, revoked, packed, writes, batch) = Default::default();
        Transaction {
            ledger: self.ledger.clone(),
            schedule: *lock,
            lock: Some(lock),
            is_new: false,
            has_cast: false,
            pending,
            row: handle.row(),
            issued,
            revoked,
            packed,
            writes,
            batch,
        }
    }
}

impl Transaction {
    /// The campaign with what has been decided so far.
    pub fn campaign(&self) -> &Arc<Campaign> {
        &self.pending.campaign
    }

    pub fn id(&self) -> &Id {
        &self.row.id
    }

    /// Refuses to go on unless `seq`, if given, is the last entry.
    pub fn expect(&self, seq: Option<u64>) -> Verdict {
        check_expected(self.campaign(), seq)
    }

    pub fn history(&self) -> &dyn History {
        &*self.pending
    }

    /// Begins previews from what has been decided so far.
    pub fn dry_run(&self) -> DryRun {
        DryRun { ledger: self.ledger.clone(), pending: self.pending.clone() }
    }

    /// Decides a command and adds its entries to the transaction. Show nobody the result before the commit: whoever saw
    /// a die that was then not recorded would know the next one. `source` is the text that the command was read from.
    pub async fn decide(&mut self, request: &Request, source: Option<&str>) -> Result<Decision, Error> {
        let decision = self.ledger.decide(self.pending.clone(), request, true).await?;
        let has_cast = decision.entries.iter().any(|entry| entry.has_event(ChanceEventKind::Chance));
        let key = keys::source(self.row.number, self.campaign().seq() + 1);
        self.keep(&decision.entries, &decision.campaign).await?;
        self.writes.extend(source.map(|text| Write::Append(key, text.into())));
        self.has_cast |= has_cast;
        Ok(decision)
    }

    /// Adds entries that lead to `campaign`, with any snapshot that is due.
    pub(crate) async fn keep(&mut self, entries: &[Entry], campaign: &Campaign) -> Result<(), Error> {
        let (number, describe, mut schedule) = (self.row.number, self.ledger.0.games.describe, self.schedule);
        let mut pack = move |entries: &[Entry], campaign: &Campaign| {
            let packed = stored::pack_all(number, entries, campaign, describe);
            let sizes = entries.iter().zip(&packed).map(|(entry, (_, bytes))| (entry.seq, bytes.len()));
            (schedule.after(sizes, number, campaign), packed, schedule)
        };
        let is_slow = entries.len() >= stored::MANY
            || entries.iter().map(Entry::bytes).sum::<usize>() > LARGE_ENTRIES_BYTES
            || is_large(campaign);
        let (snapshot, packed, schedule) = if is_slow {
            let (entries, campaign) = (entries.to_vec(), campaign.clone());
            blocking(move || Ok(pack(&entries, &campaign))).await?
        } else {
            pack(entries, campaign)
        };
        Arc::make_mut(&mut self.pending).keep(entries, campaign);
        self.schedule = schedule;
        self.packed.extend(packed);
        self.writes.extend(snapshot.writes());
        let known = self.row.contacts.len() - usize::from(self.row.contacts.contains_key(&Actor::Moderator));
        for seat in campaign.seats().iter().skip(known) {
            Arc::make_mut(&mut self.row).contacts.entry(Actor::from(&seat.id)).or_insert_with(|| Contact::new(None));
        }
        Ok(())
    }

    pub fn contact(&self, seat: &str) -> Option<&Contact> {
        self.row.contacts.get(seat)
    }

    pub fn has_email(&self, seat: &str) -> bool {
        self.contact(seat).is_some_and(|contact| contact.email.is_some())
    }

    /// `seat` may also be `moderator`, who has no contact until one is set.
    pub fn set_contact(&mut self, seat: &Actor, contact: Contact) -> Verdict {
        if *seat != Actor::Moderator {
            self.campaign().check_seat(seat)?;
        }
        Arc::make_mut(&mut self.row).contacts.insert(seat.clone(), contact);
        Ok(())
    }

    /// `player` is the seat of a player's token, and is not given for the other roles.
    pub fn issue(&mut self, role: Role, player: Option<SeatId>, name: Option<String>) -> Verdict<Issued> {
        match (&player, role == Role::Player) {
            (Some(seat), true) => self.campaign().check_seat(seat).map_err(|error| error.at("player"))?,
            (None, false) => {}
            _ => {
                return Err(Rejection::refused("invalid_role", "give `player` for a player's token, and for no other")
                    .at("player"));
            }
        }
        let (token, issued_at) = (new_token(), self.ledger.now().to_rfc3339_opts(SecondsFormat::Millis, true));
        let grant =
            Grant { id: token_id(&Digest::of(&token)), campaign: self.row.id.clone(), role, player, name, issued_at };
        self.issued.push(Issued { token, grant });
        Ok(self.issued[self.issued.len() - 1].clone())
    }

    /// How many tokens the campaign will have once this is committed.
    pub fn token_count(&self) -> usize {
        (self.ledger.grants_by_digest(&self.row.id).len() + self.issued.len()).saturating_sub(self.revoked.len())
    }

    /// Revokes one of this campaign's tokens by its id, and returns what it granted.
    pub fn revoke(&mut self, id: &str) -> Verdict<Grant> {
        let found = self.ledger.grants_by_digest(&self.row.id).into_iter().find(|(_, grant)| grant.id == id);
        let (digest, grant) =
            found.ok_or_else(|| Rejection::missing("unknown_token", "this campaign has no token with that id"))?;
        self.revoked.push(digest);
        Ok(Grant::clone(&grant))
    }

    /// Makes this the transaction that brings its campaign into the store, and issues its first tokens.
    pub(crate) fn mark_as_new(&mut self) -> Verdict<Tokens> {
        self.is_new = true;
        let seats: Vec<SeatId> = self.campaign().seats().iter().map(|seat| seat.id.clone()).collect();
        let mut token = |role, seat: Option<&SeatId>| self.issue(role, seat.cloned(), None).map(|issued| issued.token);
        let (moderator, observer) = (token(Role::Moderator, None)?, token(Role::Observer, None)?);
        let players =
            seats.iter().map(|seat| Ok((seat.clone(), token(Role::Player, Some(seat))?))).collect::<Verdict<_>>()?;
        Ok(Tokens { moderator, observer, players })
    }

    /// Makes the campaign read-only, or playable again.
    pub fn set_archived(&mut self, archived: bool) {
        Arc::make_mut(&mut self.row).archived = archived;
    }

    /// Appends the entries decided so far as a JSON list, as `reader` will see them.
    pub(crate) fn show(&self, reader: &Reader, out: &mut Vec<u8>) {
        out.push(b'[');
        for (index, (key, bytes)) in self.packed.iter().enumerate() {
            out.extend((index > 0).then_some(b','));
            let period = self.campaign().period_of(keys::last_number(key));
            let shown = StoredEntry::unpack(key, bytes)
                .and_then(|stored| stored.show(self.campaign(), period, reader, self.ledger.0.games.describe, out));
            shown.expect("what has just been packed can be read");
        }
        out.push(b']');
    }

    /// Writes it all or nothing, and returns once it is on disk and readers can see it.
    pub async fn commit(self) -> Result<(), Error> {
        self.commit_holding(()).await
    }

    /// As [`commit`](Self::commit), and drops `held` only once the outcome is known, even if the caller goes away.
    pub(crate) async fn commit_holding(mut self, held: impl Send + 'static) -> Result<(), Error> {
        self.queue(held)?.durable().await
    }

    fn queue(&mut self, held: impl Send + 'static) -> Result<PendingWrite, Error> {
        let mut lock = self.lock.take().expect("a transaction is committed once");
        self.list(self.listing());
        let (ledger, schedule, is_new, row) = (&self.ledger, self.schedule, self.is_new, self.row.clone());
        let (issued, revoked, packed) = (take(&mut self.issued), take(&mut self.revoked), take(&mut self.packed));
        let (mut writes, mut batch) = (take(&mut self.writes), take(&mut self.batch));
        let (handle, campaign) = (self.pending.handle.clone(), self.pending.campaign.clone());
        let (before, hooks) = (handle.head(), ledger.0.hooks.read().clone());
        let before = (!is_new).then_some(&*before);
        let (entries, contacts) = (&self.pending.entries, &row.contacts);
        let commit = Commit { before, after: &campaign, entries, contacts, issued: &issued };
        hooks.iter().for_each(|hook| hook.before_commit(&commit, &mut batch));

        writes.extend(packed.into_iter().map(|(key, bytes)| Write::Append(key, bytes)).chain(batch.0));
        let changed_row = Some(row.clone()).filter(|row| is_new || !Arc::ptr_eq(row, &handle.row()));
        writes.extend(changed_row.iter().map(|row| Write::Put(keys::campaign(&row.id), to_json(row))));
        let granted: Vec<(Digest, Grant)> =
            issued.into_iter().map(|issued| (Digest::of(&issued.token), issued.grant)).collect();
        writes.extend(granted.iter().map(|(digest, grant)| Write::Append(keys::token(digest), to_json(grant))));
        writes.extend(revoked.iter().map(|digest| Write::Delete(keys::token(digest))));

        // An import's earlier entries are on disk already, and join the feed with this commit.
        let known = before.map_or(0, Campaign::seq);
        let feed_record = (campaign.seq() > known).then(|| FeedRecord(row.number, known + 1, campaign.seq() - known));

        let registry = ledger.0.registry.clone();
        let publish = move || {
            *lock = schedule;
            if changed_row.is_some() || !granted.is_empty() || !revoked.is_empty() {
                registry.write().update(&handle, changed_row, granted, &revoked);
            }
            handle.head.send_replace(campaign.clone());
            drop((lock, held));
            hooks.iter().for_each(|hook| hook.after_commit(&campaign));
        };
        // The registry stays locked until the writes are queued, so that none can follow the campaign's erasure.
        let registry = (!is_new).then(|| ledger.0.registry.read());
        if registry.as_ref().is_some_and(|registry| !registry.is_live(&row)) {
            return Err(unknown_campaign(&row.id).into());
        }
        Ok(ledger.0.writer.queue(writes, feed_record, publish))
    }
}

impl Drop for Transaction {
    fn drop(&mut self) {
        if self.has_cast && self.lock.is_some() {
            // A hook that panics during another panic would abort the service.
            _ = catch_unwind(AssertUnwindSafe(|| self.queue(())));
        }
    }
}
