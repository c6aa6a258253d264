//! Every route, tried by every kind of caller, on a private campaign and a public one.

mod api;
mod console;
mod stage;

use stage::Who;

/// Who a route is for, by the table of roles in `docs/dashboards/api.md`.
#[derive(Debug, Clone, Copy, PartialEq)]
enum For {
    /// It does not look at a token.
    All,
    /// No token is needed, and a wrong one is refused.
    Visitors,
    /// As for visitors, but a campaign's token is refused.
    Followers,
    /// Any valid token, of any campaign.
    TokenHolders,
    /// The campaign's own tokens, or anyone if it is public.
    Readers,
    Players,
    /// It is about Ann's seat, so it is for her and the moderators.
    Ann,
    Moderators,
    Admin,
}

impl For {
    fn admits(self, who: Who, public: bool) -> bool {
        let moderates = matches!(who, Who::Moderator | Who::Admin);
        match self {
            For::All => true,
            For::Visitors => !who.has_wrong_token(),
            For::Followers => {
                matches!(who, Who::Nobody | Who::Admin | Who::Reader | Who::ReaderOfAll | Who::OtherReader)
            }
            For::TokenHolders => !who.has_wrong_token() && who != Who::Nobody,
            For::Readers => For::Players.admits(who, public) || who.looks_on() || public && !who.has_wrong_token(),
            For::Players => moderates || matches!(who, Who::Ann | Who::Bo),
            For::Ann => moderates || who == Who::Ann,
            For::Moderators => moderates,
            For::Admin => who == Who::Admin,
        }
    }
}

/// A route as its method and path, who it is for, the status that they get, and a body that it accepts.
type Row = (&'static str, For, u16, &'static str);

#[track_caller]
fn assert_same_routes(mut served: Vec<String>, rows: &[Row]) {
    let mut listed: Vec<&str> = rows.iter().map(|row| row.0).collect();
    served.retain(|route| listed.iter().position(|it| it == route).map(|at| listed.remove(at)).is_none());
    assert!(served.is_empty() && listed.is_empty(), "routes with no row: {served:?}; rows with no route: {listed:?}");
}
