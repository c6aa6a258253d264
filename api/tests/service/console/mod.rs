//! The console, as a browser with no script meets it. `api/tests/browser` uses it in a real one.

mod board;
mod bots;
mod creating;
mod demo;
mod desk;
mod forms;
mod hosting;
mod house_rules;
pub mod invitations;
mod league;
mod mail_servers;
mod mailbox;
mod parity;
mod rulings;
pub mod secrecy;
mod secrecy_in_games;

use crate::support::{Reply, Server};

/// A browser's cookies.
pub struct Tab<'a> {
    server: &'a Server,
    cookies: Vec<String>,
}

impl<'a> Tab<'a> {
    /// Opens each token's invitation link. An empty token is none.
    pub fn with(server: &'a Server, tokens: &[&str]) -> Tab<'a> {
        let mut tab = Tab { server, cookies: Vec::new() };
        for token in tokens.iter().filter(|token| !token.is_empty()) {
            let reply = tab.post("/join", &[("link", &format!("{}/join#{token}", server.url))]).expect(303);
            tab.cookies.push(reply.header("set-cookie").split(';').next().unwrap().into());
        }
        tab
    }

    pub fn get(&self, path: &str) -> Reply {
        self.server.call("GET", path, "", &[("cookie", &self.cookies.join("; "))], "")
    }

    fn post(&self, path: &str, fields: &[(&str, &str)]) -> Reply {
        let body = serde_urlencoded::to_string(fields).unwrap();
        self.server.call("POST", path, "", &[("cookie", &self.cookies.join("; "))], body)
    }

    /// As `post`, with the key that this browser's own forms carry.
    fn submit(&self, path: &str, fields: &[(&str, &str)]) -> Reply {
        self.post(path, &[fields, &[("form_key", &self.form_key())]].concat())
    }

    fn upload<'f>(&self, path: &str, fields: impl Iterator<Item = (&'f str, &'f str)>) -> Reply {
        let part = |(name, value)| format!("--x\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n");
        let headers = [("cookie", &*self.cookies[0]), ("content-type", "multipart/form-data; boundary=x")];
        self.server.call("POST", path, "", &headers, fields.map(part).collect::<String>() + "--x--\r\n")
    }

    fn form_key(&self) -> String {
        between(&self.get("/").text(), r#"name="form_key" value=""#, "\"").next().unwrap_or_default().into()
    }
}

/// Each piece of `text` that follows `start`, up to the next `end`.
fn between<'t>(text: &'t str, start: &'t str, end: &'t str) -> impl Iterator<Item = &'t str> {
    text.split(start).skip(1).filter_map(move |rest| rest.split(end).next())
}
