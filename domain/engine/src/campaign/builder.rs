//! Builds the entries of one commit: decides each command, accounts for its chance, and then chains them.

use std::collections::BTreeSet;
use std::sync::Arc;

use chrono::SecondsFormat;
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::{Campaign, Event, Host, PendingEvent, Request, SCHEMAS};
use crate::chance::{Chains, Chance, ChanceEvent, Fresh, Kept, Pile, SeededRng, Stream, Supplied};
use crate::record::{Audience, Digest, Entry, Item, Pending, Reader, Sender};
use crate::ruleset::Rulebook;
use crate::table::{
    Decided, DecisionContext, Game, PieceNames, Replay, ScriptUse, TableCommand, TableEvent, TableEventKind,
};
use crate::text::no_such;
use crate::{Actor, DeckId, Halt, Id, PieceId, Rejection, SeatId, Verdict};

/// The command by which the ledger sets a game up.
pub const SET_UP: &str = "set_up";

/// Where a preview stopped. What would follow is not shown.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, ToSchema)]
pub struct Stopped {
    /// The entry that was being decided, or played again.
    pub seq: u64,
    pub before: Halt,
}

/// An entry that has been decided, and is not yet in the chain.
pub(crate) struct Draft {
    pub sender: Sender,
    pub replays: Option<u64>,
    /// The time of the entry that it replays.
    pub replayed_at: Option<String>,
    pub command: Pending<Value>,
    pub events: Vec<PendingEvent>,
    /// Whether it took, or in a preview would take, a die or card that was not on record.
    pub needs_chance: bool,
}

impl Draft {
    /// The request's own entry, whose command `audience` may read.
    pub fn new(request: &Request, audience: Audience, events: Vec<PendingEvent>) -> Draft {
        let command = Pending::new(request.command.clone(), audience);
        Draft { sender: request.sender.clone(), replays: None, replayed_at: None, command, events, needs_chance: false }
    }
}

/// The entry that a command is played in place of.
#[derive(Clone, Copy)]
pub(crate) struct Original<'a> {
    pub entry: &'a Entry,
    pub keep_chance: bool,
    /// Another command takes the place of the entry's own.
    pub is_amended: bool,
    /// Of those whose time it ran out, the seats that are not now at the step that they missed.
    pub spared: &'a [SeatId],
}

impl<'a> Original<'a> {
    /// The entry's own command, with its own dice.
    pub fn unchanged(entry: &'a Entry) -> Original<'a> {
        Original { entry, keep_chance: true, is_amended: false, spared: &[] }
    }

    fn replay(self) -> Verdict<Replay> {
        let mut replay = Replay::default();
        for event in
            self.entry.events_of(&[TableEventKind::TimedOut, TableEventKind::Unsealed, TableEventKind::RoundClosed])?
        {
            match event {
                TableEvent::TimedOut { players } => replay.late.extend(players),
                TableEvent::Unsealed { round, .. } => replay.unsealed.push(round),
                TableEvent::RoundClosed { round } => replay.closed.push(round),
                _ => {}
            }
        }
        replay.late.retain(|seat| !self.spared.contains(seat));
        Ok(replay)
    }
}

pub(crate) struct CommitBuilder<'a, 'h> {
    pub campaign: &'a Campaign,
    pub host: &'a mut Host<'h>,
    /// A preview for anyone but a moderator is decided on a game that holds only what they may see.
    pub viewer: Reader,
    pub game: Game,
    pub stopped: Option<Stopped>,
    /// The `seq` that the next draft will have.
    pub next_seq: u64,
    /// See [`DecisionContext::undisturbed`].
    pub undisturbed: Arc<BTreeSet<DeckId>>,
    chains: Chains,
    names: PieceNames,
    luck: &'a str,
    supplied: Option<Fresh>,
    is_probe: bool,
}

impl<'a, 'h> CommitBuilder<'a, 'h> {
    pub fn new(campaign: &'a Campaign, request: &'a Request, host: &'a mut Host<'h>) -> Self {
        let viewer = if host.seeds.is_some() {
            Reader::Moderator
        } else {
            campaign.effective_reader(&request.reader, campaign.seq())
        };
        CommitBuilder {
            campaign,
            host,
            game: campaign.game.seen_by(&campaign.setup, &viewer),
            viewer,
            stopped: None,
            next_seq: campaign.seq() + 1,
            undisturbed: Arc::default(),
            chains: campaign.record.chains,
            names: campaign.record.names.clone(),
            luck: &request.luck,
            is_probe: request.is_probe,
            supplied: request.supplied.clone().map(|values| Fresh::Supplied(values.into())),
        }
    }

