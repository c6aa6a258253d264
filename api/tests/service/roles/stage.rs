//! A campaign with one of everything that a path can name, and the callers who try it.

use std::net::TcpListener;

use serde_json::{Value, json};

use crate::support::{ADMIN, Game, Server};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Who {
    Nobody,
    Mistyped,
    /// A deputy moderator, until the token was revoked.
    Revoked,
    /// A read-only token for this campaign, until it was revoked.
    RevokedReader,
    Observer,
    /// A read-only token for this campaign.
    Reader,
    ReaderOfAll,
    Ann,
    Bo,
    Moderator,
    Admin,
    OtherObserver,
    OtherReader,
    /// The other campaign has a seat of the same name.
    OtherAnn,
    OtherModerator,
}

impl Who {
    pub const ALL: [Who; 15] = [
        Who::Nobody,
        Who::Mistyped,
        Who::Revoked,
        Who::RevokedReader,
        Who::Observer,
        Who::Reader,
        Who::ReaderOfAll,
        Who::Ann,
        Who::Bo,
        Who::Moderator,
        Who::Admin,
        Who::OtherObserver,
        Who::OtherReader,
        Who::OtherAnn,
        Who::OtherModerator,
    ];

    pub fn has_wrong_token(self) -> bool {
        matches!(self, Who::Mistyped | Who::Revoked | Who::RevokedReader)
    }

    /// Whether their token reads this campaign, and does no more.
    pub fn looks_on(self) -> bool {
        matches!(self, Who::Observer | Who::Reader | Who::ReaderOfAll)
    }
}

/// A service, with another campaign on it, and a public one for the feed. Nothing there gives its workers anything to write.
pub struct Fixture {
    pub server: Server,
    pub other: Game,
    other_reader: String,
    reader_of_all: String,
    receiver: TcpListener,
}

pub struct Stage<'a> {
    pub setup: &'a Fixture,
    pub game: Game,
    revoked: String,
    reader: String,
    revoked_reader: String,
    /// What stands for each `{name}` in a path or a body.
    values: Vec<(&'static str, String)>,
}

fn seats() -> Value {
    json!([{"id": "ann", "handle": "Ann"}, {"id": "bo"}])
}

fn plain(value: &Value) -> String {
    assert!(!value.is_null());
    value.to_string().trim_matches('"').into()
}

impl Fixture {
    pub fn open() -> Fixture {
        let server = Server::with(&["--rate-limit", "0", "--webhook-allow", "127.0.0.1"]);
        let other = server.create(json!({"players": seats()}));
        server.create(json!({"players": seats(), "public": true}));
        let (other_reader, reader_of_all) =
            (server.read_token(json!([other.created["id"]])), server.read_token(Value::Null));
        Fixture { server, other, other_reader, reader_of_all, receiver: TcpListener::bind("127.0.0.1:0").unwrap() }
    }

    /// All that the store holds.
    pub fn stored(&self) -> Vec<u8> {
        self.server.get("/v1/backup", ADMIN).expect(200).body
    }

    pub fn stage(&self, public: bool) -> Stage<'_> {
        let server = &self.server;
        let game = server.create(json!({"players": seats(), "public": public}));
        let play = |command| server.play(&game, "ann", command)["entries"][0]["seq"].clone();
        let add = |route, body| server.send(&game, "moderator", route, body).expect(201).json();

        let image = server
            .call("POST", &format!("{}/images?purpose=map", game.path), ADMIN, &[], crate::support::picture(9))
            .json();
        server.play(&game, "moderator", json!({"type": "revise", "scenario": {"map": {"image": image}}}));
        let seq = play(json!({"type": "roll", "dice": "2d6"}));
        let dispute = play(json!({"type": "dispute", "seq": seq, "reason": "Cocked."}));
        let proposal = play(json!({"type": "propose", "remedy": {"type": "strike", "seq": seq, "reason": "Cocked."}}));
        let mail = format!("From: eve@example.org\r\nTo: {}\r\n\r\nhello\r\n", plain(&game.created["mail"]["ann"]));
        server.call("POST", "/v1/mail", ADMIN, &[], mail).expect(200);
        let deputy = add("/tokens", json!({"role": "moderator"}));
        server.delete(&game, "admin", &format!("/tokens/{}", plain(&deputy["id"]))).expect(204);
        let receiver = format!("http://{}/", self.receiver.local_addr().unwrap());
        let for_this = json!({"name": "club wall", "campaigns": [game.created["id"]]});
        let [reader, revoked_reader] = [(); 2].map(|()| server.post("/v1/tokens", ADMIN, &for_this).expect(201).json());
        server.call("DELETE", &format!("/v1/tokens/{}", plain(&revoked_reader["id"])), ADMIN, &[], "").expect(204);
        let values = vec![
            ("/v1/tokens/{token_id}", format!("/v1/tokens/{}", plain(&reader["id"]))),
            ("{handle}", "Ann".into()),
            ("{campaign}", plain(&game.created["id"])),
            ("{seq}/pictures/{number}", format!("{}/pictures/1", server.show_picture(&game, "ann", 0, Value::Null))),
            ("{image}", plain(&image["image"])),
            ("{seq}", plain(&seq)),
            ("{script}", "console.js".into()),
            ("{dispute}", plain(&dispute)),
            ("{proposal}", plain(&proposal)),
            ("{message}", plain(&server.read(&game, "moderator", "/mail").json()["messages"][0]["id"])),
            ("{token_id}", plain(&add("/tokens", json!({"role": "player", "player": "ann"}))["id"])),
            ("{webhook}", plain(&add("/webhooks", json!({"url": receiver, "events": ["ended"]}))["id"])),
            ("{receiver}", receiver),
            ("{player}", "ann".into()),
            ("{ruleset}", "open-table".into()),
            ("{scenario}", plain(&server.get("/v1/rulesets", "").json()["rulesets"][0]["scenarios"][0])),
        ];
        Stage {
            setup: self,
            game,
            revoked: plain(&deputy["token"]),
            reader: plain(&reader["token"]),
            revoked_reader: plain(&revoked_reader["token"]),
            values,
        }
    }
}

impl Stage<'_> {
    pub fn token(&self, who: Who) -> &str {
        match who {
            Who::Nobody => "",
            Who::Mistyped => &self.game.token("moderator")[..50],
            Who::Revoked => &self.revoked,
            Who::Observer => self.game.token("observer"),
            Who::RevokedReader => &self.revoked_reader,
            Who::Reader => &self.reader,
            Who::ReaderOfAll => &self.setup.reader_of_all,
            Who::OtherReader => &self.setup.other_reader,
            Who::Ann => self.game.token("ann"),
            Who::Bo => self.game.token("bo"),
            Who::Moderator => self.game.token("moderator"),
            Who::Admin => ADMIN,
            Who::OtherObserver => self.setup.other.token("observer"),
            Who::OtherAnn => self.setup.other.token("ann"),
            Who::OtherModerator => self.setup.other.token("moderator"),
        }
    }

    pub fn filled(&self, text: &str) -> String {
        self.values.iter().fold(text.into(), |text, (name, value)| text.replace(name, value))
    }
}
