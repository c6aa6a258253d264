//! The chat and the mistyped orders in `fixtures/orders`, and orders that are wrapped among that chat.

use ledger_domain::CATALOGUE;
use ledger_engine::decide::NewCampaign;
use ledger_engine::prelude::*;
use ledger_testkit::{MemoryCampaign, Simulation};
use serde_json::json;

use super::{reader, running, table};
use crate::orders::{Mode, Script, language};

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("{}/../../fixtures/orders/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// A game of each ruleset some way into play, with the order that ends a turn in it. The open table comes with a map
/// and without.
fn games() -> Vec<(MemoryCampaign, &'static str)> {
    let played = CATALOGUE.iter().filter(|book| book.about.id != "open-table").map(|book| {
        let (mut game, mut rng) = (
            Simulation::new(&CATALOGUE, &book.about.id, *book.about.players.start(), 1).begin().unwrap(),
            BotRng::new(1),
        );
        for _ in 0..12 {
            let seat = game.campaign().awaiting()[0].clone();
            let command = game.campaign().bot_order(&seat, &mut rng).unwrap();
            game.send(&seat, command).unwrap();
        }
        (game, if book.about.id == "fantasy-warlord" { "done" } else { "end turn" })
    });
    let bare =
        MemoryCampaign::create(&CATALOGUE, &NewCampaign::new("Bare", "open-table", &["ann", "bo", "cy"]), 1).unwrap();
    [(table(), "done"), (bare, "done")].into_iter().chain(played).collect()
}

fn first_seat(game: &MemoryCampaign) -> Reader {
    Reader::Seat(game.campaign().seats()[0].id.clone())
}

#[test]
fn chat_never_runs_and_seldom_blocks() {
    let chat = fixture("chat.txt");
    assert!(chat.lines().count() >= 300);
    let mut faults = Vec::new();
    for (game, done) in games() {
        for reader in [first_seat(&game), Reader::Moderator] {
            let (language, name) = (language(game.campaign(), &reader), &game.campaign().setup().name);
            let done = if reader == Reader::Moderator { "time out" } else { done };
            let read = |line: &str| language.read(&format!("{line}\n\n{done}"), Mode::Mail).unwrap();
            let scripts: Vec<(&str, Script)> = chat.lines().map(|line| (line, read(line))).collect();
            let runs = scripts.iter().filter(|(_, script)| script.orders.iter().any(|order| order.line == 1));
            faults.extend(runs.map(|(line, _)| format!("{name}, {reader:?}: `{line}` runs")));
            let blocking: Vec<&str> = scripts.iter().filter(|it| running(&it.1).is_empty()).map(|it| it.0).collect();
            println!("{name}, {reader:?}: {} of {} block: {blocking:#?}", blocking.len(), scripts.len());
            if blocking.len() * 100 > scripts.len() * 3 {
                faults.push(format!("{name}, {reader:?}: {} block", blocking.len()));
            }
        }
    }
    assert_eq!(faults.join("\n"), "");
}

#[test]
fn a_mistyped_order_is_never_passed_over_before_the_turn_ends() {
    let (cases, mut faults, mut count) = (fixture("mistyped.tsv"), Vec::new(), 0);
    for (game, done) in games().into_iter().filter(|(game, _)| game.campaign().setup().name != "Bare") {
        let (language, ruleset) =
            (language(game.campaign(), &first_seat(&game)), &*game.campaign().setup().rulebook.about.id);
        assert_eq!(running(&language.read(done, Mode::Mail).unwrap()).len(), 1, "{ruleset}");
        for line in cases.lines().filter_map(|case| case.strip_prefix(ruleset)?.strip_prefix('\t')) {
            count += 1;
            for text in [format!("{line}\n{done}"), format!("Hello all,\n\n{line}\n\n{done}\n\nThanks")] {
                if running(&language.read(&text, Mode::Mail).unwrap()).len() == 1 {
                    faults.push(format!("{ruleset}: {line}"));
                }
            }
        }
    }
    faults.dedup();
    assert_eq!(faults.join("\n"), "");
    assert!(count >= 300);
}

fn wrapped(line: &str, width: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in line.split(' ') {
        match lines.last_mut().filter(|last| last.chars().count() + 1 + word.chars().count() <= width) {
            Some(last) => last.extend([" ", word]),
            None => lines.push(word.into()),
        }
    }
    lines.join("\n")
}

/// Sentences that end in words which are orders by themselves.
const PROSE: [&str; 8] = [
    "if the garrison is still holding out next month I suppose that I shall have to roll 2d6.",
    "We strike at dawn from the north, and by the evening all of this sorry business will be done.",
    "keep this to yourself, and whatever else you may think of the matter do not say anything to him",
    "The fleet waits off the coast. My plan for the autumn is that we both move a1 to paris",
    "First corps holds the mill and second corps crosses the river by night, and fights on to the end.",
    "I have three good cards in this hand of mine, and there is not one that I would care to show.",
    "Hold the bridge until Saint Crispin's day, and then fall back slowly through the woods on Rouen.",
    "at dawn",
];

fn some_order(rng: &mut BotRng) -> String {
    let prose = rng.among(&PROSE).unwrap();
    let orders = [
        "done".into(),
        "draw 2 from events".into(),
        "move \"Old Guard\" to Saint-Malo".into(),
        "roll 2d6 +1 leader -2 rough terrain +1 flank attack -1 fatigue secret".into(),
        "roll 3d6 # the assault on the breach at Badajoz by the light division and the Portuguese".into(),
        "consult weather -1 # for the crossing".into(),
        "place \"Young Guard\" as infantry at North Sea count 3 attributes morale=high, guns=12 secret".into(),
        "place scout as cavalry at Saint-Malo count 12 secret".into(),
        "place raider as frigate at North Sea attributes guns=32 secrets captain=Blackwood, cargo=silver".into(),
        "show Ace of spades, Ten of hearts, Queen of diamonds and Halley’s Comet to Bo".into(),
        "show my hand to Bo and Cyrille de Vitré".into(),
        format!("say to Bo: {prose}"),
        format!("say: {prose}"),
        format!("seal Spring 1901: {prose}"),
        format!("dispute 2 because {prose}"),
    ];
    rng.among(&orders).unwrap().clone()
}

#[test]
fn wrapped_orders_among_chat_run_exactly_or_not_at_all() {
    let (game, chat) = (table(), fixture("chat.txt"));
    let language = language(game.campaign(), &reader("ann"));
    // A line in lower case, straight under a full line of free text, is by the manual more of that text.
    let sentences = PROSE.iter().filter(|it| it.ends_with('.')).map(|it| format!("Well, {it}"));
    let chat: Vec<String> = chat.lines().map(String::from).chain(sentences.cycle().take(100)).collect();
    let seeds: u64 = std::env::var("LEDGER_TEST_SEEDS").map_or(12, |seeds| seeds.parse().unwrap());
    let (mut faults, mut ran) = (Vec::new(), 0);
    for seed in 0..100 * seeds {
        let mut rng = BotRng::new(seed);
        let (width, mut text, mut meant) = (40 + rng.below(39) as usize, String::new(), Vec::new());
        for _ in 0..=rng.below(4) {
            let line = if rng.one_in(2) {
                let order = some_order(&mut rng);
                meant.extend(running(&language.read(&order, Mode::Strict).unwrap()).pop().or(Some(json!(order))));
                order
            } else {
                rng.among(&chat).unwrap().clone()
            };
            let is_apart = rng.one_in(2) || line.starts_with(char::is_lowercase) && chat.contains(&line);
            text += &format!("{}{}\n", if is_apart { "\n" } else { "" }, wrapped(&line, width));
        }
        let script = language.read(&text, Mode::Mail).unwrap();
        let run = running(&script);
        ran += u64::from(run == meant && !run.is_empty());
        let is_held = script.orders.iter().any(|order| order.is_held);
        if !(run == meant || run.is_empty() && !script.problems.is_empty() || is_held && meant.starts_with(&run)) {
            faults.push(format!("seed {seed}:\n{text}\nran {}", json!(run)));
        }
    }
    println!("{ran} of {} ran", 100 * seeds);
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults[..faults.len().min(14)].join("\n\n"));
    assert!(ran > 30 * seeds, "only {ran} ran");
}