    /// Decides a command of the game. A preview that halts keeps what came before, and notes where it stopped.
    pub fn play(&mut self, sender: &Sender, command: &Value, original: Option<Original>) -> Verdict<Draft> {
        let book = &self.campaign.setup.rulebook;
        self.draft(sender, command, original, |context| {
            judge(book, context, command, original.map(|original| original.entry))
        })
    }

    /// Makes a draft of whatever `decide` emits.
    pub fn draft(
        &mut self,
        sender: &Sender,
        command: &Value,
        original: Option<Original>,
        decide: impl FnOnce(&mut DecisionContext) -> Verdict,
    ) -> Verdict<Draft> {
        let kept =
            original.filter(|original| original.keep_chance).map(|original| chance_of(original.entry)).transpose()?;
        let (record, mut game) = (&self.campaign.record, self.game.clone());
        // A seat that was added later had no part in it, and is not dealt to or waited for.
        if let Some(Original { entry, .. }) = original {
            game.table.seats = record.seats_at(record.origin(entry.replays.unwrap_or(entry.seq)));
        }
        let decided = Decided {
            game,
            events: Vec::new(),
            chance: Chance::new(kept, self.fresh()),
            names: self.names.clone(),
            command_audience: None,
            unrecorded: None,
        };
        let own_names = original.map(|original| placed_in(original.entry)).transpose()?.unwrap_or_default();
        let replay = original.filter(|original| !original.is_amended).map(Original::replay).transpose()?;
        let (viewer, undisturbed) = (self.viewer.clone(), self.undisturbed.clone());
        let script = ScriptUse { is_off: self.is_probe, ..ScriptUse::default() };
        let mut context =
            DecisionContext { sender: sender.clone(), viewer, replay, undisturbed, own_names, decided, script };
        let halt = match decide(&mut context) {
            Err(stop) if stop.halt().is_some() => stop.halt(),
            Err(refusal) => {
                let is_fair = context.decided.chance.fresh_served == 0 || refusal.code == Supplied::MISFIT;
                assert!(is_fair, "refused after chance: {refusal}");
                return Err(refusal);
            }
            Ok(()) => None,
        };
        let Decided { game, events, chance, names, command_audience, unrecorded } = context.decided;
        assert!(unrecorded.is_none() || halt.is_some(), "a change to the pieces was not recorded");
        (self.game, self.names) = (game, names);
        self.game.table.complete_entry(self.next_seq);
        self.stopped =
            halt.map(|before| Stopped { seq: original.map_or(self.next_seq, |original| original.entry.seq), before });
        let (accounts, renewals) = self.account(&chance);
        let events = events.into_iter().map(|event| Pending::new(Event::Game(event.body), event.audience));
        self.next_seq += 1;
        Ok(Draft {
            sender: sender.clone(),
            replays: original.map(|original| original.entry.seq),
            replayed_at: original.map(|original| original.entry.at.clone()),
            command: Pending { body: command.clone(), audience: command_audience },
            events: accounts.into_iter().chain(events).chain(renewals).collect(),
            needs_chance: chance.fresh_served > 0 || halt == Some(Halt::Chance),
        })
    }

    /// Ends a preview in front of an entry that its reader may not read.
    pub fn stop_at_secret(&mut self, seq: u64) {
        self.stopped = Some(Stopped { seq, before: Halt::Secret });
    }

