/// Each turn, pieces in one kind of terrain lose a share of their count.
/// hook: on_phase
fn attrition(phase) {
    let in_phase = "income"; // As this phase begins
    let terrain = "marsh"; // In the terrain
    let loss = 5; // Per cent lost, rounded down
    if phase != in_phase { return; }
    for piece in pieces() {
        let lost = piece.count * loss / 100;
        if lost > 0 && area(piece.at).terrain == terrain { change(piece, #{ count: piece.count - lost }); }
    }
}
