//! A mail provider on loopback, with one mailbox: as much of SMTP and IMAP as the service speaks.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use base64::prelude::{BASE64_STANDARD, Engine};
use parking_lot::Mutex;

pub const ADDRESS: &str = "ledger@club.test";
pub const PASSWORD: &str = "p@ss/w%41rd-of-the-club";

#[derive(Default)]
pub struct Post {
    pub inbox: Mutex<Vec<String>>,
    /// What was sent to anyone else.
    pub sent: Mutex<Vec<String>>,
    pub puts_letters_off: AtomicBool,
}

pub struct MailServers {
    pub smtp_port: String,
    pub imap_port: String,
    pub post: Arc<Post>,
}

impl MailServers {
    pub fn start() -> MailServers {
        let post = Arc::new(Post::default());
        MailServers { smtp_port: listen(&post, smtp), imap_port: listen(&post, imap), post }
    }

    pub fn has_sent(&self, text: &str) -> bool {
        self.post.sent.lock().iter().any(|letter| letter.contains(text))
    }
}

fn listen(post: &Arc<Post>, converse: fn(&Post, TcpStream) -> io::Result<()>) -> String {
    let (listener, post) = (TcpListener::bind("127.0.0.1:0").unwrap(), post.clone());
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let post = post.clone();
            std::thread::spawn(move || converse(&post, stream));
        }
    });
    port.to_string()
}

/// Like its IMAP server, it repeats a login that it refuses.
fn smtp(post: &Post, mut stream: TcpStream) -> io::Result<()> {
    let (mut lines, mut is_own) = (BufReader::new(stream.try_clone()?).lines().map_while(Result::ok), false);
    stream.write_all(b"220 hello\r\n")?;
    while let Some(line) = lines.next() {
        let answer = match line.split(' ').collect::<Vec<_>>()[..] {
            ["EHLO", ..] => "250-hello\r\n250-8BITMIME\r\n250 AUTH PLAIN".into(),
            ["AUTH", "PLAIN", login] => match String::from_utf8(BASE64_STANDARD.decode(login).unwrap()).unwrap() {
                login if login == format!("\0{ADDRESS}\0{PASSWORD}") => "235 welcome".into(),
                login => format!("535 no such login:{}", login.replace('\0', " ")),
            },
            ["RCPT", to] => {
                is_own = to.starts_with("TO:<ledger");
                if !is_own && post.puts_letters_off.load(SeqCst) { "452 4.2.2 mailbox full" } else { "250 ok" }.into()
            }
            ["DATA"] => {
                stream.write_all(b"354 go on\r\n")?;
                let message = lines.by_ref().take_while(|line| line != ".").map(|line| line + "\r\n").collect();
                if is_own { &post.inbox } else { &post.sent }.lock().push(message);
                "250 taken".into()
            }
            _ => String::from("250 ok"),
        };
        stream.write_all(format!("{answer}\r\n").as_bytes())?;
    }
    Ok(())
}

fn imap(post: &Post, mut stream: TcpStream) -> io::Result<()> {
    stream.write_all(b"* OK hello\r\n")?;
    for line in BufReader::new(stream.try_clone()?).lines().map_while(Result::ok) {
        let ((tag, command), inbox) = (line.split_once(' ').unwrap(), post.inbox.lock().clone());
        let message = |uid: &str| &inbox[uid.parse::<usize>().unwrap() - 1];
        let data = match command.split(' ').collect::<Vec<_>>()[..] {
            ["LOGIN", ..] if command != format!(r#"LOGIN "{ADDRESS}" "{PASSWORD}""#) => {
                stream.write_all(format!("{tag} NO no such {command}\r\n").as_bytes())?;
                continue;
            }
            ["SELECT", _] => format!("* {} EXISTS\r\n* OK [UIDVALIDITY 7] fine\r\n", inbox.len()),
            ["UID", "SEARCH", ..] => {
                format!("* SEARCH{}\r\n", (1..=inbox.len()).map(|uid| format!(" {uid}")).collect::<String>())
            }
            ["UID", "FETCH", uid, "RFC822.SIZE"] => {
                format!("* {uid} FETCH (UID {uid} RFC822.SIZE {})\r\n", message(uid).len())
            }
            ["UID", "FETCH", uid, _] => {
                format!("* {uid} FETCH (UID {uid} BODY[]<0> {{{}}}\r\n{})\r\n", message(uid).len(), message(uid))
            }
            _ => String::new(),
        };
        stream.write_all(format!("{data}{tag} OK done\r\n").as_bytes())?;
    }
    Ok(())
}
