//! A moderator's own materials: loading spreadsheets or a saved set-up, and saving a set-up or a whole campaign.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Cursor;

use ledger_engine::campaign::Request;
use ledger_engine::decide::Decision;
use ledger_engine::input::{Syntax, decode_text, parse_document};
use ledger_engine::table::{Materials, Scenario};
use ledger_store::blocking;

use super::idempotency::Replied;
use super::{Access, App, PART_BYTES, Permission, to_json};
use crate::images::archive::{self, Archive, RECORD, SET_UP};
use crate::images::{self, Image};
use crate::prelude::*;

const MAX_SET_UP_BYTES: u64 = 8 << 20;

/// A file's name and its bytes.
pub type NamedFile = (String, Vec<u8>);

#[derive(Serialize, ToSchema)]
pub struct Loaded {
    #[serde(flatten)]
    #[schema(inline)]
    pub materials: Materials,
    /// The entry that it made. Left out after a dry run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<u64>,
    #[serde(skip)]
    pub decision: Option<Decision>,
}

/// The document of a saved set-up.
#[derive(Serialize, Deserialize)]
struct SetUp {
    players: Vec<SeatId>,
    scenario: Scenario,
}

impl App {
    /// All the files are one `revise`, so either all of them load or none.
    pub async fn load_materials(&self, access: &Access, files: Vec<NamedFile>, dry_run: bool) -> Replied<Loaded> {
        let sender = access.authorize(Permission::Moderate)?;
        let access = &Access { key: access.key.clone().filter(|_| !dry_run), ..access.clone() };
        self.transact(access, async |tx| load(&self.ledger, tx, sender, files, dry_run).await).await
    }

    /// The table as it stands, with its pictures. It blocks.
    pub fn set_up_file(&self, access: &Access) -> Result<File, Error> {
        access.check_sees_all()?;
        let (campaign, scenario) = (&access.campaign, access.campaign.unfiltered_game().as_scenario());
        let used = scenario.pictures.values().chain(scenario.map.image.as_ref().map(|map| &map.image));
        let images: BTreeMap<String, _> = used.map(|image| (image.to_string(), (Actor::Moderator, *image))).collect();
        let set_up = SetUp { players: campaign.seats().iter().map(|seat| seat.id.clone()).collect(), scenario };
        let write = |file: &mut dyn std::io::Write| Ok(file.write_all(format!("{:#}\n", json!(set_up)).as_bytes())?);
        archive::pack(&self.ledger, access.id(), SET_UP, write, &[], &images.into_values().collect::<Vec<_>>())
    }

    /// The moderator's export, with every picture. It blocks.
    pub fn archive_file(&self, access: &Access) -> Result<File, Error> {
        access.check_sees_all()?;
        let (campaign, head) = (&access.campaign, access.campaign.seq());
        let write = |file: &mut dyn std::io::Write| {
            let header = self.ledger.signer().export_header(access.id(), head, campaign.hash());
            let (mut part, mut sent) = ([to_json(&header), b"\n".into()].concat(), 0);
            while sent < head {
                sent += access.append(sent + 1..=head, b'\n', PART_BYTES, &mut part)?;
                file.write_all(&std::mem::take(&mut part))?;
            }
            Ok(())
        };
        let players = access.handle.listing().players.into_iter();
        let handles: serde_json::Map<_, _> =
            players.filter_map(|it| Some((it.id.to_string(), json!(it.handle?)))).collect();
        let pictures = images::list(&self.ledger, access.id())?;
        archive::pack(&self.ledger, access.id(), RECORD, write, &[(archive::HANDLES, &to_json(&handles))], &pictures)
    }
}

pub(super) async fn load(
    ledger: &Ledger,
    tx: &mut Transaction,
    sender: Sender,
    files: Vec<NamedFile>,
    dry_run: bool,
) -> Result<Loaded, Error> {
    let campaign = tx.campaign().clone();
    if !campaign.setup().rulebook.about.is_freeform {
        return Err(Rejection::refused("not_the_open_table", "only the open table takes your own materials").into());
    }
    let (materials, pictures) = blocking(move || read(&campaign, &files)).await?;
    images::check_room(ledger, tx.id(), &Actor::Moderator, &pictures)?;
    let request = Request::new(sender, json!({"type": "revise", "scenario": materials.changes}));
    let decision = if dry_run { tx.dry_run().decide(&request).await? } else { tx.decide(&request, None).await? };
    pictures.into_iter().filter(|_| !dry_run).for_each(|image| images::keep(tx, &Actor::Moderator, image));
    Ok(Loaded { materials, seq: (!dry_run).then(|| decision.entries[0].seq), decision: Some(decision) })
}

fn read(campaign: &Campaign, files: &[NamedFile]) -> Result<(Materials, Vec<Image>), Error> {
    let saved = files.iter().find_map(|(_, bytes)| Archive::open(Cursor::new(bytes), SET_UP));
    let Some(mut saved) = saved else {
        let files: Vec<(&str, &[u8])> = files.iter().map(|(name, bytes)| (&**name, &**bytes)).collect();
        return Ok((campaign.read_materials(&files)?, Vec::new()));
    };
    if files.len() > 1 {
        return Err(Rejection::refused("invalid_archive", "load a saved set-up by itself, and then any sheets").into());
    }
    let document = parse_document(&decode_text(&saved.whole(SET_UP, MAX_SET_UP_BYTES)?), Syntax::Json)?;
    let unreadable = |error| Rejection::malformed("invalid_archive", format!("`{SET_UP}` cannot be read: {error}"));
    let materials = serde_json::from_value::<SetUp>(document).map_err(unreadable)?.for_seats_of(campaign)?;
    Ok((materials, saved.images()?.into_iter().map(|(_, image)| image).collect()))
}

impl SetUp {
    /// A player who is not in this campaign gives their place to the first here who was not in that one.
    fn for_seats_of(self, campaign: &Campaign) -> Verdict<Materials> {
        let SetUp { players, mut scenario } = self;
        let newcomers = campaign.seats().iter().filter(|seat| !players.contains(&seat.id));
        let absent: Vec<&SeatId> = players.iter().filter(|seat| campaign.check_seat(seat).is_err()).collect();
        let heirs: BTreeMap<&SeatId, _> = absent.iter().copied().zip(newcomers).collect();
        if heirs.len() < absent.len() {
            let detail = format!("this set-up is for {} players; add the rest on the desk first", players.len());
            return Err(Rejection::refused("too_few_players", detail));
        }
        let sides = scenario.sides.values_mut().flat_map(|side| side.players.iter_mut().chain(&mut side.commander));
        let owners = scenario
            .pieces
            .values_mut()
            .map(|it| &mut it.owner)
            .chain(scenario.map.areas.values_mut().map(|it| &mut it.owner));
        for seat in owners.flatten().chain(sides) {
            *seat = heirs.get(&*seat).map_or(seat.clone(), |heir| heir.id.clone());
        }
        let (mut changes, now) = (json!(scenario), json!(campaign.setting().scenario));
        // What the saved fog leaves at its default must not keep this campaign's value.
        for field in now["fog"].as_object().into_iter().flat_map(|fog| fog.keys()).filter(|_| scenario.fog.is_some()) {
            changes["fog"][field] = changes["fog"][field].take();
        }
        let mut notes = vec![format!("A saved set-up, with {} pieces.", scenario.pieces.len())];
        notes.extend(heirs.iter().map(|(seat, heir)| format!("{} takes the place of {seat}.", heir.name)));
        Ok(Materials { changes, notes })
    }
}
