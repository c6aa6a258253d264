//! Accidents to a data folder, and what the store makes of them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use ledger_domain::CATALOGUE;
use ledger_engine::campaign::{RecordEventKind, Request};
use ledger_engine::decide::NewCampaign;
use ledger_engine::record::{Digest, Entry, Sender};
use ledger_store::{Games, Keyspace, Settings, Store, WriteBatch, restore, restore_replica};
use serde_json::{Value, json};
use tempfile::TempDir;

fn games() -> Games {
    Games { catalogue: CATALOGUE.clone(), describe: ledger_present::sentences::describe }
}

/// A data folder, with room beside it for copies.
struct Host {
    root: TempDir,
    settings: Settings,
}

impl Host {
    fn new() -> Host {
        let root = TempDir::new().unwrap();
        Host { settings: Settings::new(root.path().join("data"), games()), root }
    }

    fn with_copy_elsewhere() -> Host {
        let mut host = Host::new();
        host.settings.backup_to = Some(host.path("elsewhere"));
        host
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    fn open(&self) -> Store {
        Store::open(self.settings.clone()).unwrap()
    }

    fn refusal(&self) -> String {
        Store::open(self.settings.clone()).err().unwrap().to_string()
    }

    /// Creates `acre` if need be, rolls three times, and stops. Returns the record.
    async fn play(&self) -> Vec<Entry> {
        let store = self.open();
        if store.is_public("acre").is_none() {
            create(&store, "acre").await;
        }
        for _ in 0..3 {
            roll(&store).await;
        }
        record(&store).await
    }

    async fn played(self) -> Host {
        self.play().await;
        self
    }

    fn copy(&self, from: &str, to: &str) {
        for (name, bytes) in files(&self.path(from)) {
            let path = self.path(to).join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
    }

    fn delete(&self, name: &str) {
        fs::remove_dir_all(self.path(name)).unwrap();
    }

    /// The folder of release 1 that the fixtures keep.
    fn of_format_1() -> Host {
        let host = Host::new();
        host.copy(concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/format-1/data"), "data");
        host
    }
}

/// Each file at any depth, by its path within the folder.
fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    for item in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(item.file_name());
        if item.path().is_dir() {
            found.extend(files(&item.path()).into_iter().map(|(inner, bytes)| (name.join(inner), bytes)));
        } else {
            found.extend(fs::read(item.path()).map(|bytes| (name, bytes)));
        }
    }
    found
}

fn places_of(text: &str, bytes: &[u8]) -> Vec<usize> {
    (0..bytes.len()).filter(|at| bytes[*at..].starts_with(text.as_bytes())).collect()
}

/// Flips a bit in each place where the file has that text, and leaves it the same file.
fn spoil(path: &Path, text: &str) {
    use std::io::{Seek, SeekFrom, Write};
    let (places, mut file) =
        (places_of(text, &fs::read(path).unwrap()), fs::File::options().write(true).open(path).unwrap());
    assert!(!places.is_empty());
    for at in places {
        file.seek(SeekFrom::Start(at as u64)).and_then(|_| file.write_all(&[text.as_bytes()[0] ^ 1])).unwrap();
    }
}

async fn create(store: &Store, id: &str) {
    store.create(NewCampaign::new(id, "open-table", &["ann"])).await.unwrap();
}

async fn send(store: &Store, id: &str, command: Value) {
    let handle = store.campaign(id).await.unwrap();
    store.submit(&handle, Request::new(Sender::new("ann"), command).into()).await.unwrap();
}

async fn roll(store: &Store) {
    send(store, "acre", json!({"type": "roll", "dice": "2d6"})).await;
}

/// Puts what has been written so far in an old part of sled's file, which it does not read as it opens, and out of a
/// small cache.
async fn fill_segments(store: &Store) {
    for number in 0..80 {
        let mut writes = WriteBatch::default();
        (0..=255).for_each(|part| writes.put_bytes(Keyspace("filling"), [number, part], vec![part; 1000]));
        store.write(writes).await.unwrap();
    }
}

async fn record(store: &Store) -> Vec<Entry> {
    let handle = store.campaign("acre").await.unwrap();
    handle.history().entries(1..=handle.head().seq()).unwrap()
}

fn hashes(entries: &[Entry]) -> Vec<Digest> {
    entries.iter().map(|entry| entry.hash).collect()
}

fn seeds(entries: &[Entry]) -> Vec<Value> {
    let chances = entries.iter().flat_map(|entry| &entry.events).filter(|event| event.kind() == "chance");
    chances.map(|event| event.body()["seed"].clone()).collect()
}

fn told(store: &Store) -> String {
    store.notices().into_iter().map(|notice| notice.text).collect::<Vec<_>>().join("\n")
}

/// The record is `kept` and a `restored` entry, and the next roll uses no seed that was `seen`.
async fn assert_restored(store: &Store, kept: &[Entry], seen: &[Entry]) {
    roll(store).await;
    let now = record(store).await;
    let (old, [restored, rolled]) = now.split_last_chunk().unwrap();
    assert_eq!(hashes(old), hashes(kept));
    assert!(restored.has_event(RecordEventKind::Restored));
    assert!(!seeds(seen).contains(&seeds(std::slice::from_ref(rolled))[0]));
    let last = store.last_restore("acre").unwrap();
    assert_eq!((last.seq, Ok(last.intact_until)), (restored.seq, old.last().unwrap().at.parse()));
}

async fn eventually(mut is_so: impl AsyncFnMut() -> bool) {
    let began = Instant::now();
    while !is_so().await {
        assert!(began.elapsed() < Duration::from_secs(90), "it did not happen");
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

#[tokio::test]
async fn a_restart_adds_no_entry_even_if_the_folder_is_renamed_or_its_mode_is_set() {
    let mut host = Host::new().played().await;
    let played = host.play().await;
    host.settings.data = host.path("renamed");
    fs::rename(host.path("data"), host.path("renamed")).unwrap();
    for path in files(&host.settings.data).keys().map(|name| host.settings.data.join(name)) {
        fs::set_permissions(&path, path.metadata().unwrap().permissions()).unwrap();
    }
    let store = host.open();
    assert_eq!((hashes(&record(&store).await), played.len()), (hashes(&played), 7));
    assert_eq!((told(&store), store.last_restore("acre")), (String::new(), None));
}

#[tokio::test]
async fn damage_to_any_one_file_of_a_stopped_folder_costs_nothing() {
    let damages: [fn(&Path, Vec<u8>); 4] = [
        |path, _| fs::remove_file(path).unwrap(),
        |path, bytes| fs::write(path, &bytes[..bytes.len() / 2]).unwrap(),
        |path, bytes| fs::write(path, [&[bytes[0] ^ 1], &bytes[1..]].concat()).unwrap(),
        |path, mut bytes| {
            let at = bytes.iter().rposition(|byte| *byte != 0).unwrap_or(0) / 2;
            bytes[at] ^= 1;
            fs::write(path, bytes).unwrap();
        },
    ];
    for kind in ["format", "ledger/db", "ledger/conf", "ledger/journal", "ledger/snap", ".backup.zst", ".log"] {
        for (index, damage) in damages.iter().enumerate() {
            let host = Host::new().played().await;
            let played = host.play().await;
            let is_meant =
                |(name, bytes): &(PathBuf, Vec<u8>)| name.to_string_lossy().contains(kind) && !bytes.is_empty();
            let (name, bytes) = files(&host.settings.data).into_iter().find(is_meant).unwrap();
            damage(&host.settings.data.join(name), bytes);
            assert_eq!(hashes(&host.play().await[..7]), hashes(&played), "{kind}, {index}");

            // Both copies are whole again, so either will do.
            host.delete("data/ledger");
            assert_eq!(record(&host.open()).await.len(), 10, "{kind}, {index}");
        }
    }
}

#[tokio::test]
async fn a_damaged_store_is_set_aside_and_the_notice_stays_until_it_is_dismissed() {
    let host = Host::new().played().await;
    let played = host.play().await;
    spoil(&host.path("data/ledger/db"), "2d6");
    drop(host.open());
    let store = host.open();
    assert_eq!(hashes(&record(&store).await), hashes(&played));
    let [aside] = &store.set_aside()[..] else { panic!("{:?}", store.set_aside()) };
    assert!(aside.join("ledger/db").exists());
    assert!(told(&store).contains("rebuilt from the second copy") && told(&store).contains(aside.to_str().unwrap()));
    store.dismiss_notices().unwrap();
    drop(store);
    assert_eq!(told(&host.open()), "");
}

#[tokio::test]
async fn a_page_that_goes_bad_during_play_is_mended_with_no_restart() {
    let mut host = Host::new();
    host.settings.cache_bytes = 1 << 16;
    let store = host.open();
    create(&store, "acre").await;
    send(&store, "acre", json!({"type": "say", "text": "Spoil this."})).await;
    fill_segments(&store).await;
    let played = record(&store).await;
    spoil(&host.path("data/ledger/db"), "Spoil this.");
    let handle = store.campaign("acre").await.unwrap();
    eventually(async || {
        let read = handle.history().entries(1..=2).map_err(ledger_store::Error::from);
        assert!(!read.as_ref().is_err_and(|error| error.is_damage()), "it is a passing failure");
        _ = store.backup().unwrap().count();
        told(&store).contains("during play, and has been rebuilt")
    })
    .await;
    roll(&store).await;
    assert_eq!(hashes(&record(&store).await[..2]), hashes(&played));
    drop((store, handle));
    assert_eq!(record(&host.open()).await.len(), 3);
}

#[tokio::test]
async fn a_copy_that_is_put_back_is_a_restore_and_only_once() {
    let host = Host::new();
    let kept = host.play().await;
    host.copy("data", "copy");
    let seen = host.play().await;
    host.delete("data");
    host.copy("copy", "data");
    let store = host.open();
    assert!(told(&store).contains("counts as a restore"), "{}", told(&store));
    assert_restored(&store, &kept, &seen).await;
    drop(store);
    assert_eq!(record(&host.open()).await.len(), kept.len() + 2);
}

#[tokio::test]
async fn a_copy_taken_during_play_and_put_back_is_a_restore() {
    let host = Host::new().played().await;
    let store = host.open();
    let kept = record(&store).await;
    host.copy("data", "copy");
    roll(&store).await;
    let seen = record(&store).await;
    drop(store);
    host.delete("data/replica");
    host.copy("copy", "data");
    assert_restored(&host.open(), &kept, &seen).await;
}

#[tokio::test]
async fn the_journal_gives_a_rebuilt_store_what_a_power_cut_kept_from_the_replica() {
    let (host, mut after_the_cut) = (Host::new(), Host::new());
    host.play().await;
    let store = host.open();
    host.copy("data/replica", "cut/replica");
    roll(&store).await;
    host.copy("data/ledger", "cut/ledger");
    fs::remove_file(host.path("cut/ledger/db")).unwrap();
    after_the_cut.settings.data = host.path("cut");
    let played = record(&store).await;
    assert_restored(&after_the_cut.open(), &played, &played).await;
}

#[tokio::test]
async fn an_old_store_put_back_beside_the_replica_is_brought_up_to_date() {
    let host = Host::new().played().await;
    host.copy("data/ledger", "copy");
    let played = host.play().await;
    host.copy("copy", "data/ledger");
    assert_eq!(hashes(&record(&host.open()).await), hashes(&played));
}

#[tokio::test]
async fn a_deleted_store_comes_back_with_its_key() {
    let host = Host::new();
    let (played, key) = (host.play().await, host.open().signer().public_key());
    host.delete("data/ledger");
    let store = host.open();
    assert_eq!((hashes(&record(&store).await), store.signer().public_key()), (hashes(&played), key));
    assert!(told(&store).contains("was missing, and has been rebuilt"));
}

#[tokio::test]
async fn with_neither_copy_it_does_not_start_empty_and_names_the_cures() {
    let (played, of_format_1) = (Host::new(), Host::of_format_1());
    played.play().await;
    played.delete("data/replica");
    for host in [played, of_format_1] {
        host.delete("data/ledger");
        for refusal in [host.refusal(), host.refusal()] {
            assert!(["was missing", "--backup-to", "restore"].iter().all(|words| refusal.contains(words)), "{refusal}");
        }
    }
}

#[tokio::test]
async fn a_copy_elsewhere_outlives_the_whole_data_folder() {
    let host = Host::with_copy_elsewhere();
    let played = host.play().await;
    let token = fs::read_to_string(host.path("data/admin-token")).unwrap();
    assert!(!host.path("data/replica").exists());
    host.delete("data");
    let store = host.open();
    assert!(store.authenticate(token.trim()).is_some());
    assert_restored(&store, &played, &played).await;
}

#[tokio::test]
async fn a_copy_elsewhere_holds_what_a_folder_that_is_put_back_lacks() {
    let host = Host::with_copy_elsewhere().played().await;
    host.copy("data", "copy");
    let played = host.play().await;
    host.delete("data");
    host.copy("copy", "data");
    assert_restored(&host.open(), &played, &played).await;
}

#[tokio::test]
async fn a_copy_elsewhere_holds_what_was_played_in_a_copy_of_the_folder() {
    let host = Host::with_copy_elsewhere().played().await;
    host.copy("data", "old");
    host.delete("data");
    host.copy("old", "data");
    let played = host.play().await;
    host.delete("data");
    host.copy("old", "data");
    assert_restored(&host.open(), &played, &played).await;
}

#[tokio::test]
async fn the_data_folder_stands_in_while_the_chosen_folder_cannot_be_written() {
    let host = Host::with_copy_elsewhere();
    fs::write(host.path("elsewhere"), "in the way").unwrap();
    let played = host.play().await;
    host.delete("data/ledger");
    let store = host.open();
    let status = store.replica_status();
    assert_eq!((status.folder, hashes(&record(&store).await)), (Some(host.path("data/replica")), hashes(&played)));
    assert!(status.trouble.unwrap().contains("elsewhere"));
    drop(store);

    fs::remove_file(host.path("elsewhere")).unwrap();
    let status = host.open().replica_status();
    assert_eq!((status.folder, status.trouble), (Some(host.path("elsewhere")), None));
    assert!(files(&host.path("data/replica")).values().all(Vec::is_empty));
}

#[tokio::test]
async fn a_replica_that_is_deleted_during_play_is_made_again() {
    let host = Host::new().played().await;
    let store = host.open();
    host.delete("data/replica");
    roll(&store).await;
    let has_checkpoint = || files(&host.settings.data).keys().any(|name| name.extension() == Some("zst".as_ref()));
    eventually(async || told(&store).contains("made anew") && has_checkpoint()).await;
    drop(store);
    host.delete("data/ledger");
    assert_eq!(record(&host.open()).await.len(), 5);
}

#[tokio::test]
async fn another_services_copy_is_set_aside_whole_and_other_files_are_left_alone() {
    let (first, mut second) = (Host::with_copy_elsewhere(), Host::new());
    let played = first.play().await;
    second.play().await;
    fs::write(first.path("elsewhere/ledger-notes.log"), "mine").unwrap();
    second.settings.backup_to = first.settings.backup_to.clone();
    let running = first.open();
    assert!(second.open().replica_status().trouble.unwrap().contains("another Campaign Ledger"));
    drop(running);

    let aside = second.open().set_aside().pop().unwrap();
    assert_eq!(fs::read(first.path("elsewhere/ledger-notes.log")).unwrap(), b"mine");
    let third = Host::new();
    restore_replica(&aside, &third.settings.data, games(), |_, _| {}).await.unwrap();
    assert_restored(&third.open(), &played, &played).await;
}

#[tokio::test]
async fn a_checkpoint_is_a_backup_and_its_restore_is_the_only_one() {
    let (host, other) = (Host::new(), Host::new());
    let played = host.play().await;
    host.delete("data/replica");
    drop(host.open());
    let mut replica = files(&host.path("data/replica")).into_iter();
    let (_, checkpoint) = replica.find(|(name, _)| name.extension() == Some("zst".as_ref())).unwrap();
    assert_eq!(restore(&checkpoint[..], &other.settings.data, games(), |_, _| {}).await.unwrap().entries, 4);
    let store = other.open();
    assert_eq!(told(&store), "");
    assert_restored(&store, &played, &played).await;
}

#[tokio::test]
async fn erasing_a_campaign_reaches_the_replica_before_it_is_answered() {
    let host = Host::with_copy_elsewhere().played().await;
    let store = host.open();
    create(&store, "tyre").await;
    send(&store, "tyre", json!({"type": "say", "text": "Never to be seen again."})).await;
    let holds_it = || {
        let mut plain = Vec::new();
        for (name, bytes) in files(&host.path("elsewhere")) {
            // A log is one zstd stream, in parts that each have a length and a checksum in front.
            let (mut stream, mut rest) = (Vec::new(), &bytes[..]);
            while name.extension() == Some("log".as_ref()) && !rest.is_empty() {
                let end = 8 + u32::from_be_bytes(*rest.first_chunk().unwrap()) as usize;
                stream.extend(&rest.split_off(..end).unwrap()[8..]);
            }
            _ = zstd::stream::copy_decode(&[&stream, rest].concat()[..], &mut plain);
        }
        !places_of("Never to be seen", &plain).is_empty()
    };
    assert!(holds_it());
    store.erase("tyre").await.unwrap();
    assert!(!holds_it());
    drop(store);
    host.delete("data/ledger");
    assert_eq!(host.open().campaign_ids(None, 9, |_| true), ["acre"]);
}

#[tokio::test]
async fn checkpoints_taken_during_play_replace_the_log_and_lose_nothing() {
    let host = Host::new().played().await;
    let store = host.open();
    let first: Vec<PathBuf> = files(&host.path("data/replica")).into_keys().collect();
    eventually(async || {
        for _ in 0..50 {
            roll(&store).await;
        }
        first.iter().all(|name| name.ends_with("ledger.lock") || !host.path("data/replica").join(name).exists())
    })
    .await;
    let played = record(&store).await;
    drop(store);
    host.delete("data/ledger");
    assert_eq!(hashes(&record(&host.open()).await), hashes(&played));
}

#[tokio::test]
async fn a_damaged_admin_token_is_mended_and_a_deleted_or_rewritten_one_is_replaced() {
    let host = Host::new();
    drop(host.open());
    let (path, works) = (host.path("data/admin-token"), |token: &str| host.open().authenticate(token.trim()).is_some());
    let token = fs::read_to_string(&path).unwrap();
    for damaged in [b"cl_".to_vec(), Vec::new(), [&[0xff], &token.as_bytes()[1..]].concat()] {
        fs::write(&path, damaged).unwrap();
        assert!(works(&token) && fs::read_to_string(&path).unwrap() == token);
    }
    fs::remove_file(&path).unwrap();
    assert!(!works(&token) && works(&fs::read_to_string(&path).unwrap()));
    for own in ["my own 1", "my own 2"] {
        fs::write(&path, own).unwrap();
        assert!(works(own));
    }
}

#[tokio::test]
async fn an_upgrade_adds_no_entry_and_makes_a_second_copy() {
    let host = Host::of_format_1();
    let held: u64 = fs::read_to_string(host.path("data/ledger/entries-held")).unwrap()[21..41].parse().unwrap();
    let store = host.open();
    let (ids, end) = (store.campaign_ids(None, 99, |_| true), *store.feed_end().borrow());
    assert!(ids.len() == 6 && end >= held && ids.iter().all(|id| store.last_restore(id).is_none()));
    assert_eq!((told(&store), store.set_aside()), (String::new(), Vec::new()));
    drop(store);
    host.delete("data/ledger");
    assert_eq!(*host.open().feed_end().borrow(), end);
}

#[tokio::test]
async fn a_folder_of_format_1_that_has_lost_entries_or_its_journal_is_a_restore() {
    let damages: [fn(&Host); 2] = [
        |host| fs::remove_file(host.path("data/ledger/journal")).unwrap(),
        |host| fs::write(host.path("data/ledger/entries-held"), "0 100000\n").unwrap(),
    ];
    for damage in damages {
        let host = Host::of_format_1();
        damage(&host);
        let store = host.open();
        assert!(told(&store).contains("counts as a restore") && store.last_restore("open-table").is_some());
    }
}

#[tokio::test]
async fn with_no_replica_what_can_be_read_is_kept_and_the_damaged_files_are_set_aside_as_they_were() {
    let host = Host::new();
    let store = host.open();
    for id in ["tyre", "acre"] {
        create(&store, id).await;
        for number in 0..200 {
            send(&store, id, json!({"type": "say", "text": format!("{id} {number}.")})).await;
        }
    }
    fill_segments(&store).await;
    let played = record(&store).await;
    drop(store);
    drop(host.open());
    host.delete("data/replica");
    spoil(&host.path("data/ledger/db"), "tyre 100.");
    let damaged = files(&host.path("data/ledger"));

    let store = host.open();
    assert_restored(&store, &played, &played).await;
    assert!(store.campaign("tyre").await.map_or(true, |handle| handle.history().entry(102).is_err()));
    assert!(files(&store.set_aside()[0].join("ledger")) == damaged);
    drop(store);
    assert_eq!(record(&host.open()).await.len(), played.len() + 2);
}

#[tokio::test]
async fn a_store_that_cannot_be_opened_and_has_no_replica_is_left_as_it_was() {
    let host = Host::of_format_1();
    fs::write(host.path("data/ledger/conf"), "not what sled wrote").unwrap();
    let before = files(&host.settings.data);
    assert!(host.refusal().contains("no second copy"));
    assert!(files(&host.settings.data) == before);
}
