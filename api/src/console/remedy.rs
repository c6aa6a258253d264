//! Choosing a remedy, and seeing what it would do before it is given. A moderator rules; a player proposes.

use actix_web::web::Path;
use ledger_domain::campaign::{Decision, Host, Request, SHAPES};
use ledger_domain::orders::{Ask, Mode, Order};
use ledger_domain::record::{Digest, Entry, Reader};
use ledger_domain::rulings::{Effects, ProposalStatus, RemedyKind, Ruled};
use ledger_domain::{Halt, Rejection, Verdict};
use maud::{Markup, html};
use serde_json::{Value, json};

use super::create::reading;
use super::form::Fields;
use super::frame::{Page, Tab, checked};
use super::play::carry_out;
use super::session::Visit;
use super::widgets::{field, hidden, in_a_line, label, plain_value, prose, says_nothing, tick};
use super::{board, timeline};
use crate::http::{Problem, blocking};

const UNDONE_IN_SIGHT: usize = 5;
const CHANGES_IN_SIGHT: usize = 8;
const MAX_CHANGES_LISTED: usize = 200;
const REMEDIES: [(&str, &str, &str); 4] = [
    ("strike", "Strike it", "Void this entry. Later ones are played again if they are still legal."),
    ("amend", "Amend it", "Put another order in its place, and play the later ones again."),
    ("rewind", "Rewind", "Go back to just before it. Everything since is void."),
    ("reinterpret", "Read a rule anew", "Change one of the readings."),
];
const FINDINGS: [(&str, &str, &str); 2] = [
    ("dismiss", "Dismiss", "The entry stands."),
    ("uphold", "Uphold, and no more", "The claim is right, but the game stays as it is."),
];

/// Under appeal, the entry in dispute is already the corrected one, so striking it would not undo the correction.
const UNDO: (&str, &str, &str) = (
    "undo",
    "Undo the ruling",
    "The game is as if it had never been made. The dispute stays open, to be settled afresh.",
);
const LET_STAND: (&str, &str, &str) = ("uphold", "Let the ruling stand", "The appeal fails.");

/// The entry of the remedy that settled a dispute, if that is still in force.
fn appealed_ruling(visit: &Visit, dispute: u64) -> Option<u64> {
    let campaign = visit.campaign();
    let mut rulings = campaign.precedents("").into_iter().rev();
    let ruling = rulings.find(|it| it.dispute == Some(dispute) && it.in_force && SHAPES.remedy.has(&it.kind))?;
    let shown = campaign.show(visit.access.folio.history().entry(ruling.seq).ok()?, &visit.access.reader);
    Some(shown.notes.and_then(|notes| notes.stand_in).unwrap_or(ruling.seq))
}

pub fn chooser(visit: &Visit, entry: &Entry, dispute: Option<u64>) -> Markup {
    let appealed = dispute.and_then(|id| appealed_ruling(visit, id));
    let findings = match (visit.moderates() && dispute.is_some(), appealed) {
        (false, _) => &[][..],
        (true, None) => &FINDINGS,
        (true, Some(_)) => &[LET_STAND],
    };
    let choices = appealed.map(|_| UNDO).into_iter().chain(REMEDIES).chain(findings.iter().copied());
    let language = visit.campaign().language(&visit.access.reader);
    let order = match entry.sender().seat() {
        _ if entry.command.is_hidden() => String::new(),
        Some(_) => language.write_for_seat(&entry.command.body()),
        None => language.write(&entry.command.body()),
    };
    let fields = html! {
        (hidden("seq", &entry.seq.to_string()))
        @if let Some(id) = dispute { (hidden("json/dispute", &id.to_string())) }
        @if let Some(seq) = appealed { (hidden("ruling", &seq.to_string())) }
        @if entry.has_event("ruled") { p.soft { "This entry is a ruling. To undo it, strike it." } }
        div.options data-switch role="radiogroup" aria-label="Remedy" {
            @for (index, (kind, title, about)) in choices.enumerate() {
                label.tick {
                    input type="radio" name="text/type" value=(kind) data-shows=(kind) checked[index == 0];
                    span { b { (title) } small { (about) } }
                }
            }
        }
        fieldset data-case="amend" {
            (field("The order as it should have been", html! { textarea.orders name="order" rows="2" required spellcheck="false" { (order) } }, ""))
        }
        fieldset data-case="reinterpret" { (readings(visit)) }
        fieldset data-case="strike amend reinterpret" {
            (tick("reroll", "Roll and draw afresh", "Otherwise, what is played again keeps its dice and cards"))
        }
        (field("Your reason", html! { textarea name="text/reason" rows="2" required {} }, "It stays on record, for everyone to read"))
        button.primary { @if visit.moderates() { "Preview" } @else { "Propose it" } }
    };
    html! {
        @if visit.moderates() {
            h2 { "Make a ruling" }
        } @else {
            h2 { "Propose a correction" }
            p.soft { "If every player agrees, it is carried out with no need of the moderator." }
        }
        (visit.form("/remedy", "previews", fields))
    }
}

