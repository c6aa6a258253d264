//! What a player may do now.

use super::field::Unit;
use super::recruiting::NOTHING;
use super::{Command, Field, Private};
use crate::rules::Action;
use crate::{Id, SeatId};

pub fn offered(field: &Field, seat: &SeatId, private: &Private) -> Vec<Action> {
    let mut actions = Vec::new();
    if field.check_turn(seat).is_ok() {
        actions.extend(field.ready_units(seat).into_iter().flat_map(|unit| for_unit(field, seat, unit)));
        actions.extend(field.levies(seat).into_iter().map(|levy| {
            let place = Some(levy.places[0].clone()).filter(|place| *place != levy.source.at);
            let example = Command::Recruit { kind: levy.kind.clone(), source: levy.source_hex(), place };
            Action::new(&example, format!("Recruit {} at {}", levy.kind, levy.source.id)).choice("place", levy.places)
        }));
        actions.push(Action::new(&Command::End {}, "End your turn"));
    }
    if !field.is_out(seat) {
        let example = Command::Standing { auto_recruit: private.auto_recruit.clone().unwrap_or(NOTHING.into()) };
        let kinds = field.roster(seat).map(|(kind, _)| kind.clone()).chain([Id::from(NOTHING)]);
        let summary = "Say what your Stronghold creates when it has no order";
        actions.push(Action::new(&example, summary).choice("auto_recruit", kinds).optional());
    }
    actions
}

fn for_unit(field: &Field, seat: &SeatId, unit: Unit) -> Vec<Action> {
    let (id, at) = (unit.id, &unit.at);
    let mut actions = Vec::from_iter(Action::moving(id, at, field.destinations(seat, unit)));
    let targets = field.targets(seat, at);
    if let Some(target) = targets.first() {
        let example = Command::Attack { unit: id.clone(), target: target.id.clone() };
        let targets = targets.iter().map(|target| target.id);
        actions.push(Action::new(&example, format!("Attack with {id} at {at}")).choice("target", targets));
    }
    let kinds = field.buildable(seat, unit);
    if let (Some(kind), Ok(())) = (kinds.first(), field.check_site(at)) {
        let example = Command::Build { unit: id.clone(), building: (*kind).clone() };
        actions.push(Action::new(&example, format!("Build with {id} at {at}")).choice("building", kinds));
    }
    if let Ok(building) = field.destroyable(unit) {
        let whose = if building.is_owned_by(seat) { "your own " } else { "" };
        let summary = format!("Destroy {whose}{} with {id}", building.id);
        actions.push(Action::new(&Command::Destroy { unit: id.clone() }, summary));
    }
    actions
}
