//! A chronicle's clock gives each entry an hour.

use ledger_domain::CATALOGUE;
use ledger_engine::campaign::Request;
use ledger_engine::chance::Supplied;
use ledger_engine::record::{Reader, Sender};
use ledger_testkit::MemoryCampaign;
use serde_json::{Value, json};

use super::{Series, Stats, StatsProjection};

const HOUR: u64 = 3600;

fn campaign(scenario: Value) -> MemoryCampaign {
    let new = json!({
        "name": "Acre", "ruleset": "open-table", "players": [{"id": "ann"}, {"id": "bo"}],
        "scenario": scenario, "supplied_chance": true,
    });
    MemoryCampaign::create(&CATALOGUE, &serde_json::from_value(new).unwrap(), 1).unwrap()
}

/// Returns the entry's `seq`.
fn play(game: &mut MemoryCampaign, actor: &str, command: Value) -> u64 {
    game.send(actor, command).unwrap().entries[0].seq
}

fn roll(game: &mut MemoryCampaign, seat: &str, dice: &str, faces: &[i64]) -> u64 {
    let sender = Sender { actor: "moderator".into(), for_seat: Some(seat.into()) };
    let mut request = Request::new(sender, json!({"type": "roll", "dice": dice}));
    request.supplied = Some(faces.iter().copied().map(Supplied::Face).collect());
    game.submit(&request).unwrap().entries[0].seq
}

fn strike(game: &mut MemoryCampaign, seq: u64) -> u64 {
    play(game, "moderator", json!({"type": "strike", "seq": seq, "reason": "a slip"}))
}

fn stats(game: &MemoryCampaign, reader: &Reader) -> Stats {
    super::stats(game.campaign(), reader, game.history()).unwrap()
}

fn find<'a>(all: &'a [Series], name: &str, player: Option<&str>) -> &'a Series {
    all.iter().find(|it| it.name == name && it.player.as_deref() == player && it.kind.is_none()).unwrap()
}

fn values(all: &[Series], name: &str, player: &str) -> Vec<i64> {
    find(all, name, Some(player)).points.iter().map(|point| point.value).collect()
}

#[test]
fn a_track_follows_the_play_in_effect_at_the_time_it_was_first_played() {
    let mut game = campaign(json!({"tracks": {"gold": {"start": 10}, "doom": {"start": 1, "shared": true}}}));
    let struck = play(&mut game, "ann", json!({"type": "adjust", "track": "gold", "by": 5}));
    let later = play(&mut game, "ann", json!({"type": "adjust", "track": "gold", "by": -3}));
    assert_eq!(values(&stats(&game, &Reader::Observer).tracks, "gold", "ann"), [10, 15, 12]);

    let ruling = strike(&mut game, struck);
    let stats = stats(&game, &Reader::Observer);
    assert_eq!((values(&stats.tracks, "gold", "ann"), values(&stats.tracks, "gold", "bo")), (vec![10, 7], vec![10]));
    let point = &find(&stats.tracks, "gold", Some("ann")).points[1];
    assert_eq!((point.seq, &point.at), (ruling + 1, &game.entries()[later as usize - 1].at));
    assert_eq!(find(&stats.tracks, "doom", None).points[0].value, 1);
    assert_eq!((stats.in_effect.entries["ann"], stats.voided.entries["ann"]), (1, 2));
}

#[test]
fn holdings_count_only_what_the_reader_sees() {
    let mut game = campaign(json!({"decks": {"cards": {"preset": "standard-52"}}}));
    play(&mut game, "ann", json!({"type": "place", "piece": "a1", "kind": "foot", "at": "acre", "count": 3}));
    play(&mut game, "ann", json!({"type": "place", "piece": "spy", "kind": "spy", "at": "tyre", "secret": true}));
    play(&mut game, "moderator", json!({"type": "change", "piece": "a1", "owner": "bo", "count": 2}));
    play(&mut game, "ann", json!({"type": "draw", "deck": "cards", "count": 2}));
    play(&mut game, "moderator", json!({"type": "claim", "area": "acre", "owner": "ann"}));
    play(&mut game, "moderator", json!({"type": "claim", "area": "acre", "owner": "bo"}));

    let (own, others) = (stats(&game, &Reader::Seat("ann".into())), stats(&game, &Reader::Seat("bo".into())));
    assert_eq!(values(&own.holdings, "pieces", "ann"), [0, 3, 4, 1]);
    assert_eq!(values(&others.holdings, "pieces", "ann"), [0, 3, 0]);
    assert!(others.holdings.iter().all(|series| series.kind.as_deref() != Some("spy")));
    assert_eq!(values(&others.holdings, "pieces", "bo"), [0, 2]);
    assert_eq!(values(&others.holdings, "cards", "ann"), [0, 2]);
    assert_eq!(values(&others.holdings, "areas", "ann"), [0, 1, 0]);
    assert_eq!(values(&others.holdings, "areas", "bo"), [0, 1]);
}