fn readings(visit: &Visit) -> Markup {
    let campaign = visit.campaign();
    html! {
        div.fields {
            @for (option, value) in campaign.table_for(&Reader::Observer).options.iter() {
                (reading(campaign.setup().rulebook, option, &format!("json/readings/{option}"), value))
            }
        }
        (tick("from_here", "From this entry on", "Otherwise, only from now"))
    }
}

pub async fn submit(visit: Visit, fields: Fields) -> Page {
    let (sender, remedy) = (visit.sender(&fields)?, read(&visit, &fields)?);
    if !visit.moderates() {
        return carry_out(visit, Request::new(sender, json!({"type": "propose", "remedy": remedy})), None).await;
    }
    let (ledger, access) = (&visit.browser.service.ledger, &visit.access);
    let decision = ledger.preview(&access.folio, &access.campaign, &Request::new(sender, remedy.clone())).await?;
    // The ruling is refused if play has moved on, since it would then not be the one that was previewed.
    let confirm = html! {
        (hidden("expected_seq", &visit.campaign().seq().to_string()))
        div.row { button.primary { "Confirm the ruling" } small { "Nothing has changed yet." } }
    };
    let confirm = visit.command_form("confirm", &remedy, confirm);
    let preview = blocking(move || preview(&visit, &decision)).await?;
    checked(html! { h2 { "Preview" } (preview) (confirm) })
}

/// The command that the chooser's fields ask for.
fn read(visit: &Visit, fields: &Fields) -> Verdict<Value> {
    let (mut remedy, seq) = (fields.object(), fields.number("seq")?.unwrap_or_default());
    visit.campaign().check_seq(seq)?;
    let readings = remedy.as_object_mut().and_then(|remedy| remedy.remove("readings")).unwrap_or_default();
    match fields.text("text/type") {
        "undo" => remedy = json!({"type": "strike", "seq": fields.number("ruling")?, "reason": remedy["reason"]}),
        "strike" => remedy["seq"] = seq.into(),
        "amend" => (remedy["seq"], remedy["command"]) = (seq.into(), amendment(visit, seq, fields.text("order"))?),
        "rewind" => remedy["to"] = (seq - 1).into(),
        "reinterpret" => {
            let in_force = visit.campaign().table_for(&Reader::Observer).options;
            let chosen = readings.as_object().into_iter().flatten();
            let changed: Vec<_> = chosen.filter(|(option, value)| in_force.get(*option) != Some(value)).collect();
            let [(option, value)] = changed[..] else {
                return Err(Rejection::refused(
                    "one_reading",
                    "change exactly one reading; each is a ruling of its own",
                ));
            };
            (remedy["option"], remedy["value"]) = (json!(option), value.clone());
            if fields.given("from_here").is_some() {
                remedy["from"] = seq.into();
            }
        }
        _ => {}
    }
    if fields.given("reroll").is_some() && SHAPES.remedy.has(fields.text("text/type")) {
        remedy["chance"] = "reroll".into();
    }
    Ok(remedy)
}

/// It is read with the names of the time, since a piece may have gone since.
fn amendment(visit: &Visit, seq: u64, order: &str) -> Verdict<Value> {
    let history = visit.access.folio.history();
    let (then, sender) = (visit.campaign().at(seq.max(2) - 1, history)?, history.entry(seq)?.sender());
    let author = sender.seat().filter(|_| visit.moderates()).map(|seat| Reader::Seat(seat.clone()));
    let script = then.language(author.as_ref().unwrap_or(&visit.access.reader)).read(order, Mode::Strict)?;
    match (script.problems.first(), &script.orders[..]) {
        (Some(problem), _) => Err(Rejection::malformed("malformed_order", problem.detail.clone())),
        (None, [Order { ask: Ask::Command { command, .. }, .. }]) => Ok(command.clone()),
        _ => Err(Rejection::malformed("malformed_order", "write exactly one order to put in its place")),
    }
}

/// Two maps side by side, and what falls.
fn preview(visit: &Visit, decision: &Decision) -> Verdict<Markup> {
    let (now, reader) = (visit.campaign(), &visit.access.reader);
    let ruling = now.show(decision.entries[0].clone(), reader);
    let Some(effects) = &decision.effects else {
        return Ok(html! { p.note { (now.sentences(&ruling).join(" ")) " The game stays as it is." } });
    };
    Ok(html! {
        p { small { "The record would read: " } (now.sentences(&ruling).join(" ")) }
        div.pair {
            (board::figure(visit, "Now", now.seq())?)
            figure {
                figcaption { @if decision.stopped.is_some() { "After it, as far as can be foreseen" } @else { "After it" } }
                (board::picture(visit, &decision.campaign)?)
            }
        }
        @if let Some(stopped) = decision.stopped {
            p.note.warn {
                "The preview stops at " (visit.entry_link(stopped.seq))
                @match stopped.before {
                    Halt::Chance => ", which needs a die or card that is not on record. It will be new, and play goes on from there.",
                    Halt::Secret => ", which turns on a secret that is kept from you.",
                }
            }
        }
        @for exposure in &effects.exposed {
            p.note.warn { "A secret in " (visit.entry_link(exposure.seq)) " has already been seen by " (now.names().seats(&exposure.players)) "." }
        }
        div.pair { div.stack { (falls(visit, decision, effects)?) } div.stack { (changes(visit, effects)) } }
    })
}

