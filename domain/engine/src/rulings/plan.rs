//! Works out which entries a remedy voids, restores and plays again. Nothing is decided here.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::once;
use std::ops::RangeInclusive;

use serde_json::{Value, json};

use super::undo;
use crate::campaign::{Campaign, History, RecordState, Remedy, RemedyKind, SCHEMAS, SET_UP, is_play};
use crate::record::Entry;
use crate::schema::Faults;
use crate::table::{Scenario, Script, TableEvent, TableEventKind};
use crate::{Grounds, Id, Rejection, Verdict};

/// A ruling is worked out in memory, where what it plays again takes some ten times its size.
const MAX_REPLAYED_BYTES: usize = 8 << 20;
const MAX_VOIDED_BYTES: usize = 64 << 20;

pub(super) struct Plan {
    /// The game goes back to just after this entry.
    pub base: u64,
    pub target: Option<u64>,
    pub voids: Vec<u64>,
    pub restores: Vec<u64>,
    /// The entries to play again, in order.
    pub steps: Vec<Entry>,
    /// The command that takes the place of the first step's.
    pub replacement: Option<Value>,
    pub option: Option<TableEvent>,
    /// The entries of the game that it voids.
    pub voided: Vec<Entry>,
}

/// Which rulings are in force after a remedy: those that were at entry `as_at`, and these later ones.
pub(super) struct InForce {
    pub as_at: u64,
    pub later: BTreeSet<u64>,
}

/// The void entries of an earlier moment.
pub(super) struct VoidAt<'a> {
    now: &'a RecordState,
    /// Each entry that a ruling has voided or restored since, and whether it was void then.
    changed: BTreeMap<u64, bool>,
}

impl VoidAt<'_> {
    pub fn contains(&self, seq: &u64) -> bool {
        self.changed.get(seq).copied().unwrap_or_else(|| self.now.voided.contains_key(seq))
    }
}

pub(super) fn plan(campaign: &Campaign, history: &dyn History, remedy: &Remedy) -> Verdict<Plan> {
    let planner = Planner { campaign, record: &campaign.record, history };
    let plan = match remedy {
        Remedy::Rewind { to, .. } => planner.rewind(*to).map_err(|error| error.at("to")),
        Remedy::Strike { seq, .. } => planner.strike(*seq).map_err(|error| error.at("seq")),
        Remedy::Amend { seq, command, .. } => planner.amend(*seq, command),
        Remedy::Reinterpret { option, value, from, .. } => planner.reinterpret(option, value, *from),
    }?;
    check_replayed(plan.steps.iter().map(Entry::bytes).sum()).map(|()| plan)
}

fn check_replayed(bytes: usize) -> Verdict {
    check_reach(bytes, MAX_REPLAYED_BYTES, "play again", "rewind, or put it right with an override")
}

fn check_voided(bytes: usize) -> Verdict {
    check_reach(bytes, MAX_VOIDED_BYTES, "void", "rewind part of the way first")
}

fn check_reach(bytes: usize, most: usize, verb: &str, cure: &str) -> Verdict {
    if bytes <= most {
        return Ok(());
    }
    let detail = format!("one ruling can {verb} at most {} MiB of entries; {cure}", most >> 20);
    Err(Rejection::refused("ruling_too_large", detail))
}

pub(super) struct Planner<'a> {
    pub campaign: &'a Campaign,
    pub record: &'a RecordState,
    pub history: &'a dyn History,
}

