//! What every game tells alike: the end of each battle, and the figure that decides the game.

use ledger_domain::CATALOGUE;
use ledger_engine::campaign::Status;
use ledger_engine::record::{Item, Reader};
use ledger_present::stats::stats;
use ledger_testkit::{MemoryCampaign, Simulation};
use serde_json::{Value, json};

/// The events of a game that is played until `battles` have ended, each with its own type of event.
fn until_battles(ruleset: &str, ended_by: &str, battles: usize) -> (MemoryCampaign, Vec<Value>) {
    let players = CATALOGUE.find(ruleset).unwrap().about.players.end().min(&5);
    let simulation = Simulation { check_one_in: 0, ..Simulation::new(&CATALOGUE, ruleset, *players, 1) };
    let mut game = simulation.begin().unwrap();
    let events =
        |game: &MemoryCampaign| game.entries().iter().flat_map(|entry| entry.events.clone()).collect::<Vec<Item>>();
    let count = |game: &MemoryCampaign| {
        game.entries().iter().flat_map(|it| &it.events).filter(|it| it.kind() == ended_by).count()
    };
    simulation.play_until(&mut game, |game| count(game) >= battles).unwrap();
    let events = events(&game);
    assert!(events.iter().filter(|it| it.kind() == "battle_fought").all(|it| it.audience().is_none()));
    (game, events.iter().map(Item::body).collect())
}

fn all<'a>(events: &'a [Value], kind: &str) -> Vec<&'a Value> {
    events.iter().filter(|event| event["type"] == kind).collect()
}

/// Each `battle_fought`, with the events since the one before it.
fn battles(events: &[Value]) -> Vec<(&Value, &[Value])> {
    let runs = events.split_inclusive(|event| event["type"] == "battle_fought").filter_map(<[Value]>::split_last);
    let battles: Vec<_> = runs.filter(|(last, _)| last["type"] == "battle_fought").collect();
    assert!(!battles.is_empty());
    battles
}

fn sum(counts: &Value) -> u64 {
    counts.as_object().into_iter().flatten().filter_map(|(_, count)| count.as_u64()).sum()
}

fn losses(battle: &Value) -> [u64; 2] {
    ["attacker_losses", "defender_losses"].map(|side| battle[side].as_u64().unwrap())
}

/// The name of the game's score, and each seat's now.
fn scores(game: &MemoryCampaign) -> (String, Vec<(String, i64)>) {
    let scores = stats(game.campaign(), &Reader::Observer, game.history()).unwrap().scores;
    assert_eq!(scores.len(), game.campaign().seats().len());
    let last = scores.iter().map(|it| (it.player.clone().unwrap().to_string(), it.points.last().unwrap().value));
    (scores[0].name.to_string(), last.collect())
}

#[test]
fn warlords_counts_units_and_peasants_and_is_decided_by_castles() {
    let (game, events) = until_battles("warlords-of-europe", "battle_ended", 25);
    assert_eq!(battles(&events).len(), all(&events, "battle_ended").len());
    for (battle, before) in battles(&events) {
        let began = all(before, "battle_began")[0];
        let lost_by = |side: &str| -> u64 {
            all(before, "casualties_taken")
                .iter()
                .filter(|it| it["player"] == began[side])
                .map(|it| sum(&it["units"]))
                .sum()
        };
        let peasants: u64 = all(before, "peasants_fell").iter().map(|it| it["count"].as_u64().unwrap()).sum();
        assert_eq!(losses(battle), [lost_by("attacker"), lost_by("defender") + peasants]);
        assert_eq!((&battle["place"], &battle["attacker"]), (&began["fief"], &began["attacker"]));
        assert_eq!(battle["defender"], began["defender"].as_str().unwrap_or("the peasants"));
        assert_eq!(battle["winner"] == battle["attacker"], all(before, "battle_ended")[0]["outcome"] == "conquered");
    }
    let (table, (name, scores)) = (&game.campaign().unfiltered_game().table, scores(&game));
    assert_eq!(name, "castles");
    for (seat, score) in scores {
        let is_own = |at: &str| table.owner_of(at).is_some_and(|owner| *owner == *seat);
        assert_eq!(score, table.pieces.values().filter(|it| it.kind == "castle" && is_own(&it.at)).count() as i64);
    }
}

