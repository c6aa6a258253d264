//! What each event card does, and when, with this scenario's figures.

use crate::model::{EventCard, Rules};

pub(super) fn effect(card: EventCard, rules: &Rules) -> String {
    use EventCard as E;
    let drives_home = |share: &str| {
        format!(
            "At once, each player's army outside its own cities and castles, yours too, loses {share} of its stands and \
             goes back to the nearest."
        )
    };
    match card {
        E::Misfortune => {
            "It cannot be discarded, and may strike you. A die chooses: roads are wrecked, a city is halved, \
             bandits take 5 dice of a player's income, barbarians appear (4 or 5), or Vikings pillage a city."
                .into()
        }
        E::Vikings => format!(
            "In spring {} VK and {} longships join you at a harbour of yours, or {} VK if you have none. You pay their \
             maintenance, and they leave if they lose a third of their strength in a year.",
            rules.vikings.stands, rules.vikings.ships, rules.vikings.stands_inland
        ),
        E::Wizard => "He joins you at once, free, unless you have a wizard already.".into(),
        E::Hero => "He joins you at once, free, and can lead an army of his own.".into(),
        E::Tactic => "You learn one tactic at once, for good.".into(),
        E::Crusade => {
            "The mainland players (slots 1 to 5) vote at once. If all agree, they may not fight each other this \
             year, and buy LI and MI at half price."
                .into()
        }
        E::Tax => {
            "With `play tax yes`, each building outside your home city pays $20 more this winter. Each city that is \
             taxed revolts on a 6: you lose it or, if you have stands there, one building."
                .into()
        }
        E::NewCity => {
            "Each building outside your home city pays $20 more this winter, with no revolt. If you have a site, \
             you also found a free city of two buildings at once."
                .into()
        }
        E::Mercenaries => format!(
            "In this winter's purchases, you may hire up to ${} worth of LC, HC or HI at half price.",
            rules.mercenary_limit
        ),
        E::Harvest => "This winter you get $50 more for every full four of your buildings that pay.".into(),
        E::CityPlague => "The city loses a building at once, but never its last, and does not grow this winter.".into(),
        E::Bandits => "A city in which its holder has no stands pays nothing this winter.".into(),
        E::Barbarians => {
            "A hero with 2d6 LI, 6d6 MI and 2d6 HC enters in spring at the hex that you choose. They wander at \
             random and attack everyone, until winter."
                .into()
        }
        E::Strengthen => "If you hold your home castle, every siege roll against it is 2 lower from now on.".into(),
        E::Treachery => {
            "It can be played only on a castle that you are besieging this winter. The castle is yours at once \
             and all inside are lost, unless another player's card drives the armies from the field."
                .into()
        }
        E::Plague => drives_home("half"),
        E::WinterRetreat => drives_home("a third"),
        E::Tribute => "This winter you get $10 more for each of your buildings that pays.".into(),
        E::Discovery => "You name an unknown hex, and then choose what it is from three wilderness cards.".into(),
    }
}
