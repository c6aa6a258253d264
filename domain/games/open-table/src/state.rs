//! The open table's own events, and the state that they fold into: held orders, couriers and the umpire's papers.

use std::collections::BTreeMap;

use imbl::OrdMap;
use ledger_engine::prelude::*;
use ledger_engine::table::OnContact;
use serde_json::Value;

#[serde_with::apply(_ => #[serde(skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct State {
    /// Left out while orders are taken.
    pub stage: Stage,
    /// What the script has remembered in public.
    #[schema(value_type = Object)]
    pub memory: OrdMap<String, Value>,
    /// A seat for each of the script's questions that is open.
    pub asked: Vec<SeatId>,
    /// Whom the table waits for once those are answered.
    pub suspended: Option<Vec<SeatId>>,
    /// What the script has asked for, and is done once those are answered.
    pub postponed: Vec<Step>,
    /// Cards that conditional orders have played against a move, and that count in the roll that follows.
    pub reaction: Option<Reaction>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Reaction {
    pub attacker: SeatId,
    pub at: AreaId,
    pub turn: u32,
    pub cards: Vec<CardId>,
}

/// A move of the turn that a script asks for. It may run hooks of its own, so it waits until the present one has returned.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Step {
    Done { player: SeatId },
    NextPhase { phase: Option<Id> },
    Unseal { round: Id },
}

/// What a script asks of one seat.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Question {
    pub topic: String,
    pub text: String,
    pub options: Vec<Id>,
}

/// Held orders are `open` until time runs out, when they are `closed`. A `resolved` turn is yet to be published.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    #[default]
    Open,
    Closed,
    Resolved,
}

/// From `resolution` on, they are the moderator's alone.
#[serde_with::apply(_ => #[serde(skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Private {
    #[schema(value_type = BTreeMap<PieceId, Order>)]
    pub orders: OrdMap<PieceId, Order>,
    pub conditionals: Vec<Conditional>,
    /// What the script has remembered for it.
    #[schema(value_type = Object)]
    pub memory: OrdMap<String, Value>,
    /// What the script asks of it, oldest first.
    pub questions: Vec<Question>,
    /// This turn's orders in prose.
    pub prose: Option<String>,
    /// How many couriers it has sent this turn.
    pub couriers_sent: u32,
    /// What `resolve` did, until it is published.
    #[schema(value_type = Option<Resolution>)]
    pub resolution: Option<std::sync::Arc<Resolution>>,
    /// The couriers on their way.
    #[schema(value_type = BTreeMap<Id, Dispatch>)]
    pub dispatches: OrdMap<Id, Dispatch>,
    /// By seat, for the next `publish`.
    pub notes: BTreeMap<SeatId, Vec<String>>,
    /// By party: the pieces that it is to be shown when it is next told what it sees.
    pub disclosures: BTreeMap<Id, Vec<PieceId>>,
    /// By party: the id of its sighting of each piece.
    #[schema(value_type = BTreeMap<Id, BTreeMap<PieceId, Id>>)]
    pub sighting_ids: BTreeMap<Id, OrdMap<PieceId, Id>>,
}

/// An order that waits for an opponent to attack a place, or to play a card.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Conditional {
    pub attacked_at: Option<AreaId>,
    pub played: Option<CardId>,
    #[schema(value_type = Object)]
    pub then: Value,
}

/// A held order for one piece.
#[serde_with::apply(_ => #[serde(skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Order {
    /// From where it stands to where it is bound. Empty if it is to stay.
    pub route: Vec<AreaId>,
    /// The places that it has yet to pass through.
    pub via: Vec<AreaId>,
    /// The piece whose group it marches in.
    pub group: Option<PieceId>,
    pub on_contact: OnContact,
    pub hide: bool,
    /// When it was given.
    pub turn: u32,
}

#[serde_with::apply(_ => #[serde(skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Resolution {
    /// For each piece that moved, every place that it was in.
    pub marches: BTreeMap<PieceId, Vec<AreaId>>,
    pub contacts: Vec<Contact>,
    /// By party: where it last saw each piece in the course of the turn.
    pub glimpses: BTreeMap<Id, BTreeMap<PieceId, AreaId>>,
}

/// Enemies who are in one place, or who met between two.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Contact {
    pub places: Vec<AreaId>,
    pub pieces: BTreeMap<PieceId, Engaged>,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Engaged {
    pub owner: Option<SeatId>,
    pub on_contact: OnContact,
    /// It was a dummy, and has been removed.
    pub is_dummy: bool,
}