fn falls(visit: &Visit, decision: &Decision, effects: &Effects) -> Verdict<Markup> {
    let shown = |seq| visit.access.folio.history().entry(seq).map(|it| visit.campaign().show(it, &visit.access.reader));
    let ruled: Option<Ruled> = decision.entries[0].events_of(&["ruled"])?.pop();
    let undone = match ruled {
        Some(Ruled { remedy: RemedyKind::Rewind, voids, .. }) => voids,
        _ => Vec::new(),
    };
    Ok(html! {
        h3 { "What falls" }
        @for seq in undone.iter().take(UNDONE_IN_SIGHT) { div.note.bad { (timeline::brief(visit, &shown(*seq)?)) } }
        @if undone.len() > UNDONE_IN_SIGHT { p.soft { "And all the play since: " (undone.len()) " entries in all." } }
        @if undone.is_empty() && effects.dropped.is_empty() { p.soft { "No later order becomes illegal." } }
        @for dropped in &effects.dropped {
            div.note.bad { (timeline::brief(visit, &shown(dropped.seq)?)) p { (prose(&dropped.reason)) } }
        }
    })
}

/// The patch of the state, as a table of what was and what will be.
fn changes(visit: &Visit, effects: &Effects) -> Markup {
    let (now, names) = (json!(visit.campaign().view(&visit.access.reader)), visit.campaign().names());
    let steps = effects.changes.iter().filter_map(|step| Some((step["path"].as_str()?, step.get("value"))));
    let steps: Vec<_> = steps.filter(|(path, _)| *path != "/seq").collect();
    let what = |path: &str| {
        let parts = path.split('/').skip(1).filter(|part| part.parse::<u64>().is_err() || path.starts_with("/areas"));
        let parts = parts.filter(|part| !matches!(*part, "players" | "tracks" | "game" | "pieces" | "areas"));
        label(&parts.map(|part| plain_value(&names, &json!(part))).collect::<Vec<_>>().join(" · "))
    };
    let value =
        |value: Option<&Value>| value.filter(|it| !says_nothing(it)).map_or("–".into(), |it| in_a_line(&names, it));
    html! {
        h3 { "What changes" }
        @if steps.is_empty() {
            p.soft { "Nothing on the table." }
        } @else {
            details open[steps.len() <= CHANGES_IN_SIGHT] {
                summary { "Every difference (" (steps.len()) ")" }
                table.changes {
                    thead { tr { th {} th { "Now" } th { "After" } } }
                    @for (path, after) in steps.iter().take(MAX_CHANGES_LISTED) {
                        tr { td.soft { (what(path)) } td { (value(now.pointer(path))) } td { (value(*after)) } }
                    }
                }
                @if steps.len() > MAX_CHANGES_LISTED { p.soft { "And " (steps.len() - MAX_CHANGES_LISTED) " more." } }
            }
        }
    }
}

pub async fn proposal(visit: Visit, path: Path<(String, u64)>) -> Page {
    let id = path.1;
    visit.page(Tab::Disputes, format!("Proposal {id}"), move |visit| proposal_file(visit, id)).await
}

fn proposal_file(visit: &Visit, id: u64) -> Result<Markup, Problem> {
    let (campaign, reader, history) = (visit.campaign(), &visit.access.reader, visit.access.folio.history());
    let proposal = campaign.proposal(id, reader)?;
    let host = Host { now: visit.browser.service.ledger.now(), entropy: Digest(rand::random()), seeds: None, history };
    let answer = |kind: &str, button| visit.command_form(kind, &json!({"type": kind, "proposal": id}), button);
    let is_open = proposal.status == ProposalStatus::Open;
    Ok(html! {
        section #proposal .sheet data-live {
            (timeline::in_full(visit, &campaign.show(history.entry(id)?, reader)))
            p { span.tag.warn[is_open] { (format!("{:?}", proposal.status)) } " Agreed to by " (campaign.names().seats(&proposal.agreed)) "." }
            @if let Some(decision) = campaign.preview_proposal(id, reader, &host) { (preview(visit, &decision)?) }
            @if let Some(seat) = visit.seat().filter(|_| is_open) {
                div.row {
                    @if !proposal.agreed.contains(seat) { (answer("agree", html! { button.primary { "Agree" } })) }
                    (answer("decline", html! { button { @if *seat == proposal.by { "Withdraw it" } @else { "Turn it down" } } }))
                }
            }
        }
    })
}
