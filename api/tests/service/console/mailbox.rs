//! Connecting a mailbox on the admin's page.

use std::sync::atomic::Ordering::SeqCst;

use serde_json::{Value, json};

use super::Tab;
use super::invitations::letter_to;
use super::mail_servers::{ADDRESS, MailServers, PASSWORD};
use crate::support::{ADMIN, Reply, Server, program, run, wait_until};

fn start(more: &[&str]) -> Server {
    Server::with(&[&["--rate-limit", "0", "--mail-delay", "0s", "--imap-poll", "0s", "--log", "debug"], more].concat())
}

/// The first of two fields of one name counts, so `changes` do.
fn connect(server: &Server, mail: &MailServers, changes: &[(&str, &str)]) -> Reply {
    let account = [("do", "connect"), ("provider", "other"), ("address", ADDRESS), ("password", PASSWORD)];
    let smtp = [("smtp_host", "127.0.0.1"), ("smtp_port", &*mail.smtp_port), ("smtp_security", "none")];
    let imap = [("imap_host", "127.0.0.1"), ("imap_port", &*mail.imap_port), ("imap_security", "none")];
    Tab::with(server, &[ADMIN]).submit("/mailbox", &[changes, &account, &smtp, &imap].concat())
}

fn servers(server: &Server) -> Value {
    server.get("/v1/mail", ADMIN).json()["servers"].take()
}

fn page(server: &Server) -> String {
    Tab::with(server, &[ADMIN]).get("/mailbox").expect(200).text()
}

#[test]
fn it_works_at_once_and_after_a_restart_until_it_is_disconnected() {
    let (mut server, mail) = (start(&[]), MailServers::start());
    assert!(page(&server).contains("Not connected"));
    assert!(connect(&server, &mail, &[]).expect(201).text().contains("arrived, and was recognised"));
    let game = server.create(json!({"id": "acre"}));
    let secret = game.created["mail"]["ann"].as_str().unwrap();
    assert!(secret.starts_with("ledger+") && secret.ends_with("@club.test"), "{secret}");
    wait_until(|| mail.has_sent("<ann@example.org>"));
    for id in ["before", "after"] {
        let order = format!(
            "From: ann@example.org\r\nTo: {secret}\r\nMessage-ID: <{id}@example.org>\r\n\r\nroll 1d6 # {id}\r\n"
        );
        mail.post.inbox.lock().push(order);
        wait_until(|| mail.has_sent(&format!("In-Reply-To: <{id}@example.org>")));
        server.restart();
    }
    let admin = Tab::with(&server, &[ADMIN]);
    assert!(admin.submit("/mailbox", &[("do", "check")]).expect(200).text().contains("Mail works"));

    admin.submit("/mailbox", &[("do", "disconnect")]).expect(303);
    assert!(!server.data().join("mailbox.json").exists() && page(&server).contains("Not connected"));
    wait_until(|| servers(&server)["has_mailbox"] == false && servers(&server)["mailbox_read_at"].is_null());
    admin.submit("/c/acre/desk/contact", &[("who", "bo"), ("email", "bo@example.org")]).expect(201);
    assert!(letter_to(&server, "bo@example.org").contains("Siege of Acre") && !mail.has_sent("<bo@example.org>"));
}

#[test]
fn the_password_is_in_one_private_file_and_nowhere_else() {
    let ((server, game), mail) = (start(&[]).and_game(json!({"id": "acre"})), MailServers::start());
    let (answer, admin) = (connect(&server, &mail, &[]).expect(201).text(), Tab::with(&server, &[ADMIN]));
    wait_until(|| !servers(&server)["mailbox_read_at"].is_null());
    let pages = ["/", "/mailbox", "/mail", "/backup", "/c/acre/desk", "/c/acre/export"]
        .map(|path| admin.get(path).expect(200).text());
    for text in pages.into_iter().chain([answer, server.log(), server.read(&game, "moderator", "/mail").text()]) {
        assert!(!text.contains(PASSWORD));
    }
    let file = server.data().join("mailbox.json");
    assert!(std::fs::read_to_string(&file).unwrap().contains(PASSWORD));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::PermissionsExt::mode(&file.metadata().unwrap().permissions()) & 0o777, 0o600);
}

