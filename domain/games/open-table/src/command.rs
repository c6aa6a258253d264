//! The open table's own commands. The rest are the table's.

use std::collections::BTreeMap;

use ledger_engine::prelude::*;
use ledger_engine::record::Digest;
use ledger_engine::table::{Attribute, OnContact};
use serde_json::Value;

pub const ORDER_FORMS: &[&str] = &[
    "split {piece} count {count} as {name}",
    "split {count} from {piece} as {name}",
    "split {piece} {count} as {name}",
    "merge {piece} into {into}",
    "merge {piece} with {into}",
    "modify {pieces} by {by}",
    "modify all in {at} by {by}",
    "modify all at {at} by {by}",
    "modify all of {of} in {at} by {by}",
    "modify all in {at} of {of} by {by}",
    "modify all of {of} by {by}",
    "modify {attribute} of {pieces} by {by}",
    "modify {attribute} of all in {at} by {by}",
    "done",
    "done: end turn",
    "done: end my turn",
    "flip {pieces}",
    "flip {pieces} back",
    "move_stack: move all in {from} to {to}",
    "move_stack: move all at {from} to {to}",
    "move_stack: move all in {from} back to {to}",
    "move_stack: move all from {from} to {to}",
    "move_stack: move everything [in] [at] [from] {from} to {to}",
    "move_stack: move all [my] [pieces] [units] [forces] to {to}",
    "move_stack: move everything to {to}",
    "move stack [at] [in] [from] {from} to {to}",
    "conditional: if attacked at {attacked_at} then {then}",
    "conditional: if attacked at {attacked_at} {then}",
    "conditional: if attacked in {attacked_at} [then] {then}",
    "conditional: if i am attacked at {attacked_at} [then] {then}",
    "conditional: if i am attacked in {attacked_at} [then] {then}",
    "conditional: if attacked then {then}",
    "conditional: if attacked {then}",
    "conditional: if i am attacked [then] {then}",
    "conditional: if {played} is played then {then}",
    "conditional: if {played} is played {then}",
    "cancel conditionals",
    "cancel_conditionals: cancel conditional orders",
    "halt {pieces}",
    "halt: hold {pieces}",
    "hide {pieces}",
    "courier to {to}",
    "courier: send courier to {to}",
    "courier: send a courier to {to}",
    "courier: dispatch to {to}",
    "note to {to}",
    "note for {to}",
    "disclose {pieces} to {to}",
    "disclose all in {at} to {to}",
    "disclose {track} of {of} to {to}",
    "deliver {dispatch} [to {to}]",
];

#[serde_with::skip_serializing_none]
#[serde_with::apply(BTreeMap => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Command {
    /// Finish your turn, or your part in this phase.
    Done {},
    /// Answer what the house rules have asked you.
    Choose { option: Id },
    /// Part some of a piece's count from it, as a new piece.
    Split {
        piece: PieceId,
        #[schema(minimum = 1)]
        count: u32,
        name: PieceId,
    },
    /// Join a piece to another of its kind in the same place.
    Merge { piece: PieceId, into: PieceId },
    /// Turn pieces to their reduced side, or back.
    Flip { pieces: Vec<PieceId> },
    /// Move all your pieces in a place.
    MoveStack {
        /// It may be left out if all your pieces are in one place.
        from: Option<AreaId>,
        to: AreaId,
        /// For a held order: the places to pass through, in order.
        #[serde(default, skip_serializing_if = "is_default")]
        via: Vec<AreaId>,
        /// For a held order: what to do on meeting the enemy.
        on_contact: Option<OnContact>,
    },
    /// Leave a secret order, which is given once, within the entry of the opponent who sets it off. To move into a place
    /// is to attack it, and so is to `consult` a table `at` it.
    Conditional {
        /// Left out, wherever you have a piece or hold the place.
        attacked_at: Option<AreaId>,
        /// Instead: when an opponent plays this card.
        played: Option<CardId>,
        #[schema(value_type = Object)]
        then: Value,
    },
    /// Take back all your conditional orders. To the others, this looks just like leaving one.
    CancelConditionals {},
    /// Raise or lower the count, or an attribute, of some pieces or of all in a place. A count of 0 removes a piece.
    Modify {
        #[serde(default, skip_serializing_if = "is_default")]
        pieces: Vec<PieceId>,
        at: Option<AreaId>,
        /// Only this player's or side's.
        of: Option<SeatId>,
        /// Left out, the count.
        attribute: Option<Id>,
        /// Such as `-500`, `+200` or `-5%`.
        by: Attribute,
    },
    /// Give up these pieces' routes, so that they stay where they are.
    Halt { pieces: Vec<PieceId> },
    /// Have pieces stay where they are and hide. Until they move, they are seen only from within their place.
    Hide { pieces: Vec<PieceId> },
    /// Send a message that arrives on a later turn.
    Courier { to: Vec<SeatId>, text: String },
    /// Carry out all held orders together. Players learn nothing yet. Moderator only.
    Resolve {},
    /// Tell each side what it now knows, and begin the next phase. Moderator only.
    Publish {
        /// The story of the turn, for everyone, in Markdown.
        text: Option<String>,
        /// A private note for any seat or side.
        notes: BTreeMap<Id, String>,
        /// At most four images that you have uploaded.
        #[serde(default, skip_serializing_if = "is_default")]
        pictures: Vec<Digest>,
    },
    /// Leave a private note for seats or sides, which they get when you publish. Moderator only.
    Note { to: Vec<SeatId>, text: String },
    /// Cancel a piece's held order, and tell its writer why. Moderator only.
    Refuse {
        piece: PieceId,
        #[serde(default, skip_serializing_if = "is_default")]
        reason: String,
    },
    /// Have a courier arrive when you publish, perhaps in other hands. Moderator only.
    Deliver { dispatch: Id, to: Option<Vec<SeatId>> },
    /// Stop a courier for good. Its sender is not told. Moderator only.
    Intercept { dispatch: Id },
    /// Show pieces, all that is in a place, or a secret track, to some seats or sides. Moderator only.
    Disclose {
        #[serde(default, skip_serializing_if = "is_default")]
        pieces: Vec<PieceId>,
        at: Option<AreaId>,
        track: Option<Id>,
        /// Only this player's or side's.
        of: Option<SeatId>,
        to: Vec<SeatId>,
    },
    /// Add to the scenario, or change it. Moderator only.
    Revise {
        /// A JSON Merge Patch of the scenario. Its pieces, tracks and decks are laid over those on the table, and a
        /// piece's `count` may be relative, such as `"-5%"`.
        #[schema(value_type = Object)]
        scenario: Value,
    },
}