/// A contact, as one party is told of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Encounter {
    pub places: Vec<AreaId>,
    /// Its own.
    pub pieces: Vec<PieceId>,
    /// The sides that they met. Forces of nobody's have none.
    pub sides: Vec<Id>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub only_dummies: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Dispatch {
    pub from: SeatId,
    /// Those whom it has yet to reach.
    pub to: Vec<SeatId>,
    pub text: String,
    /// When it was sent.
    pub turn: u32,
    /// Where the sender's headquarters was then.
    pub origin: Option<AreaId>,
    /// The moderator has said that it arrives.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_released: bool,
}

/// A dispatch, as its reader gets it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Delivery {
    pub id: Id,
    pub from: SeatId,
    pub turn: u32,
    pub text: String,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// A player finished their turn, or their part in a phase.
    Finished { player: SeatId },
    /// A player left a conditional order.
    ConditionalLeft { player: SeatId, conditional: Conditional },
    /// A player took back all their conditional orders.
    ConditionalsCancelled { player: SeatId },
    /// One of a player's conditional orders, counted from 0, was set off. What it did follows.
    ConditionMet { player: SeatId, index: u32 },
    /// These cards count in the attacker's next roll on a table or, with none, they have been counted.
    Reacted { reaction: Option<Reaction> },
    /// A player gave an order that the script declares, with this form.
    Ordered {
        player: SeatId,
        #[schema(value_type = Object)]
        order: Value,
        form: String,
    },
    /// What follows is the script's doing.
    ScriptRan {},
    /// A sentence of the script's.
    Told { text: String },
    /// The script keeps a value, in public or for these players. `null` forgets it.
    Remembered {
        key: String,
        value: Value,
        #[serde(default, skip_serializing_if = "is_default")]
        players: Vec<SeatId>,
    },
    /// The script asked a player something. `question_put` follows with the question itself.
    Asked { player: SeatId },
    /// The question just asked.
    QuestionPut { player: SeatId, question: Question },
    /// A player answered their oldest question. `chose` follows with the answer itself.
    Answered { player: SeatId },
    /// The answer just given.
    Chose { player: SeatId, option: Id },
    /// The table waits for answers, and then for these players. With none, it has gone back to them.
    Suspended { awaiting: Option<Vec<SeatId>> },
    /// This step waits for the answers too. With none, those that waited are now taken.
    Postponed { step: Option<Step> },
    /// The turn is at another stage.
    StageBegan { stage: Stage },
    /// A player's order for these pieces is held, in place of any earlier one. Its route takes so many `turns`.
    OrderHeld { player: SeatId, pieces: Vec<PieceId>, order: Order, turns: u32 },
    /// A player's orders in prose, which follow any earlier ones of this turn.
    ProseHeld { player: SeatId, text: String },
    /// The moderator cancelled an order of these players'.
    OrderRefused { players: Vec<SeatId>, piece: PieceId, reason: String },
    /// A courier set out.
    CourierSent { id: Id, dispatch: Dispatch },
    /// The moderator has a courier arrive, or with nobody in `to` stops it.
    CourierRouted { id: Id, to: Vec<SeatId> },
    /// The moderator left a note, for the next `publish`.
    NoteLeft { to: Vec<SeatId>, text: String },
    /// The moderator showed these pieces, or these values of a track.
    Disclosed {
        to: Vec<SeatId>,
        pieces: BTreeMap<PieceId, Piece>,
        track: Option<Id>,
        values: BTreeMap<Actor, i64>,
        /// The parties on whose maps the pieces go.
        parties: Vec<Id>,
    },
    /// The held orders were carried out.
    OrdersResolved { resolution: Resolution },
    /// By party, the piece that each new sighting stands for.
    SightingsNamed { ids: BTreeMap<Id, BTreeMap<PieceId, Id>> },
    /// What one player alone learns as a turn is published, and their orders that still stand.
    Briefed {
        player: SeatId,
        notes: Vec<String>,
        deliveries: Vec<Delivery>,
        encounters: Vec<Encounter>,
        /// The pieces for which their order of this turn gave way to the commander's.
        overruled: Vec<PieceId>,
        orders: BTreeMap<PieceId, Order>,
    },
}

/// The name under which the moderator's part is kept.
pub fn moderator() -> SeatId {
    Actor::Moderator.as_str().into()
}