#[test]
fn an_account_that_fails_its_check_changes_nothing() {
    let (mut server, mail) = (start(&[]), MailServers::start());
    connect(&server, &mail, &[]).expect(201);
    let answer = connect(&server, &mail, &[("password", "hunter2")]).expect(200).text();
    assert!(answer.contains("nothing has changed") && !answer.contains("hunter2"), "{answer}");
    assert_eq!(answer.matches("want an app password").count(), 2);
    server.restart();
    assert!(Tab::with(&server, &[ADMIN]).submit("/mailbox", &[("do", "check")]).text().contains("Mail works"));
    assert!(!server.log().contains("hunter2"));
}

#[test]
fn a_slip_in_the_form_is_named() {
    let (server, mail) = (start(&[]), MailServers::start());
    for (name, value, words) in [
        ("provider", "", "provider"),
        ("address", "ledger", "The mailbox’s address"),
        ("password", "", "password"),
        ("password", "one\r\ntwo", "on one line"),
        ("smtp_host", "smtps://ledger:hunter2@127.0.0.1", "the SMTP server’s name alone"),
        ("imap_port", "65536", "The IMAP port"),
        ("certificate", "MIIB", "BEGIN CERTIFICATE"),
    ] {
        let answer = connect(&server, &mail, &[(name, value)]).expect(422).text().replace("'", "’");
        assert!(answer.contains(words) && !answer.contains("hunter2"), "{name}: {answer}");
    }
    assert_eq!(servers(&server)["has_smtp"], false);
}

#[test]
fn servers_that_are_given_at_the_start_win() {
    let (first, [saved, given]) = (start(&[]), [(); 2].map(|()| MailServers::start()));
    connect(&first, &saved, &[]).expect(201);
    let url = format!("smtp://{ADDRESS}:{}@127.0.0.1:{}", PASSWORD.replace('%', "%25"), given.smtp_port);
    let mut server = start(&["--mail-address", ADDRESS, "--smtp-url", &url]);
    server
        .restart_after(|data| _ = std::fs::copy(first.data().join("mailbox.json"), data.join("mailbox.json")).unwrap());
    server.create(json!({}));
    wait_until(|| given.has_sent("<ann@example.org>"));
    assert_eq!(servers(&server)["has_mailbox"], false);
    let page = page(&server);
    assert!(
        page.contains("win over this page")
            && page.contains("kept, and not used")
            && !page.contains("name=\"password\"")
    );
    connect(&server, &saved, &[]).expect(409);
}

#[test]
fn an_address_that_is_given_at_the_start_wins() {
    let (server, mail) = (start(&["--mail-address", ADDRESS, "--mail-plus", "no"]), MailServers::start());
    assert_eq!(page(&server).matches("wins over this page").count(), 2);
    let answer = connect(&server, &mail, &[("address", "other@club.test"), ("plus", "yes")]).expect(201).text();
    assert!(answer.contains(&format!("a reply to {ADDRESS} arrived")), "{answer}");
}

#[test]
fn the_service_does_not_start_without_a_mailbox_that_it_should_have() {
    let mut server = start(&[]);
    server.kill();
    std::fs::write(server.data().join("mailbox.json"), r#"{"password": "hunter2", "#).unwrap();
    let (has_run, said) = run(program().args(["serve", "--listen", "127.0.0.1:0", "--data"]).arg(server.data()));
    assert!(!has_run && said.contains("mailbox.json cannot be used") && !said.contains("hunter2"), "{said}");
}

#[test]
fn a_letter_that_is_stuck_says_whose_it_is() {
    let (server, mail) = (start(&[]), MailServers::start());
    connect(&server, &mail, &[]).expect(201);
    mail.post.puts_letters_off.store(true, SeqCst);
    let game = server.create(json!({"id": "acre"}));
    for (token, path) in [(game.token("moderator"), "/c/acre/desk"), (ADMIN, "/mail")] {
        let tab = Tab::with(&server, &[token]);
        wait_until(|| tab.get(path).text().contains("mailbox full"));
        let page = tab.get(path).text();
        assert!(page.contains("A letter waits to go to Ann</b> (ann@example.org)") && page.contains("Siege of Acre"));
    }
}
