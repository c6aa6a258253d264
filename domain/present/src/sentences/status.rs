//! Where the game stands, in a sentence or two.

use ledger_engine::campaign::Status;
use ledger_engine::prelude::*;

use super::record::away;

/// The turn, the phase and who is awaited. All of it is public.
pub fn summary(campaign: &Campaign, reader: &Reader) -> String {
    let (table, names) = (&campaign.unfiltered_game().table, campaign.names());
    let is_reader = |seat: &&SeatId| matches!(reader, Reader::Seat(own) if own == *seat);
    let others = table.awaiting.iter().filter(|seat| !is_reader(seat)).map(|seat| names.seat(seat));
    let awaited: Vec<&str> = table.awaiting.iter().find(is_reader).map(|_| "you").into_iter().chain(others).collect();
    let when = match (&table.phase, table.turn) {
        (Some(phase), 0) => format!("Phase: {}. ", words(phase)),
        (Some(phase), turn) => format!("Turn {turn}, {}. ", words(phase)),
        (None, _) => String::new(),
    };
    let away: String = campaign.absences().map(|(seat, absence)| format!(" {}", away(&names, seat, absence))).collect();
    let duties = principals(campaign, reader)
        .into_iter()
        .map(|seat| format!(" Start each order for {} with `as {seat}`.", names.seat(seat)));
    let away = away + &*duties.collect::<String>();
    match (&table.winners, campaign.status()) {
        (Some(winners), _) => names.ending(winners),
        (_, Status::Paused) => format!("{when}Play is paused.{away}"),
        _ if awaited.is_empty() => format!("{when}No player is awaited.{away}"),
        _ => format!("{when}The game waits for {}.{away}", Names::join(awaited)),
    }
}

/// The players whose deputy the reader is.
pub(crate) fn principals<'c>(campaign: &'c Campaign, reader: &Reader) -> Vec<&'c SeatId> {
    match reader {
        Reader::Observer => Vec::new(),
        _ => campaign.principals_of(&Actor::or_moderator(reader.seat())),
    }
}
