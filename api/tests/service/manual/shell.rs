//! Runs the manual's command lines, with no shell and no curl.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::LazyLock;

use super::markdown::repository;
use super::stage::{Stage, out_of_reach, succeeded};
use super::{Checked, ensure};
use crate::support::{ADMIN, Server, printed, program};

/// The help of every command.
pub static HELP: LazyLock<String> = LazyLock::new(|| {
    let help = |words: &[&str]| printed(&program().args(words).output().unwrap());
    let all = help(&["--help"]);
    let commands =
        all.lines().skip_while(|line| *line != "Commands:").skip(1).map_while(|it| it.split_whitespace().next());
    commands.map(|command| help(&["help", command])).collect()
});

/// These change the machine, or build the project. Only the files that they name are checked.
const NOT_RUN: [&str; 7] = ["cargo", "install", "sudoedit", "systemctl", "journalctl", "cat", "python3"];
const TOP_FOLDERS: [&str; 7] = [".ci/", "api/", "docs/", "domain/", "fixtures/", "openapi/", "store/"];

struct Shell<'a> {
    stage: &'a Stage,
    variables: BTreeMap<String, String>,
}

pub fn run(stage: &Stage, script: &str) -> Checked {
    let token = |who| stage.game.token(who).to_owned();
    let tokens = [
        ("ADMIN", ADMIN.into()),
        ("TOKEN", token("ann")),
        ("MODERATOR", token("moderator")),
        ("MODERATOR_TOKEN", token("moderator")),
    ];
    let mut shell = Shell { stage, variables: tokens.map(|(name, token)| (name.into(), token)).into() };
    let key = stage.server.get("/health", "").json()["public_key"].as_str().unwrap().to_owned();
    // Nothing may leave this machine.
    let script =
        out_of_reach(script).replace("HOSTS_KEY", &key).replace("https://dashboard.example", &stage.server.url);
    let script = script.replace("http://127.0.0.1:8080", "localhost:8080").replace("localhost:8080", &stage.server.url);
    commands(&script).iter().try_for_each(|words| shell.run(words).map_err(|why| format!("`{}`: {why}", words[0])))
}

/// Splits a script into commands, and those into words.
pub fn commands(script: &str) -> Vec<Vec<String>> {
    let (mut commands, mut words, mut word, mut closer) = (Vec::new(), Vec::new(), String::new(), None);
    for c in script.replace("\\\n", " ").chars().chain(['\n']) {
        match (closer, c) {
            (Some(end), _) if c == end => closer = None,
            (Some('\n'), _) => continue,
            (None, '\'' | '"') => closer = Some(c),
            (None, '(') => closer = Some(')'),
            (None, '#') if word.is_empty() => closer = Some('\n'),
            (None, ' ' | '\n') => words.extend((!word.is_empty()).then(|| std::mem::take(&mut word))),
            _ => word.push(c),
        }
        if closer.is_none() && c == '\n' && !words.is_empty() {
            commands.push(std::mem::take(&mut words));
        }
    }
    commands
}

pub fn is_in_help(word: &str) -> Checked {
    let mut words = HELP.split(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c));
    ensure(words.any(|known| known == word), format!("no command's help has `{word}`"))
}

pub fn check_setting(line: &str) -> Checked {
    is_in_help(line.split('=').next().unwrap_or_default())
}

pub fn is_in_repository(word: &str) -> bool {
    TOP_FOLDERS.iter().any(|folder| word.starts_with(folder))
}

/// Has the program read a command line without running it, and looks for the repository's files that it names.
pub fn read(words: &[impl AsRef<str>]) -> Checked {
    let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
    for file in words.iter().filter(|word| is_in_repository(word)) {
        ensure(repository().join(file).exists(), format!("there is no {file}"))?;
    }
    match words[..] {
        ["sudo", ref rest @ ..] => read(rest),
        ["cargo", "run", ref rest @ ..] => read(&[&["campaign-ledger"], after_dashes(rest)].concat()),
        ["campaign-ledger", "completions", "SHELL"] => read(&["campaign-ledger", "completions"]),
        ["campaign-ledger", ref rest @ ..] => {
            let output = program().args(rest).arg("--help").output().unwrap();
            ensure(output.status.success(), printed(&output))
        }
        [first, ref rest @ ..] if first.contains('=') && !rest.is_empty() => read(rest),
        [first, ..] if NOT_RUN.contains(&first) || is_in_repository(first) || first.starts_with("target/") => Ok(()),
        _ => Err("no test knows this command".into()),
    }
}

