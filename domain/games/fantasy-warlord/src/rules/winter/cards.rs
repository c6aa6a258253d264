//! Dealing event cards, and judging and sealing their plays (FW-37).
//!
//! A card that is discarded unseen goes to the moderator's hand, and stays there until its deck is next shuffled.

use ledger_engine::prelude::*;

use crate::model::{EVENTS, Event, EventCard, EventPlay, Play, Played, SEABORNE_SLOT, Step, Tactic, Terrain};
use crate::rules::seasons::{siege, vikings};
use crate::rules::{entry, flow, pieces};
use crate::{Board, Turn};

pub(crate) const JOKER: &str = "joker";

fn attribute<'t>(table: &'t Table, card: &str, name: &str) -> &'t str {
    table.cards.card(card).and_then(|card| card.attributes.get(name)?.text()).unwrap_or_default()
}

pub(crate) fn rank<'t>(table: &'t Table, card: &str) -> &'t str {
    attribute(table, card, "rank")
}

impl EventCard {
    fn of(table: &Table, card: &str) -> Option<EventCard> {
        use EventCard as E;
        let suit = attribute(table, card, "suit");
        let is_red = matches!(suit, "diamonds" | "hearts");
        Some(match (rank(table, card), suit) {
            (JOKER, _) => E::Misfortune,
            ("A", "diamonds") => E::Vikings,
            ("A", "spades") => E::Wizard,
            ("A", _) => E::Hero,
            ("K" | "Q" | "J", _) => E::Tactic,
            ("10", _) => E::Crusade,
            ("9", "spades") => E::NewCity,
            ("9", _) => E::Tax,
            ("8", _) if is_red => E::Harvest,
            ("8", _) => E::Mercenaries,
            ("7", "diamonds") => E::CityPlague,
            ("7", "hearts") => E::Bandits,
            ("7", _) => E::Barbarians,
            ("6", _) => E::Strengthen,
            ("5", _) => E::Treachery,
            ("4", _) => E::Plague,
            ("3", _) => E::WinterRetreat,
            ("2", _) if is_red => E::Tribute,
            ("2", _) => E::Discovery,
            _ => return None,
        })
    }

    /// Its rule, and what it does.
    pub fn about(self) -> (&'static str, &'static str) {
        use EventCard as E;
        match self {
            E::Misfortune => ("FW-38", "a misfortune at random"),
            E::Vikings => ("FW-39", "a Viking alliance"),
            E::Wizard => ("G-5", "a wizard"),
            E::Hero => ("G-5", "a hero"),
            E::Tactic => ("FW-40", "a new tactic"),
            E::Crusade => ("FW-41", "a call to crusade"),
            E::Tax => ("FW-42", "a tax, at the risk of revolt"),
            E::NewCity => ("FW-43", "a safe tax and a new city"),
            E::Mercenaries => ("FW-44", "mercenaries at half price"),
            E::Harvest => ("FW-45", "a plentiful harvest"),
            E::CityPlague => ("FW-46", "plague in another player's city"),
            E::Bandits => ("FW-47", "bandits at another player's ungarrisoned city"),
            E::Barbarians => ("FW-48", "barbarians from the east"),
            E::Strengthen => ("FW-51", "a stronger home castle"),
            E::Treachery => ("FW-52", "treachery in a besieged castle"),
            E::Plague => ("FW-53", "plague among the armies in the field"),
            E::WinterRetreat => ("FW-54", "a winter retreat of the armies in the field"),
            E::Tribute => ("FW-55", "tribute"),
            E::Discovery => ("FW-55", "the discovery of an unknown hex"),
        }
    }

    /// The places that it may be played on, if it is played on a place.
    pub(crate) fn targets(self, board: &Board, seat: &SeatId) -> Option<Vec<AreaId>> {
        use EventCard as E;
        let rival = |hex: &AreaId| board.city_holder(hex).filter(|holder| *holder != seat);
        Some(match self {
            E::Vikings => vikings::landings(board, seat),
            E::Wizard | E::Hero => board.musters(seat),
            E::NewCity => board.city_sites(seat),
            E::CityPlague => board.hexes_where(|hex| rival(hex).is_some()),
            E::Bandits => board.hexes_where(|hex| rival(hex).is_some_and(|holder| board.stands(holder, hex) == 0)),
            E::Barbarians => board.hexes_where(|hex| board.rules.eastern_edge.contains(hex)),
            E::Treachery => siege::besieged_by(board, seat),
            E::Discovery => board.hexes_where(|hex| board.terrain(hex) == Terrain::Unknown),
            _ => return None,
        })
    }
}

