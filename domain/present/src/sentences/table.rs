//! Sentences for what happens on the table.

use std::collections::BTreeMap;

use ledger_engine::prelude::*;
use ledger_engine::table::{Attribute, Depth, Rolled, Script, TableEvent as E};

use super::{Narration, capitalised, card_text, cards, holder, quoted, words};
use crate::orders::with_place_names;

/// A roll of more dice than this is told by its total.
const MAX_FACES: usize = 40;

impl Narration<'_> {
    /// Events that belong together, such as a stack's moves or a draw and its cards, make one sentence.
    pub(super) fn table_events(&self, events: &[&E], sentences: &mut Vec<String>) {
        for run in events.chunk_by(|a, b| go_together(a, b)) {
            sentences.extend(self.run(run));
            sentences.extend(if let [E::Published { text, .. }] = run { text.clone() } else { None });
        }
    }

    fn run(&self, run: &[&E]) -> Option<String> {
        let (names, last) = (&self.names, run.last()?);
        let pieces = || Names::join(run.iter().copied().filter_map(piece_of));
        let were = if run.len() == 1 { "was" } else { "were" };
        Some(match last {
            E::Rolled(rolled) => self.rolled(rolled),
            E::Placed { spec, .. } => {
                let (owner, at) = (spec.owner.as_ref().map(|owner| self.subject(owner)), names.area(&spec.at));
                let secretly = if spec.secret { "secretly " } else { "" };
                match owner {
                    Some(owner) if self.entry.sender().seat() != spec.owner.as_ref() || !self.by_hand => {
                        format!("{owner} {secretly}received {} at {at}.", pieces())
                    }
                    _ if self.by_hand => format!("{} {secretly}placed {} at {at}.", self.sender, pieces()),
                    _ => format!("{} {secretly}appeared at {at}.", pieces()),
                }
            }
            E::Moved { from, to, .. } => {
                let mover =
                    if self.by_hand { format!("{} moved {}", self.sender, pieces()) } else { pieces() + " moved" };
                format!("{mover} from {} to {}.", names.area(from), names.area(to))
            }
            E::Removed { .. } if self.by_hand => format!("{} removed {}.", self.sender, pieces()),
            E::Removed { .. } => format!("{} {were} removed.", pieces()),
            E::Claimed { owner, .. } => {
                let areas =
                    run.iter().filter_map(|event| if let E::Claimed { area, .. } = event { Some(area) } else { None });
                let areas = Names::join(areas.map(|area| names.area(area)));
                let holder = owner.as_ref().map_or("Nobody".into(), |owner| self.subject(owner));
                format!("{holder} now holds {areas}.")
            }
            E::Discarded { player, .. } => {
                let all = run
                    .iter()
                    .filter_map(|event| if let E::Discarded { card, .. } = event { Some(card) } else { None });
                format!("{} discarded {}.", self.subject(player), Names::join(all.map(|card| names.card(card))))
            }
            _ => return self.of_cards(last).or_else(|| self.of_things(last)).or_else(|| self.of_play(last)),
        })
    }

    /// The rules label a roll with a place's id, and a player as they please.
    fn label(&self, label: &str) -> String {
        if self.by_hand { label.into() } else { with_place_names(self.campaign, label) }
    }

    pub(super) fn rolled(&self, roll: &Rolled) -> String {
        let who = match &roll.player {
            Some(player) => self.subject(player),
            None if self.by_hand => self.sender.clone(),
            None => "The ledger".into(),
        };
        let mut text = match &roll.die {
            Some(die) => format!(
                "{who} rolled {} {die} {}",
                roll.faces.len(),
                if roll.faces.len() == 1 { "die" } else { "dice" }
            ),
            None => format!("{who} rolled {}", roll.dice),
        };
        text.extend(roll.table.iter().map(|table| format!(" on {table}")));
        text.extend(roll.column.iter().map(|column| format!(", column {column},")));
        text.extend(roll.label.iter().map(|label| format!(" for {}", self.label(label))));
        let modifiers = roll.modifiers.iter().map(|modifier| format!("{} {:+}", modifier.name, modifier.value));
        let target = roll.target.map(|target| format!("needing {target}"));
        let terms: Vec<String> =
            roll.workings.clone().into_iter().chain(modifiers).chain(target).chain(roll.rule.clone()).collect();
        if !terms.is_empty() {
            text += &format!(" ({})", terms.join(", "));
        }
        text = text.trim_end_matches(',').into();
        let faces = || roll.faces.iter().map(i64::to_string).collect::<Vec<_>>().join(", ");
        text += &match &roll.faces[..] {
            _ if !roll.symbols.is_empty() => {
                format!(": {}", roll.symbols.iter().map(|symbol| words(symbol)).collect::<Vec<_>>().join(", "))
            }
            [only] if *only == roll.total => format!(": {only}"),
            all if all.is_empty() || all.len() > MAX_FACES => format!(": total {}", roll.total),
            _ if counts_dice(&roll.dice) => format!(": {}, scoring {}", faces(), roll.total),
            _ => format!(": {}, total {}", faces(), roll.total),
        };
        text.extend(roll.result.iter().map(|result| format!(". Result: {}", result.trim_end_matches('.'))));
        text + "."
    }

    fn of_cards(&self, event: &E) -> Option<String> {
        let names = &self.names;
        let named = |cards: &[CardId]| Names::join(cards.iter().map(|card| names.card(card)));
        let handed = |from: &Actor, to: &Actor, what: String, at_random: bool| match at_random {
            true => format!("{} took {what} at random from {}.", self.subject(to), holder(names, from)),
            false => format!("{} gave {what} to {}.", self.subject(from), holder(names, to)),
        };
        // On the open table an opponent has no rulebook to look a card up in.
        let says = |card: &CardId| {
            let text =
                names.table.cards.card(card).filter(|_| self.book.about.is_freeform).map(|it| card_text(it, true));
            text.filter(|it| !it.is_empty()).map(|it| format!(" ({})", it.trim_end_matches('.'))).unwrap_or_default()
        };
        let returned = |player: &Option<Actor>, what: String, deck: &str, place: &Depth, among: &Option<u32>| {
            let who = player.as_ref().map_or_else(|| self.sender.clone(), |it| self.subject(it));
            match place {
                Depth::Shuffled => format!("{who} shuffled {what} back into {deck}."),
                Depth::Top => format!("{who} put {what} on top of {deck}."),
                Depth::Bottom => format!("{who} put {what} at the bottom of {deck}."),
                Depth::Lower => format!("{who} shuffled {what} into the bottom {} of {deck}.", among.unwrap_or(1)),
            }
        };
        Some(match event {
            E::PlayedFaceDown { player, .. } => format!("{} played a card face down.", self.subject(player)),
            E::Laid { player, card } => format!("{} played {} face down.", self.subject(player), names.card(card)),
            E::TurnedUp { player, card, .. } => {
                format!("{} turned up {}{}.", self.subject(player), names.card(card), says(card))
            }
            E::DiscardedAtRandom { player, cards } => {
                format!("{} lost {} to a random discard.", self.subject(player), named(cards))
            }
            E::Returned { deck, player, place, among, .. } => returned(player, "a card".into(), deck, place, among),
            E::PutBack { deck, player, card, place, among } => {
                returned(player, names.card(card).into(), deck, place, among)
            }
            E::Searched { deck, player, took } => {
                format!(
                    "{} looked through {deck}, took {}, and shuffled it.",
                    self.subject(player),
                    if *took { "a card" } else { "nothing" }
                )
            }
            E::Found { deck, player, cards, card } => {
                let (took, held) = (
                    card.as_ref().map_or("nothing", |it| names.card(it)),
                    if cards.is_empty() { "nothing".into() } else { named(cards) },
                );
                format!("{} looked through {deck}, took {took}, and shuffled it. It held {held}.", self.subject(player))
            }
            E::ShuffledIn { deck, into } => format!("{} shuffled {deck} into {into}.", self.sender),
            E::Drew { count: 0, .. } => return None,
            E::Drew { deck, player, count, .. } => {
                format!("{} drew {} from {deck}.", self.subject(player), cards(*count as usize))
            }
            E::Dealt { deck, player, cards, face_up } if !cards.is_empty() => {
                format!(
                    "{} drew {}{} from {deck}.",
                    self.subject(player),
                    named(cards),
                    if *face_up { " face up" } else { "" }
                )
            }
            E::Played { player, card, keep, on, purpose } => {
                let on = on.as_ref().map(|on| format!(" on {}", holder(names, on))).unwrap_or_default();
                let kept = if *keep { ", which stays face up" } else { "" };
                let purpose = purpose.as_ref().map(|it| format!(" for {}", words(it))).unwrap_or_default();
                format!("{} played {}{}{purpose}{on}{kept}.", self.subject(player), names.card(card), says(card))
            }
            E::CardRemoved { card, .. } => format!("{} left the game.", names.card(card)),
            E::Retrieved { player, card } => {
                format!("{} took {} from the discards.", self.subject(player), names.card(card))
            }
            E::Gave { from, to, count, at_random } => handed(from, to, cards(*count as usize), *at_random),
            E::Passed { from, to, cards, at_random } => handed(from, to, named(cards), *at_random),
            E::Showed { player, to, count } => {
                format!("{} showed {} to {}.", self.subject(player), cards(*count as usize), names.seats(to))
            }
            E::Shown { player, cards } => format!("{} showed {}.", self.subject(player), named(cards)),
            E::Peeked { deck, player, count } => {
                format!("{} looked at {} on top of {deck}.", self.subject(player), cards(*count as usize))
            }
            E::Pinned { deck, player, cards } => {
                format!("{} saw {} on top of {deck}.", self.subject(player), named(cards))
            }
            E::Reshuffled { deck } => format!("The discards were shuffled back into {deck}."),
            E::CardsAdded { deck, cards: added } => {
                let count = added.iter().map(|card| card.copies as usize).sum();
                format!("{} shuffled {} into {deck}.", self.sender, cards(count))
            }
            _ => return None,
        })
    }

    fn of_things(&self, event: &E) -> Option<String> {
        let names = &self.names;
        Some(match event {
            E::Changed { piece, kind, owner, count, attributes } => {
                let kind = kind.iter().map(|kind| format!("kind {}", words(kind)));
                let owner = owner.iter().map(|owner| format!("owner {}", names.seat(owner)));
                let changes = kind.chain(owner).chain(count.map(|count| format!("count {count}")));
                changed(piece, changes.collect(), attributes)?
            }
            E::SecretsSet { piece, secrets } if secrets.is_empty() => format!("{piece} now has no secrets."),
            E::SecretsSet { piece, secrets } => {
                format!(
                    "{piece} secretly has {}.",
                    Names::join(secrets.iter().map(|(name, value)| setting(name, value)))
                )
            }
            E::Revealed { piece, spec } => {
                let attributes = spec.attributes.iter().map(|(name, value)| format!(", {}", setting(name, value)));
                let (what, attributes) = (described(piece, spec), attributes.collect::<String>());
                format!("{what} was revealed at {}{attributes}.", names.area(&spec.at))
            }
            E::Marked { area, terrain, attributes } => {
                let terrain = terrain.iter().map(|terrain| format!("terrain {}", words(terrain)));
                changed(names.area(area), terrain.collect(), attributes)?
            }
            E::Adjusted { track, player, by, to, label } => {
                let whose = player.as_ref().map_or("The shared".into(), |player| format!("{}’s", names.seat(player)));
                let why = label.iter().filter(|label| !label.is_empty()).map(|label| format!(" ({label})"));
                let boxed = names.table.tracks.get(track).filter(|it| !it.boxes.is_empty());
                let to = boxed.map_or_else(|| to.to_string(), |it| it.show(*to));
                let change = match by {
                    _ if boxed.is_some() => "is now at".into(),
                    0 => "stayed at".into(),
                    1.. => format!("rose by {by} to"),
                    _ => format!("fell by {} to", by.unsigned_abs()),
                };
                format!("{whose} {} {change} {to}{}.", words(track), why.collect::<String>())
            }
            E::PiecesChanged { update } => super::reports::lines(names, update, &BTreeMap::new())?,
            E::Reported { update, sightings, .. } => super::reports::lines(names, update, sightings)?,
            E::ClaimedInSecret { area, owner } => {
                format!("{} secretly holds {}.", self.subject(owner), names.area(area))
            }
            E::CardsChanged { cards: changed } => format!("{} changed {}.", self.sender, cards(changed.len())),
            E::Revised { changes } => {
                let parts = changes.as_object().into_iter().flatten().map(|(part, _)| format!("the {part}"));
                format!("{} changed {}.", self.sender, Names::join(parts))
            }
            E::TrackAdded { track, spec } => format!("There is a new track, {track}, which starts at {}.", spec.start),
            _ => return None,
        })
    }

    fn of_play(&self, event: &E) -> Option<String> {
        let names = &self.names;
        Some(match event {
            E::Sealed { round, player } => format!("{} sealed orders for {round}.", self.subject(player)),
            E::SealedText { round, player, text } => {
                format!("{} sealed orders for {round}: {}", self.subject(player), quoted(text))
            }
            E::Unsealed { round, texts } => {
                let texts = texts.iter().map(|(seat, text)| format!("\n{}: {}", names.seat(seat), quoted(text)));
                format!("The orders for {round} were opened.{}", texts.collect::<String>())
            }
            E::RoundClosed { round } => {
                format!("The round {round} is closed. Its orders are with the moderator, and stay secret.")
            }
            E::Published { turn: 0, .. } => "The campaign begins.".into(),
            E::Published { turn, .. } => format!("The report of turn {turn}."),
            E::PhaseBegan { phase, turn: 0 } => format!("The {} phase began.", words(phase)),
            E::PhaseBegan { phase, turn } => format!("Turn {turn}: the {} phase began.", words(phase)),
            E::OrderSet { players } => format!("The order of play is {}.", names.seats(players)),
            E::TimedOut { players } if players.is_empty() => "Time ran out.".into(),
            E::TimedOut { players } => format!("Time ran out for {}.", names.seats(players)),
            E::RoundBegan { round } => format!("Seal your orders for {round}."),
            E::ScriptFailed { detail: None } => {
                "The house rules failed after a die or a card, which stands. Play is paused.".into()
            }
            E::ScriptFailed { detail: Some(detail) } => format!("The cause: {}.", detail.trim_end_matches(['.', '?'])),
            E::OptionSet { option, value } if *option == Script::OPTION => match value.as_str().map(str::trim) {
                Some("") => "There are no house rules now.".into(),
                _ => "There are new house rules. The console’s Rules page shows them.".into(),
            },
            E::OptionSet { option, value } => {
                format!(
                    "The option {option} is now {}.",
                    value.as_str().map_or_else(|| value.to_string(), String::from)
                )
            }
            E::Resigned { player } => format!("{} resigned.", self.subject(player)),
            E::Ended { winners } => names.ending(winners),
            _ => return None,
        })
    }

    /// A player as a sentence starts, with the moderator if one acted for them.
    fn subject(&self, id: &str) -> String {
        let is_acted_for = self.by_hand && self.entry.for_seat.as_deref() == Some(id);
        if is_acted_for { self.sender.clone() } else { capitalised(&holder(&self.names, id)) }
    }
}

