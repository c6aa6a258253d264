//! Which campaigns are in a caller's list, feed and standings.

use std::ops::RangeInclusive;

use ledger_engine::campaign::Status;
use ledger_engine::decide::PlayerHandle;
use ledger_engine::text::{fold, no_such};
use ledger_store::{Caller, CampaignInfo, Listing};

use crate::prelude::*;

/// A caller's own and the public ones. A read-only token has only its own, so that it can stand for one league.
pub fn is_listed_for(caller: Option<&Caller>, campaign: &str, is_public: bool) -> bool {
    let is_own = caller.is_some_and(|caller| caller.reader(campaign).is_some());
    is_own || is_public && !matches!(caller, Some(Caller::ReadOnly(_)))
}

/// What is left out narrows nothing.
#[derive(Default)]
pub struct Selection {
    pub status: Option<Status>,
    pub ruleset: Option<&'static str>,
    pub handle: Option<PlayerHandle>,
    pub ended: Option<RangeInclusive<DateTime<Utc>>>,
}

impl Selection {
    /// A ruleset goes by its id or its name. A blank is as if it were left out.
    pub fn of(ruleset: Option<&str>, handle: Option<&str>) -> Verdict<Selection> {
        let invalid = |name: &str, detail: String| Rejection::malformed("invalid_parameter", detail).at(name);
        let find = |typed: &str| {
            let mut books = CATALOGUE.iter().map(|book| &book.about);
            let found = books.find(|about| [&about.id, &about.name].iter().any(|name| fold(name) == fold(typed)));
            let ids = CATALOGUE.iter().map(|book| &book.about.id);
            found.map(|about| about.id.as_str()).ok_or_else(|| invalid("ruleset", no_such("ruleset", typed, ids)))
        };
        let ruleset = ruleset.filter(|typed| !typed.trim().is_empty()).map(find).transpose()?;
        let handle =
            PlayerHandle::read(handle.unwrap_or_default()).map_err(|it| invalid("handle", it.detail.clone()))?;
        Ok(Selection { ruleset, handle, ..Selection::default() })
    }

    pub fn wants(&self, campaign: CampaignInfo) -> bool {
        let Selection { status, ruleset, handle, ended } = self;
        let has = |test: &dyn Fn(&Listing) -> bool| campaign.listing.is_some_and(test);
        let ended_at = |listing: &Listing| listing.ended_at.as_ref()?.parse::<DateTime<Utc>>().ok();
        status.is_none_or(|status| has(&|it| it.status == status))
            && ruleset.is_none_or(|ruleset| has(&|it| it.ruleset == ruleset))
            && handle.as_ref().is_none_or(|handle| has(&|it| it.player_with(handle).is_some()))
            && ended.as_ref().is_none_or(|times| has(&|it| ended_at(it).is_some_and(|at| times.contains(&at))))
    }
}
