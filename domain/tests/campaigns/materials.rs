//! Spreadsheets as changes to a campaign.

use serde_json::{Value, json};

use crate::support::Game;
use crate::umpire::{duel, umpired};

impl Game {
    fn read_sheets(&self, files: &[(&str, &str)]) -> Result<Value, Vec<String>> {
        let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_bytes())).collect();
        self.0
            .campaign()
            .read_materials(&files)
            .map(|it| it.changes)
            .map_err(|it| it.faults.iter().map(|it| it.detail.clone()).collect())
    }

    #[track_caller]
    fn load(&mut self, files: &[(&str, &str)]) {
        self.play("moderator", json!({"type": "revise", "scenario": self.read_sheets(files).unwrap()}));
    }
}

fn bare() -> Game {
    Game::of("umpired".into(), json!({}), 1)
}

#[test]
fn a_whole_campaign_loads_from_sheets_and_is_secret_until_it_begins() {
    let mut game = bare();
    game.load(&[
        ("oob.csv", "Order of battle\n\nUnit;Side;Player;Type;Location;Strength;MP;Morale;HQ;Umpire notes\nI Corps\n1st Brigade;The French;Ann;Line infantry;Ligny;\"4,500\";3;5;x;Will mutiny\n1st Brigade;Allies;BO;Foot;quatre bras;2 000;;;\nTotal;;;;;6500"),
        ("towns.csv", "Town,Terrain,Owner,Neighbours\nLigny,Woods,Ann,Quatre-Bras\nQuatre Bras,,,\nWavre,,,"),
        ("roads.csv", "From,To\nLigny,Wavre"),
        ("terrain.csv", "Terrain,Cost,Hides\nWoods,2,yes\nLake,impassable,"),
        ("Weather.csv", "2d6,Result\n2-6,Rain\n7+,Sun"),
        ("Events.csv", "Name,Copies\nComet,2"),
    ]);
    assert_eq!(game.state("ann")["pieces"], json!({}));
    game.write("moderator", "publish");
    let brigade = json!({"kind": "line-infantry", "owner": "ann", "at": "ligny", "count": 4500, "secret": true, "attributes": {"move": 3, "morale": 5, "hq": true}});
    let state = game.state("ann");
    assert_eq!(
        (&state["pieces"], &state["areas"]["ligny"]["owner"]),
        (&json!({"ann:1st-brigade": brigade}), &json!("ann"))
    );
    assert_eq!(
        (&state["sides"]["french"], &state["decks"]["events"]["remaining"]),
        (&json!({"name": "The French", "players": ["ann"]}), &json!(2))
    );
    let scenario = json!(game.0.campaign().setting().scenario);
    assert_eq!(scenario["terrain"], json!({"woods": {"cost": 2, "hides": true}, "lake": {"impassable": true}}));
    assert_eq!(
        scenario["tables"]["weather"]["rows"],
        json!([{"from": 2, "to": 6, "result": "Rain"}, {"from": 7, "result": "Sun"}])
    );
    game.write("ann", "move 1st Brigade to Wavre");
    game.turn();
    assert_eq!(game.place_of("ann:1st-brigade"), "wavre");
    game.check();
}

#[test]
fn each_faulty_row_is_named_with_a_suggestion() {
    let sheet =
        "name,player,place,count\nguns,ann,wod,1\nhorse,anne,a,1\nfoot,ann,a,many\nspy,,a,1\nfine,bo,b,1\nfine,bo,b,1";
    let faults = duel(("a", 1), ("g", 1)).read_sheets(&[("oob.csv", sheet)]).unwrap_err();
    let causes = [
        "no place `wod`; did you mean `wood`?",
        "no player `anne`; did you mean `ann`?",
        "`many` under count",
        "has no owner",
        "an earlier row",
    ];
    assert_eq!(faults.len(), causes.len(), "{faults:?}");
    for ((fault, cause), row) in faults.iter().zip(causes).zip([2, 3, 4, 5, 7]) {
        assert!(fault.starts_with(&format!("`oob.csv`, row {row}: ")) && fault.contains(cause), "{fault}");
    }
}

