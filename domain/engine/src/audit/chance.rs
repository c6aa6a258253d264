//! Checks that every die and card is the one that its seed gave, or that was on record, or that was declared supplied.

use std::collections::VecDeque;

use itertools::Itertools;

use super::{Check, Findings, require};
use crate::campaign::{Campaign, RecordEventKind, chance_of};
use crate::chance::{
    Chains, Chance, ChanceEvent, ChanceEventKind, Dice, Die, Fresh, LINKS, Pick, Pile, SeededRng, Stream, Supplied,
};
use crate::record::{Audience, Digest, Entry};
use crate::table::{Pool, Rolled, Table, TableEvent, TableEventKind};
use crate::{Actor, CardId, Verdict};

const NOT_HELD: &str = "a card left a hand that did not hold it";

/// An entry's events of chance, each with who may see it.
pub(super) type ChanceEvents = Vec<(ChanceEvent, Audience)>;

pub(super) fn events_of(entry: &Entry) -> Verdict<ChanceEvents> {
    let items = entry.events.iter().filter(|item| item.kind_of::<ChanceEventKind>().is_some());
    items.map(|item| Ok((item.parse_shared::<ChanceEvent>()?.clone(), item.audience().clone()))).collect()
}

/// Each seed is the next of its chain and gives its picks, and no chain is replaced before its time. When `blind`,
/// secret seeds may have been spent unseen.
pub(super) fn check_seeds(entry: &Entry, recorded: &ChanceEvents, before: Option<&Campaign>, blind: bool) -> Check {
    let mut chains = before.map_or(Chains::default(), |before| before.record.chains);
    let mut spent = Vec::new();
    for (event, _) in recorded {
        let ChanceEvent::Chance { stream, seed, luck, picks } = event else { continue };
        require(!spent.contains(stream), "it spends two seeds of one chain")?;
        spent.push(*stream);
        let chain = chains.get(*stream).filter(|chain| chain.left > 0 && chain.tip == Digest::of(seed.0));
        require(chain.is_some(), "its seed is not the one that the host was committed to")?;
        let mut rng = SeededRng::new(*seed, luck);
        require(
            picks.iter().all(|(sides, value)| rng.pick(*sides) == *value),
            "a die or draw does not follow from its seed",
        )?;
        chains.apply(entry.seq, event);
    }
    let starts_anew =
        before.is_none() || entry.has_event(RecordEventKind::Imported) || entry.has_event(RecordEventKind::Restored);
    for (event, _) in recorded {
        let ChanceEvent::Committed { stream, links, .. } = *event else { continue };
        let is_spent = chains.get(stream).is_some_and(|chain| chain.left == 0) || blind && stream == Stream::Secret;
        require(starts_anew || is_spent, "it replaces a chain of seeds before that has run out")?;
        require(links >= LINKS, "it commits to too short a chain of seeds")?;
        chains.apply(entry.seq, event);
    }
    let is_bound = |stream| chains.get(stream).is_some_and(|chain| chain.left > 0);
    require(Stream::BOTH.into_iter().all(is_bound), "it leaves the host committed to no seed")
}

/// Serves the entry's dice and cards again from its sources, and compares. `kept` is the original whose chance it had
/// to keep. Returns how many rolls and dice it has.
pub(super) fn check_results(
    entry: &Entry,
    recorded: ChanceEvents,
    before: &Campaign,
    kept: Option<&Entry>,
    blind: bool,
    findings: &mut Findings,
) -> Result<(u64, u64), String> {
    let is_supplied = entry.has_event(ChanceEventKind::Supplied);
    require(!is_supplied || before.setup.supplied_chance, "it has supplied dice, which this campaign does not allow")?;
    require(!is_supplied || entry.sender().moderates() || entry.replays.is_some(), "a player supplied its dice")?;
    let on_record = kept.map(chance_of).transpose().map_err(|error| error.to_string())?;
    let chance = Chance::new(
        on_record,
        if is_supplied { Fresh::Supplied(VecDeque::new()) } else { seeds_of(&recorded, findings) },
    );
    let mut again = Again { chance, table: before.game.table.clone(), rolls: 0, dice: 0 };
    for item in entry.events.iter().filter(|item| item.kind_of::<TableEventKind>().is_some()) {
        let event = item.parse_shared().map_err(|error| error.to_string())?;
        match event {
            TableEvent::Rolled(roll) if !blind || item.audience().is_none() => {
                again.roll(roll, item.audience(), before)?
            }
            _ if blind => continue,
            _ => again.cards(event, item.audience())?,
        }
        again.table.apply(event);
    }

    let served = accounts(again.chance.events().into_iter(), blind);
    require(served == accounts(recorded.into_iter(), blind), "its dice and cards are not those that it accounts for")?;
    let count = |source: ChanceEventKind, of: fn(&Account) -> usize| {
        served.iter().filter(|it| it.source == source).map(of).sum::<usize>() as u64
    };
    let (supplied, kept) =
        (count(ChanceEventKind::Supplied, |it| it.picks.len()), count(ChanceEventKind::Kept, |it| it.picks.len()));
    findings.supplied_dice += supplied;
    findings.supplied_cards += count(ChanceEventKind::Supplied, |it| it.cards.len());
    findings.dice += again.dice - supplied - kept;
    findings.cards += count(ChanceEventKind::Chance, |it| it.picks.len()) - (again.dice - supplied - kept);
    Ok((again.rolls, again.dice))
}

