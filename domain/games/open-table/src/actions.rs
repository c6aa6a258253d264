//! What a player may do on the open table.

use std::collections::{BTreeMap, BTreeSet};

use ledger_engine::prelude::*;
use ledger_engine::table::Track;
use serde_json::json;

use super::permits::may_act;
use super::pieces::unused;
use super::script::{orders, questions};
use super::{Command, Movement, OpenTable, Private, umpire};

/// The form lists each piece's partners, so it offers so many pieces, from the top of each stack. Order text merges any.
const MAX_TO_MERGE: usize = 500;
const MAX_STACK_TO_MERGE: usize = 50;

pub(super) fn list(position: &Position<OpenTable>, seat: &SeatId, private: &Private) -> Vec<Action> {
    if position.table.resigned.contains(seat) {
        return Vec::new();
    } else if !position.state.asked.is_empty() {
        return Vec::from_iter(questions::action(private));
    }
    let script = position.setting.script();
    let declared = script
        .orders
        .iter()
        .filter(|it| orders::is_due(it, position.table, seat))
        .filter_map(|it| orders::action(position, seat, it));
    declared.chain(of_the_table(position, seat, private)).filter(|action| script.allows(&action.kind)).collect()
}

fn of_the_table(position: &Position<OpenTable>, seat: &SeatId, private: &Private) -> Vec<Action> {
    if position.scenario.holds_orders() {
        return with_held_orders(position, seat);
    }
    let table = position.table;
    let open = table.open_rounds().first().map(|(id, _)| (*id).clone());
    let round = open.unwrap_or_else(|| unused("round", |id| table.rounds.contains_key(id)));
    // This seat may not know of others' secret pieces, and is then told the worse case.
    let readers = if table.is_unmoderated {
        "Only you read them until the last player seals, or a deadline passes. Then everyone does."
    } else if table.has_secret_pieces() {
        "Only you and the moderator read them. With secret pieces on the table, a deadline closes the round, and others \
         read them only if the moderator unseals it."
    } else {
        "Only you and the moderator read them until the moderator or a deadline unseals the round. Then everyone does."
    };
    let mut actions = vec![
        Action::new(&json!({"type": "roll", "dice": "2d6"}), "Roll dice"),
        Action::new(&json!({"type": "seal", "round": round, "text": "All hold."}), "Hand in secret orders")
            .label("text", "Your orders")
            .note(readers),
    ];
    if table.awaits(seat) {
        actions.push(Action::new(&Command::Done {}, "Finish your turn"));
    }
    if may_act(position, seat) {
        actions.extend(tables(position));
        actions.extend(cards(position, seat));
        actions.extend(pieces(position, seat));
        actions.extend(tracks(table, seat));
    }
    actions.extend(conditionals(position, seat, private).map(Action::optional));
    actions
}

/// The orders of the turn come first, and cards and tracks are as on any table.
fn with_held_orders(position: &Position<OpenTable>, seat: &SeatId) -> Vec<Action> {
    let mut actions = umpire::actions::of_a_seat(position, seat);
    let done = Action::new(&Command::Done {}, "Say that your orders are complete");
    actions.extend(
        position
            .table
            .awaits(seat)
            .then(|| done.note("Put it last. You can still change them until the turn is resolved.")),
    );
    if may_act(position, seat) {
        actions.extend(
            tables(position).chain(cards(position, seat)).chain(tracks(position.table, seat)).map(Action::optional),
        );
    }
    actions
}

/// An action whose `field` takes any of `choices`, if there are any.
fn offer(
    choices: impl IntoIterator<Item = impl Serialize>,
    kind: &str,
    field: &str,
    mut example: serde_json::Value,
    summary: &str,
) -> Option<Action> {
    let choices: Vec<_> = choices.into_iter().collect();
    (example["type"], example[field]) = (kind.into(), json!(choices.first()?));
    Some(Action::new(&example, summary).choice(field, choices))
}

/// As [`offer`], for a card, a piece or a place that can be touched.
fn touched(
    choices: impl IntoIterator<Item = impl Serialize>,
    kind: &str,
    field: &str,
    example: serde_json::Value,
    summary: &str,
) -> Option<Action> {
    offer(choices, kind, field, example, summary).map(|action| action.subject(field))
}

