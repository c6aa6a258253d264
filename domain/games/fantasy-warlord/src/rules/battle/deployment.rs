//! Turning an army into units on the field (FW-56 to FW-60, FW-75, and steps 1 to 3 of FW-84).

use ledger_engine::prelude::*;

use super::plan::Plan;
use crate::Board;
use crate::model::{Battle, COLUMNS, Cell, Code, Force, Party, Posting, ROWS, Side, Spell, Stance, Tactic, Unit, word};
use crate::rules::board::PROWESS;

/// One side's deployment as it grows.
pub(crate) struct Deployment<'b> {
    board: &'b Board<'b>,
    owner: &'b SeatId,
    side: Side,
    /// Those who have no place yet.
    waiting: Party,
    pub units: Vec<Unit>,
}

impl<'b> Deployment<'b> {
    /// With the units that the player has posted so far, as far as they are still legal.
    pub fn new(board: &'b Board<'b>, battle: &'b Battle, side: Side, postings: &[Posting]) -> Deployment<'b> {
        let (owner, waiting) = (battle.owner(side), battle.army(side).party.ashore());
        let mut deployment = Deployment { board, owner, side, waiting, units: Vec::new() };
        postings.iter().for_each(|posting| _ = deployment.post(posting));
        deployment
    }

    /// The side's rows, from the one nearest the enemy.
    pub fn rows(&self) -> Vec<i32> {
        let from_edge = (1..=self.board.rules.battle.deploy_rows).rev();
        from_edge.map(|row| if self.side == Side::Attacker { row } else { ROWS + 1 - row }).collect()
    }

    /// Every hex of those rows.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        self.rows().into_iter().flat_map(|row| (1..=COLUMNS).map(move |column| Cell::new(column, row)))
    }

    fn knows(&self, tactic: Tactic) -> bool {
        self.board.state.knows(self.owner, tactic)
    }

    fn may_field(&self, code: Code) -> bool {
        code.needs().is_none_or(|(tactic, _)| self.knows(tactic))
    }

    fn may_form_wall(&self, code: Code, stands: u32) -> bool {
        self.knows(Tactic::Shieldwall) && code.may_form_wall() && stands >= 2 * self.board.rules.battle.rank
    }

    fn waiting_leaders(&self, code: Code) -> impl Iterator<Item = &PieceId> {
        self.waiting.leaders.iter().filter(move |leader| self.board.is_hero(leader) == (code == Code::Hero))
    }

    /// Each code that can still be deployed, with the most stands in one unit and the stands that are left.
    pub fn available(&self) -> Vec<(Code, u32, u32)> {
        let codes = Code::STANDS.into_iter().filter(|code| self.may_field(*code)).chain([Code::Hero, Code::Wizard]);
        let each =
            codes.map(|code| match code.kind(self.board.readings.longbow_base).map(|it| self.waiting.force.get(it)) {
                Some(left) => (code, left.min(3 * self.board.rules.battle.rank), left),
                None => (code, 1, self.waiting_leaders(code).count() as u32),
            });
        each.filter(|(.., left)| *left > 0).collect()
    }

    /// Adds one unit, if it is legal.
    pub fn post(&mut self, posting: &Posting) -> Verdict {
        let refuse = |rule, code, field, detail: String| Err(Rejection::rule(rule, code, detail).at(field));
        let (code, name, rank) = (posting.code, word(posting.code), self.board.rules.battle.rank);
        if let Some((tactic, rule)) = code.needs().filter(|_| !self.may_field(code)) {
            return refuse(
                rule,
                "no_tactic",
                "code",
                format!("{name} need the {} tactic; use another code", word(tactic)),
            );
        }
        if posting.skirmish && !(code.may_skirmish() && self.knows(Tactic::Skirmishing)) {
            let detail = "only LI, SL, LC and HA skirmish, and only with the skirmishing tactic".into();
            return refuse("FW-56", "cannot_skirmish", "skirmish", detail);
        }
        let (at, rows) = (posting.hex.parse::<Cell>().map_err(|error| error.at("hex"))?, self.rows());
        if !rows.contains(&at.0.row) {
            let (front, back) = (rows[0], rows[rows.len() - 1]);
            let detail = format!("you deploy in rows {} to {}", front.min(back), front.max(back));
            return refuse("FW-59", "outside_deployment", "hex", detail);
        }
        if let Some(there) = self.units.iter().find(|unit| unit.at == at) {
            return refuse("FW-60", "hex_taken", "hex", format!("{there} fills {at}; choose another hex"));
        }
        let kind = code.kind(self.board.readings.longbow_base);
        let is_wanted = |leader: &&PieceId| posting.leader.as_ref().is_none_or(|named| named == *leader);
        let leader = self.waiting_leaders(code).find(is_wanted).filter(|_| kind.is_none()).cloned();
        let most = kind.map_or(u32::from(leader.is_some()), |kind| self.waiting.force.get(kind).min(3 * rank));
        let stands = posting.stands.unwrap_or(most);
        if !(1..=most).contains(&stands) || kind.is_some() && posting.leader.is_some() {
            let waiting = if self.waiting.can_fight() { self.waiting.to_string() } else { "nothing".into() };
            let detail = format!("a unit is one leader or 1 to {} stands, and you have {waiting} to deploy", 3 * rank);
            return refuse("FW-60", "bad_unit", "stands", detail);
        }
        if posting.shieldwall && !self.may_form_wall(code, stands) {
            let detail = format!("a shieldwall needs its tactic, and at least {} stands of MI or HI", 2 * rank);
            return refuse("FW-75", "no_shieldwall", "shieldwall", detail);
        }
        let stance = Stance { skirmish: posting.skirmish, shieldwall: posting.shieldwall, ..Stance::default() };
        self.add(code, stands, leader, at, stance);
        Ok(())
    }

