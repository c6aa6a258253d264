//! What a game must say about itself to be enforced.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::{About, Account, Action, Arrow, Attendance, Battlefield, BotRng, Names, Summary, Survey, Turn};
use crate::schema::Faults;
use crate::table::{Map, Scenario, Setting, Table, TableCommand, TableEvent};
use crate::{Rejection, SeatId, Verdict};

/// A game. It gives its results in table events wherever those fit, and has state of its own only for the rest.
///
/// Four things must hold, and the test kit's simulations check them:
/// - A command is refused before any die or card, or not at all.
/// - Only public events change `State`. A secret event changes only the `Private` of its audience.
/// - The number and order of secret events, and whom the game awaits, depend only on public facts.
/// - Until the game ends, somebody is awaited.
pub trait Ruleset: Sized + 'static {
    fn about() -> About;

    /// Natural ways to write the game's commands. Without one, a command is its name and then its fields.
    ///
    /// | Template | Meaning |
    /// |---|---|
    /// | `attack {path} with {units}` | Starts with the command's name. Fields that it leaves out may follow by name. |
    /// | `buy {item} [at {hex}] [please]` | Square brackets hold what may be left out. |
    /// | `choose_kingdom: choose {kingdom}` | Another verb for the command before the colon. |
    /// | `vote: war {choice=war}` | The form itself gives a field its value. |
    /// | `Purchase: {count} [{hired}] {unit} at {fief}` | A type inside a command. A `bool`'s slot is its name. |
    ///
    /// Forms are tried in order, and a command is printed in the first that reads back exactly.
    const ORDER_FORMS: &'static [&'static str] = &[];

    /// Other words for the values of its fields, each with the value: `("bowmen", "BW")`.
    const SYNONYMS: &'static [(&'static str, &'static str)] = &[];
    /// The type of the command with which a player ends their turn.
    const TURN_ENDING: &'static str = "done";

    /// What the figure that decides the game is called, such as `castles`. [`score`](Self::score) gives it.
    const SCORE: Option<&'static str> = None;

    /// The types of its own events that only explain, and change nothing. An entry is sound without them.
    const COMMENTARY: &'static [&'static str] = &[];

    /// The scenario's `rules` section.
    type Rules: DeserializeOwned + ToSchema + Send + Sync;
    /// The options: one field for each, an enum or a `bool`, whose doc comment explains the values.
    type Readings: Copy + Default + Serialize + DeserializeOwned + ToSchema;
    /// An enum tagged by `type`. For a seat, these take the place of table commands of the same name.
    type Command: Serialize + DeserializeOwned + ToSchema;
    /// An enum tagged by `type`, sharing no name with a table or record event.
    type Event: Send + Sync + Serialize + DeserializeOwned + ToSchema;
    /// What everyone knows beyond the table. It is shown as the state's `game`.
    type State: Clone + Default + Serialize + DeserializeOwned + ToSchema + Send + Sync;
    /// What one seat alone knows, such as its standing orders. It is shown under `game.private`.
    type Private: Clone + Default + PartialEq + Serialize + DeserializeOwned + ToSchema + Send + Sync;

    /// Notes what would keep these seats from playing this scenario. Pointers start at the scenario.
    fn check(scenario: &Scenario, rules: &Self::Rules, seats: &[SeatId], faults: &mut Faults);

    /// Entry 2. [`advance`](Self::advance) follows.
    fn set_up(turn: &mut Turn<Self>) -> Verdict;

    /// Judges a seat's command and emits its results. [`advance`](Self::advance) follows.
    fn decide(turn: &mut Turn<Self>, seat: &SeatId, command: Self::Command) -> Verdict;

    /// Does all that needs no decision, and then says who is awaited. It never refuses. It also follows a moderator's
    /// override, so it must cope with a table that has changed in any way.
    fn advance(turn: &mut Turn<Self>) -> Verdict;

    /// Completes the step that an awaited seat has let pass. It never refuses.
    fn absent(turn: &mut Turn<Self>, seat: &SeatId) -> Verdict;

    /// Who is absent for the round, in a game that may wait for a seat more than once in a round.
    fn attendance(_position: &Position<Self>) -> Option<Attendance<Self>> {
        None
    }

    /// Whether a seat has left a game that takes late seats, so that there is room for another.
    fn has_left(_position: &Position<Self>, _seat: &SeatId) -> bool {
        false
    }

    /// Folds one of the ruleset's own events into its state. It never judges, rolls or panics.
    fn apply(state: &mut Self::State, private: &mut Privates<Self::Private>, event: &Self::Event);

    /// Whether only its sender may read a command.
    fn is_secret(command: &Self::Command) -> bool;

    /// What a seat may do now. `position` holds only what that seat may see.
    fn actions(position: &Position<Self>, seat: &SeatId, private: &Self::Private) -> Vec<Action>;

    /// An awaited seat's next command, chosen to win. With `None`, any of its actions is played.
    fn automatic(
        position: &Position<Self>,
        seat: &SeatId,
        private: &Self::Private,
        rng: &mut BotRng,
    ) -> Option<Self::Command>;

    /// Each of these seats' [`SCORE`](Self::SCORE), from public facts alone.
    fn scores(_position: &Position<Self>, _seats: &[SeatId]) -> Vec<i64> {
        Vec::new()
    }

    /// The people, kingdom or army that a seat plays, in a game where they differ.
    fn faction(_position: &Position<Self>, _seat: &SeatId) -> Option<String> {
        None
    }

    /// What brought a finished game to its end, such as "conquest".
    fn ending(_position: &Position<Self>) -> Option<String> {
        None
    }

    /// One of the ruleset's own events as a plain sentence, or `None` for bookkeeping that tells a player nothing.
    fn sentence(event: &Self::Event, names: &Names) -> Option<String>;

    /// An entry's outcome. A letter shows it in place of the sentences, so it must hold all that matters to its reader.
    /// With `None`, all the sentences are shown.
    fn summary(_account: &Account<Self>) -> Option<Summary> {
        None
    }

    /// The move or attack that one of the ruleset's own events tells, where a `moved` event may be missing.
    fn arrow(_event: &Self::Event) -> Option<Arrow> {
        None
    }

    /// The pieces and the land in the game's own words. `position` holds only what the report's reader may see.
    fn survey(_position: &Position<Self>, _names: &Names) -> Survey {
        Survey::default()
    }

    /// Whether a table event gets a sentence. A game says no to those that its own sentences cover. A moderator's
    /// overrides are always told.
    fn is_worth_telling(_event: &TableEvent) -> bool {
        true
    }

    /// Plain lines for a report about what the table does not show, such as a battle in progress. `position` holds
    /// only what the report's reader may see, and `own` is that reader's seat, if they have one.
    fn position_lines(
        _position: &Position<Self>,
        _own: Option<(&SeatId, &Self::Private)>,
        _names: &Names,
    ) -> Vec<String> {
        Vec::new()
    }

    /// The battle in progress, for a game that fights them on a field of their own. `position` holds only what the
    /// picture's reader may see, and `own` is that reader's seat, if they have one.
    fn battlefield(
        _position: &Position<Self>,
        _own: Option<(&SeatId, &Self::Private)>,
        _names: &Names,
    ) -> Option<Battlefield> {
        None
    }

    /// What a seat's command means by each unit that it names by its place or its number, and not by its id. If that
    /// is not the same when the command is played again, the command falls. Only public facts may be used.
    fn referents(_position: &Position<Self>, _seat: &SeatId, _command: &Value) -> Vec<String> {
        Vec::new()
    }

    /// Why a text that has these two orders in a row cannot be meant, so that neither should run.
    fn rules_out(_first: &Self::Command, _second: &Self::Command) -> Option<&'static str> {
        None
    }

    /// Why a command must wait for its sender to read what the earlier orders of the same text have done, if it would
    /// now mean something else than it did `before` them.
    fn overtaken(
        _before: &Position<Self>,
        _now: &Position<Self>,
        _private: &Self::Private,
        _command: &Self::Command,
    ) -> Option<&'static str> {
        None
    }

    /// Judges a table command. Unless a ruleset says otherwise, all but `roll` are the moderator's overrides.
    fn table_command(turn: &mut Turn<Self>, command: TableCommand) -> Verdict {
        turn.as_override(command)
    }

    /// Judges one of the ruleset's own commands that a moderator sends for no seat.
    fn moderate(_turn: &mut Turn<Self>, command: Self::Command) -> Verdict {
        Err(for_players_only(&command))
    }

    /// Judges an order that the scenario's script declares, which has been read by its schema.
    fn decide_declared(_turn: &mut Turn<Self>, _seat: &SeatId, _command: &Value) -> Verdict {
        Err(Rejection::refused("unknown_command", "this game runs no script"))
    }

    /// What the game waits for a moderator to do, and what else they may.
    fn moderators_actions(_position: &Position<Self>, _private: &Privates<Self::Private>) -> Vec<Action> {
        Vec::new()
    }

    /// As [`position_lines`](Self::position_lines), for what only a moderator may see.
    fn moderators_lines(_position: &Position<Self>, _private: &Privates<Self::Private>, _names: &Names) -> Vec<String> {
        Vec::new()
    }

    /// Whether one of its commands has any use in this scenario. One that has none is left out of `help`, and its
    /// verb is not looked for in mail.
    fn is_in_use(_scenario: &Scenario, _command: &str) -> bool {
        true
    }

    /// Whether this scenario has anything to set up.
    fn needs_set_up(_scenario: &Scenario) -> bool {
        true
    }
}