/// One action for all the tables of one column, and one for each of the others.
fn tables(position: &Position<OpenTable>) -> impl Iterator<Item = Action> {
    let (plain, wide): (Vec<_>, Vec<_>) =
        position.scenario.tables.iter().partition(|(_, it)| it.columns.is_empty() && it.modifiers.is_empty());
    let plain = offer(plain.iter().map(|it| it.0), "consult", "table", json!({}), "Roll on a result table");
    let wide = wide.into_iter().map(|(id, table)| {
        let named: BTreeSet<&Id> = table.modifiers.keys().chain(table.shifts.keys()).collect();
        let mut example = json!({"type": "consult", "table": id});
        table.columns.first().into_iter().for_each(|column| example["column"] = json!(column));
        let action = Action::new(&example, format!("Roll on {id}")).options("table", [Choice::new(id)]).choice("with", named);
        let odds = format!("Instead of a column, give two strengths: `consult {id} 9 against 4 at PLACE`. Add `shift -1`, or `with NAME`: nothing is added for you. `look {id}` shows the table.");
        match table.columns.is_empty() {
            true => action.omit(&["column", "attack", "defence", "shift"]),
            false => action.choice("column", &table.columns).options("column", table.columns.iter().map(|it| Choice::new(it).label(it.as_str())))
                .label("attack", "Or the attack’s strength").label("defence", "Against").label("at", "Where").term(odds).blank(),
        }
    });
    plain.map(|action| action.omit(&["column", "attack", "defence", "shift", "with"])).into_iter().chain(wide)
}

fn conditionals(position: &Position<OpenTable>, seat: &SeatId, private: &Private) -> impl Iterator<Item = Action> {
    let (table, play) =
        (position.table, |card: &CardId| json!({"type": "play", "card": position.table.cards.kind(card)}));
    let hand = &table.cards.hand(seat).cards;
    let leave = hand.first().filter(|_| !table.sides.is_screened && !position.map.is_empty()).map(|card| {
        let example =
            Command::Conditional { attacked_at: position.map.ids().next().cloned(), played: None, then: play(card) };
        let action = Action::new(&example, "Leave a secret order to play a card if attacked")
            .note("Nobody learns of it until it is given.");
        let cards = hand.iter().map(|card| Choice::new(play(card)).by_card(card));
        action
            .options("then", cards)
            .label("then", "Play")
            .subject("then")
            .label("attacked_at", "If attacked at")
            .omit(&["played"])
            .blank()
    });
    let cancel = (!private.conditionals.is_empty())
        .then(|| Action::new(&Command::CancelConditionals {}, "Take back your conditional orders"));
    leave.into_iter().chain(cancel)
}

