/// Each turn, a piece with no way past the enemy to a place that its side holds is marked, and loses a share of its count.
/// hook: on_phase
fn supply(phase) {
    let in_phase = "income"; // As this phase begins
    let steps = 4; // The longest way, in steps
    let loss = 10; // Per cent lost, rounded down
    if phase != in_phase { return; }
    let all = pieces();
    for seat in players() {
        let depots = [];
        let enemies = [];
        for other in players() { if side_of(other) == side_of(seat) { depots += areas_of(other); } }
        for piece in all { if piece.owner != () && side_of(piece.owner) != side_of(seat) { enemies.push(piece.at); } }
        let net = #{};
        for id in reach(depots, steps, enemies) { net[id] = true; }
        for piece in pieces_of(seat) {
            if piece.at !in net {
                change(piece, #{ unsupplied: true, count: piece.count - piece.count * loss / 100 });
            } else if piece.unsupplied == true {
                change(piece, #{ unsupplied: () });
            }
        }
    }
}