impl Planner<'_> {
    fn rewind(&self, to: u64) -> Verdict<Plan> {
        self.campaign.check_seq(to)?;
        let plan = self.going_back(to, &InForce { as_at: to, later: BTreeSet::new() }, Vec::new())?;
        if let Some(set_up) = plan.voided.iter().find(|entry| entry.command.kind() == SET_UP) {
            let origin = self.record.origin(set_up.seq);
            if plan.restores.iter().all(|seq| self.record.origin(*seq) != origin) {
                let detail = format!("the game cannot be without its set-up; rewind to {}", to + 1);
                return Err(Rejection::refused("set_up_stands", detail));
            }
        }
        let is_game =
            |seq: &u64| self.record.rulings.get(seq).is_none_or(|it| it.ruled.remedy == RemedyKind::Reinterpret);
        if !plan.voids.iter().chain(&plan.restores).any(is_game) {
            return Err(Rejection::conflict(
                "no_change",
                format!("the game is already as it was just after entry {to}"),
            ));
        }
        Ok(plan)
    }

    fn strike(&self, seq: u64) -> Verdict<Plan> {
        let (entry, origin) = self.target(seq)?;
        if self.record.rulings.contains_key(&origin) {
            return Ok(Plan { target: Some(origin), ..undo::plan(self, origin)? });
        }
        if entry.command.kind() == SET_UP {
            let detail = "the game cannot be without its set-up; to roll it again, amend it to `set_up` with `reroll`";
            return Err(Rejection::refused("set_up_stands", detail));
        }
        let steps = self.play_in_effect(seq + 1)?;
        Ok(Plan { target: Some(origin), ..self.going_back(seq - 1, &self.as_now(), steps)? })
    }

    fn amend(&self, seq: u64, command: &Value) -> Verdict<Plan> {
        let (entry, origin) = self.target(seq).map_err(|error| error.at("seq"))?;
        if self.record.rulings.contains_key(&origin) {
            return Err(Rejection::refused(
                "not_amendable",
                format!("entry {seq} is a ruling; strike it, and rule again"),
            )
            .at("seq"));
        }
        let kind = command["type"].as_str().unwrap_or_default();
        if SCHEMAS.remedy.has(kind) || SCHEMAS.record_command.has(kind) {
            let detail = format!("`{kind}` is not a command of the game, so it cannot take an entry's place");
            return Err(Rejection::refused("illegal_replacement", detail).at("type").at("command"));
        }
        if (entry.command.kind() == SET_UP) != (kind == SET_UP) {
            let detail = "only `set_up` can take the place of the set-up, and it can take no other";
            return Err(Rejection::refused("set_up_stands", detail).at("type").at("command"));
        }
        let plan = self.going_back(seq - 1, &self.as_now(), self.play_in_effect(seq)?)?;
        Ok(Plan { target: Some(origin), replacement: Some(command.clone()), ..plan })
    }

    fn reinterpret(&self, option: &Id, value: &Value, from: Option<u64>) -> Verdict<Plan> {
        let (option, value) = self.reading(option, value)?;
        from.map_or(Ok(()), |from| self.campaign.check_seq(from)).map_err(|error| error.at("from"))?;
        let target = from.map(|from| self.record.origin(from));
        let mut steps = target.map_or(Ok(Vec::new()), |target| self.play_in_effect(target.max(2)))?;
        steps.drain(..self.first_from(&steps, target));
        let base = steps.first().map_or(self.campaign.seq(), |first| first.seq - 1);
        let then = self.campaign.game_at(base, self.history)?;
        if option == Script::OPTION && value == then.setting.scenario.script {
            return Err(Rejection::conflict("no_change", "those are the house rules there already").at("value"));
        } else if then.table.options.get(option.as_str()) == Some(&value) {
            return Err(
                Rejection::conflict("no_change", format!("`{option}` is already read as {value} there")).at("value")
            );
        }
        let option = Some(TableEvent::OptionSet { option, value });
        Ok(Plan { target, option, ..self.going_back(base, &self.as_now(), steps)? })
    }

    /// An option and its value in their exact forms.
    fn reading(&self, option: &Id, value: &Value) -> Verdict<(Id, Value)> {
        if *option == Script::OPTION && self.campaign.setup.rulebook.about.is_freeform {
            return self.script(value).map(|script| (option.clone(), script.into())).map_err(|error| error.at("value"));
        }
        let (mut options, mut faults) = (json!({option.as_str(): value}), Faults::default());
        self.campaign.setup.rulebook.read_options(&mut options, &mut faults);
        let read = options.as_object().and_then(|options| options.iter().next());
        match (read, faults.into_vec().pop()) {
            (Some((option, value)), None) => Ok((option.as_str().into(), value.clone())),
            (Some(_), Some(fault)) => Err(Rejection::refused("unknown_reading", fault.detail).at("value")),
            (None, None) => Err(Rejection::refused("unknown_reading", "give the option a `value`").at("value")),
            (None, Some(_)) => {
                let known = self.campaign.setup.rulebook.default_options();
                Err(Rejection::unknown("unknown_option", "option", option, known.keys()).at("option"))
            }
        }
    }

    fn script(&self, value: &Value) -> Verdict<String> {
        let text = value.as_str().ok_or_else(|| Rejection::malformed("invalid_field", "give the script's text"))?;
        let (book, mut faults) = (&self.campaign.setup.rulebook, Faults::default());
        let phases = self.campaign.setting().scenario.phases.clone();
        let mut scenario = Scenario { script: text.into(), phases, ..Scenario::default() };
        book.rules.check(&book.schemas, &mut scenario, &[], &mut faults);
        let faults = faults.into_vec().into_iter().map(|fault| crate::Fault { pointer: String::new(), ..fault });
        Rejection::for_faults(Grounds::Refused, "invalid_script", faults.collect()).map(|()| scenario.script)
    }

    /// Where among `play` a reading takes effect that holds from the command first played at `target`.
    pub fn first_from(&self, play: &[Entry], target: Option<u64>) -> usize {
        let is_from = |entry: &Entry| {
            !entry.has_event(TableEventKind::OptionSet)
                && target.is_some_and(|target| self.record.origin(entry.seq) >= target)
        };
        play.iter().position(is_from).unwrap_or(play.len())
    }

    /// An entry that can be struck or amended, and the entry in which its command was first played.
    fn target(&self, seq: u64) -> Verdict<(Entry, u64)> {
        self.campaign.check_seq(seq)?;
        if let Some(ruling) = self.campaign.voided_by(seq) {
            let cure = self
                .record
                .stand_in(seq)
                .map_or("it has no stand-in".into(), |it| format!("its stand-in is entry {it}"));
            return Err(Rejection::conflict(
                "entry_void",
                format!("entry {seq} was voided by ruling {ruling}; {cure}"),
            ));
        }
        let entry = self.history.entry(seq)?;
        if !is_play(&entry) && !self.record.rulings.contains_key(&seq) {
            let detail =
                format!("entry {seq} is not part of the game: creation, seats, disputes and messages are never voided");
            return Err(Rejection::refused("never_voided", detail));
        }
        Ok((entry, self.record.origin(seq)))
    }

    fn as_now(&self) -> InForce {
        InForce { as_at: self.campaign.seq(), later: BTreeSet::new() }
    }

    fn play_in_effect(&self, from: u64) -> Verdict<Vec<Entry>> {
        let is_in_effect = |seq| !self.record.voided.contains_key(&seq);
        self.play_within(once(from..=self.campaign.seq()), is_in_effect, check_replayed)
    }

    /// The entries of the game in a range that are `wanted`.
    pub fn play_among(&self, seqs: RangeInclusive<u64>, wanted: impl Fn(u64) -> bool) -> Verdict<Vec<Entry>> {
        self.play_within(once(seqs), wanted, check_voided)
    }

    /// The entries of the game from `first` on that are `wanted`. It reads only the gaps between those that are `known`.
    fn play_around(&self, known: &[Entry], first: u64, wanted: impl Fn(u64) -> bool) -> Verdict<Vec<Entry>> {
        let known: BTreeMap<u64, &Entry> = known.iter().filter(|it| it.seq >= first).map(|it| (it.seq, it)).collect();
        let starts = once(first).chain(known.keys().map(|seq| seq + 1));
        let ends = known.keys().map(|seq| seq - 1).chain([self.campaign.seq()]);
        let gaps = starts.zip(ends).map(|(start, end)| start..=end).filter(|gap| !gap.is_empty());
        let mut play = self.play_within(gaps, &wanted, check_voided)?;
        play.extend(known.into_values().filter(|entry| wanted(entry.seq)).cloned());
        play.sort_by_key(|entry| entry.seq);
        Ok(play)
    }

    fn play_within(
        &self,
        mut ranges: impl Iterator<Item = RangeInclusive<u64>>,
        wanted: impl Fn(u64) -> bool,
        check_bytes: fn(usize) -> Verdict,
    ) -> Verdict<Vec<Entry>> {
        let (mut play, mut bytes) = (Vec::new(), 0);
        let mut visit = |entry: Entry| {
            if wanted(entry.seq) && is_play(&entry) {
                bytes += entry.bytes();
                play.push(entry);
            }
            check_bytes(bytes)
        };
        ranges.try_for_each(|seqs| self.history.each(seqs, &mut visit))?;
        Ok(play)
    }

    /// Which entries were void just after entry `seq`. Only the rulings since are read.
    pub fn void_at(&self, seq: u64) -> VoidAt<'_> {
        let mut changed = BTreeMap::new();
        for (_, ruling) in self.record.rulings.range(seq + 1..).rev() {
            changed.extend(ruling.ruled.restores.iter().map(|seq| (*seq, true)));
            changed.extend(ruling.ruled.voids.iter().map(|seq| (*seq, false)));
        }
        VoidAt { now: self.record, changed }
    }

    /// The plan that leaves the game as it was at `base`, with these rulings in force, and then plays `steps`.
    pub fn going_back(&self, base: u64, rulings: &InForce, steps: Vec<Entry>) -> Verdict<Plan> {
        let (void_at_base, void_rulings) = (self.void_at(base), self.void_at(rulings.as_at));
        // A reading is part of the game, so its entry goes with the game. Other rulings stand until they are undone.
        let is_ruling =
            |seq: &u64| self.record.rulings.get(seq).is_some_and(|it| it.ruled.remedy != RemedyKind::Reinterpret);
        let will_be_void = |seq: &u64| match is_ruling(seq) {
            true if *seq > rulings.as_at => !rulings.later.contains(seq),
            true => void_rulings.contains(seq),
            false => *seq > base || void_at_base.contains(seq),
        };
        let is_void = |seq: &u64| self.record.voided.contains_key(seq);
        let is_restored = |seq: &&u64| void_at_base.contains(seq) && !is_void(seq);
        let first = void_at_base.changed.keys().find(is_restored).map_or(base + 1, |seq| *seq);
        let voided = self.play_around(&steps, first, |seq| !is_void(&seq) && will_be_void(&seq))?;
        // No other entry can change sides.
        let since = self.record.rulings.range(rulings.as_at + 1..).map(|(seq, _)| seq);
        let in_question: BTreeSet<u64> =
            void_at_base.changed.keys().chain(void_rulings.changed.keys()).chain(since).copied().collect();
        let undone = in_question.iter().filter(|seq| is_ruling(seq) && !is_void(seq) && will_be_void(seq));
        let mut voids: Vec<u64> = voided.iter().map(|entry| entry.seq).chain(undone.copied()).collect();
        voids.sort_unstable();
        let restores = in_question.into_iter().filter(|seq| is_void(seq) && !will_be_void(seq)).collect();
        Ok(Plan { base, target: None, voids, restores, steps, replacement: None, option: None, voided })
    }
}