/// Of a count and the secret that follows it, only the secret is told.
fn go_together(one: &E, next: &E) -> bool {
    match (one, next) {
        (E::Placed { spec: a, .. }, E::Placed { spec: b, .. }) => {
            (&a.owner, &a.at, a.secret) == (&b.owner, &b.at, b.secret)
        }
        (E::Moved { from, to, .. }, E::Moved { from: next_from, to: next_to, .. }) => {
            (from, to) == (next_from, next_to)
        }
        (E::Claimed { owner: a, .. }, E::Claimed { owner: b, .. }) => a == b,
        (E::Drew { player: a, .. }, E::Dealt { player: b, .. })
        | (E::Peeked { player: a, .. }, E::Pinned { player: b, .. })
        | (E::Gave { from: a, .. }, E::Passed { from: b, .. })
        | (E::Discarded { player: a, .. }, E::Discarded { player: b, .. }) => a == b,
        (E::Sealed { player: a, .. }, E::SealedText { player: b, .. }) => a == b,
        (E::PlayedFaceDown { .. }, E::Laid { .. })
        | (E::Returned { .. }, E::PutBack { .. })
        | (E::Searched { .. }, E::Found { .. })
        | (E::Removed { .. }, E::Removed { .. }) => true,
        _ => false,
    }
}

