//! The war council: choosing it within its budgets, revealing it, and what its levels give.

use ledger_engine::prelude::*;
use ledger_engine::ruleset::hexes::kind_named;

use crate::model::{Council, CouncilPost, Event, General, Leader, Rules, TacticalHand, at_level};
use crate::{COMMAND_DECK, LORE, TACTICAL_DECK, Turn};

/// A general for each of [`CouncilPost::ALL`].
pub(crate) type Generals = [Option<General>; 4];

pub(crate) fn seal(turn: &mut Turn, seat: &SeatId, generals: Generals) -> Verdict {
    if !turn.state().councils.is_empty() {
        return Err(Rejection::rule(
            "NA-20",
            "council_formed",
            "the councils are formed, and stay for the whole battle",
        ));
    }
    let council = Council::of(turn.rules, &generals)?;
    turn.seal(
        seat,
        Event::CouncilSealed { player: seat.clone() },
        Event::CouncilChosen { player: seat.clone(), council },
    );
    Ok(())
}

/// Reveals both councils together, and then gives each its hands (NA-25) and its lore (NA-G17).
pub(super) fn reveal(turn: &mut Turn) -> Verdict {
    let councils = turn.unseal(&turn.table().seats, |own| own.council.unwrap_or_default())?;
    for (seat, council) in &councils {
        turn.emit_own(Event::CouncilFormed { player: seat.clone(), council: council.clone() });
    }
    for (seat, council) in &councils {
        let hand = council.command_hand(turn.rules);
        turn.draw(&COMMAND_DECK.into(), seat, hand, false)?;
        turn.draw(&TACTICAL_DECK.into(), seat, council.army, false)?;
        turn.adjust(LORE, seat, council.highest().into(), "the council’s highest level");
    }
    Ok(())
}

impl Council {
    /// NA-22, NA-23: a council within both budgets.
    pub fn of(rules: &Rules, generals: &Generals) -> Verdict<Council> {
        let (mut levels, mut council) = ([0; 4], Council::default());
        for ((post, general), level) in CouncilPost::ALL.into_iter().zip(generals).zip(&mut levels) {
            let (rank, points, leader) =
                appoint(rules, post, general.as_ref()).map_err(|error| error.at(post.name()))?;
            *level = rank;
            council.points = council.points.saturating_add(points);
            council.leaders.extend(leader.cloned());
        }
        [council.army, council.cavalry, council.infantry, council.artillery] = levels;

        let (levels, budget): (u32, _) = (levels.iter().sum(), &rules.council);
        if levels > budget.levels {
            let detail =
                format!("this council has {levels} levels, and at most {} are agreed; lower one", budget.levels);
            return Err(Rejection::rule("NA-22", "too_many_levels", detail));
        }
        if council.points > budget.points {
            let prices = |post| listed(budget.prices(post).iter().map(u32::to_string));
            let (cost, army, branch) = (council.points, prices(CouncilPost::Army), prices(CouncilPost::Cavalry));
            let detail = format!(
                "this council costs {cost} PV, and you have {}; by level, an army general costs {army} \
                 and any other {branch}",
                budget.points
            );
            return Err(Rejection::rule("NA-23", "too_many_points", detail));
        }
        Ok(council)
    }

    pub fn level(&self, post: CouncilPost) -> u32 {
        match post {
            CouncilPost::Army => self.army,
            CouncilPost::Cavalry => self.cavalry,
            CouncilPost::Infantry => self.infantry,
            CouncilPost::Artillery => self.artillery,
        }
    }

    /// NA-25, NA-G16.
    pub fn tactical_limit(&self, rules: &Rules, reading: TacticalHand) -> u32 {
        rules.tactical_hand + if reading == TacticalHand::ArmyGeneral { self.army } else { self.highest() }
    }

    /// NA-G14, NA-G17.
    pub fn lore_income(&self, rules: &Rules) -> i64 {
        self.named(rules).map(|leader| leader.lore_income).chain([rules.lore_income]).map(i64::from).sum()
    }

    /// NA-G14, NA-G15.
    fn command_hand(&self, rules: &Rules) -> u32 {
        at_level(&rules.council.command_hand, self.army) + self.named(rules).map(|it| it.command_cards).sum::<u32>()
    }

    fn highest(&self) -> u32 {
        CouncilPost::ALL.map(|post| self.level(post)).into_iter().max().unwrap_or(0)
    }

    fn named<'a>(&self, rules: &'a Rules) -> impl Iterator<Item = &'a Leader> {
        self.leaders.iter().filter_map(|name| rules.leaders.get(name))
    }
}

/// NA-21, NA-24, NA-26 to NA-30: a general's level, his PV, and his name if he has one.
fn appoint<'a>(rules: &'a Rules, post: CouncilPost, general: Option<&General>) -> Verdict<(u32, u32, Option<&'a Id>)> {
    let (prices, least) = (rules.council.prices(post), u32::from(post == CouncilPost::Army));
    let level = match general {
        None => least,
        Some(General::Level(level)) => *level,
        Some(General::Leader(name)) => match name.parse() {
            Ok(level) => level,
            Err(_) => return leader(rules, post, name),
        },
    };
    if (least..=prices.len() as u32).contains(&level) {
        return Ok((level, at_level(prices, level), None));
    }
    let rule = match (post, level) {
        (CouncilPost::Army, 0) => "NA-24",
        (CouncilPost::Army, _) => "NA-27",
        _ => "NA-30",
    };
    let detail = format!("the {} general's level is from {least} to {}, not {level}", post.name(), prices.len());
    Err(Rejection::rule(rule, "no_such_level", detail))
}

fn leader<'a>(rules: &'a Rules, post: CouncilPost, name: &str) -> Verdict<(u32, u32, Option<&'a Id>)> {
    let (name, leader) = kind_named(&rules.leaders, "leader", name)?;
    if leader.post != post {
        let detail = format!("{name} serves only as the {} general; name him there", leader.post.name());
        return Err(Rejection::rule("NA-21", "wrong_post", detail));
    }
    Ok((leader.level, leader.points, Some(name)))
}