/// The cards of one deck in a hand.
pub(crate) fn in_hand(table: &Table, holder: &str, deck: &str) -> Vec<CardId> {
    let is_of_deck = |card: &&CardId| table.cards.card(card).is_some_and(|card| card.deck == deck);
    table.cards.hand(holder).cards.iter().filter(is_of_deck).cloned().collect()
}

/// The event card that a seat holds.
pub(crate) fn held(table: &Table, seat: &SeatId) -> Option<(CardId, EventCard)> {
    in_hand(table, seat, EVENTS).into_iter().find_map(|id| Some((id.clone(), EventCard::of(table, &id)?)))
}

pub(super) fn discard_unseen(turn: &mut Turn, seat: &SeatId, deck: &str) -> Verdict {
    if turn.table().cards.hand(seat).size > 0 {
        turn.look_at(seat)?;
        let cards = in_hand(turn.table(), seat, deck);
        turn.give(seat, Actor::Moderator, cards);
    }
    Ok(())
}

pub(crate) fn return_hidden_discards(turn: &mut Turn, deck: &str) -> Verdict {
    if turn.table().cards.hand(&Actor::Moderator).size > 0 {
        turn.look_at(&Actor::Moderator)?;
        for card in in_hand(turn.table(), &Actor::Moderator, deck) {
            turn.discard(Actor::Moderator, &card);
        }
    }
    Ok(())
}

/// G-8: the deck is shuffled each winter.
pub(crate) fn deal(turn: &mut Turn) -> Verdict {
    return_hidden_discards(turn, EVENTS)?;
    if !turn.table().cards.deck(EVENTS)?.discards.is_empty() {
        turn.emit(TableEvent::Reshuffled { deck: EVENTS.into() });
    }
    flow::begin_step(turn, Step::Cards);
    for seat in turn.state().by_slot() {
        if !turn.state().this_year.quests.contains_key(&seat) {
            turn.draw(&EVENTS.into(), &seat, 1, false)?;
        }
    }
    Ok(())
}

/// The play with every default filled in, if it is legal.
pub(crate) fn judge(board: &Board, seat: &SeatId, card: EventCard, play: &Play) -> Verdict<Play> {
    use EventCard as E;
    let (rule, gives) = card.about();
    let unplayable = |why: &str| Rejection::rule(rule, "no_legal_play", format!("your card is {gives}, but {why}"));
    let (targets, is_tax) = (card.targets(board, seat), matches!(card, E::Tax | E::NewCity));
    let strays = [
        ("tactic", play.tactic.is_some() && card != E::Tactic),
        ("hex", play.hex.is_some() && targets.is_none()),
        ("tax", play.tax.is_some() && !is_tax),
        ("spells", !play.spells.is_empty() && card != E::Wizard),
    ];
    if let Some((field, _)) = strays.into_iter().find(|(_, is_stray)| *is_stray) {
        let detail = format!("your card is {gives}, which takes no `{field}`; leave it out");
        return Err(Rejection::rule(rule, "not_for_this_card", detail).at(field));
    }
    pieces::check_spells(&play.spells)?;
    let mut play = Play { tax: play.tax.or(is_tax.then_some(card == E::NewCity)), ..play.clone() };
    match card {
        E::Tactic => {
            let tactic = play.tactic.or_else(|| entry::learnable(board, seat).first().copied());
            entry::check_tactic(board, seat, tactic.ok_or_else(|| unplayable("you have every tactic"))?)?;
            play.tactic = tactic;
        }
        E::Treachery if !board.is_mainlander(seat) && board.slot(seat) != SEABORNE_SLOT => {
            return Err(unplayable("slots 6 and 7 cannot use it"));
        }
        E::Strengthen if !board.home(seat).is_some_and(|home| board.holds_castle(seat, home)) => {
            return Err(unplayable("you hold no home castle of your own"));
        }
        _ => {}
    }
    match (targets, &play.hex) {
        (Some(targets), None) if card == E::NewCity || !targets.is_empty() => play.hex = targets.into_iter().next(),
        (Some(targets), _) if targets.is_empty() => return Err(unplayable("there is no place to play it")),
        (Some(targets), Some(hex)) if !targets.contains(hex) => {
            let detail = format!("your card is {gives}, which cannot go to {hex}; choose from {}", listed(targets));
            return Err(Rejection::rule(rule, "bad_target", detail).at("hex"));
        }
        _ => {}
    }
    Ok(play)
}

