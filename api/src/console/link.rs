//! The link that signs a browser in.

/// `base` is the service's address, such as `https://ledger.example.org`. The token follows `#`, which a browser
/// never sends: so it is in no log and no `Referer`.
pub fn sign_in_link(base: &str, token: &str) -> String {
    format!("{}/join#{token}", base.trim_end_matches('/'))
}
