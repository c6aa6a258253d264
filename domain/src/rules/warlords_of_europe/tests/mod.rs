//! The rules, the worked examples and the readings, as moments of play.

mod whole_games;
