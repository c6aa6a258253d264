/// Each turn, a die gives the weather. In a storm, nobody can order a move.
/// hook: on_phase
fn weather(phase) {
    let in_phase = "income"; // As this phase begins
    let rain = 4; // Rain, on a d6 of at least
    let storm = 6; // A storm, on at least
    if phase != in_phase { return; }
    let die = roll("1d6", "the weather");
    let sky = if die >= storm { "stormy" } else if die >= rain { "rainy" } else { "fair" };
    remember("weather", sky);
    tell(`The weather is ${sky}.`);
}

/// hook: before
fn stay_in_storms(seat, order) {
    if order.type == "move" && recall("weather") == "stormy" { refuse("nobody moves in a storm"); }
}
