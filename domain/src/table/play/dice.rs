//! Dice, symbol dice and result tables.

use crate::chance::Dice;
use crate::input::hint::{fold, listed};
use crate::table::{Desk, Roll, Scenario};
use crate::{Grounds, Id, Rejection, Verdict};

impl Desk {
    pub(super) fn roll_written(&mut self, dice: &str, label: Option<String>, secret: bool) -> Verdict {
        let roll = self.setting.scenario.read_roll(dice.trim(), label).map_err(|error| error.at("dice"))?;
        let roll = self.as_senders(roll, secret);
        self.roll(roll).map(drop)
    }

    pub(super) fn consult(&mut self, id: &Id, modifier: i32, label: Option<String>, secret: bool) -> Verdict {
        let setting = self.setting.clone();
        let tables = &setting.scenario.tables;
        let table = tables
            .get(id)
            .ok_or_else(|| Rejection::unknown("unknown_table", "table", id, tables.keys()).at("table"))?;
        let roll = Roll::written(table.dice.trim(), label).plus("modifier", modifier.into()).on_table(id);
        Dice::parse(&format!("{}{modifier:+}", table.dice)).map_err(|error| error.at("modifier"))?;
        let roll = self.as_senders(roll, secret);
        self.roll_and_read(roll, |roll| Some(table.result(roll.total).into())).map(drop)
    }

    fn as_senders(&mut self, roll: Roll, secret: bool) -> Roll {
        if secret {
            self.keep_secret([]);
        }
        let roll = roll.seen_by(self.decided.command_audience.clone());
        self.sender.seat().into_iter().fold(roll, Roll::by)
    }
}

impl Scenario {
    /// Notation, or symbol dice written as `battle`, `3 battle`, `3d battle` or `3 battle dice`.
    pub(crate) fn read_roll(&self, text: &str, label: Option<String>) -> Verdict<Roll> {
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
            Ok(_) => Ok(Roll::written(text, label)),
            Err(error) if error.grounds == Grounds::Malformed && !dice.is_empty() => {
                let detail = format!("{error}; for symbol dice, write a number and one of {}", listed(dice.keys()));
                Err(Rejection::malformed(error.code, detail))
            }
            Err(error) => Err(error),
        }
    }
}
