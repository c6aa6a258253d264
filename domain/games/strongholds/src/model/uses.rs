//! What a building is for, in words.

use ledger_engine::prelude::*;

use super::{BuildingType, Selection};

pub(crate) fn uses(spec: &BuildingType) -> String {
    let mut uses = Vec::from_iter((spec.yields > 0).then(|| format!("yields {} RP a turn", spec.yields)));
    uses.extend(spec.bonuses.iter().map(|bonus| {
        let per = if bonus.per == 1 { "each".into() } else { format!("for every {}", bonus.per) };
        format!("{} +1 {per}, up to +{}, for {}", bonus.roll.name(), bonus.max, units(&bonus.units))
    }));
    uses.extend(
        spec.recruits
            .iter()
            .map(|terms| format!("recruits {} for {} RP, {} a turn", units(&terms.units), terms.cost, terms.per_turn)),
    );
    uses.extend(spec.musters.iter().map(|terms| format!("musters {}", units(&terms.units))));
    uses.extend(spec.needed_for.iter().map(|selection| format!("you need one to recruit {}", units(selection))));
    uses.extend(spec.limit.map(|limit| format!("you may have {limit}")));
    if uses.is_empty() { "some units need it".into() } else { uses.join("; ") }
}

pub(crate) fn units(Selection { kinds, races, traits }: &Selection) -> String {
    let lists =
        [races, traits, kinds].into_iter().filter(|list| !list.is_empty()).map(|list| words(&list.join(" or ")));
    match lists.collect::<Vec<_>>().join(" ") {
        named if named.is_empty() => "any unit".into(),
        named if kinds.is_empty() => named + " units",
        named => named,
    }
}