#[test]
fn strongholds_counts_units_and_is_decided_by_buildings() {
    let (game, events) = until_battles("strongholds", "fought", 10);
    assert_eq!(battles(&events).len(), all(&events, "fought").len());
    for (battle, before) in battles(&events) {
        let (lost, winner) = match all(before, "fought")[0]["outcome"].as_str().unwrap() {
            "target_removed" => ([0, 1], &battle["attacker"]),
            "attacker_removed" => ([1, 0], &battle["defender"]),
            _ => ([0, 0], &Value::Null),
        };
        assert_eq!((losses(battle), &battle["winner"]), (lost, winner));
    }
    let (name, scores) = scores(&game);
    assert_eq!((name.as_str(), game.campaign().status()), ("buildings", Status::Active));
    for (seat, score) in scores {
        let count = |kind: &str, field: &str| all(&events, kind).iter().filter(|it| it[field] == *seat).count() as i64;
        // A Stronghold and two Farms, to start with.
        let standing = 3 + count("built", "player") - count("destroyed", "owner");
        assert_eq!(score, if count("eliminated", "player") > 0 { 0 } else { standing });
    }
}

#[test]
fn napoleonic_counts_figures_and_is_decided_by_banners() {
    let (game, events) = until_battles("napoleonic", "engaged", 30);
    let attacks = all(&events, "engaged").into_iter().filter(|it| it["blow"] != "fight_back").count();
    assert_eq!(battles(&events).len(), attacks);
    for (battle, before) in battles(&events) {
        let engaged = all(before, "engaged")[0];
        let lost_by = |unit: &str| -> u64 {
            all(before, "figures_lost")
                .iter()
                .filter(|it| it["unit"] == engaged[unit])
                .map(|it| it["lost"].as_u64().unwrap())
                .sum()
        };
        assert_eq!(losses(battle), [lost_by("unit"), lost_by("target")]);
    }
    let (name, scores) = scores(&game);
    let eliminated = all(&events, "figures_lost").iter().filter(|it| it["left"] == 0).count() as i64;
    assert_eq!((name.as_str(), scores.iter().map(|(_, score)| score).sum()), ("banners", eliminated));
}

#[test]
fn joan_of_arc_counts_garrisons_and_is_decided_by_prestige() {
    let (game, events) = until_battles("joan-of-arc", "combat_ended", 10);
    assert_eq!(battles(&events).len(), all(&events, "combat_ended").len());
    for (battle, before) in battles(&events) {
        let (began, ended) = (all(before, "combat_began")[0], all(before, "combat_ended")[0]);
        let told = ["place", "attacker", "defender", "winner"].map(|field| &battle[field]);
        assert_eq!(told, [&began["town"], &began["attacker"], &began["defender"], &ended["winner"]]);
        assert_eq!(losses(battle), [0, u64::from(ended["conquered"] == true)]);
    }
    let (table, (name, scores)) = (&game.campaign().unfiltered_game().table, scores(&game));
    assert!(name == "prestige" && scores.iter().all(|(seat, score)| *score == table.track("prestige", seat)));
}

#[test]
fn fantasy_warlord_counts_stands_and_leaders_and_is_decided_by_points() {
    let (game, events) = until_battles("fantasy-warlord", "scored", 1);
    assert_eq!(battles(&events).len(), all(&events, "battle_ended").len());
    for (battle, before) in battles(&events) {
        let ended = all(before, "battle_ended")[0];
        let lost_by = |side: &str| {
            let lost = &ended[if battle[side] == ended["winner"] { "winner_lost" } else { "loser_lost" }];
            sum(&lost["force"]) + lost["leaders"].as_array().map_or(0, Vec::len) as u64
        };
        assert_eq!((&battle["place"], &battle["winner"]), (&ended["hex"], &ended["winner"]));
        assert_eq!(losses(battle), [lost_by("attacker"), lost_by("defender")]);
    }
    let ((name, scores), scored) = (scores(&game), &all(&events, "scored")[0]["scores"]);
    assert!(name == "points" && scores.iter().all(|(seat, score)| scored.get(seat).unwrap_or(&json!(0)) == score));
}
