//! A [`Ruleset`] with its types erased, so that everything else is written and compiled once for all games.

use std::marker::PhantomData;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Account, Action, Arrow, Battlefield, BotRng, Names, Position, Privates, Ruleset, Schemas, Survey, Turn};
use crate::record::{Entry, Item, Reader};
use crate::schema::{Faults, Schema, is_default};
use crate::table::{
    DecisionContext, Erased, Game, Options, RulesetState, Scenario, Setting, Table, TableCommand, TableEvent,
};
use crate::{Rejection, SeatId, Verdict};

/// A game that is not written in Rust would implement this directly.
pub trait AnyRuleset: Send + Sync {
    fn default_options(&self) -> Options;
    /// Puts the scenario's `rules` in their exact form, and notes their faults.
    fn check(&self, schemas: &Schemas, scenario: &mut Scenario, seats: &[SeatId], faults: &mut Faults);
    fn read_rules(&self, scenario: &Scenario) -> Verdict<Erased>;
    fn needs_set_up(&self, scenario: &Scenario) -> bool;
    fn set_up(&self, context: &mut DecisionContext) -> Verdict;
    fn decide(&self, schema: &Schema, context: &mut DecisionContext, seat: &SeatId, command: &Value) -> Verdict;
    fn moderate(&self, schema: &Schema, context: &mut DecisionContext, command: &Value) -> Verdict;
    fn decide_declared(&self, context: &mut DecisionContext, seat: &SeatId, command: &Value) -> Verdict;
    fn table_command(&self, context: &mut DecisionContext, command: TableCommand) -> Verdict;
    fn moderators_actions(&self, game: &Game) -> Vec<Action>;
    fn is_in_use(&self, scenario: &Scenario, command: &str) -> bool;
    fn actions(&self, seen: &Game, seat: &SeatId) -> Vec<Action>;
    fn automatic(&self, seen: &Game, seat: &SeatId, rng: &mut BotRng) -> Option<Value>;
    fn sentence(&self, event: &Item, names: &Names) -> Option<String>;
    /// `entry` has been filtered for its reader.
    fn summary(&self, entry: &Entry, names: &Names) -> Option<String>;
    fn arrow(&self, event: &Item) -> Option<Arrow>;
    fn survey(&self, seen: &Game, names: &Names) -> Survey;
    fn is_worth_telling(&self, event: &TableEvent) -> bool;
    fn position_lines(&self, seen: &Game, reader: &Reader, names: &Names) -> Vec<String>;
    fn battlefield(&self, seen: &Game, reader: &Reader, names: &Names) -> Option<Battlefield>;
    fn referents(&self, game: &Game, seat: &SeatId, command: &Value) -> Vec<String>;
    fn overtaken(&self, before: &Game, now: &Game, seat: &SeatId, command: &Value) -> Option<&str>;
    fn rules_out(&self, first: &Value, second: &Value) -> Option<&str>;
    fn order_forms(&self) -> Vec<&str>;
    fn synonyms(&self) -> &[(&str, &str)];
    fn turn_ending(&self) -> &str;
    /// A command as the ruleset itself would write it.
    fn normal(&self, schema: &Schema, command: &Value) -> Verdict<Value>;
    fn begin(&self) -> RulesetState;
    fn apply(&self, own: &mut RulesetState, event: &Item) -> Verdict;
    fn conceal(&self, own: &mut RulesetState, reader: &Reader);
    fn view(&self, own: &RulesetState) -> Value;
    fn save(&self, own: &RulesetState) -> Value;
    fn load(&self, saved: Value) -> Option<RulesetState>;

    fn score_name(&self) -> Option<&str> {
        None
    }

    fn scores(&self, _game: &Game, _seats: &[SeatId]) -> Vec<i64> {
        Vec::new()
    }

    fn faction(&self, _game: &Game, _seat: &SeatId) -> Option<String> {
        None
    }

    fn ending(&self, _game: &Game) -> Option<String> {
        None
    }

    fn commentary(&self) -> &[&str] {
        &[]
    }

    fn has_left(&self, _game: &Game, _seat: &SeatId) -> bool {
        false
    }
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct TypedState<R: Ruleset> {
    pub state: R::State,
    pub private: Privates<R::Private>,
}

impl<R: Ruleset> TypedState<R> {
    pub fn of(own: &RulesetState) -> &Self {
        own.0.downcast_ref().expect("a game's state is made by its own ruleset")
    }