#[test]
fn results_are_relative_and_a_hex_may_have_lost_its_zero() {
    let mut game = umpired(json!({}), |it| it["map"] = json!({"hexes": {"columns": 3, "rows": 3}}));
    game.load(&[("North.csv", "name,hex,men\nguard,101,1000\nguns,102,200\nhorse,103,10\nIR 3,103,1")]);
    game.load(&[("vp.csv", "Town,Hex,VP\nMarlbach,303,5")]);
    game.load(&[("battle.csv", "unit,losses,place\nGuard,5%,0203\nGuns,0.25,\nHorse,10,")]);
    let pieces = game.state("moderator")["pieces"].take();
    assert_eq!([&pieces["guard"]["count"], &pieces["guns"]["count"]], [950, 150]);
    assert_eq!([game.place_of("guard"), game.place_of("horse")], ["0203", "gone"]);
    game.write("moderator", "publish");
    game.write("ann", "move IR 3 to Marlbach\nmove guns to hex 101, attack on contact");
}

#[test]
fn a_saved_table_is_a_scenario_that_gives_the_same_table() {
    let mut game = duel(("a", 1), ("g", 1));
    game.write("ann", "split guard count 1 as rear\nclaim b");
    let again = Game::of(json!(game.0.campaign().unfiltered_game().as_scenario()), json!({}), 1);
    let [was, now] = [&game, &again].map(|game| game.state("moderator"));
    assert_eq!(
        [&now["pieces"]["rear"], &now["areas"], &now["sides"]],
        [&was["pieces"]["ann:rear"], &was["areas"], &was["sides"]]
    );
}

#[test]
fn a_total_is_no_terrain_and_an_unclear_cell_or_name_is_refused() {
    let game = duel(("a", 1), ("g", 1));
    let changes = game.read_sheets(&[("terrain.csv", "Terrain,Cost\nHills,2\nTotal,2")]).unwrap();
    assert_eq!(changes["terrain"].as_object().unwrap().keys().collect::<Vec<_>>(), ["hills"]);
    for (sheet, cause) in
        [("Terrain,Cost\nHills,n/a", "`n/a` under cost"), ("unit,losses,place\ngaurd,1,a", "did you mean `guard`?")]
    {
        let faults = game.read_sheets(&[("sheet.csv", sheet)]).unwrap_err();
        assert!(faults[0].contains(cause), "{faults:?}");
    }
}

#[test]
fn a_combat_table_loads_as_the_rulebook_prints_it() {
    let mut game = bare();
    game.load(&[(
        "CRT.csv",
        "Combat Results\nDie,1:2,1:1,2:1\n1,AE,AR,EX\n2-5,AR,,DR\n6,EX,DR,DE\nAE: attacker eliminated",
    )]);
    let rows = json!([
        {"from": 1, "result": "", "results": ["AE", "AR", "EX"]},
        {"from": 2, "to": 5, "result": "", "results": ["AR", "-", "DR"]},
        {"from": 6, "result": "", "results": ["EX", "DR", "DE"]},
    ]);
    let table = json!({"dice": "1d6", "columns": ["1:2", "1:1", "2:1"], "rows": rows});
    assert_eq!(json!(game.0.campaign().setting().scenario)["tables"]["crt"], table);
    let remarked = "Die,1:2,1:1,2:1,Remarks\n1,AE,AR,EX,too harsh?\n2-5,AR,,DR\n6,EX,DR,DE";
    assert_eq!(bare().read_sheets(&[("crt.csv", remarked)]).unwrap()["tables"]["crt"], table);
    let faults = game.read_sheets(&[("crt.csv", "Die,01-Feb,01-Jan\n1,AE,AR\n2-6,AR,DR")]).unwrap_err();
    assert!(faults[0].contains("turned into a date"), "{faults:?}");
}

#[test]
fn a_misspelt_player_among_the_commanders_is_a_fault_and_no_general() {
    let sheet = "name,commander,place\nguns,ann,a\nhorse,anne,a";
    let faults = duel(("a", 1), ("g", 1)).read_sheets(&[("oob.csv", sheet)]).unwrap_err();
    assert!(faults[0].contains("row 3: ") && faults[0].contains("did you mean `ann`?"), "{faults:?}");
}
