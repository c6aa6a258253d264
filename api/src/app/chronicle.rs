//! A campaign's chronicle, with the pictures that its reader may see.

use ledger_present::chronicle::Chronicle;

use super::{Access, App};
use crate::images::{self, Image};
use crate::prelude::*;

impl App {
    /// Of the entries `from` one `to` another, or else of all. It replays history.
    pub fn chronicle(&self, access: &Access, from: Option<u64>, to: Option<u64>) -> Verdict<String> {
        let Access { campaign, reader, handle, .. } = access;
        let (from, to) = (from.unwrap_or(1), to.unwrap_or(campaign.seq()));
        campaign.check_seq(from).map_err(|error| error.at("from"))?;
        campaign.check_seq(to).map_err(|error| error.at("to"))?;
        if from > to {
            return Err(
                Rejection::malformed("invalid_parameter", "`from` is the earlier entry, and `to` the later").at("to")
            );
        }
        let images = &images::inline(&self.ledger, campaign);
        let pictures = &|seq, number| self.picture(access, seq, number).ok().as_ref().map(Image::data_url);
        Chronicle { campaign, reader, history: handle.history(), seqs: from..=to, images, pictures }.html()
    }
}