fn after_dashes<'a>(words: &'a [&'a str]) -> &'a [&'a str] {
    words.iter().position(|word| *word == "--").map_or(&[], |dashes| &words[dashes + 1..])
}

impl Shell<'_> {
    fn run(&mut self, words: &[String]) -> Checked {
        if let Some((name, file)) = words[0].split_once("=$cat ") {
            self.variables
                .insert(name.into(), std::fs::read_to_string(self.path(file)).map_err(|error| error.to_string())?);
            return Ok(());
        }
        let words = words.iter().map(|word| self.expanded(word)).collect::<Result<Vec<_>, _>>()?;
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let (words, saved_as) = match words[..] {
            [ref words @ .., ">", file] => (words, file.rsplit('/').next()),
            _ => (&words[..], None),
        };
        let output = match *words {
            ["export", setting] => return check_setting(setting),
            ["curl", ref arguments @ ..] => self.curl(arguments)?,
            // It would log in to the mail servers that the example names.
            ["campaign-ledger", "check-mail", ..] => return read(words),
            ["campaign-ledger", "serve", ref flags @ ..] => return self.serve(flags),
            ["cargo", "run", ref rest @ ..] if after_dashes(rest).is_empty() => return self.serve(&[]),
            ["campaign-ledger", ref arguments @ ..] => self.program(arguments)?,
            _ => return read(words),
        };
        if let Some(file) = saved_as {
            ensure(!output.is_empty(), "it printed nothing")?;
            std::fs::write(self.path(file), output).unwrap();
        }
        Ok(())
    }

    fn expanded(&self, word: &str) -> Result<String, String> {
        let Some((before, name)) = word.split_once('$') else { return Ok(word.into()) };
        Ok(format!("{before}{}", self.variables.get(name).ok_or(format!("no test knows ${name}"))?))
    }

    fn path(&self, file: &str) -> PathBuf {
        if is_in_repository(file) { repository().join(file) } else { self.stage.server.folder.path().join(file) }
    }

    /// On a port of its own.
    fn serve(&self, flags: &[&str]) -> Checked {
        read(&[&["campaign-ledger", "serve"], flags].concat())?;
        let server = match *flags {
            ["--data", folder] => Server::on(|data| std::fs::rename(self.path(folder), data).unwrap()),
            _ => Server::with(flags),
        };
        succeeded(server.get("/health", ""))
    }

    /// One game shows that a simulation runs.
    fn program(&self, arguments: &[&str]) -> Result<Vec<u8>, String> {
        let mut command = program();
        for (before, argument) in [&""].into_iter().chain(arguments).zip(arguments) {
            match *before {
                "--games" => command.arg("1"),
                _ if is_in_repository(argument) => command.arg(self.path(argument)),
                _ => command.arg(argument),
            };
        }
        let output = command.current_dir(self.stage.server.folder.path()).output().unwrap();
        ensure(output.status.success(), printed(&output)).map(|()| output.stdout)
    }

    fn curl(&self, arguments: &[&str]) -> Result<Vec<u8>, String> {
        let (mut method, mut path, mut headers, mut body) = (None, None, Vec::new(), None);
        let mut arguments = arguments.iter().copied();
        while let Some(argument) = arguments.next() {
            let mut value = || arguments.next().ok_or(format!("{argument} needs a value"));
            match argument {
                "-X" => method = Some(value()?),
                "-H" => headers.push(value()?.split_once(": ").ok_or("a header is `Name: value`")?),
                "-d" | "--data-binary" => body = Some(value()?),
                _ => {
                    path =
                        Some(argument.strip_prefix(&self.stage.server.url).ok_or(format!("no test knows {argument}"))?)
                }
            }
        }
        if body.is_some() && !headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("content-type")) {
            headers.push(("content-type", "application/x-www-form-urlencoded"));
        }
        let method = method.unwrap_or(if body.is_some() { "POST" } else { "GET" });
        let body = match body.and_then(|body| body.strip_prefix('@')) {
            Some(file) => std::fs::read(self.path(file)).map_err(|error| format!("{file}: {error}"))?,
            None => body.unwrap_or_default().into(),
        };
        let reply = self.stage.server.call(method, path.ok_or("it has no URL")?, "", &headers, body);
        let output = reply.body.clone();
        succeeded(reply).map(|()| output)
    }
}
