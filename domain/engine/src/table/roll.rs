//! Rolling dice, with all that a player needs to check them.

use super::{DecisionContext, Modifier, Rolled, TableEvent};
use crate::chance::Dice;
use crate::record::Audience;
use crate::{Id, SeatId, Verdict};

/// Dice that a rule calls for.
#[derive(Debug, Clone)]
pub struct Roll {
    rolled: Rolled,
    faces: Vec<Id>,
    audience: Audience,
}

impl Roll {
    /// `count` dice of `sides` sides, added up. `label` says what they are for.
    pub fn new(count: u32, sides: u32, label: impl Into<String>) -> Roll {
        Roll::written(Roll::notation(count, sides), Some(label.into()))
    }

    /// `d66` and `d666` are several dice, so a die of so many sides is written with a leading zero.
    pub(super) fn notation(count: u32, sides: u32) -> String {
        format!("{count}d{}{sides}", if matches!(sides, 66 | 666) { "0" } else { "" })
    }

    pub fn written(dice: impl Into<String>, label: Option<String>) -> Roll {
        Roll { rolled: Rolled { dice: dice.into(), label, ..Rolled::default() }, faces: Vec::new(), audience: None }
    }

    /// Dice as a person wrote them, with the names of their modifiers.
    pub(super) fn typed(dice: &Dice, label: Option<String>) -> Roll {
        let mut roll = Roll::written(dice.notation(), label);
        let named = dice.modifiers().iter().map(|(name, value)| Modifier { name: name.clone(), value: *value });
        roll.rolled.modifiers.extend(named);
        roll
    }

    pub fn dice(&self) -> Verdict<Dice> {
        Dice::recorded(&self.rolled.dice)
    }

    /// Names the die, and gives a symbol to each of its sides.
    #[must_use]
    pub fn with_symbols(mut self, die: &Id, faces: &[Id]) -> Roll {
        (self.rolled.die, self.faces) = (Some(die.clone()), faces.to_vec());
        self
    }

    #[must_use]
    pub fn by(mut self, player: &SeatId) -> Roll {
        self.rolled.player = Some(player.clone());
        self
    }

    #[must_use]
    pub fn rule(mut self, rule: &str) -> Roll {
        self.rolled.rule = Some(rule.into());
        self
    }

    /// The total becomes the number of dice that show `target` or more.
    #[must_use]
    pub fn hitting_on(mut self, target: i64) -> Roll {
        self.rolled.dice += &format!(">={target}");
        self.needing(target)
    }

    /// Records the total needed.
    #[must_use]
    pub fn needing(mut self, target: i64) -> Roll {
        self.rolled.target = Some(target);
        self
    }

    /// Adds to the total, and says why. Nothing is recorded for 0.
    #[must_use]
    pub fn plus(mut self, name: impl Into<String>, value: i64) -> Roll {
        if value != 0 {
            self.rolled.dice += &format!("{value:+}");
            self.rolled.modifiers.push(Modifier { name: name.into(), value });
        }
        self
    }

    #[must_use]
    pub(super) fn on_table(mut self, table: &Id) -> Roll {
        self.rolled.table = Some(table.clone());
        self
    }

    #[must_use]
    pub(super) fn in_column(mut self, column: Option<Id>, workings: Option<String>) -> Roll {
        (self.rolled.column, self.rolled.workings) = (column, workings);
        self
    }

    /// Says where the attack is, in its label.
    #[must_use]
    pub(super) fn at(mut self, place: Option<&str>) -> Roll {
        let label = |place| format!("{} at {place}", self.rolled.label.as_deref().unwrap_or("the attack"));
        self.rolled.label = place.map(label).or(self.rolled.label);
        self
    }

    #[must_use]
    pub(super) fn seen_by(mut self, audience: Audience) -> Roll {
        self.audience = audience;
        self
    }
}

impl DecisionContext {
    pub fn roll(&mut self, roll: Roll) -> Verdict<Rolled> {
        self.roll_and_read(roll, |_| None)
    }

    /// Rolls, and records what `read` makes of the dice as the roll's `result`.
    pub fn roll_and_read(&mut self, roll: Roll, read: impl FnOnce(&Rolled) -> Option<String>) -> Verdict<Rolled> {
        let Roll { mut rolled, faces, audience } = roll;
        let chance = &mut self.decided.chance;
        (rolled.faces, rolled.total) =
            Dice::recorded(&rolled.dice)?.roll(&mut |die| chance.die(die, &faces, &audience))?;
        rolled.symbols =
            rolled.faces.iter().filter_map(|face| faces.get(usize::try_from(face - 1).ok()?).cloned()).collect();
        rolled.result = read(&rolled);
        self.emit_to(audience, TableEvent::Rolled(rolled.clone()));
        Ok(rolled)
    }

    /// An even, public choice. With one candidate or none, no die is rolled.
    pub fn choose<T: Clone + ToString>(&mut self, label: &str, from: &[T]) -> Verdict<Option<T>> {
        if from.len() < 2 {
            return Ok(from.first().cloned());
        }
        let chosen = |roll: &Rolled| from[roll.total as usize - 1].clone();
        let roll = self.roll_and_read(Roll::new(1, from.len() as u32, label), |roll| Some(chosen(roll).to_string()))?;
        Ok(Some(chosen(&roll)))
    }

    /// These seats in a random order. `label` says what the die for each place, from 1, is for.
    pub fn shuffle(&mut self, mut left: Vec<SeatId>, label: impl Fn(usize) -> String) -> Verdict<Vec<SeatId>> {
        let mut order = Vec::new();
        while let Some(seat) = self.choose(&label(order.len() + 1), &left)? {
            left.retain(|other| *other != seat);
            order.push(seat);
        }
        Ok(order)
    }
}