pub fn apply(state: &mut State, private: &mut Privates<Private>, event: &Event) {
    match event {
        Event::Finished { .. } | Event::Ordered { .. } | Event::ScriptRan {} | Event::Told { .. } => {}
        Event::Reacted { reaction } => state.reaction.clone_from(reaction),
        Event::Remembered { key, value, players } => {
            let keep = |memory: &mut OrdMap<String, Value>| match value {
                Value::Null => _ = memory.remove(key),
                _ => _ = memory.insert(key.clone(), value.clone()),
            };
            match players.is_empty() {
                true => keep(&mut state.memory),
                false => players.iter().for_each(|seat| keep(&mut private.of(seat).memory)),
            }
        }
        Event::Asked { player } => state.asked.push(player.clone()),
        Event::QuestionPut { player, question } => private.of(player).questions.push(question.clone()),
        Event::Answered { player } => {
            state.asked.iter().position(|it| it == player).into_iter().for_each(|at| _ = state.asked.remove(at));
        }
        Event::Chose { player, .. } => {
            let questions = &mut private.of(player).questions;
            questions.drain(..questions.len().min(1));
        }
        Event::Postponed { step: Some(step) } => state.postponed.push(step.clone()),
        Event::Postponed { step: None } => state.postponed.clear(),
        Event::Suspended { awaiting } => state.suspended.clone_from(awaiting),
        Event::ConditionalLeft { player, conditional } => private.of(player).conditionals.push(conditional.clone()),
        Event::ConditionalsCancelled { player } => private.of(player).conditionals.clear(),
        Event::ConditionMet { player, index } => {
            if private.get(player).is_some_and(|own| own.conditionals.len() > *index as usize) {
                private.of(player).conditionals.remove(*index as usize);
            }
        }
        Event::StageBegan { stage } => {
            state.stage = *stage;
            if *stage == Stage::Open {
                private.of(&moderator()).resolution = None;
            }
        }
        Event::OrderHeld { player, pieces, order, .. } => {
            private.of(player).orders.extend(pieces.iter().map(|piece| (piece.clone(), order.clone())));
        }
        Event::ProseHeld { player, text } => {
            let prose = &mut private.of(player).prose;
            *prose = Some(prose.take().map_or(text.clone(), |earlier| format!("{earlier}\n{text}")));
        }
        Event::OrderRefused { players, piece, .. } => {
            players.iter().for_each(|it| _ = private.of(it).orders.remove(piece))
        }
        Event::CourierSent { id, dispatch } => {
            private.of(&dispatch.from).couriers_sent += 1;
            private.of(&moderator()).dispatches.insert(id.clone(), dispatch.clone());
        }
        Event::CourierRouted { id, to } => private.of(&moderator()).redirect(id, |dispatch| {
            (dispatch.to, dispatch.is_released) = (to.clone(), true);
        }),
        Event::NoteLeft { to, text } => {
            to.iter()
                .for_each(|seat| private.of(&moderator()).notes.entry(seat.clone()).or_default().push(text.clone()));
        }
        Event::Disclosed { pieces, parties, .. } => {
            let shown = &mut private.of(&moderator()).disclosures;
            parties.iter().for_each(|party| shown.entry(party.clone()).or_default().extend(pieces.keys().cloned()));
        }
        Event::OrdersResolved { resolution } => private.of(&moderator()).resolution = Some(resolution.clone().into()),
        Event::SightingsNamed { ids } => {
            let papers = private.of(&moderator());
            ids.iter()
                .for_each(|(party, ids)| papers.sighting_ids.entry(party.clone()).or_default().extend(ids.clone()));
            papers.disclosures.clear();
        }
        Event::Briefed { player, deliveries, orders, .. } => {
            let Private { memory, questions, .. } = std::mem::take(private.of(player));
            *private.of(player) = Private { orders: orders.into(), memory, questions, ..Private::default() };
            let papers = private.of(&moderator());
            papers.notes.remove(player);
            deliveries
                .iter()
                .for_each(|it| papers.redirect(&it.id, |dispatch| dispatch.to.retain(|seat| seat != player)));
        }
    }
}

impl Private {
    /// A dispatch with nobody left to reach is dropped.
    fn redirect(&mut self, id: &Id, change: impl FnOnce(&mut Dispatch)) {
        if let Some(mut dispatch) = self.dispatches.remove(id) {
            change(&mut dispatch);
            self.dispatches.extend((!dispatch.to.is_empty()).then(|| (id.clone(), dispatch)));
        }
    }
}
