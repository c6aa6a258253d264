/// allow: move, halt, hide, split, merge, courier, seal, roll, done

fn on_phase(phase) {
    for seat in players() {
        let armies = pieces_of(seat).filter(|it| it.dummy != true);
        let garrisons = armies.filter(|it| area(it.at).terrain == "town");
        adjust(seat, "gold", 2 + 3 * garrisons.len(), "income");
        let upkeep = armies.reduce(|men, it| men + it.count, 0) / 1000;
        let paid = min(upkeep, track(seat, "gold"));
        adjust(seat, "gold", -paid, "upkeep");
        for army in armies {
            let loss = if area(army.at).terrain == "marsh" { 5 } else { 0 };
            if paid < upkeep { loss += 10; }
            if loss > 0 { change(army, #{ count: army.count - army.count * loss / 100 }); }
        }
    }
}