fn cards(position: &Position<OpenTable>, seat: &SeatId) -> impl Iterator<Item = Action> {
    let (table, hand) = (position.table, position.table.cards.hand(seat));
    let decks = || table.cards.decks().iter().filter(|(id, _)| position.scenario.may_use(id, seat));
    let stocked = || decks().filter(|(_, deck)| deck.remaining > 0).map(|(id, _)| id);
    let held_of = |deck: &str| {
        hand.cards.iter().filter(|card| table.cards.card(card).is_some_and(|it| it.deck == deck)).count() as u32
    };
    let hand_size = |deck: &str| position.scenario.decks.get(deck)?.hand_size;
    let with_room = || stocked().filter(|deck| hand_size(deck).is_none_or(|most| held_of(deck) < most));
    let spent = decks().filter(|(_, deck)| !deck.discards.is_empty()).map(|(id, _)| id);
    let held: Vec<CardId> = [&hand.cards[..], &hand.face_up[..]].concat();
    let others: Vec<&SeatId> = table.seats.iter().filter(|other| *other != seat).collect();
    let holders = others.iter().copied().filter(|other| table.cards.hand(other).size > 0);
    let to_another = |action: Option<Action>| Some(action.filter(|_| !others.is_empty())?.choice("to", &others));
    let show =
        hand.cards.first().map(|card| json!({"type": "show", "cards": [card], "to": others.first().map(|to| [to])}));
    let refill = with_room().find_map(|deck| {
        let most = hand_size(deck).filter(|most| most - held_of(deck) <= table.cards.decks()[deck].remaining)?;
        Some(
            Action::new(
                &json!({"type": "draw", "deck": deck, "up_to": most}),
                format!("Draw up to {most} from {deck}"),
            )
            .omit(&["deck", "up_to", "count", "face_up"]),
        )
    });
    let usual = [
        refill,
        offer(with_room(), "draw", "deck", json!({}), "Draw cards"),
        offer(stocked(), "peek", "deck", json!({}), "Look at the top of a deck"),
        offer(spent, "reshuffle", "deck", json!({}), "Shuffle the discards back in"),
        touched(&held, "play", "card", json!({}), "Play a card").map(|action| {
            let uses = "Add `for event` or another use, `remove` to take it out of the game, or `face down`.";
            action.label("for", "For what").label("remove", "Then remove it").label("face_down", "Face down").term(uses)
        }),
        touched(
            hand.face_down.iter().filter_map(|it| it.card.as_ref()),
            "turn_up",
            "card",
            json!({}),
            "Turn up a card",
        ),
        touched(&held, "discard", "card", json!({}), "Discard a card"),
        touched(&held, "remove_card", "card", json!({}), "Remove a card from the game"),
        offer(
            decks().flat_map(|(_, deck)| &deck.discards),
            "retrieve",
            "card",
            json!({}),
            "Take a discard into your hand",
        ),
        to_another(touched(&held, "give", "card", json!({"to": others.first()}), "Give a card to another player")),
        to_another(show.map(|example| {
            let action =
                Action::new(&example, "Show cards").choice("cards", &hand.cards).between("cards", 1, hand.size);
            action.between("to", 1, others.len() as u32).subject("cards").blank()
        })),
        offer(holders, "take", "from", json!({}), "Take a card at random"),
    ];
    let into = stocked().next();
    let rare = [
        touched(&held, "return", "card", json!({}), "Return a card to its deck")
            .map(|it| it.omit(&["deck"]).label("place", "Where in it")),
        offer(
            stocked().filter(|deck| Some(*deck) != into),
            "shuffle",
            "deck",
            json!({"into": into}),
            "Shuffle one deck into another",
        )
        .map(|action| action.choice("into", decks().map(|it| it.0))),
        offer(
            stocked().filter(|deck| table.cards.decks()[*deck].remaining >= table.seats.len() as u32),
            "deal",
            "deck",
            json!({}),
            "Deal to everyone",
        ),
        offer(stocked(), "search", "deck", json!({}), "Search a deck")
            .map(|it| it.options("card", table.cards.kinds().keys().map(Choice::new))),
        (hand.size > 0).then(|| {
            Action::new(&json!({"type": "discard_at_random"}), "Discard one of your own at random")
                .term("To make another player discard, add `from PLAYER`.")
        }),
    ];
    usual.into_iter().flatten().chain(rare.into_iter().flatten().map(Action::optional))
}

