//! Starts the service, and talks to it.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, ExitStatus, Output, Stdio};
use std::time::{Duration, Instant};

use ledger_domain::CATALOGUE;
use ledger_engine::audit::{Expected, Findings, audit_text};
use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::http::{HeaderMap, Request};

pub const ADMIN: &str = "admin-token-for-tests";

pub fn program() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_campaign-ledger"));
    std::env::vars().filter(|(name, _)| name.starts_with("LEDGER_")).for_each(|(name, _)| _ = command.env_remove(name));
    command
}

/// All that a finished program printed.
pub fn printed(output: &Output) -> String {
    format!("{}{}", String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr))
}

/// Whether the program succeeded, and all that it printed.
pub fn run(command: &mut Command) -> (bool, String) {
    let output = command.output().unwrap();
    (output.status.success(), printed(&output))
}

pub fn picture(shade: u8) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    image::GrayImage::from_pixel(4, 3, [shade].into()).write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

pub fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures").join(path)
}

#[track_caller]
pub fn wait_until(mut is_so: impl FnMut() -> bool) {
    let give_up = Instant::now() + Duration::from_secs(60);
    while !is_so() {
        assert!(Instant::now() < give_up, "it did not happen");
        std::thread::sleep(Duration::from_millis(50));
    }
}

pub struct Server {
    pub url: String,
    pub folder: TempDir,
    flags: Vec<String>,
    child: Child,
    greeting: BufReader<ChildStdout>,
    agent: ureq::Agent,
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Reply {
    #[track_caller]
    pub fn expect(self, status: u16) -> Reply {
        assert_eq!(self.status, status, "{}", self.text());
        self
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_else(|_| panic!("not JSON: {}", self.text()))
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
    }

    /// Checks that this is a problem document, and returns it.
    #[track_caller]
    pub fn problem(self, status: u16, code: &str) -> Value {
        let reply = self.expect(status);
        assert_eq!(reply.header("content-type"), "application/problem+json");
        assert_eq!(reply.json()["code"], code, "{}", reply.text());
        reply.json()
    }
}

impl Server {
    /// With no rate limit.
    pub fn start() -> Server {
        Server::with(&["--rate-limit", "0"])
    }

    /// With a campaign as [`create`](Self::create) makes it.
    pub fn with_game() -> (Server, Game) {
        Server::start().and_game(json!({}))
    }

    #[track_caller]
    pub fn and_game(self, more: Value) -> (Server, Game) {
        let game = self.create(more);
        (self, game)
    }

    pub fn with(flags: &[&str]) -> Server {
        Server::prepared(flags, |_| {})
    }

    /// On the data folder that `prepare` makes.
    pub fn on(prepare: impl FnOnce(&Path)) -> Server {
        Server::prepared(&["--rate-limit", "0"], prepare)
    }

    pub fn prepared(flags: &[&str], prepare: impl FnOnce(&Path)) -> Server {
        let (folder, flags) = (TempDir::new().unwrap(), flags.iter().map(|flag| flag.to_string()).collect::<Vec<_>>());
        prepare(&folder.path().join("data"));
        let (child, greeting, url) = launch(folder.path(), &flags);
        // On a busy machine, a kept connection may be reused just as the service closes it.
        let agent = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .proxy(None)
            .max_redirects(0)
            .max_idle_connections(0)
            .build()
            .into();
        Server { url, folder, flags, child, greeting, agent }
    }