    fn fresh(&mut self) -> Fresh {
        match (&self.supplied, &mut self.host.seeds) {
            (Some(supplied), _) => supplied.clone(),
            (None, Some(seeds)) => Fresh::Seeds(Stream::BOTH.map(|stream| {
                let chain = self.chains.get(stream).expect("entry 1 commits to both chains");
                SeededRng::new(seeds.next(stream, chain), self.luck)
            })),
            (None, None) => Fresh::Withheld,
        }
    }

    /// The events that account for an entry's chance, and a new commitment for each chain that it used up.
    fn account(&mut self, chance: &Chance) -> (Vec<PendingEvent>, Vec<PendingEvent>) {
        if self.supplied.is_some() {
            self.supplied = Some(chance.fresh.clone());
        }
        let accounts = chance.events();
        accounts.iter().for_each(|(event, _)| self.chains.apply(self.next_seq, event));
        let spent =
            Stream::BOTH.into_iter().filter(|stream| self.chains.get(*stream).is_some_and(|chain| chain.left == 0));
        let renewals = self.commit_to(spent.collect());
        (accounts.into_iter().map(|(event, audience)| Pending::new(event, audience)).collect(), renewals)
    }

    /// Starts these chains anew in the next draft.
    pub fn commit_to(&mut self, streams: Vec<Stream>) -> Vec<PendingEvent> {
        let Some(seeds) = &mut self.host.seeds else { return Vec::new() };
        let commitments: Vec<ChanceEvent> =
            streams.into_iter().map(|stream| seeds.commit(stream, self.next_seq)).collect();
        commitments.iter().for_each(|event| self.chains.apply(self.next_seq, event));
        commitments.into_iter().map(Pending::public).collect()
    }

