//! What the service must be able to do with any campaign that it has accepted.

use ledger_engine::campaign::{Campaign, History};
use ledger_engine::record::Reader;
use ledger_present::picture::Picture;
use ledger_present::report::report;
use ledger_present::sentences::show;

/// The moderator, an observer, then each seat.
pub fn readers(campaign: &Campaign) -> Vec<Reader> {
    let seats = campaign.seats().iter().map(|seat| Reader::Seat(seat.id.clone()));
    [Reader::Moderator, Reader::Observer].into_iter().chain(seats).collect()
}

/// The state and the entries from `first` can be shown, the pictures are XML, and a snapshot loses nothing.
pub fn check_readable(campaign: &Campaign, reader: &Reader, first: u64, history: &dyn History) {
    let view = campaign.view(reader);
    serde_json::to_string(&view).expect("the state is JSON");
    for entry in history.entries(first..=campaign.seq()).unwrap() {
        let shown = show(campaign, entry, reader);
        assert_eq!(shown.computed_hash(), shown.hash, "a reader cannot check the chain");
    }
    let picture = Picture::new(campaign, campaign, reader, history);
    for svg in picture.subjects().into_iter().map(|subject| picture.svg(subject).expect("it can be drawn")) {
        roxmltree::Document::parse(&svg).expect("a picture is XML");
    }
    let restored =
        campaign.restored(&campaign.game_snapshot(), &campaign.record_snapshot()).expect("a snapshot can be read");
    assert!(restored.view(reader) == view, "a snapshot does not restore the state");
}

/// The rules can say where the reader stands, and what they may do.
pub fn check_playable(campaign: &Campaign, reader: &Reader, history: &dyn History) {
    let report = report(campaign, reader, campaign.seq() - 1, None, history).expect("a report can be made");
    assert!(report.text().contains(report.summary.split(' ').next().unwrap()), "a report has no summary");
}