    fn to_change(own: &mut RulesetState) -> &mut Self {
        if Arc::get_mut(&mut own.0).is_none() {
            let shared = Self::of(own);
            own.0 = Arc::new(Self { state: shared.state.clone(), private: shared.private.clone() });
        }
        Arc::get_mut(&mut own.0).and_then(|own| own.downcast_mut()).expect("the state is this ruleset's, and unshared")
    }

    pub fn apply(own: &mut RulesetState, event: &R::Event) {
        let TypedState { state, private } = Self::to_change(own);
        R::apply(state, private, event);
    }

    pub fn private_of(&self, seat: &SeatId) -> R::Private {
        self.private.0.get(seat).cloned().unwrap_or_default()
    }
}

pub(super) fn rules<R: Ruleset>(setting: &Setting) -> &R::Rules {
    setting.rules.downcast_ref().expect("a campaign's rules are read by its own ruleset")
}

/// An option that a newer version has added takes its default.
pub(super) fn readings<R: Ruleset>(table: &Table) -> R::Readings {
    R::Readings::deserialize(&*table.options).unwrap_or_default()
}

fn position<R: Ruleset>(game: &Game) -> Position<'_, R> {
    let (setting, table, state) = (&game.setting, &game.table, &TypedState::<R>::of(&game.own).state);
    Position {
        table,
        map: &setting.map,
        scenario: &setting.scenario,
        rules: rules::<R>(setting),
        readings: readings::<R>(table),
        state,
        setting,
    }
}

pub(super) struct Adapter<R>(pub PhantomData<fn() -> R>);

impl<R: Ruleset> AnyRuleset for Adapter<R> {
    fn default_options(&self) -> Options {
        json!(R::Readings::default()).as_object().cloned().unwrap_or_default()
    }

    fn check(&self, schemas: &Schemas, scenario: &mut Scenario, seats: &[SeatId], faults: &mut Faults) {
        let mut section = if scenario.rules.is_null() { json!({}) } else { scenario.rules.clone() };
        if let Some(rules) = schemas.rules.read_leniently(&mut section, "/rules", faults) {
            R::check(scenario, &rules, seats, faults);
        }
        if !scenario.rules.is_null() {
            scenario.rules = section;
        }
    }

    fn read_rules(&self, scenario: &Scenario) -> Verdict<Erased> {
        let none = json!({});
        match R::Rules::deserialize(if scenario.rules.is_null() { &none } else { &scenario.rules }) {
            Ok(rules) => Ok(Arc::new(rules)),
            Err(error) => Err(Rejection::damaged(format!("the scenario's rules cannot be read: {error}"))),
        }
    }

    fn needs_set_up(&self, scenario: &Scenario) -> bool {
        R::needs_set_up(scenario)
    }

    fn set_up(&self, context: &mut DecisionContext) -> Verdict {
        let setting = context.setting().clone();
        let turn = &mut Turn::new(context, &setting);
        R::set_up(turn).and_then(|()| turn.go_on())
    }

    fn decide(&self, schema: &Schema, context: &mut DecisionContext, seat: &SeatId, command: &Value) -> Verdict {
        let setting = context.setting().clone();
        let command = schema.read(command)?;
        if R::is_secret(&command) {
            context.keep_secret([]);
        }
        let turn = &mut Turn::<R>::new(context, &setting);
        turn.note_return(seat);
        R::decide(turn, seat, command).and_then(|()| turn.go_on())
    }

    fn moderate(&self, schema: &Schema, context: &mut DecisionContext, command: &Value) -> Verdict {
        let setting = context.setting().clone();
        R::moderate(&mut Turn::new(context, &setting), schema.read(command)?)
    }

    fn decide_declared(&self, context: &mut DecisionContext, seat: &SeatId, command: &Value) -> Verdict {
        let setting = context.setting().clone();
        R::decide_declared(&mut Turn::new(context, &setting), seat, command)
    }

    fn moderators_actions(&self, game: &Game) -> Vec<Action> {
        R::moderators_actions(&position(game), &TypedState::<R>::of(&game.own).private)
    }

    fn is_in_use(&self, scenario: &Scenario, command: &str) -> bool {
        R::is_in_use(scenario, command)
    }

    fn table_command(&self, context: &mut DecisionContext, command: TableCommand) -> Verdict {
        let setting = context.setting().clone();
        R::table_command(&mut Turn::new(context, &setting), command)
    }

    fn actions(&self, seen: &Game, seat: &SeatId) -> Vec<Action> {
        R::actions(&position(seen), seat, &TypedState::<R>::of(&seen.own).private_of(seat))
    }

    fn automatic(&self, seen: &Game, seat: &SeatId, rng: &mut BotRng) -> Option<Value> {
        let private = TypedState::<R>::of(&seen.own).private_of(seat);
        R::automatic(&position(seen), seat, &private, rng).map(|command| json!(command))
    }

