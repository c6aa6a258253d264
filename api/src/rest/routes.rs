//! Every operation of the API, with how it behaves.

use super::campaigns::{deadline, lifecycle, lists, materials};
use super::endpoint::Endpoint;
use super::people::{contacts, mail, read_tokens, seats, tokens};
use super::play::{commands, disputes, images, reports, state};
use super::record::{entries, feed, figures, spreadsheet, webhooks};
use super::service::{rulesets, site};
use crate::app::Permission::{Administer, Moderate, Organise, Play};
use crate::images::MAX_FILE_BYTES;
use crate::web::{COMMAND_BYTES, DOCUMENT_BYTES, IMPORT_BYTES, Policy};

/// Lists handlers that have a `#[utoipa::path]`, each with its [`Policy`].
macro_rules! endpoints {
    ($($module:ident::$handler:ident: $policy:expr),* $(,)?) => {
        vec![$({
            #[derive(utoipa::OpenApi)]
            #[openapi(paths($module::$handler))]
            struct Described;
            Endpoint::new(<Described as utoipa::OpenApi>::openapi(), $module::$handler, $policy)
        }),*]
    };
}

/// The busiest come first, since they are tried in order.
pub fn all_routes() -> Vec<Endpoint> {
    endpoints![
        commands::send_command: Policy { viewpoint: true, ..Policy::write(Play) },
        entries::list_entries: Policy::VIEW,
        entries::get_entry: Policy::VIEW,
        entries::export: Policy::VIEW,
        state::get_state: Policy::VIEW,
        state::list_actions: Policy::VIEW,
        state::get_scenario: Policy::VIEW,
        state::list_cards: Policy::VIEW,
        entries::stream_entries: Policy { cached: false, ..Policy::VIEW },
        figures::get_diff: Policy::VIEW,
        figures::get_stats: Policy::VIEW,
        commands::send_orders: Policy { viewpoint: true, ..Policy::write(Play) },
        reports::get_report: Policy::VIEW,
        reports::get_map: Policy::VIEW,
        reports::get_map_png: Policy::VIEW,
        images::get_picture: Policy::VIEW,
        images::get_image: Policy::VIEW,
        materials::load_materials: Policy { body_bytes: MAX_FILE_BYTES, ..Policy::write(Moderate) },
        materials::get_set_up: Policy { cached: false, ..Policy::read(Moderate) },
        materials::get_archive: Policy { cached: false, ..Policy::read(Moderate) },
        images::upload_image: Policy { body_bytes: MAX_FILE_BYTES, ..Policy::write(Play) },
        spreadsheet::get_entries_csv: Policy::VIEW,
        spreadsheet::get_events_csv: Policy::VIEW,
        reports::get_chronicle: Policy::VIEW,
        feed::get_feed: Policy::READ,
        feed::stream_feed: Policy { cached: false, ..Policy::READ },
        lists::get_standings: Policy::READ,
        read_tokens::list_read_tokens: Policy::read(Administer),
        read_tokens::issue_read_token: Policy::write(Administer),
        read_tokens::revoke_read_token: Policy::write(Administer),
        webhooks::list_webhooks: Policy::read(Moderate),
        webhooks::add_webhook: Policy::write(Moderate),
        webhooks::delete_webhook: Policy::write(Moderate),
        webhooks::list_webhook_deliveries: Policy::read(Moderate),
        webhooks::retry_webhook: Policy::write(Moderate),
        disputes::list_disputes: Policy::VIEW,
        disputes::get_case_file: Policy::VIEW,
        disputes::list_rulings: Policy::VIEW,
        disputes::list_proposals: Policy::VIEW,
        disputes::get_proposal: Policy::VIEW,
        tokens::list_tokens: Policy::read(Play),
        tokens::issue_token: Policy::write(Moderate),
        tokens::rotate_token: Policy::write(Play),
        tokens::revoke_token: Policy::write(Play),
        seats::add_seat: Policy::write(Moderate),
        seats::replace_player: Policy::write(Moderate),
        seats::change_handle: Policy::write(Organise),
        mail::receive_mail: Policy { idempotent: false, body_bytes: DOCUMENT_BYTES, ..Policy::write(Administer) },
        mail::list_stray_mail: Policy::read(Administer),
        mail::list_mail: Policy::read(Moderate),
        mail::get_message: Policy::read(Moderate),
        mail::accept_message: Policy::write(Moderate),
        contacts::list_contacts: Policy { viewpoint: true, ..Policy::read(Play) },
        contacts::change_contact: Policy::write(Play),
        contacts::erase_contact: Policy::write(Play),
        contacts::send_report: Policy::write(Play),
        deadline::get_deadline: Policy::VIEW,
        deadline::set_deadline: Policy::write(Moderate),
        deadline::clear_deadline: Policy::write(Moderate),
        deadline::extend_deadline: Policy::write(Moderate),
        deadline::pause_deadline: Policy::write(Moderate),
        deadline::resume_deadline: Policy::write(Moderate),
        lifecycle::create_campaign: Policy { body_bytes: DOCUMENT_BYTES + COMMAND_BYTES, ..Policy::write(Administer) },
        lifecycle::import_campaign: Policy { body_bytes: IMPORT_BYTES, ..Policy::write(Administer) },
        lists::list_campaigns: Policy::READ,
        lifecycle::get_campaign: Policy::VIEW,
        lifecycle::archive_campaign: Policy::write(Administer),
        lifecycle::unarchive_campaign: Policy::write(Administer),
        lifecycle::erase_campaign: Policy::write(Administer),
        rulesets::list_rulesets: Policy::READ,
        rulesets::get_built_in_scenario: Policy::READ,
        site::get_backup: Policy { cached: false, ..Policy::read(Administer) },
        site::get_health: Policy::OPEN,
        site::get_metrics: Policy { strict: false, cached: false, ..Policy::read(Administer) },
        site::get_openapi: Policy::OPEN,
    ]
}
