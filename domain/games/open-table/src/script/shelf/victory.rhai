/// From the second turn on, every player scores for each place that they hold. Whoever leads at the goal wins.
/// hook: on_phase
fn victory(phase) {
    let in_phase = "income"; // As this phase begins
    let track = "vp"; // On the track
    let rate = 1; // For each place
    let goal = 30; // The goal
    if phase != in_phase || turn() == 1 { return; }
    let best = 0;
    for seat in players() {
        adjust(seat, track, rate * areas_of(seat).len(), "places held");
        best = max(best, track(seat, track));
    }
    if best >= goal { end_game(players().filter(|seat| track(seat, track) == best)); }
}