#[test]
fn dice_are_set_against_fair_ones_and_void_dice_apart() {
    let mut game = campaign(json!({}));
    roll(&mut game, "ann", "4d6kh3", &[6, 6, 5, 1]);
    play(&mut game, "bo", json!({"type": "roll", "dice": "1d8", "secret": true}));
    let struck = roll(&mut game, "ann", "1d6", &[2]);
    strike(&mut game, struck);

    let seen = stats(&game, &Reader::Observer);
    // The standard error of four d6 is √(35/12/4) = 0.8539, and their mean is 1 above 3.5.
    let expected = json!([{
        "player": "ann", "sides": 6, "count": 4, "faces": [1, 0, 0, 0, 1, 2],
        "expected_per_face": 0.667, "mean": 4.5, "expected_mean": 3.5, "z_score": 1.171,
    }]);
    assert_eq!(json!(seen.in_effect.dice), expected);
    assert_eq!(seen.voided.dice[0].faces, [0, 1, 0, 0, 0, 0]);
    assert_eq!(stats(&game, &Reader::Seat("bo".into())).in_effect.dice[1].sides, 8);
}

#[test]
fn a_response_runs_from_being_awaited_to_the_first_play() {
    let mut game = campaign(json!({}));
    play(&mut game, "moderator", json!({"type": "await", "players": ["ann", "bo"]}));
    play(&mut game, "ann", json!({"type": "say", "text": "thinking"}));
    play(&mut game, "ann", json!({"type": "roll", "dice": "1d6"}));
    play(&mut game, "ann", json!({"type": "roll", "dice": "1d6"}));
    play(&mut game, "moderator", json!({"type": "await", "players": ["bo"]}));
    let answer = play(&mut game, "bo", json!({"type": "roll", "dice": "1d6"}));
    play(&mut game, "moderator", json!({"type": "await", "players": ["ann"]}));
    play(&mut game, "ann", json!({"type": "roll", "dice": "1d6"}));
    play(&mut game, "moderator", json!({"type": "time_out", "players": ["ann"]}));
    let anns =
        json!({"count": 2, "timed_out": 1, "median_seconds": 5400, "mean_seconds": 5400, "longest_seconds": 7200});
    let before = stats(&game, &Reader::Observer).in_effect.responses;
    assert_eq!((json!(before["ann"]), before["bo"].longest_seconds), (anns.clone(), Some(5 * HOUR)));

    strike(&mut game, answer);
    let after = stats(&game, &Reader::Observer);
    assert_eq!(json!(after.in_effect.responses), json!({"ann": anns}));
    assert_eq!(json!(after.voided.responses), json!({"bo": before["bo"]}));
}

#[test]
fn a_long_series_is_thinned_and_keeps_both_ends() {
    let mut game = campaign(json!({"tracks": {"gold": {"start": 0}}}));
    (0..1100).for_each(|_| _ = play(&mut game, "ann", json!({"type": "adjust", "track": "gold", "by": 1})));
    let values = values(&stats(&game, &Reader::Observer).tracks, "gold", "ann");
    assert!((500..1000).contains(&values.len()), "{}", values.len());
    assert_eq!((values.first(), values.last()), (Some(&0), Some(&1100)));
}

#[test]
fn figures_that_are_kept_up_to_date_equal_those_counted_afresh() {
    let mut game = campaign(json!({"tracks": {"gold": {"start": 10}, "plot": {"secret": true}}}));
    let mut kept = None;
    for step in 1..=300 {
        let seat = ["ann", "bo"][step % 2];
        let seq = match step % 3 {
            0 => roll(&mut game, seat, "2d6", &[1 + step as i64 % 6, 4]),
            1 => play(&mut game, seat, json!({"type": "adjust", "track": "gold", "by": step})),
            _ => play(&mut game, seat, json!({"type": "adjust", "track": "plot", "by": 1})),
        };
        if step % 70 == 0 {
            strike(&mut game, seq - 2);
        }
        let updated = StatsProjection::updated(kept, game.campaign(), &Reader::Observer, game.history()).unwrap();
        assert_eq!(json!(updated.stats(game.campaign())), json!(stats(&game, &Reader::Observer)), "at {step}");
        kept = Some(updated);
    }
}
