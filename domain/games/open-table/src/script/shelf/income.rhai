/// Each turn, every player earns so much for each place that they hold.
/// hook: on_phase
fn income(phase) {
    let in_phase = "income"; // As this phase begins
    let track = "gold"; // On the track
    let rate = 1; // For each place
    if phase != in_phase { return; }
    for seat in players() { adjust(seat, track, rate * areas_of(seat).len(), "income"); }
}
