//! The web console, at `/`: pages for people, made from the same filtered views as the API.
//!
//! A form that changes something answers 201, and one that only checks answers 200. Either way the answer is a page
//! with one `#answer`, which `console.js` puts under the form, so that a refusal loses nothing that was typed.

mod assets;
mod board;
mod campaign;
mod charts;
mod chooser;
mod create;
mod desk;
mod disputes;
mod draft;
mod embed;
mod entry;
mod form;
mod frame;
mod home;
mod hosting;
mod house_rules;
mod league;
mod mailbox;
mod mistyped;
mod play;
mod prelude;
mod preview;
mod proposal;
mod read_tokens;
mod remedy;
mod retire;
mod session;
mod set_up;
mod share;
mod shown_once;
mod solo;
mod timeline;
mod umpire;
mod widgets;

use actix_web::Route;
use actix_web::middleware::from_fn;
use actix_web::web::{self, ServiceConfig, get, post};

use crate::images::MAX_FILE_BYTES;
use crate::web::{COMMAND_BYTES, DOCUMENT_BYTES, IMPORT_BYTES, Policy};

/// A form writes one byte of text as up to three.
const FORM: Policy = Policy { writes: true, body_bytes: 4 * COMMAND_BYTES, ..Policy::OPEN };
const NEW: Policy = Policy { body_bytes: DOCUMENT_BYTES + COMMAND_BYTES, ..FORM };
const UPLOAD: Policy = Policy { body_bytes: MAX_FILE_BYTES + COMMAND_BYTES, ..FORM };
const IMPORT: Policy = Policy { body_bytes: IMPORT_BYTES, ..FORM };

pub fn configure(config: &mut ServiceConfig) {
    let site: [(&str, Vec<Route>); _] = [
        ("/", vec![get().to(home::page)]),
        ("/join", vec![get().to(home::join_page), FORM.govern(post().to(home::join))]),
        ("/leave", vec![FORM.govern(post().to(home::leave))]),
        ("/new", vec![get().to(create::page), NEW.govern(post().to(create::create))]),
        ("/solo", vec![FORM.govern(post().to(solo::begin))]),
        ("/import", vec![get().to(hosting::import_page), IMPORT.govern(post().to(hosting::import))]),
        ("/mail", vec![get().to(desk::mail::stray)]),
        ("/mailbox", vec![get().to(mailbox::page), FORM.govern(post().to(mailbox::submit))]),
        ("/retire/{campaign}", vec![get().to(retire::page), FORM.govern(post().to(retire::submit))]),
        ("/league", vec![get().to(league::table::page)]),
        ("/league/{handle}", vec![get().to(league::person::page)]),
        ("/tokens", vec![get().to(read_tokens::page), FORM.govern(post().to(read_tokens::submit))]),
        ("/backup", vec![get().to(hosting::backup)]),
        ("/notices", vec![FORM.govern(post().to(hosting::dismiss_notices))]),
        ("/verify", vec![get().to(assets::verifier)]),
        ("/console.css", vec![get().to(assets::stylesheet)]),
        ("/scripts/{script}", vec![get().to(assets::script)]),
        ("/icon.svg", vec![get().to(assets::icon)]),
    ];
    for (path, routes) in site {
        let resource = routes.into_iter().fold(web::resource(path), |resource, route| resource.route(route));
        config.service(resource.default_service(web::to(mistyped::wrong_method)).wrap(from_fn(frame::finish)));
    }
    let campaign = web::scope("/c/{campaign}")
        .route("", get().to(campaign::page))
        .route("/live", Policy { viewpoint: true, ..Policy::OPEN }.govern(get().to(campaign::live)))
        .route("/map.svg", get().to(board::map))
        .route("/board", get().to(draft::get))
        .route("/board", FORM.govern(post().to(draft::post)))
        .route("/export", get().to(campaign::export))
        .route("/export.zip", get().to(campaign::archive))
        .route("/images/{image}", get().to(board::image))
        .route("/chronicle", get().to(share::chronicle))
        .route("/share", get().to(share::page))
        .route("/share/frame", FORM.govern(post().to(share::make_frame)))
        .route("/share/handle", FORM.govern(post().to(share::change_handle)))
        .route("/help", get().to(play::help))
        .route("/rules", get().to(house_rules::page))
        .route("/rules", FORM.govern(post().to(house_rules::submit)))
        .route("/charts", get().to(charts::page))
        .route("/entries/{seq}", get().to(entry::page))
        .route("/entries/{seq}/pictures/{number}", get().to(entry::picture))
        .route("/disputes", get().to(disputes::list))
        .route("/disputes/{dispute}", get().to(disputes::case))
        .route("/proposals/{proposal}", get().to(proposal::page))
        .route("/orders", FORM.govern(post().to(play::orders)))
        .route("/command", FORM.govern(post().to(play::command)))
        .route("/remedy", FORM.govern(post().to(remedy::submit)))
        .configure(desk::routes)
        .configure(set_up::routes)
        .configure(umpire::routes)
        .default_service(web::to(frame::no_page));
    config.service(campaign.wrap(from_fn(frame::finish)));
    config.configure(embed::routes);
    config.configure(mistyped::routes);
}
