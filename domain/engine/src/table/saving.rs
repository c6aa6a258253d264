//! The table as it stands, as a scenario from which another campaign can begin.

use super::{CardSpec, DeckSpec, Game, Scenario};

impl Game {
    /// With all its secrets. Every card is back in its deck, and every track at its start.
    pub fn as_scenario(&self) -> Scenario {
        let (table, mut scenario) = (&self.table, self.setting.scenario.clone());
        scenario.pieces.clear();
        for (id, piece) in &table.pieces {
            let short = id.rsplit(':').next().filter(|short| !scenario.pieces.contains_key(*short));
            let name = short.filter(|short| id == short || !table.pieces.contains_key(*short));
            scenario
                .pieces
                .insert(name.map_or_else(|| id.replace(':', "-"), String::from).into(), piece.clone().into());
        }
        scenario.tracks = (*table.tracks).clone();
        let terms = |deck| self.setting.scenario.decks.get(deck).cloned().unwrap_or_default();
        let decks = table.cards.decks().keys().map(|id| {
            let DeckSpec { deal, owner, hand_size, .. } = terms(id);
            (id.clone(), DeckSpec { deal, owner, hand_size, ..DeckSpec::default() })
        });
        scenario.decks = decks.collect();
        for card in table.cards.kinds().values().cloned() {
            let (name, copies) = (Some(card.name), card.copies.len() as u32);
            let spec = CardSpec { id: card.kind, name, text: card.text, copies, attributes: card.attributes };
            scenario.decks.entry(card.deck).or_default().cards.push(spec);
        }
        scenario.map.areas.values_mut().for_each(|area| area.owner = None);
        for (id, mark) in table.marks.iter().filter(|(id, _)| self.setting.map.contains(id)) {
            let area = scenario.map.areas.entry(id.clone()).or_default();
            (area.owner, area.terrain) = (mark.owner.clone(), mark.terrain.clone().or(area.terrain.take()));
            area.attributes.extend(mark.attributes.clone());
        }
        scenario
    }
}
