//! Ratings by Weng and Lin's method, also known as OpenSkill, which takes games of several players and of teams.

use itertools::Itertools;
use skillratings::MultiTeamOutcome;
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team};

pub const FIRST_RATING: i32 = 1500;
/// The method's usual values are 25/3 and 25/6. These are 60 times as much, as chess players expect.
const FIRST_UNCERTAINTY: f64 = 500.0;
/// One game at most halves a rating's variance. Without this floor, a large one would fix the rating for good.
const CONFIG: WengLinConfig = WengLinConfig { beta: 250.0, uncertainty_tolerance: 0.5 };
/// A game counts as one against each rival, but as no more than this many.
const MOST_RIVALS: f64 = 6.0;

/// It is kept as the distance from the first rating. A team's is the sum of its members', so that makes a side of three
/// newcomers no stronger than a side of one: they share one army.
#[derive(Debug, Clone, Copy)]
pub struct Rating(WengLinRating);

impl Default for Rating {
    fn default() -> Rating {
        Rating(WengLinRating { rating: 0.0, uncertainty: FIRST_UNCERTAINTY })
    }
}

impl Rating {
    pub fn value(self) -> i32 {
        FIRST_RATING + self.0.rating.round() as i32
    }

    pub fn uncertainty(self) -> i32 {
        self.0.uncertainty.round() as i32
    }
}

pub struct Team<'a> {
    /// Their places among the ratings.
    pub members: &'a [usize],
    pub has_lost: bool,
}

/// Takes in one game.
pub fn update(ratings: &mut [Rating], teams: &[Team]) {
    if teams.len() < 2 {
        return;
    }
    let of_team = |team: &Team| team.members.iter().map(|place| ratings[*place].0).collect_vec();
    let before = teams.iter().map(of_team).collect_vec();
    let ranked = before.iter().zip(teams).map(|(it, team)| (&it[..], MultiTeamOutcome::new(team.has_lost.into())));
    let after = weng_lin_multi_team(&ranked.collect_vec(), &CONFIG);
    let weight = (MOST_RIVALS / (teams.len() - 1) as f64).min(1.0);
    for (place, new) in teams.iter().flat_map(|team| team.members).zip(after.into_iter().flatten()) {
        let old = ratings[*place].0.rating;
        ratings[*place] = Rating(WengLinRating { rating: old + weight * (new.rating - old), ..new });
    }
}
