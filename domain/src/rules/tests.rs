//! What holds for every ruleset.

use super::RULEBOOKS;
use crate::campaign::{Chronicle, NewCampaign, SHAPES};
use crate::simulate::{Simulation, check_export};

#[test]
fn no_ruleset_takes_a_name_that_all_games_share() {
    for book in RULEBOOKS.iter() {
        for command in book.shapes.command.variants().keys() {
            let is_shared = SHAPES.record_command.has(command) || SHAPES.remedy.has(command);
            assert!(
                !is_shared && !["roll", "time_out", "set_up"].contains(&&**command),
                "{}: {command}",
                book.about.id
            );
        }
        for event in book.shapes.event.variants().keys() {
            assert!(!SHAPES.table_event.has(event) && !SHAPES.record_event.has(event), "{}: {event}", book.about.id);
        }
        assert!(book.about.revealing.iter().all(|event| book.shapes.event.has(event)), "{}", book.about.id);
    }
}

#[test]
fn every_option_is_explained_and_has_a_choice() {
    for book in RULEBOOKS.iter() {
        for (option, default) in book.default_options() {
            let (values, meaning) = book.option(&option);
            assert!(
                values.len() > 1 && values.contains(&default) && !meaning.is_empty(),
                "{}: {option}",
                book.about.id
            );
        }
    }
}

#[test]
fn every_built_in_scenario_is_sound() {
    for book in RULEBOOKS.iter() {
        for (name, _) in book.about.scenarios {
            let seats = &["ann", "bo", "cy", "di"][..*book.about.players.start().max(&2)];
            let new = NewCampaign { scenario: (*name).into(), ..NewCampaign::new("Trial", book.about.id, seats) };
            assert_eq!(Chronicle::create(&new, 1).err(), None, "{}: {name}", book.about.id);
        }
    }
}

#[test]
fn the_open_table_survives_random_play_and_a_meddling_moderator() {
    for seed in 0..6 {
        let simulation = Simulation { check_one_in: 4, meddle_one_in: 10, ..Simulation::new("open-table", 3, seed) };
        let game = simulation.run().unwrap_or_else(|failure| panic!("{failure}"));
        assert!(game.campaign().seq() > 100);
        assert_eq!(check_export(&game), Ok(()), "seed {seed}");
    }
}