    fn score_name(&self) -> Option<&str> {
        R::SCORE
    }

    fn scores(&self, game: &Game, seats: &[SeatId]) -> Vec<i64> {
        R::scores(&position(game), seats)
    }

    fn faction(&self, game: &Game, seat: &SeatId) -> Option<String> {
        R::faction(&position(game), seat)
    }

    fn ending(&self, game: &Game) -> Option<String> {
        R::ending(&position(game))
    }

    fn commentary(&self) -> &[&str] {
        R::COMMENTARY
    }

    fn has_left(&self, game: &Game, seat: &SeatId) -> bool {
        R::has_left(&position(game), seat)
    }

    fn sentence(&self, event: &Item, names: &Names) -> Option<String> {
        R::sentence(event.parse_shared().ok()?, names)
    }

    fn summary(&self, entry: &Entry, names: &Names) -> Option<String> {
        Account::<R>::of(entry, names).line()
    }

    fn arrow(&self, event: &Item) -> Option<Arrow> {
        R::arrow(event.parse_shared().ok()?)
    }

    fn survey(&self, seen: &Game, names: &Names) -> Survey {
        R::survey(&position(seen), names)
    }

    fn is_worth_telling(&self, event: &TableEvent) -> bool {
        R::is_worth_telling(event)
    }

    fn position_lines(&self, seen: &Game, reader: &Reader, names: &Names) -> Vec<String> {
        let seat = reader.seat();
        let private = seat.map(|seat| TypedState::<R>::of(&seen.own).private_of(seat));
        let mut lines = R::position_lines(&position(seen), seat.zip(private.as_ref()), names);
        if *reader == Reader::Moderator {
            lines.extend(R::moderators_lines(&position(seen), &TypedState::<R>::of(&seen.own).private, names));
        }
        lines
    }

    fn battlefield(&self, seen: &Game, reader: &Reader, names: &Names) -> Option<Battlefield> {
        let private = reader.seat().map(|seat| TypedState::<R>::of(&seen.own).private_of(seat));
        R::battlefield(&position(seen), reader.seat().zip(private.as_ref()), names)
    }

    fn referents(&self, game: &Game, seat: &SeatId, command: &Value) -> Vec<String> {
        R::referents(&position(game), seat, command)
    }

    fn overtaken(&self, before: &Game, now: &Game, seat: &SeatId, command: &Value) -> Option<&str> {
        let private = TypedState::<R>::of(&now.own).private.0.get(seat).cloned().unwrap_or_default();
        R::overtaken(&position(before), &position(now), &private, &R::Command::deserialize(command).ok()?)
    }

    fn rules_out(&self, first: &Value, second: &Value) -> Option<&str> {
        R::rules_out(&R::Command::deserialize(first).ok()?, &R::Command::deserialize(second).ok()?)
    }

    fn synonyms(&self) -> &[(&str, &str)] {
        R::SYNONYMS
    }

    fn turn_ending(&self) -> &str {
        R::TURN_ENDING
    }

    fn order_forms(&self) -> Vec<&str> {
        R::ORDER_FORMS.to_vec()
    }

    fn normal(&self, schema: &Schema, command: &Value) -> Verdict<Value> {
        schema.read::<R::Command>(command).map(|command| json!(command))
    }

    fn begin(&self) -> RulesetState {
        RulesetState(Arc::new(TypedState::<R> { state: Default::default(), private: Default::default() }))
    }

    fn apply(&self, own: &mut RulesetState, event: &Item) -> Verdict {
        event.parse_shared().map(|event| TypedState::<R>::apply(own, event))
    }

    fn conceal(&self, own: &mut RulesetState, reader: &Reader) {
        TypedState::<R>::to_change(own).private.0.retain(|seat, _| reader.knows(seat));
    }

    fn view(&self, own: &RulesetState) -> Value {
        let TypedState { state, private } = TypedState::<R>::of(own);
        let mut view = json!(state);
        let kept: Vec<(&SeatId, Value)> =
            private.0.iter().filter(|(_, own)| !is_default(*own)).map(|(seat, own)| (seat, json!(own))).collect();
        if !kept.is_empty() {
            view["private"] = kept.into_iter().map(|(seat, own)| (seat.as_str(), own)).collect();
        }
        view
    }

    fn save(&self, own: &RulesetState) -> Value {
        json!(TypedState::<R>::of(own))
    }

    fn load(&self, saved: Value) -> Option<RulesetState> {
        Some(RulesetState(Arc::new(TypedState::<R>::deserialize(saved).ok()?)))
    }
}
