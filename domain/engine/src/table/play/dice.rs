//! Dice, symbol dice and result tables.

use std::collections::BTreeMap;

use crate::chance::Dice;
use crate::table::{Consult, DecisionContext, ResultTable, Roll, Scenario};
use crate::text::{fold, listed};
use crate::{Grounds, Id, Rejection, Verdict};

/// A roll on a table that is ready to be made.
pub struct Consultation {
    roll: Roll,
    column: Option<usize>,
    shift: i64,
    workings: Vec<String>,
    order: Consult,
}

impl Consultation {
    /// Adds to the roll, and shifts the column, under a name.
    pub fn add(&mut self, name: &str, modifier: i64, shift: i64) {
        self.roll = self.roll.clone().plus(name, modifier);
        if shift != 0 && self.column.is_some() {
            self.shift += shift;
            let (way, name) = (if shift < 0 { "left" } else { "right" }, Some(name).filter(|it| *it != "shift"));
            self.workings.push(format!(
                "{} {way}{}",
                shift.abs(),
                name.map(|it| format!(" for {it}")).unwrap_or_default()
            ));
        }
    }
}

fn column_of(table: &ResultTable, order: &Consult) -> Verdict<Option<usize>> {
    let refuse = |field, detail: String| Err(Rejection::refused("unknown_column", detail).at(field));
    let (id, all) = (&order.table, || listed(&table.columns));
    match (&order.column, order.attack, order.defence) {
        (None, None, None) if table.columns.is_empty() && order.shift == 0 => Ok(None),
        _ if table.columns.is_empty() => refuse("column", format!("the table `{id}` has no columns")),
        (Some(name), None, None) => match table.column_named(name) {
            None => refuse("column", format!("`{id}` has no column `{name}`; it has {}", all())),
            column => Ok(column),
        },
        (None, Some(attack), Some(defence)) => match table.column_for(attack, defence) {
            None => refuse("attack", format!("the columns of `{id}` are not odds; name one of {}", all())),
            column => Ok(column),
        },
        _ => refuse(
            "column",
            format!("give one of the columns {}, or else two strengths: `consult {id} 9 against 4`", all()),
        ),
    }
}

impl DecisionContext {
    pub(super) fn roll_written(&mut self, dice: &str, times: u32, label: Option<String>, secret: bool) -> Verdict {
        let roll = match self.setting().scenario.read_roll(dice.trim(), label.clone()) {
            // A roll that is played again stays the roll that it was, however its spelling is read today.
            read if self.replay.is_some() && (read.is_err() || self.decided.chance.has_recorded_die(666)) => {
                Roll::written(dice.trim(), label)
            }
            read => read.map_err(|error| error.at("dice"))?,
        };
        if times > 1 {
            roll.dice()?.check_count(times).map_err(|error| error.at("times"))?;
        }
        let roll = self.as_senders(roll, secret);
        std::iter::repeat_n(roll, times as usize).try_for_each(|roll| self.roll(roll).map(drop))
    }

    /// Judges an order to roll on a table. Nothing can be refused after this.
    pub fn consultation(&self, order: Consult) -> Verdict<Consultation> {
        let tables = &self.setting().scenario.tables;
        let unknown = || Rejection::unknown("unknown_table", "table", &order.table, tables.keys()).at("table");
        let table = tables.get(&order.table).ok_or_else(unknown)?;
        order.at.iter().try_for_each(|at| self.setting().map.place(at).map(drop)).map_err(|error| error.at("at"))?;
        let roll = table.roll(order.label.clone()).plus("modifier", order.modifier.into()).on_table(&order.table);
        let (column, mut workings) = (column_of(table, &order)?, Vec::new());
        if let (Some(column), Some((attack, defence))) = (column, order.attack.zip(order.defence)) {
            workings.push(format!("{attack} against {defence} is {}", table.columns[column]));
        }
        let mut consultation = Consultation { roll, column, shift: 0, workings, order };
        consultation.add("shift", 0, consultation.order.shift.into());
        for (index, name) in consultation.order.with.clone().iter().enumerate() {
            let named = |all: &BTreeMap<Id, i32>| {
                all.iter().find(|(it, _)| fold(it) == fold(name)).map(|(_, by)| i64::from(*by))
            };
            match (named(&table.modifiers), named(&table.shifts)) {
                (None, None) => {
                    let known = table.modifiers.keys().chain(table.shifts.keys());
                    return Err(Rejection::unknown("unknown_modifier", "modifier", name, known).at(index).at("with"));
                }
                (modifier, shift) => consultation.add(name, modifier.unwrap_or(0), shift.unwrap_or(0)),
            }
        }
        consultation.roll.dice()?.check_total().map_err(|error| error.at("modifier"))?;
        Ok(consultation)
    }