    pub fn data(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    /// All that it has logged.
    pub fn log(&self) -> String {
        std::fs::read_to_string(self.folder.path().join("log")).unwrap()
    }

    /// What it printed at its start, after the first line.
    pub fn greeting(&mut self) -> Vec<String> {
        (&mut self.greeting).lines().map(Result::unwrap).take_while(|line| !line.contains("Ctrl-C")).collect()
    }

    /// Sends it SIGTERM.
    pub fn terminate(&self) {
        assert!(
            Command::new("sh").args(["-c", &format!("kill -TERM {}", self.child.id())]).status().unwrap().success()
        );
    }

    pub fn wait(&mut self) -> ExitStatus {
        self.child.wait().unwrap()
    }

    pub fn kill(&mut self) {
        _ = self.child.kill();
        self.wait();
    }

    /// Kills it with no warning, and starts it again on the same folder.
    pub fn restart(&mut self) {
        self.restart_after(|_| {});
    }

    /// The same, with an accident to the data folder in between.
    pub fn restart_after(&mut self, accident: impl FnOnce(&Path)) {
        self.kill();
        accident(&self.data());
        (self.child, self.greeting, self.url) = launch(self.folder.path(), &self.flags);
    }

    /// An empty `token` sends none.
    pub fn call(
        &self,
        method: &str,
        path: &str,
        token: &str,
        headers: &[(&str, &str)],
        body: impl AsRef<[u8]>,
    ) -> Reply {
        self.try_call(method, path, token, headers, body.as_ref()).unwrap()
    }

    pub fn try_call(
        &self,
        method: &str,
        path: &str,
        token: &str,
        headers: &[(&str, &str)],
        body: &[u8],
    ) -> Result<Reply, ureq::Error> {
        let mut request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        if !token.is_empty() {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let response = match method {
            "GET" | "HEAD" | "DELETE" | "OPTIONS" => self.agent.run(request.body(())?),
            _ => self.agent.run(request.body(body)?),
        };
        let (head, received) = response?.into_parts();
        let mut body = Vec::new();
        received.into_reader().read_to_end(&mut body)?;
        Ok(Reply { status: head.status.as_u16(), headers: head.headers, body })
    }

    pub fn get(&self, path: &str, token: &str) -> Reply {
        self.call("GET", path, token, &[], "")
    }

    pub fn post(&self, path: &str, token: &str, body: &Value) -> Reply {
        self.call("POST", path, token, &[("content-type", "application/json")], body.to_string())
    }

    /// An open-table campaign of `ann` and `bo`, with the fields of `more` laid over its request.
    #[track_caller]
    pub fn create(&self, more: Value) -> Game {
        let players = json!([{"id": "ann", "name": "Ann", "email": "ann@example.org"}, {"id": "bo"}]);
        let mut request = json!({"name": "Siege of Acre", "ruleset": "open-table", "players": players});
        request.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        Game::from(self.post("/v1/campaigns", ADMIN, &request).expect(201).json())
    }

    /// A read-only token for these campaigns or, with `null`, for all.
    #[track_caller]
    pub fn read_token(&self, campaigns: Value) -> String {
        let issued = self.post("/v1/tokens", ADMIN, &json!({"name": "club wall", "campaigns": campaigns}));
        issued.expect(201).json()["token"].as_str().unwrap().into()
    }

    /// Calls a route of a campaign as a seat, `moderator`, `observer`, `admin` or `nobody`.
    pub fn read(&self, game: &Game, who: &str, route: &str) -> Reply {
        self.get(&format!("{}{route}", game.path), game.token(who))
    }

    pub fn send(&self, game: &Game, who: &str, route: &str, body: Value) -> Reply {
        self.post(&format!("{}{route}", game.path), game.token(who), &body)
    }

    pub fn delete(&self, game: &Game, who: &str, route: &str) -> Reply {
        self.call("DELETE", &format!("{}{route}", game.path), game.token(who), &[], "")
    }

    /// Audits a moderator's export, which must be sound.
    #[track_caller]
    pub fn audit(&self, game: &Game, expected: Expected) -> Findings {
        audit_text(&CATALOGUE, &self.read(game, "moderator", "/export").text(), expected).unwrap()
    }

    /// Sends a command that must be accepted, and returns the answer.
    #[track_caller]
    pub fn play(&self, game: &Game, who: &str, command: Value) -> Value {
        self.send(game, who, "/commands", json!({"command": command})).expect(201).json()
    }

    /// As [`play`](Self::play), and returns the `seq` of the command's entry.
    #[track_caller]
    pub fn played(&self, game: &Game, who: &str, command: Value) -> u64 {
        self.play(game, who, command)["entries"][0]["seq"].as_u64().unwrap()
    }

    #[track_caller]
    /// Sends a message with a small picture in one shade of grey, and returns its `seq`.
    pub fn show_picture(&self, game: &Game, who: &str, shade: u8, to: Value) -> u64 {
        let uploaded = self.call("POST", &format!("{}/images", game.path), game.token(who), &[], picture(shade));
        let say =
            json!({"type": "say", "text": "See this.", "to": to, "pictures": [uploaded.expect(201).json()["image"]]});
        self.play(game, who, say)["entries"][0]["seq"].as_u64().unwrap()
    }

    pub fn state(&self, game: &Game, who: &str) -> Value {
        self.read(game, who, "/state").expect(200).json()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn launch(folder: &Path, flags: &[String]) -> (Child, BufReader<ChildStdout>, String) {
    let log = std::fs::File::options().create(true).append(true).open(folder.join("log")).unwrap();
    let mut command = program();
    command.args(["serve", "--listen", "127.0.0.1:0", "--data"]).arg(folder.join("data")).args(flags);
    let mut child = command.env("LEDGER_ADMIN_TOKEN", ADMIN).stdout(Stdio::piped()).stderr(log).spawn().unwrap();
    let (mut greeting, mut line) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    greeting.read_line(&mut line).unwrap();
    let url = line.split_whitespace().find(|word| word.starts_with("http://")).map(str::to_owned);
    (
        child,
        greeting,
        url.unwrap_or_else(|| panic!("it did not start: {:?}", std::fs::read_to_string(folder.join("log")))),
    )
}

/// A campaign's address, and the answer that created it.
pub struct Game {
    pub path: String,
    pub created: Value,
}

impl From<Value> for Game {
    fn from(created: Value) -> Game {
        Game { path: format!("/v1/campaigns/{}", created["id"].as_str().unwrap()), created }
    }
}

impl Game {
    /// Gives it the caller `reader`, who has a read-only token for all campaigns.
    pub fn with_reader(mut self, server: &Server) -> Game {
        self.created["tokens"]["reader"] = server.read_token(Value::Null).into();
        self
    }

    pub fn token(&self, who: &str) -> &str {
        let tokens = &self.created["tokens"];
        match who {
            "admin" => ADMIN,
            "nobody" => "",
            "moderator" | "observer" | "reader" => tokens[who].as_str().unwrap(),
            seat => tokens["players"][seat].as_str().unwrap(),
        }
    }
}
