//! Expected ratings follow from Weng and Lin's Algorithm 1. Between two newcomers, c = √(2·500² + 2·250²) = 790.6, and
//! each rival who is beaten adds 500²/c · ½ = 158.1.

use super::*;

/// A player is `handle`, `handle/side`, or `-seat` for one with no handle.
fn game(day: u32, players: &[&str], winners: &[&str]) -> Arc<Listing> {
    let player = |text: &&str| {
        let (id, side) = text.split_once('/').map_or((*text, None), |(id, side)| (id, Some(side.into())));
        let handle = (!id.starts_with('-')).then(|| id.to_owned().into());
        ListedPlayer { id: id.into(), name: id.into(), side, handle }
    };
    Arc::new(Listing {
        id: format!("game-{}", 99 - day).into(),
        name: String::new(),
        ruleset: "open-table".into(),
        status: Status::Ended,
        created_at: String::new(),
        ended_at: Some(format!("2027-01-{day:02}T00:00:00.000Z")),
        players: players.iter().map(player).collect(),
        winners: winners.iter().map(|seat| (*seat).into()).collect(),
    })
}

/// Each row as `handle played won drawn rating`.
fn table(games: &[Arc<Listing>]) -> Vec<String> {
    standings(games)
        .iter()
        .map(|it| format!("{} {} {} {} {}", it.handle, it.played, it.won, it.drawn, it.rating))
        .collect()
}

#[test]
fn a_winner_gains_from_each_rival() {
    assert_eq!(table(&[game(1, &["ann", "bo"], &["bo"])]), ["bo 1 1 0 1658", "ann 1 0 0 1342"]);
    assert_eq!(table(&[game(1, &["cy", "bo", "ann"], &["bo"])]), ["bo 1 1 0 1816", "ann 1 0 0 1342", "cy 1 0 0 1342"]);
    // The variance is multiplied by 1 − (500/c) · 500²/c² · ¼ = 0.9368.
    assert_eq!(standings(&[game(1, &["ann", "bo"], &["bo"])])[0].uncertainty, 484);
}

#[test]
fn games_count_in_the_order_in_which_they_ended_and_one_spelling_stands() {
    // In the second, c = 770.3 and the favourite's chance is 0.601, so the upset moves each by 484²/c · 0.601 = 183.
    let games = [game(2, &["ANN", "bo"], &["ANN"]), game(1, &["Ann", "bo"], &["bo"])];
    assert_eq!(table(&games), ["Ann 2 1 0 1525", "bo 2 1 0 1475"]);
}

#[test]
fn a_draw_is_rated_and_a_game_that_nobody_won_is_not() {
    let after = |winners| table(&[game(1, &["ann", "bo"], &["bo"]), game(2, &["ann", "bo"], winners)]);
    assert_eq!(after(&[]), ["bo 2 1 1 1658", "ann 2 0 1 1342"]);
    // The favourite gives up 484²/770.3 · 0.101 = 31.
    assert_eq!(after(&["ann", "bo"]), ["bo 2 1 1 1627", "ann 2 0 1 1373"]);
}

#[test]
fn a_side_wins_together_and_its_size_is_no_advantage() {
    // c = √(3·500² + 2·250²) = 935.4, and the sides are even, so each player moves by 500²/c · ½ = 134.
    let teams = game(1, &["ann/north", "cy/north", "bo"], &["ann", "cy"]);
    assert_eq!(table(&[teams]), ["ann 1 1 0 1634", "cy 1 1 0 1634", "bo 1 0 0 1366"]);
    assert_eq!(table(&[game(1, &["ann/all", "cy/all"], &["ann", "cy"])]), ["ann 1 1 0 1500", "cy 1 1 0 1500"]);
}

#[test]
fn no_rating_is_won_from_a_seat_with_no_handle_or_from_a_game_in_progress() {
    let running = Listing { status: Status::Active, ..Listing::clone(&game(2, &["ann", "bo"], &[])) };
    assert_eq!(table(&[game(1, &["ann", "-bot"], &["ann"]), running.into()]), ["ann 1 1 0 1500"]);
}

#[test]
fn the_largest_game_counts_as_one_against_six_and_fixes_no_rating() {
    let names = (0..64).map(|number| format!("p{number}")).collect_vec();
    let winner = standings(&[game(1, &names.iter().map(String::as_str).collect_vec(), &["p7"])]).remove(0);
    assert_eq!((winner.handle.as_str(), winner.rating, winner.uncertainty), ("p7", 1500 + 949, 354));
}