/// The play without its card's name, if that fits the card held. Two cards are a plague, and `strengthen` is a tactic too.
fn for_card(held: EventCard, play: Play) -> Verdict<Play> {
    use EventCard as E;
    match (play.card, held) {
        (Some(E::Strengthen), E::Tactic) if play.tactic.is_none() => {
            Ok(Play { card: None, tactic: Some(Tactic::Strengthen), ..play })
        }
        (Some(named), _) if named != held && (named, held) != (E::Plague, E::CityPlague) => {
            let detail = format!("you do not hold that card: yours is {}; to play it, send `play`", held.about().1);
            Err(Rejection::rule("FW-37", "not_your_card", detail).at("card"))
        }
        _ => Ok(Play { card: None, ..play }),
    }
}

pub(crate) fn may_discard(board: &Board, seat: &SeatId) -> bool {
    held(&board.table, seat).is_none_or(|(_, card)| match board.readings.event_play {
        EventPlay::Optional => card != EventCard::Misfortune,
        EventPlay::Compulsory => judge(board, seat, card, &Play::default()).is_err(),
    })
}

/// Seals a play or, with none, a discard. A second replaces the first.
pub(crate) fn file(turn: &mut Turn, seat: &SeatId, play: Option<Play>) -> Verdict {
    turn.look_at(seat)?;
    let board = Board::of(turn);
    let play = match (play, held(&board.table, seat)) {
        (Some(play), Some((_, card))) => Some(judge(&board, seat, card, &for_card(card, play)?)?),
        (Some(_), None) => return Err(Rejection::rule("FW-37", "no_card", "you hold no event card; send `discard`")),
        (None, _) if may_discard(&board, seat) => None,
        (None, _) => return Err(Rejection::rule("FW-37", "must_play", "this card cannot be discarded; send `play`")),
    };
    turn.emit_private(seat, Event::PlayFiled { player: seat.clone(), play });
    flow::answer(turn, seat);
    Ok(())
}

pub(crate) fn file_default(turn: &mut Turn, seat: &SeatId) -> Verdict {
    turn.look_at(seat)?;
    let board = Board::of(turn);
    let play = held(&board.table, seat).and_then(|(_, card)| judge(&board, seat, card, &Play::default()).ok());
    turn.emit_private(seat, Event::PlayFiled { player: seat.clone(), play });
    Ok(())
}

pub(crate) fn reveal(turn: &mut Turn) -> Verdict {
    let mut plays = Vec::new();
    for seat in turn.state().by_slot() {
        if let (Some(play), Some((id, card))) = (turn.private(&seat)?.play, held(turn.table(), &seat)) {
            turn.play(&seat, &id);
            plays.push(Played { player: seat, card, play });
        }
    }
    let mut players = turn.state().by_slot();
    players
        .retain(|seat| !turn.state().this_year.quests.contains_key(seat) && plays.iter().all(|it| it.player != *seat));
    if !players.is_empty() {
        turn.emit_own(Event::CardsDiscarded { players });
    }
    // No card is kept, not even by a player who has left.
    turn.table().seats.clone().iter().try_for_each(|seat| discard_unseen(turn, seat, EVENTS))?;
    plays.sort_by_key(|played| played.card.min(EventCard::Vikings));
    turn.emit_own(Event::PlaysRevealed { plays });
    flow::begin_step(turn, Step::Events);
    Ok(())
}
