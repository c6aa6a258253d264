//! An entry's outcome in one line. It is made from the entry as its reader sees it, and so can tell no secret.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Names, Ruleset};
use crate::chance::ChanceEventKind;
use crate::record::Entry;
use crate::table::{TableEvent, TableEventKind};
use crate::{Actor, CardId, SeatId};

/// With no outcome to tell, a summary is the first few of the routine steps.
const MAX_ROUTINE_STEPS: usize = 3;

/// What one reader sees of an entry, in a ruleset's own types.
pub struct Account<'a, R: Ruleset> {
    pub names: &'a Names<'a>,
    /// The seat whose order it was.
    pub sender: Option<SeatId>,
    /// `None` if it is hidden, or is not one of the ruleset's own.
    pub command: Option<R::Command>,
    pub events: Vec<&'a R::Event>,
    pub table_events: Vec<&'a TableEvent>,
}

/// Whole sentences. A ruleset need not tell of time running out, of cards drawn or received, or of the game's end.
#[derive(Debug, Default)]
pub struct Summary {
    outcomes: Vec<String>,
    routine: Vec<String>,
}

impl Summary {
    /// Something that the reader must not miss.
    pub fn tell(&mut self, sentence: impl Into<Option<String>>) {
        self.outcomes.extend(sentence.into());
    }

    /// Something that the reader must act on.
    pub fn lead_with(&mut self, sentence: Option<String>) {
        self.outcomes.splice(..0, sentence);
    }

    /// Something that is told only if nothing else happened.
    pub fn routine(&mut self, sentence: impl Into<Option<String>>) {
        self.routine.extend(sentence.into());
    }
}

impl<'a, R: Ruleset> Account<'a, R> {
    pub(super) fn of(entry: &'a Entry, names: &'a Names<'a>) -> Self {
        let shown = entry.events.iter().filter(|it| !it.is_hidden() && it.kind_of::<ChanceEventKind>().is_none());
        let (table, own): (Vec<_>, Vec<_>) = shown.partition(|it| it.kind_of::<TableEventKind>().is_some());
        Account {
            names,
            sender: entry.sender().seat().cloned(),
            command: R::Command::deserialize(entry.command.body()).ok(),
            events: own.iter().filter_map(|event| event.parse_shared().ok()).collect(),
            table_events: table.iter().filter_map(|event| event.parse_shared().ok()).collect(),
        }
    }

    /// "Gold: Ann 12 and Bo 7.", for those whose track has changed.
    pub fn balances(&self, heading: &str, of_track: &str) -> Option<String> {
        let mut values = BTreeMap::new();
        for event in &self.table_events {
            if let TableEvent::Adjusted { track, player: Some(player), to, .. } = event
                && track == of_track
            {
                values.insert(self.names.seat(player), to);
            }
        }
        let each = values.iter().map(|(name, value)| format!("{name} {value}"));
        (!values.is_empty()).then(|| format!("{heading}: {}.", Names::join(each)))
    }

    /// The order of play, if the entry sets it.
    pub fn new_order(&self) -> Option<String> {
        self.table_events.iter().rev().find_map(|event| match event {
            TableEvent::OrderSet { players } => Some(format!("The order of play is {}.", self.names.seats(players))),
            _ => None,
        })
    }

    /// The ruleset's summary, with what every game tells alike.
    pub(super) fn line(&self) -> Option<String> {
        let Summary { mut outcomes, routine } = R::summary(self)?;
        if outcomes.is_empty() {
            outcomes.extend(routine.into_iter().take(MAX_ROUTINE_STEPS));
        }
        let (mut first, mut last) = (Vec::new(), self.cards_gained());
        for event in &self.table_events {
            match event {
                TableEvent::TimedOut { players } => {
                    first.push(format!("Time ran out for {}.", self.names.seats(players)))
                }
                TableEvent::Ended { winners } => last.push(self.names.ending(winners)),
                _ => {}
            }
        }
        Some([first, outcomes, last].concat().join(" ")).filter(|line| !line.is_empty())
    }

    fn cards_gained(&self) -> Vec<String> {
        let mut gained: BTreeMap<(&Actor, &str), Vec<&CardId>> = BTreeMap::new();
        for event in self.table_events.iter().filter(|event| R::is_worth_telling(event)) {
            match event {
                TableEvent::Dealt { player, cards, face_up: false, .. } => {
                    gained.entry((player, "drew")).or_default().extend(cards)
                }
                TableEvent::Passed { to, cards, .. } => gained.entry((to, "received")).or_default().extend(cards),
                // A card that is gone again is no gain.
                TableEvent::Played { card, .. } => gained.values_mut().for_each(|cards| cards.retain(|it| *it != card)),
                _ => {}
            }
        }
        gained.retain(|(holder, _), cards| !holder.moderates() && !cards.is_empty());
        let sentence = |((holder, verb), cards): ((&Actor, &str), Vec<&CardId>)| {
            let cards = Names::join(cards.into_iter().map(|card| self.names.card(card)));
            format!("{} {verb} {cards}.", self.names.seat(holder))
        };
        gained.into_iter().map(sentence).collect()
    }
}