/// A seed that the entry does not show cannot account for anything, whatever stands in for it here.
fn seeds_of(recorded: &ChanceEvents, findings: &mut Findings) -> Fresh {
    let mut rng = Stream::BOTH.map(|_| SeededRng::new(Digest::ZERO, ""));
    let mut without_luck = false;
    for (event, _) in recorded {
        if let ChanceEvent::Chance { stream, seed, luck, .. } = event {
            rng[*stream as usize] = SeededRng::new(*seed, luck);
            without_luck |= luck.is_empty();
        }
    }
    findings.without_luck += u64::from(without_luck);
    Fresh::Seeds(rng)
}

/// What one source gave.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Account {
    source: ChanceEventKind,
    is_secret: bool,
    picks: Vec<Pick>,
    cards: Vec<CardId>,
}

/// When `blind`, only the public dice can be accounted for.
fn accounts(events: impl Iterator<Item = (ChanceEvent, Audience)>, blind: bool) -> Vec<Account> {
    let account = |(event, audience): (ChanceEvent, Audience)| {
        let (source, is_secret, picks, cards) = match event {
            ChanceEvent::Chance { stream, picks, .. } => {
                (ChanceEventKind::Chance, stream == Stream::Secret, picks, Vec::new())
            }
            ChanceEvent::Supplied { picks, cards } => (ChanceEventKind::Supplied, audience.is_some(), picks, cards),
            ChanceEvent::Kept { picks, cards } => (ChanceEventKind::Kept, audience.is_some(), picks, cards),
            _ => return None,
        };
        let account = Account { source, is_secret, picks, cards: if blind { Vec::new() } else { cards } };
        Some(account).filter(|it| !(blind && is_secret) && it.picks.len() + it.cards.len() > 0)
    };
    events.filter_map(account).sorted().collect()
}

struct Again {
    chance: Chance,
    table: Table,
    rolls: u64,
    dice: u64,
}

impl Again {
    /// A supplied value is whatever the entry shows; the accounts then have to declare it.
    fn offer(&mut self, value: Supplied) {
        if let Fresh::Supplied(values) = &mut self.chance.fresh {
            *values = VecDeque::from([value]);
        }
    }

    fn roll(&mut self, roll: &Rolled, audience: &Audience, campaign: &Campaign) -> Check {
        let explained = Dice::recorded(&roll.dice).ok().and_then(|dice| dice.explain(&roll.faces));
        let (picks, total) = explained.ok_or("a roll's faces do not fit its dice")?;
        for (sides, pick) in picks {
            self.offer(Supplied::Face(pick.into()));
            let served = self.chance.die(Die::Sides(sides), &[], audience);
            require(served == Ok(pick), "a face is not the one that was picked")?;
        }
        require(total == roll.total, "a roll's total does not follow from its faces")?;
        let scenario = &campaign.setting().scenario;
        if let Some(die) = roll.die.as_ref().and_then(|die| scenario.dice.get(die)) {
            let symbols = roll.faces.iter().map(|face| die.faces.get(usize::try_from(face - 1).ok()?));
            require(symbols.eq(roll.symbols.iter().map(Some)), "a symbol is not the one on the face rolled")?;
        }
        if let Some(table) = roll.table.as_ref().and_then(|table| scenario.tables.get(table)) {
            require(
                roll.result.as_deref() == Some(table.result(total, roll.column.as_ref())),
                "a result is not the table's row for the total",
            )?;
        }
        (self.rolls, self.dice) = (self.rolls + 1, self.dice + roll.faces.len() as u64);
        Ok(())
    }

    fn cards(&mut self, event: &TableEvent, audience: &Audience) -> Check {
        match event {
            TableEvent::Dealt { deck, player, cards, .. } | TableEvent::Pinned { deck, player, cards } => {
                let pile = self.table.cards.deck(deck).map_err(|error| error.to_string())?;
                let (pinned, picked) = cards.split_at(pile.top.len().min(cards.len()));
                require(pile.top.starts_with(pinned), "a card is not the one that was on top of its deck")?;
                self.picked(&Pile::Deck(deck.clone()), player, pile.pool(), picked, audience)
            }
            TableEvent::Passed { from, to, cards, at_random: true } => self.picked(
                &Pile::Hand(from.clone()),
                to,
                Pool::of(self.table.cards.hand(from).cards.clone()),
                cards,
                audience,
            ),
            TableEvent::DiscardedAtRandom { player, cards } => {
                let hand = Pool::of(self.table.cards.hand(player).cards.clone());
                self.picked(&Pile::Hand(player.clone()), player, hand, cards, audience)
            }
            TableEvent::Found { deck, cards, card, .. } => {
                let contents = self.table.cards.deck(deck).map_err(|error| error.to_string())?.contents();
                require(
                    *cards == contents && card.iter().all(|it| cards.contains(it)),
                    "a search found what was not in the deck",
                )
            }
            TableEvent::TurnedUp { player, card, index } => {
                let laid = self.table.cards.hand(player).face_down.get(*index as usize).and_then(|it| it.card.as_ref());
                require(laid == Some(card), "a card that was turned up is not the one that was played face down")
            }
            TableEvent::Laid { player, card } => require(self.table.cards.hand(player).cards.contains(card), NOT_HELD),
            TableEvent::PutBack { player: Some(player), card, .. } if audience.is_some() => {
                require(self.table.cards.hand(player).cards.contains(card), NOT_HELD)
            }
            _ => Ok(()),
        }
    }

    fn picked(&mut self, pile: &Pile, seat: &Actor, mut left: Pool, cards: &[CardId], audience: &Audience) -> Check {
        for card in cards {
            let candidates = left.candidates();
            require(candidates.contains(card), "a card was drawn that was not there to draw")?;
            self.offer(Supplied::Name(card.to_string()));
            require(
                self.chance.card(pile, seat, &candidates, audience).as_ref() == Ok(card),
                "a card is not the one that was picked",
            )?;
            left.take(card);
        }
        Ok(())
    }
}
