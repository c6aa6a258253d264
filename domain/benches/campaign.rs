//! Deciding, replaying and ruling, in memory: `cargo bench -p campaign-ledger-domain`.

use std::hint::black_box;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use ledger_domain::CATALOGUE;
use ledger_engine::campaign::{Request, Status};
use ledger_engine::prelude::*;
use ledger_engine::record::Sender;
use ledger_testkit::{MemoryCampaign, Simulation};
use serde_json::json;

const COMMANDS: u64 = 100;

/// A game of one ruleset in which a harmless roll is followed by automatic play.
struct Played {
    simulation: Simulation,
    game: MemoryCampaign,
    roll: u64,
    requests: Vec<Request>,
}

fn play(ruleset: &str, players: usize) -> Played {
    let (simulation, mut rng) = (Simulation::new(&CATALOGUE, ruleset, players, 1), BotRng::new(1));
    let mut game = simulation.begin().unwrap();
    let mut requests = vec![Request::new(Sender::new("red"), json!({"type": "roll", "dice": "2d6"}))];
    let roll = game.submit(&requests[0]).unwrap().campaign.seq();
    while game.campaign().seq() < roll + COMMANDS && game.campaign().status() != Status::Ended {
        let seat = rng.among(game.campaign().awaiting()).cloned().unwrap_or("red".into());
        let request = Request::new(Sender::new(seat.clone()), game.campaign().bot_order(&seat, &mut rng).unwrap());
        game.submit(&request).unwrap();
        requests.push(request);
    }
    Played { simulation, game, roll, requests }
}

fn rulesets(criterion: &mut Criterion) {
    for about in CATALOGUE.iter().map(|book| &book.about) {
        let Played { simulation, mut game, roll, requests } = play(&about.id, 2.max(*about.players.start()));
        let mut group = criterion.benchmark_group(&about.id);
        group.throughput(Throughput::Elements(requests.len() as u64));
        group.bench_function("decide", |bencher| {
            let decide =
                |mut game: MemoryCampaign| requests.iter().for_each(|request| _ = game.submit(request).unwrap());
            bencher.iter_batched(|| simulation.begin().unwrap(), decide, BatchSize::LargeInput);
        });
        group.bench_function("replay", |bencher| {
            let replay = |entries| MemoryCampaign::replay(&CATALOGUE, entries).unwrap();
            bencher.iter_batched(|| game.entries().to_vec(), replay, BatchSize::LargeInput);
        });
        for (name, command) in [
            ("strike", json!({"type": "strike", "seq": roll, "reason": "A slip."})),
            ("rewind", json!({"type": "rewind", "to": roll, "reason": "A slip."})),
        ] {
            let ruling = Request::new(Sender::new(Actor::Moderator), command);
            group.bench_function(name, |bencher| bencher.iter(|| game.dry_run(black_box(&ruling)).unwrap()));
        }
        group.finish();
    }
}

criterion_group!(benches, rulesets);
criterion_main!(benches);