pub fn for_players_only(command: &impl Serialize) -> Rejection {
    let kind = serde_json::json!(command)["type"].take();
    Rejection::refused(
        "no_player",
        format!("`{}` is a player's command; say whose with `as`", kind.as_str().unwrap_or_default()),
    )
}

/// The game as it stands, for reading.
pub struct Position<'a, R: Ruleset> {
    pub table: &'a Table,
    pub map: &'a Map,
    pub scenario: &'a Scenario,
    pub rules: &'a R::Rules,
    pub readings: R::Readings,
    pub state: &'a R::State,
    pub setting: &'a Setting,
}

impl<R: Ruleset> Clone for Position<'_, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R: Ruleset> Copy for Position<'_, R> {}

/// Each seat's private state. What only a moderator knows may be kept under that name.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Privates<P>(pub(super) BTreeMap<SeatId, P>);

impl<P: Default> Privates<P> {
    pub fn of(&mut self, seat: &SeatId) -> &mut P {
        self.0.entry(seat.clone()).or_default()
    }

    pub fn get(&self, seat: &str) -> Option<&P> {
        self.0.get(seat)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&SeatId, &P)> {
        self.0.iter()
    }

    pub fn all(&mut self) -> impl Iterator<Item = &mut P> {
        self.0.values_mut()
    }
}
