//! Who a browser is. It keeps each token in an HttpOnly cookie of its own, so it can be in many campaigns and seats,
//! and a revoked token stops working at once.

use std::future::{Ready, ready};

use actix_web::cookie::time::Duration;
use actix_web::cookie::{Cookie, SameSite};
use actix_web::dev::Payload;
use actix_web::http::header;
use actix_web::web::Data;
use actix_web::{FromRequest, HttpRequest};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use futures_util::future::LocalBoxFuture;
use ledger_engine::campaign::History;
use ledger_store::Caller;

use super::form::Fields;
use crate::app::{Access, Admin, App};
use crate::invitations::sign_in_link;
use crate::prelude::*;
use crate::web::{Problem, app_of, peer, state_of};

const COOKIE_PREFIX: &str = "ledger_";
/// A campaign by mail can last a year, and browsers keep no cookie longer than this.
const MEMBER_STAYS: Duration = Duration::days(400);
const ADMIN_STAYS: Duration = Duration::days(30);

/// One valid token in a browser.
#[derive(Clone)]
pub struct Credential {
    pub caller: Caller,
    /// What its forms carry. Another site cannot read it, and so cannot forge one.
    pub form_key: Digest,
}

#[derive(Clone)]
pub struct Browser {
    pub app: Data<App>,
    pub credentials: Vec<Credential>,
    /// The service's address as this browser reaches it, such as `https://ledger.example.org`.
    pub base: String,
    /// The key of the credential that this request acts with, once that is known.
    pub acting: Option<Digest>,
}

/// A browser on a page of one campaign.
#[derive(Clone)]
pub struct PageContext {
    pub browser: Browser,
    pub access: Access,
    /// The `?as=` that links must keep.
    viewpoint: Option<String>,
}

impl Browser {
    fn of(request: &HttpRequest) -> Result<Browser, Problem> {
        let app = app_of(request).clone();
        // Other programs on this host set cookies too, and one that cannot be read must not hide ours.
        let lines = request.headers().get_all(header::COOKIE).map(|line| String::from_utf8_lossy(line.as_bytes()));
        let credential = |cookie: &str| {
            let (_, value) = cookie.trim().strip_prefix(COOKIE_PREFIX)?.split_once('=')?;
            let token = String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(value).ok()?).ok()?;
            Some(Credential { caller: app.ledger.authenticate(&token)?, form_key: Digest::of(format!("form {token}")) })
        };
        let credentials: Vec<Credential> =
            lines.flat_map(|line| line.split(';').filter_map(credential).collect::<Vec<_>>()).collect();
        state_of(request)
            .admit(&credentials.first().map_or_else(|| peer(request), |first| first.form_key.to_string()))?;
        let connection = request.connection_info();
        Ok(Browser { base: format!("{}://{}", connection.scheme(), connection.host()), app, credentials, acting: None })
    }

    pub fn admin(&self) -> Option<&Credential> {
        self.credentials.iter().find(|credential| matches!(credential.caller, Caller::Admin))
    }

    /// This browser, acting with the admin's credential.
    pub fn into_admin(self) -> Result<(Browser, Admin), Problem> {
        let refusal = || Problem::unauthorized("only the admin may do this; sign in with the admin token");
        let Credential { caller, form_key } = self.admin().ok_or_else(refusal)?.clone();
        Ok((Browser { acting: Some(form_key), ..self }, Admin::of(Some(&caller), None)?))
    }

    /// What the forms of the page that is being made carry.
    pub fn form_key(&self) -> Digest {
        self.acting.unwrap_or(Digest::ZERO)
    }

    /// The service's address for somebody else, who may not reach it at the one that this browser does.
    pub fn public_base(&self) -> &str {
        self.app.mailer.public_url.as_ref().unwrap_or(&self.base)
    }

    pub fn link_for(&self, token: &str) -> String {
        sign_in_link(self.public_base(), token)
    }

    /// The credentials for a campaign, each with what it may read. The one that reads most is first.
    pub fn credentials_for(&self, campaign: &str) -> Vec<(&Credential, Reader)> {
        let usable = self.credentials.iter().filter_map(|held| Some((held, held.caller.reader(campaign)?)));
        let mut credentials: Vec<_> = usable.collect();
        credentials.sort_by_key(|(credential, reader)| match (reader, &credential.caller) {
            (Reader::Moderator, Caller::Member(_)) => 0,
            (Reader::Moderator, Caller::Admin) => 1,
            (Reader::Seat(_), _) => 2,
            (Reader::Observer, _) | (_, Caller::ReadOnly(_)) => 3,
        });
        credentials
    }

    /// Refuses a form that did not come from a page that was made for this browser. Only the acting credential's key
    /// will do, since anyone can sign a visitor in with a token of their own, whose key they know.
    pub fn check(&self, fields: &Fields) -> Result<(), Problem> {
        let sent = Digest::of(fields.text("form_key"));
        let mut usable =
            self.credentials.iter().filter(|credential| self.acting.is_none_or(|key| key == credential.form_key));
        if usable.any(|credential| Digest::of(credential.form_key.to_string()) == sent) {
            return Ok(());
        }
        Err(Problem::forbidden("stale_form", "this form is out of date, or came from another site; reload the page"))
    }

    /// A new token for the same seat takes the old one's place. Two services on one host share cookies, so the name
    /// depends on the service too.
    pub fn cookie(&self, caller: &Caller, token: &str) -> Cookie<'static> {
        let (holder, stays) = match caller {
            Caller::Admin => (String::new(), ADMIN_STAYS),
            Caller::ReadOnly(grant) => (grant.id.clone(), MEMBER_STAYS),
            Caller::Member(grant) => (format!("{} {:?} {:?}", grant.campaign, grant.role, grant.player), MEMBER_STAYS),
        };
        let name = Digest::of(format!("{} {holder}", self.app.ledger.signer().public_key())).to_string();
        Cookie::build(format!("{COOKIE_PREFIX}{}", &name[..12]), BASE64_URL_SAFE_NO_PAD.encode(token))
            .path("/")
            .http_only(true)
            .same_site(SameSite::Lax)
            .secure(self.base.starts_with("https:"))
            .max_age(stays)
            .finish()
    }
}

