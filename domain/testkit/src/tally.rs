//! Figures over many finished games: who won, how the games ended, and how long they took.

use std::collections::BTreeMap;

use ledger_engine::prelude::*;
use ledger_engine::table::TableEventKind;

/// A game that is over by this turn has hardly been played.
const EARLY_TURN: u64 = 2;

/// What is kept of one finished game.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Played {
    /// Each seat, with its faction if the game has factions.
    pub seats: Vec<(SeatId, Option<String>)>,
    pub winners: Vec<SeatId>,
    pub ending: Option<String>,
    pub turns: u64,
    /// How often play passed to someone who was not awaited. Seats that are awaited together make one wait.
    pub waits: u64,
    pub entries: u64,
}

impl Played {
    pub fn of(campaign: &Campaign, entries: &[Entry]) -> Played {
        let (game, rules) = (campaign.unfiltered_game(), &campaign.setup().rulebook.rules);
        let (mut awaited, mut waits) = (Vec::new(), 0);
        for entry in entries.iter().filter(|entry| campaign.voided_by(entry.seq).is_none()) {
            if let Some(TableEvent::Awaited { players }) =
                entry.events_of(&[TableEventKind::Awaited]).unwrap_or_default().pop()
            {
                waits += u64::from(players.iter().any(|seat| !awaited.contains(seat)));
                awaited = players;
            }
        }
        Played {
            seats: game.table.seats.iter().map(|seat| (seat.clone(), rules.faction(game, seat))).collect(),
            winners: game.table.winners.clone().unwrap_or_default(),
            ending: rules.ending(game),
            turns: game.table.turn.into(),
            waits,
            entries: campaign.seq(),
        }
    }
}

/// One seat's or faction's results.
#[derive(Default)]
struct Record {
    /// Won alone.
    wins: u32,
    /// With each shared win divided among its winners.
    won: f64,
    /// What it would have won if all seats were equal.
    fair: f64,
}

impl Record {
    fn add(&mut self, game: &Played, seat: &SeatId) {
        self.fair += 1.0 / game.seats.len() as f64;
        if game.winners.contains(seat) {
            self.wins += u32::from(game.winners.len() == 1);
            self.won += 1.0 / game.winners.len() as f64;
        }
    }

    fn share(&self) -> String {
        format!("{:.2}", self.won / self.fair)
    }
}

/// The figures for each number of players.
pub fn tally(played: &[Played]) -> String {
    let mut by_size: BTreeMap<usize, Vec<&Played>> = BTreeMap::new();
    played.iter().for_each(|game| by_size.entry(game.seats.len()).or_default().push(game));
    let sections = by_size.iter().map(|(players, games)| {
        let lines = lines(games).into_iter().filter(|(_, figures)| !figures.is_empty());
        let lines: Vec<String> = lines.map(|(name, figures)| format!("  {name:<9}{figures}\n")).collect();
        format!("\n{players} players, {} played\n{}", games.len(), lines.concat())
    });
    sections.collect::<Vec<_>>().concat()
}

fn lines(games: &[&Played]) -> [(&'static str, String); 7] {
    let mut seats: Vec<(&SeatId, Record)> = games[0].seats.iter().map(|(seat, _)| (seat, Record::default())).collect();
    let (mut factions, mut endings) = (BTreeMap::<&String, Record>::new(), BTreeMap::<&String, u32>::new());
    for game in games {
        for ((seat, faction), (_, record)) in game.seats.iter().zip(&mut seats) {
            record.add(game, seat);
            faction.iter().for_each(|faction| factions.entry(faction).or_default().add(game, seat));
        }
        game.ending.iter().for_each(|ending| *endings.entry(ending).or_default() += 1);
    }
    let count = |test: fn(&Played) -> bool| games.iter().filter(|game| test(game)).count();
    let (drawn, early) = (count(|game| game.winners.len() != 1), count(|game| game.turns <= EARLY_TURN));
    let wins = list(seats.iter().map(|(seat, record)| format!("{seat} {}", record.wins)));
    [
        ("Wins", format!("{wins}; drawn or shared {drawn}")),
        ("Share", list(seats.iter().map(|(seat, record)| format!("{seat} {}", record.share())))),
        ("Factions", list(factions.iter().map(|(name, it)| format!("{name} {} (share {})", it.wins, it.share())))),
        ("Ended by", list(endings.iter().map(|(ending, games)| format!("{ending} {games}")))),
        ("Turns", format!("{}; over by turn {EARLY_TURN}: {early}", spread(games, |game| game.turns))),
        ("Waits", spread(games, |game| game.waits)),
        ("Entries", spread(games, |game| game.entries)),
    ]
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn spread(games: &[&Played], figure: fn(&Played) -> u64) -> String {
    let mut values: Vec<u64> = games.iter().map(|game| figure(game)).collect();
    values.sort_unstable();
    format!("{} to {}, median {}", values[0], values[values.len() - 1], values[values.len() / 2])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn game(winners: &[&str], ending: &str, turns: u64) -> Played {
        let seats = [("red", "human"), ("blue", "dwarf"), ("green", "human")];
        Played {
            seats: seats.map(|(seat, race)| (seat.into(), Some(race.into()))).into(),
            winners: winners.iter().map(|seat| (*seat).into()).collect(),
            ending: Some(ending.into()),
            turns,
            waits: 3 * turns,
            entries: 10 * turns,
        }
    }

    /// Of three games, a fair share is one for a seat, and so two for the humans.
    #[test]
    fn a_share_is_the_wins_over_what_equal_seats_would_win() {
        let games =
            [game(&["red"], "conquest", 2), game(&["red"], "conquest", 9), game(&["blue", "green"], "time", 30)];
        let expected = "
3 players, 3 played
  Wins     red 2, blue 0, green 0; drawn or shared 1
  Share    red 2.00, blue 0.50, green 0.50
  Factions dwarf 0 (share 0.50), human 2 (share 1.25)
  Ended by conquest 2, time 1
  Turns    2 to 30, median 9; over by turn 2: 1
  Waits    6 to 90, median 27
  Entries  20 to 300, median 90
";
        assert_eq!(tally(&games), expected);
    }
}