fn pieces(position: &Position<OpenTable>, seat: &SeatId) -> impl Iterator<Item = Action> {
    let (table, map) = (position.table, position.map);
    let anywhere = map.ids().next().cloned().unwrap_or_else(|| "camp".into());
    let is_own = |piece: &Piece| piece.is_owned_by(seat) || piece.owner.is_none() && table.is_unmoderated;
    let own: Vec<&PieceId> = table.pieces.iter().filter(|(_, piece)| is_own(piece)).map(|(id, _)| id).collect();
    let mut stacks: BTreeMap<&AreaId, Vec<&PieceId>> = BTreeMap::new();
    table.pieces_of(seat).for_each(|(id, piece)| stacks.entry(&piece.at).or_default().push(id));
    let with_secrets =
        table.pieces_of(seat).filter(|(_, piece)| piece.secret || !piece.secrets.is_empty()).map(|(id, _)| id);
    let step = |piece: &PieceId| -> Option<AreaId> {
        let free = position.readings.movement == Movement::Anywhere || map.is_empty();
        map.neighbours(&table.pieces[piece].at).first().cloned().or(free.then(|| anywhere.clone()))
    };
    let movable: Vec<&PieceId> = own.iter().copied().filter(|piece| step(piece).is_some()).collect();
    let on_map = |action: Action, field| if map.is_empty() { action } else { action.choice(field, map.ids()) };
    let is_taken =
        |name: &str| table.has_had(&if table.sides.has_fog { Table::secret_id(Some(seat), name) } else { name.into() });
    let name = unused(&format!("{seat}-army"), is_taken);
    stacks.retain(|_, stack| stack.len() > 1 && step(stack[0]).is_some());
    let stack_move = stacks.iter().next().and_then(|(from, stack)| {
        let is_free = position.readings.movement == Movement::Anywhere || map.is_empty();
        let reach =
            |at: &&AreaId| if is_free { Choice::new(at) } else { Choice::new(at).narrows("to", map.neighbours(at)) };
        let action = Action::new(
            &Command::MoveStack { from: Some((*from).clone()), to: step(stack[0])?, via: Vec::new(), on_contact: None },
            "Move a whole stack",
        );
        Some(
            on_map(action.omit(&["via", "on_contact"]), "to")
                .options("from", stacks.keys().map(reach))
                .subject("from")
                .target("to")
                .optional(),
        )
    });
    let flip = own.first().map(|first| {
        let action =
            Action::new(&Command::Flip { pieces: vec![(*first).clone()] }, "Flip a piece").choice("pieces", &own);
        action.between("pieces", 1, 1).subject("pieces").optional()
    });
    let split = own.iter().find(|id| table.pieces[**id].count > 1).map(|id| {
        let action =
            Action::new(&Command::Split { piece: (*id).clone(), count: 1, name: name.clone().into() }, "Split a piece");
        action.choice("piece", own.iter().filter(|id| table.pieces[**id].count > 1)).subject("piece").optional()
    });
    let alike = |id: &&PieceId| {
        let (piece, stack) = (&table.pieces[*id], stacks.get(&table.pieces[*id].at)?);
        let is_alike = |other: &&&PieceId| {
            **other != *id && (&table.pieces[**other].kind, table.pieces[**other].secret) == (&piece.kind, piece.secret)
        };
        Some((
            (*id).clone(),
            stack.iter().take(MAX_STACK_TO_MERGE).filter(is_alike).map(|it| (*it).clone()).collect::<Vec<_>>(),
        ))
        .filter(|it| !it.1.is_empty() && piece.owner.is_some())
    };
    let pairs: Vec<(PieceId, Vec<PieceId>)> = own.iter().filter_map(alike).take(MAX_TO_MERGE).collect();
    let merge = pairs.first().map(|(piece, into)| {
        let action = Action::new(&Command::Merge { piece: piece.clone(), into: into[0].clone() }, "Merge two pieces");
        let pieces = pairs.iter().map(|(piece, into)| Choice::new(piece).narrows("into", into));
        action
            .options("piece", pieces)
            .options("into", pairs.iter().map(|it| Choice::new(&it.0)))
            .subject("piece")
            .optional()
    });
    let to = movable.first().and_then(|piece| step(piece));
    let actions = [
        Some(
            on_map(
                Action::new(
                    &json!({"type": "place", "piece": name, "kind": "army", "at": anywhere}),
                    "Place a new piece",
                ),
                "at",
            )
            .subject("at")
            .omit(&["owner"]),
        ),
        touched(&movable, "move", "piece", json!({"to": to}), "Move a piece").map(|action| {
            let reach = |id: &&PieceId| match position.readings.movement {
                Movement::Anywhere => Choice::new(id),
                _ if map.is_empty() => Choice::new(id),
                _ => Choice::new(id).narrows("to", map.neighbours(&table.pieces[*id].at)),
            };
            on_map(action, "to").options("piece", movable.iter().map(reach)).target("to").omit(&["on_contact", "via"])
        }),
        touched(own.iter().copied(), "change", "piece", json!({"count": 2}), "Change a piece's count or attributes")
            .map(|action| action.blank().label("count", "Count")),
        touched(with_secrets, "reveal", "piece", json!({}), "Reveal a piece"),
        touched(own, "remove", "piece", json!({}), "Take a piece off the table"),
        touched(map.ids(), "claim", "area", json!({}), "Take an area").map(|action| action.omit(&["owner"])),
    ];
    actions.into_iter().chain([stack_move, flip, split, merge]).flatten()
}

fn tracks(table: &Table, seat: &SeatId) -> impl Iterator<Item = Action> {
    let open = || table.tracks.iter().filter(|(_, track)| !(track.secret && track.shared));
    let boxed = open().filter(|(_, track)| !track.boxes.is_empty()).map(|(id, track)| {
        let example = json!({"type": "set", "track": id, "to": track.show(table.track(id, seat))});
        Action::new(&example, format!("Set the {} track", words(id)))
            .choice("to", &track.boxes)
            .omit(&["track", "player"])
            .optional()
    });
    open()
        .next()
        .and_then(|(first, track)| adjusting(table, seat, first, track))
        .into_iter()
        .chain(boxed.collect::<Vec<_>>())
}

fn adjusting(table: &Table, seat: &SeatId, first: &Id, track: &Track) -> Option<Action> {
    let (value, (min, max)) = (table.track(first, seat), track.bounds());
    let by = if value < max { 1 } else { -i64::from(value > min) };
    offer(table.tracks.keys(), "adjust", "track", json!({"by": by}), "Raise or lower a track")
        .map(|action| action.omit(&["player"]))
}