    fn add(&mut self, code: Code, stands: u32, leader: Option<PieceId>, at: Cell, stance: Stance) {
        let kind = code.kind(self.board.readings.longbow_base);
        let piece = leader.as_ref().and_then(|leader| self.board.table.pieces.get(leader));
        let prowess = piece.map_or(1, |piece| piece.number(PROWESS).clamp(1, 3) as u32) * u32::from(kind.is_none());
        let knows = |spell: &Spell| code == Code::Wizard && piece.is_some_and(|piece| piece.is(&word(spell)));
        self.waiting.leaders.retain(|waiting| leader.as_ref() != Some(waiting));
        self.waiting.force = self.waiting.force.minus(&kind.map(|kind| Force::of(kind, stands)).unwrap_or_default());
        self.units.push(Unit {
            side: self.side,
            number: self.units.len() as u32 + 1,
            code,
            // FW-90: a triple hero must be killed twice.
            strength: if prowess == 3 { 2 } else { stands },
            at,
            facing: self.side.forward(),
            kind,
            leader,
            prowess,
            spells: Spell::ALL.into_iter().filter(knows).collect(),
            stance: Stance { stakes: code == Code::LB, ..stance },
        });
    }

    /// The free hexes of a row, from the centre outward: columns 12, 13, 11, 14 and so on.
    fn free_in(&self, row: i32) -> impl Iterator<Item = Cell> {
        let columns = (0..COLUMNS / 2).flat_map(|out| [COLUMNS / 2 - out, COLUMNS / 2 + 1 + out]);
        columns.map(move |column| Cell::new(column, row)).filter(|cell| self.units.iter().all(|unit| unit.at != *cell))
    }

    /// The role that the plan gives to a kind of stand: the first that the army's tactics allow.
    fn is_planned(&self, code: Code) -> bool {
        let kind = |code: Code| code.kind(self.board.readings.longbow_base);
        let roles = [Code::KN, Code::HA, Code::SL, Code::PK, Code::LB];
        let role = roles.into_iter().find(|role| kind(*role) == kind(code) && self.may_field(*role));
        role.map_or(code.needs().is_none(), |role| role == code)
    }

    /// Deploys all who are still waiting, by the standing plan. Those for whom there is no room sit out.
    pub fn complete(mut self, plan: &Plan) -> Vec<Unit> {
        let (rows, rank) = (self.rows(), self.board.rules.battle.rank);
        let leaders =
            [Code::Hero, Code::Wizard].map(|code| self.waiting_leaders(code).map(move |id| (code, id.clone())));
        let leaders: Vec<(Code, PieceId)> = leaders.into_iter().flatten().collect();
        let kept_back = if plan.leaders_fight { 0 } else { leaders.len() };
        let rear: Vec<Cell> = self.free_in(rows[rows.len() - 1]).take(kept_back).collect();
        let line: Vec<Cell> = rows.iter().flat_map(|row| self.free_in(*row)).filter(|at| !rear.contains(at)).collect();
        let mut line = line.into_iter();
        for code in Code::STANDS {
            let Some(kind) = code.kind(self.board.readings.longbow_base).filter(|_| self.is_planned(code)) else {
                continue;
            };
            while self.waiting.force.get(kind) > 0
                && let Some(at) = line.next()
            {
                let stands = self.waiting.force.get(kind).min(rank * if code == Code::PK { 3 } else { 2 });
                let shieldwall = plan.advance_from > 1 && self.may_form_wall(code, stands);
                let stance = Stance { skirmish: matches!(code, Code::SL | Code::HA), shieldwall, ..Stance::default() };
                self.add(code, stands, None, at, stance);
            }
        }
        for ((code, leader), at) in leaders.into_iter().zip(rear.into_iter().chain(line)) {
            self.add(code, 1, Some(leader), at, Stance::default());
        }
        self.units
    }
}
