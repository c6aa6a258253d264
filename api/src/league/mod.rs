//! Standings across campaigns. They are worked out from the store's listings each time, so they follow every ruling.

mod rating;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::HashMap;

use itertools::Itertools;
use ledger_engine::campaign::Status;
use ledger_engine::decide::PlayerHandle;
use ledger_store::{ListedPlayer, Listing};

use crate::prelude::*;
pub use rating::FIRST_RATING;
use rating::{Rating, Team};

/// One person's results.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = LeagueStanding)]
pub struct Standing {
    /// As it was spelled in their first game.
    #[schema(value_type = String, examples("Ann"))]
    pub handle: PlayerHandle,
    pub played: u32,
    /// Alone or with others.
    pub won: u32,
    /// Games that everybody won, or nobody.
    pub drawn: u32,
    /// Everyone starts at 1500.
    pub rating: i32,
    /// The rating's standard deviation. It starts at 500, and falls with each rated game.
    pub uncertainty: i32,
    /// Oldest first.
    #[serde(skip)]
    pub games: Vec<Played>,
}

/// One person's part in a finished campaign.
#[derive(Debug)]
pub struct Played {
    pub campaign: Arc<Listing>,
    pub outcome: Outcome,
    /// Just after it.
    pub rating: i32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Won,
    Drawn,
    Lost,
}

impl Outcome {
    fn of(campaign: &Listing, player: &ListedPlayer) -> Outcome {
        let has_won = |player: &ListedPlayer| campaign.winners.contains(&player.id);
        let is_shared = campaign.players.iter().all(has_won) && !campaign.players.iter().map(side_of).all_equal();
        match has_won(player) {
            _ if campaign.winners.is_empty() || is_shared => Outcome::Drawn,
            true => Outcome::Won,
            false => Outcome::Lost,
        }
    }
}

fn side_of(player: &ListedPlayer) -> &str {
    player.side.as_deref().unwrap_or(&player.id)
}

/// The standings over those of these campaigns that have ended, with the highest rating first.
pub fn standings(campaigns: &[Arc<Listing>]) -> Vec<Standing> {
    let mut ended = campaigns.iter().filter(|campaign| campaign.status == Status::Ended).collect_vec();
    ended.sort_unstable_by_key(|campaign| (&campaign.ended_at, &campaign.id));
    let (mut places, mut standings, mut ratings) = (HashMap::new(), Vec::new(), Vec::new());
    for campaign in ended {
        let mut teams: Vec<((&str, Outcome), Vec<usize>)> = Vec::new();
        for (player, handle) in campaign.players.iter().filter_map(|player| Some((player, player.handle.as_ref()?))) {
            let place = *places.entry(handle.key()).or_insert_with(|| {
                standings.push(Standing::new(handle));
                ratings.push(Rating::default());
                standings.len() - 1
            });
            let team = (side_of(player), Outcome::of(campaign, player));
            match teams.iter_mut().find(|(known, _)| *known == team) {
                Some((_, members)) => members.push(place),
                None => teams.push((team, vec![place])),
            }
        }
        // A game that nobody won may have been abandoned, and says nothing of anyone's skill.
        if !campaign.winners.is_empty() {
            let rated =
                teams.iter().map(|((_, outcome), members)| Team { members, has_lost: *outcome == Outcome::Lost });
            rating::update(&mut ratings, &rated.collect_vec());
        }
        for ((_, outcome), members) in teams {
            members.into_iter().for_each(|place| standings[place].count(campaign, outcome, ratings[place]));
        }
    }
    standings.sort_unstable_by(|one, other| one.rank().cmp(&other.rank()));
    standings
}

impl Standing {
    fn new(handle: &PlayerHandle) -> Standing {
        Standing { handle: handle.clone(), played: 0, won: 0, drawn: 0, rating: 0, uncertainty: 0, games: Vec::new() }
    }

    fn count(&mut self, campaign: &Arc<Listing>, outcome: Outcome, rating: Rating) {
        self.played += 1;
        self.won += u32::from(outcome == Outcome::Won);
        self.drawn += u32::from(outcome == Outcome::Drawn);
        (self.rating, self.uncertainty) = (rating.value(), rating.uncertainty());
        self.games.push(Played { campaign: campaign.clone(), outcome, rating: self.rating });
    }

    fn rank(&self) -> impl Ord {
        (Reverse((self.rating, self.won)), self.handle.key())
    }
}