fn piece_of(event: &E) -> Option<String> {
    match event {
        E::Placed { piece, spec } => Some(described(piece, spec)),
        E::Moved { piece, .. } | E::Removed { piece } => Some(piece.to_string()),
        _ => None,
    }
}

/// "a1 (army)", "a1 (3 army)", or "knights-2" for a piece whose id says what it is.
fn described(id: &str, piece: &Piece) -> String {
    match piece.count {
        1 if id.contains(piece.kind.as_str()) => id.to_owned(),
        1 => format!("{id} ({})", words(&piece.kind)),
        count => format!("{id} ({count} {})", words(&piece.kind)),
    }
}

/// "a1 now has count 2 and morale 3, and is no longer marked routed."
fn changed(subject: &str, mut values: Vec<String>, attributes: &BTreeMap<Id, Option<Attribute>>) -> Option<String> {
    let (mut marked, mut unmarked) = (Vec::new(), Vec::new());
    // The other side of a piece that has been flipped is no news.
    for (name, value) in
        attributes.iter().filter(|(name, _)| !(name.starts_with("back_") && attributes.contains_key("reduced")))
    {
        match value {
            Some(Attribute::Truth(true)) => marked.push(words(name)),
            Some(Attribute::Truth(false)) | None => unmarked.push(words(name)),
            Some(value) => values.push(setting(name, value)),
        }
    }
    let clauses = [("now has", values), ("is marked", marked), ("is no longer marked", unmarked)].into_iter();
    let clauses =
        clauses.filter(|(_, items)| !items.is_empty()).map(|(verb, items)| format!("{verb} {}", Names::join(items)));
    Some(clauses.collect::<Vec<_>>().join(", and "))
        .filter(|text| !text.is_empty())
        .map(|text| format!("{subject} {text}."))
}

pub(crate) fn setting(name: &str, value: &Attribute) -> String {
    match value {
        Attribute::Truth(truth) => format!("{}: {}", words(name), if *truth { "yes" } else { "no" }),
        _ => format!("{} {value}", words(name)),
    }
}

/// Whether notation such as `6d6>=5` counts the dice that succeed. In `2d6r<3`, the comparison only rerolls.
fn counts_dice(dice: &str) -> bool {
    let before = dice.rfind(['<', '>', '=', '≤', '≥']).map(|at| dice[..at].trim_end_matches(['<', '>', ' ']));
    before.is_some_and(|before| !before.ends_with(['r', 'o', 'R', 'O']))
}
