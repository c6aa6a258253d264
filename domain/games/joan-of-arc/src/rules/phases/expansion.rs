//! Phase 7, subphase A: taking free towns by road (JA-4) or by sea (JA-5).

use ledger_engine::prelude::*;

use crate::model::{Event, SeaExpansion};
use crate::{Board, Turn};

pub(crate) fn expand(turn: &mut Turn, seat: &SeatId, towns: &[AreaId], from: Option<&AreaId>) -> Verdict {
    let board = Board::of(turn);
    // A player who names the town at the near end of a road does not mean the sea.
    let port = from.filter(|from| !towns.iter().all(|town| board.map.are_adjacent(from, town)));
    board.may_expand(seat, towns, port)?;
    turn.emit_own(Event::Expanded { player: seat.clone(), towns: towns.to_vec(), from: port.cloned() });
    towns.iter().for_each(|town| turn.claim(town, Some(seat)));
    Ok(())
}

impl<'a> Board<'a> {
    pub(crate) fn may_expand(&self, seat: &SeatId, towns: &[AreaId], port: Option<&AreaId>) -> Verdict {
        self.expansion_is_open()?;
        let most = self.most_expansions(seat, port.is_some());
        if towns.is_empty() || towns.len() > most {
            let detail = match most {
                0 => "all your garrisons are placed, so you cannot expand; send `end_turn`".into(),
                1 => "name one town: this expansion takes no more".into(),
                _ => format!("name from 1 to {most} towns"),
            };
            return Err(Rejection::rule("JA-G7", "too_many_towns", detail).at("towns"));
        }
        for (index, town) in towns.iter().enumerate() {
            let at = |error: Rejection| error.at(index).at("towns");
            self.may_enter(seat, town, &towns[..index]).map_err(at)?;
            if port.is_none() {
                self.may_march(seat, town, towns).map_err(at)?;
            }
        }
        port.map_or(Ok(()), |port| self.may_sail(seat, port, &towns[0]))
    }

    /// JA-3: a player expands once, before any attack.
    pub(crate) fn expansion_is_open(&self) -> Verdict {
        if !self.state.this_turn.attacks.is_empty() {
            let detail = "expansion comes before combat, and you have attacked; attack again or send `end_turn`";
            return Err(Rejection::rule("JA-3", "expansion_over", detail));
        }
        if self.state.this_turn.expanded {
            let detail = "you have expanded this turn, which takes one order for all towns; attack, `end turn`, or `take back` and name them all";
            return Err(Rejection::rule("JA-G7", "expansion_over", detail));
        }
        Ok(())
    }

    pub(crate) fn most_expansions(&self, seat: &SeatId, by_sea: bool) -> usize {
        let allowed = if by_sea || self.towns_of(seat).is_empty() { 1 } else { self.rules.expansions as usize };
        allowed.min(self.spare_garrisons(seat))
    }

    fn may_enter(&self, seat: &SeatId, town: &AreaId, earlier: &[AreaId]) -> Verdict {
        self.open_town(town)?;
        if !self.is_free(town) || earlier.contains(town) {
            let detail = format!("{} is not free; {}", self.name(town), self.offer_roads(seat));
            return Err(Rejection::rule("JA-4", "town_not_free", detail));
        }
        Ok(())
    }

    fn may_march(&self, seat: &SeatId, town: &AreaId, all: &[AreaId]) -> Verdict {
        let reached = self.free_by_road(seat);
        if reached.contains(&town) {
            return Ok(());
        }
        let (name, offer) = (self.name(town), self.offer_roads(seat));
        if all.iter().any(|other| reached.contains(&other) && self.map.are_adjacent(other, town)) {
            let detail = format!("you cannot go on to {name} from a town just taken; {offer}");
            return Err(Rejection::rule("JA-G7", "expansion_onward", detail));
        }
        let by_sea = if self.is_port(town) { ". To go by sea, name your port with `from`" } else { "" };
        Err(Rejection::rule("JA-4", "no_road", format!("no road joins {name} to a town of yours; {offer}{by_sea}")))
    }

    fn may_sail(&self, seat: &SeatId, port: &AreaId, to: &AreaId) -> Verdict {
        self.own_town(seat, port, "JA-G7").map_err(|error| error.at("from"))?;
        if let Some(inland) = [port, to].into_iter().find(|town| !self.is_port(town)) {
            let detail = format!("{} is no port; sail from port to port, or leave out `from`", self.name(inland));
            return Err(Rejection::rule("JA-G7", "not_a_port", detail));
        }
        let open = match self.readings.sea_expansion {
            SeaExpansion::WhenBlocked => self.free_by_road(seat),
            SeaExpansion::PortBlocked => self.map.neighbours(port).iter().filter(|town| self.is_free(town)).collect(),
            SeaExpansion::AnyTime => Vec::new(),
        };
        if !open.is_empty() {
            let detail = format!("the sea is only for those blocked by land; you can take {}", self.names(open));
            return Err(Rejection::rule("JA-5", "land_route_open", detail).at("from"));
        }
        Ok(())
    }

    fn offer_roads(&self, seat: &SeatId) -> String {
        format!("by road you can take: {}", self.names(self.free_by_road(seat)))
    }

    /// The free towns next to a player's own. JA-G7: a player with no town may take any.
    pub(crate) fn free_by_road(&self, seat: &SeatId) -> Vec<&'a AreaId> {
        let own = self.towns_of(seat);
        let is_reached = |town: &AreaId| own.is_empty() || self.map.neighbours(town).iter().any(|it| own.contains(&it));
        self.map.ids().filter(|town| self.is_free(town) && is_reached(town)).collect()
    }

    /// Each free port that a player may sail to now, with a port to leave from.
    pub(crate) fn free_by_sea(&self, seat: &SeatId) -> Vec<(&'a AreaId, &'a AreaId)> {
        let free: Vec<&AreaId> = self.map.ids().filter(|town| self.is_free(town) && self.is_port(town)).collect();
        let may_leave = |port: &&AreaId| free.first().is_some_and(|to| self.may_sail(seat, port, to).is_ok());
        let port = self.ports_of(seat).into_iter().find(may_leave);
        free.into_iter().filter_map(|to| Some((to, port?))).collect()
    }
}