    /// Chains the drafts on to the campaign, and returns their entries and the campaign after them.
    pub fn finish(self, drafts: Vec<Draft>) -> Verdict<(Vec<Entry>, Campaign)> {
        if let (Some(Fresh::Supplied(unused)), None) = (&self.supplied, &self.stopped)
            && !unused.is_empty()
        {
            let detail = format!("{} of the supplied values would go unused; give exactly those needed", unused.len());
            return Err(Rejection::refused(Supplied::MISFIT, detail));
        }
        let (setup, record) = (self.campaign.setup.clone(), self.campaign.record.clone());
        let mut after = Campaign { setup, record, game: self.game };
        let mut entries = Vec::new();
        for draft in drafts {
            let entry = chain(&after.setup.id, after.seq() + 1, after.hash(), &draft, self.host)?;
            if let Some((replayed, at)) = draft.replays.zip(draft.replayed_at) {
                let origin = after.origin(replayed);
                after.record.calendar.date(origin, at);
            }
            after.record.fold(&entry, draft.events);
            entries.push(entry);
        }
        after.settle();
        Ok((entries, after))
    }
}

/// The entry of a draft, chained to the one whose hash is `prev`.
pub(crate) fn chain(campaign: &Id, seq: u64, prev: Digest, draft: &Draft, host: &Host) -> Verdict<Entry> {
    let salt = |index: u64| {
        let digest = Digest::of([&host.entropy.0[..], &seq.to_be_bytes(), &index.to_be_bytes()].concat());
        *digest.0.first_chunk().expect("a digest has 32 bytes")
    };
    let events = draft.events.iter().zip(1..).map(|(event, index)| Item::new(event, || salt(index)));
    let mut entry = Entry {
        campaign: campaign.clone(),
        seq,
        at: host.now.to_rfc3339_opts(SecondsFormat::Millis, true),
        actor: draft.sender.actor.clone(),
        for_seat: draft.sender.for_seat.clone(),
        replays: draft.replays,
        command: Item::new(&draft.command, || salt(0))?,
        events: events.collect::<Verdict<_>>()?,
        prev,
        hash: Digest::ZERO,
        notes: None,
    };
    entry.hash = entry.computed_hash();
    Ok(entry)
}

/// Hands a command to the ruleset or to the table. For a seat, the ruleset's command of a name comes first.
fn judge(book: &Rulebook, context: &mut DecisionContext, command: &Value, original: Option<&Entry>) -> Verdict {
    let kind = command["type"].as_str().unwrap_or_default();
    let (is_own, is_tables) = (book.schemas.command.has(kind), SCHEMAS.table_command.has(kind));
    if kind == SET_UP
        && (context.sender.actor == Actor::Ledger || original.is_some_and(|entry| entry.command.kind() == SET_UP))
    {
        return book.rules.set_up(context);
    }
    let setting = context.setting().clone();
    let declared = &setting.script().schema;
    if !is_own && !is_tables && !declared.has(kind) {
        let schemas =
            [declared, &book.schemas.command, &SCHEMAS.table_command, &SCHEMAS.record_command, &SCHEMAS.remedy];
        let known = schemas.iter().flat_map(|schema| schema.variants().keys());
        let detail = if kind.is_empty() {
            "a command is an object with a `type`".into()
        } else {
            no_such("command", kind, known)
        };
        return Err(Rejection::malformed("unknown_command", detail).at("type"));
    }
    if context.table().has_ended() {
        return Err(Rejection::refused("campaign_ended", "the game is over; only a ruling can reopen it"));
    }
    if let Some(seat) = context.sender.seat().filter(|seat| context.table().resigned.contains(*seat)) {
        return Err(Rejection::refused("resigned", format!("{seat} has resigned, and gives no more orders")));
    }
    match context.sender.seat().cloned() {
        Some(seat) if declared.has(kind) => {
            let mut command: Value = declared.read(command)?;
            command.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
            book.rules.decide_declared(context, &seat, &command)
        }
        None if declared.has(kind) => Err(crate::ruleset::for_players_only(command)),
        Some(seat) if is_own => book.rules.decide(&book.schemas.command, context, &seat, command),
        _ if is_tables => {
            let read: TableCommand = SCHEMAS.table_command.read(command)?;
            original.map_or(Ok(()), |original| context.check_same_piece(command, original))?;
            book.rules.table_command(context, read.with_sides_expanded(&context.table().sides))
        }
        _ => book.rules.moderate(&book.schemas.command, context, command),
    }
}

fn placed_in(entry: &Entry) -> Verdict<Vec<PieceId>> {
    let events = entry.events_of(&[TableEventKind::Placed, TableEventKind::PiecesChanged])?.into_iter();
    let placed = events.flat_map(|event| match event {
        TableEvent::Placed { piece, .. } => vec![piece],
        TableEvent::PiecesChanged { update } => update.pieces.into_keys().collect(),
        _ => Vec::new(),
    });
    Ok(placed.collect())
}

/// An entry's dice and cards, to be used again.
pub(crate) fn chance_of(entry: &Entry) -> Verdict<Kept> {
    use TableEventKind::{Dealt, DiscardedAtRandom, Passed, Pinned, Rolled};
    let mut kept = Kept::default();
    for item in entry.events.iter().filter(|item| item.is_any(&[Rolled, Dealt, Pinned, Passed, DiscardedAtRandom])) {
        match item.parse_shared()? {
            TableEvent::Rolled(roll) => kept.add_roll(&roll.dice, &roll.faces, item.audience())?,
            TableEvent::Dealt { deck, player, cards, .. } | TableEvent::Pinned { deck, player, cards } => {
                kept.add_cards(&Pile::Deck(deck.clone()), player, cards.clone(), item.audience());
            }
            TableEvent::Passed { from, to, cards, at_random: true } => {
                kept.add_cards(&Pile::Hand(from.clone()), to, cards.clone(), item.audience());
            }
            TableEvent::DiscardedAtRandom { player, cards } => {
                kept.add_cards(&Pile::Hand(player.clone()), player, cards.clone(), item.audience());
            }
            _ => {}
        }
    }
    Ok(kept)
}
