/// Each turn, every player pays for their pieces, as far as they can. The unpaid lose a share of their count.
/// hook: on_phase
fn upkeep(phase) {
    let in_phase = "income"; // As this phase begins
    let track = "gold"; // From the track
    let rate = 1; // For each piece
    let desertion = 10; // Per cent lost if unpaid
    if phase != in_phase { return; }
    for seat in players() {
        let purse = max(track(seat, track), 0);
        let paid = 0;
        for piece in pieces_of(seat) {
            let lost = (piece.count * desertion + 99) / 100;
            if paid + rate <= purse { paid += rate; } else if lost > 0 { change(piece, #{ count: piece.count - lost }); }
        }
        adjust(seat, track, -paid, "upkeep");
    }
}