impl FromRequest for Browser {
    type Error = Problem;
    type Future = Ready<Result<Self, Problem>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(Browser::of(request))
    }
}

impl FromRequest for PageContext {
    type Error = Problem;
    type Future = LocalBoxFuture<'static, Result<Self, Problem>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let request = request.clone();
        Box::pin(async move {
            let id = request.match_info().get("campaign").unwrap_or_default();
            PageContext::to(Browser::of(&request)?, id, Fields::of_query(&request)?.given("as")).await
        })
    }
}

/// Whether only this computer can reach an address.
pub fn is_local(address: &str) -> bool {
    ["://127.", "://localhost", "://[::1]", "://0.0.0.0"].iter().any(|host| address.contains(host))
}

/// What `?as=` calls a reader.
fn viewpoint_of(reader: &Reader) -> &str {
    match reader {
        Reader::Moderator => Actor::Moderator.as_str(),
        Reader::Seat(seat) => seat,
        Reader::Observer => "observer",
    }
}

/// A page of a campaign as one reader sees it. `page` may have a query.
pub fn address(campaign: &str, page: &str, reader: Option<&Reader>) -> String {
    with_viewpoint(campaign, page, reader.map(viewpoint_of).filter(|name| *name != Actor::Moderator.as_str()))
}

fn with_viewpoint(campaign: &str, page: &str, viewpoint: Option<&str>) -> String {
    let query = viewpoint.and_then(|name| serde_urlencoded::to_string([("as", name)]).ok());
    let joint = if page.contains('?') { '&' } else { '?' };
    format!("/c/{campaign}{page}{}", query.map(|query| format!("{joint}{query}")).unwrap_or_default())
}

impl PageContext {
    /// `wanted` chooses among the browser's credentials, or narrows a moderator's. Anyone else gets their own view, so
    /// that players can send each other the address of a page.
    async fn to(browser: Browser, id: &str, wanted: Option<&str>) -> Result<PageContext, Problem> {
        let mut credentials = browser.credentials_for(id);
        // With no moderator, a host who also plays is a player first.
        if credentials.len() > 1 && browser.app.ledger.campaign(id).await.is_ok_and(|it| !it.head().has_moderator()) {
            credentials.sort_by_key(|(_, reader)| reader.seat().is_none());
        }
        let chosen =
            credentials.iter().find(|(_, reader)| wanted == Some(viewpoint_of(reader))).or(credentials.first());
        if chosen.is_none() && browser.app.ledger.is_public(id) != Some(true) {
            return Err(Problem::unauthorized("to see this campaign, open the link in your invitation"));
        }
        let (caller, form_key) = chosen.map(|(credential, _)| (credential.caller.clone(), credential.form_key)).unzip();
        let mut access = browser.app.access(caller, id).await?;
        if let Some(wanted) =
            wanted.filter(|name| access.reader == Reader::Moderator && *name != Actor::Moderator.as_str())
        {
            access.look_as(wanted)?;
        }
        let viewpoint = wanted.filter(|wanted| *wanted == viewpoint_of(&access.reader)).map(str::to_owned);
        let form_key = form_key.unwrap_or(Digest::ZERO);
        Ok(PageContext { access, viewpoint, browser: Browser { acting: Some(form_key), ..browser } })
    }

    pub fn campaign(&self) -> &Campaign {
        &self.access.campaign
    }

    pub fn app(&self) -> &App {
        &self.browser.app
    }

    pub fn history(&self) -> &dyn History {
        self.access.handle.history()
    }

    pub fn reader(&self) -> &Reader {
        &self.access.reader
    }

    pub fn link(&self, page: &str) -> String {
        with_viewpoint(self.access.id(), page, self.viewpoint.as_deref())
    }

    pub fn seat(&self) -> Option<&SeatId> {
        self.reader().seat()
    }

    /// Whether the page is the moderator's own, and not their look through another's eyes.
    pub fn moderates(&self) -> bool {
        self.access.reader == Reader::Moderator
    }

    pub fn may_write(&self) -> bool {
        self.access.reader != Reader::Observer
    }

    /// What a use case needs, once a form is known to have come from this browser's own page.
    pub fn checked(&self, fields: &Fields) -> Result<(&App, &Access), Problem> {
        self.browser.check(fields).map(|()| (self.app(), &self.access))
    }

    pub fn name_of(&self, actor: &str) -> String {
        match actor {
            _ if Actor::from(actor).moderates() => format!("The {actor}"),
            seat => self.campaign().names().seat(seat).into(),
        }
    }
}