    pub fn consult(&mut self, Consultation { roll, column, shift, mut workings, order }: Consultation) -> Verdict {
        let setting = self.setting().clone();
        let table = &setting.scenario.tables[&order.table];
        if let Some(named) = column.filter(|_| order.column.is_some() && !workings.is_empty()) {
            workings.insert(0, format!("from {}", table.columns[named]));
        }
        let shifted = |column: usize| (column as i64 + shift).clamp(0, table.columns.len() as i64 - 1) as usize;
        let column = column.map(|column| table.columns[shifted(column)].clone());
        let roll = roll.in_column(column.clone(), Some(workings.join(", ")).filter(|it| !it.is_empty()));
        let roll = self.as_senders(roll.at(order.at.as_ref().map(|at| setting.map.name(at))), order.secret);
        self.roll_and_read(roll, |roll| Some(table.result(roll.total, column.as_ref()).into())).map(drop)
    }

    fn as_senders(&mut self, roll: Roll, secret: bool) -> Roll {
        if secret {
            self.keep_secret([]);
        }
        let roll = roll.seen_by(self.decided.command_audience.clone());
        self.sender.seat().into_iter().fold(roll, Roll::by)
    }
}

impl ResultTable {
    /// A `d666` table with a row for totals below 111 is for one die of 666 sides.
    fn roll(&self, label: Option<String>) -> Roll {
        let fits =
            |dice: &Dice| !dice.notation().contains("6:6:6") || self.rows.get(1).is_none_or(|row| row.from > 111);
        match Dice::parse(&self.dice).ok().filter(fits) {
            Some(dice) => Roll::typed(&dice, label),
            None => Roll::written(self.dice.trim(), label),
        }
    }
}

impl Scenario {
    /// Notation, or symbol dice written as `battle`, `3 battle`, `3d battle` or `3 battle dice`.
    pub fn read_roll(&self, text: &str, label: Option<String>) -> Verdict<Roll> {
        let dice = &self.dice;
        let (digits, name) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        let symbolic = dice.iter().find(|(id, _)| {
            let (typed, id) = (fold(name), fold(id));
            ["", "d", "x"]
                .iter()
                .any(|before| ["", "die", "dice"].iter().any(|after| typed == format!("{before}{id}{after}")))
        });
        if let Some((id, die)) = symbolic {
            let count = if digits.is_empty() { 1 } else { digits.parse().unwrap_or(u32::MAX) };
            let notation = Roll::notation(count, die.faces.len() as u32);
            Dice::parse(&notation)?;
            return Ok(Roll::written(notation, label).with_symbols(id, &die.faces));
        }
        match Dice::parse(text) {
            Ok(plain) => Ok(Roll::typed(&plain, label)),
            Err(error) if error.grounds == Grounds::Malformed && !dice.is_empty() => {
                let detail = format!("{error}; for symbol dice, write a number and one of {}", listed(dice.keys()));
                Err(Rejection::malformed(error.code.clone(), detail))
            }
            Err(error) => Err(error),
        }
    }
}
