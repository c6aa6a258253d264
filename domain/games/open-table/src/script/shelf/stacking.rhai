/// A player may not move or place more than so many of their pieces into one place.
/// hook: before
fn stacking(seat, order) {
    let most = 3; // The most pieces
    if order.type != "move" && order.type != "place" { return; }
    let there = order.to ?? order.at;
    let coming = (order.pieces ?? []).map(|id| piece(id).id);
    let staying = pieces_of(seat).filter(|it| it.at == there && it.id !in coming);
    if staying.len() + max(coming.len(), 1) > most { refuse(`at most ${most} of your pieces may be in ${area(there).name}`); }
}
