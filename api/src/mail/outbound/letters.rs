//! What our letters say. Each is made from what its reader may see, and every line of it is marked as an echo.

use ledger_engine::campaign::Ruled;
use ledger_present::orders::{ECHO_MARK, echo};
use ledger_present::report::{Figure, MAX_HTML_BYTES, Medium, Report, report};
use maud::{Markup, html};

use super::reasons::NEWS as TALK;
use crate::address_book::{Correspondent, Reported, fingerprint, name_of};
use crate::deadlines::{Deadline, DeadlineChange, Timer};
use crate::invitations::{Invitation, sign_in_link};
use crate::mail::{Letter, Mailer, has_room, queue};
use crate::prelude::*;
use crate::time::Span;

/// Why a report is sent. Of several reasons, the last in this list names the letter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LetterReason {
    Deadline,
    News,
    Report,
    Dispute,
    YourTurn,
    End,
    Ruling,
    Restored,
    Invitation,
    Reminder,
    Again { since: Option<u64> },
}

impl LetterReason {
    /// The letter's kind, and its subject.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            LetterReason::Deadline => ("deadline", "New deadline"),
            LetterReason::News => ("news", "News"),
            LetterReason::Dispute => ("news", "Dispute"),
            LetterReason::Report | LetterReason::Again { .. } => ("report", "Report"),
            LetterReason::YourTurn => ("your-turn", "Your turn"),
            LetterReason::End => ("report", "The game is over"),
            LetterReason::Ruling => ("ruling", "Ruling"),
            LetterReason::Restored => ("report", "Restored from a copy: check your last orders"),
            LetterReason::Invitation => ("invitation", "Invitation"),
            LetterReason::Reminder => ("reminder", "Reminder: your orders are due"),
        }
    }
}

pub struct LetterBuilder<'a> {
    pub mailer: &'a Mailer,
    pub tx: &'a mut Transaction,
    pub timer: Option<&'a Timer>,
}

/// A report, and the words that go before it.
pub struct Draft {
    pub lead: Vec<String>,
    pub report: Report,
    /// It tells of the entries after this one.
    pub after: u64,
    is_correction: bool,
}

impl LetterBuilder<'_> {
    /// Queues a report for `who`, if they have an address. With no room in the outbox, it is owed to them.
    pub fn report(&mut self, who: &Actor, recipient: &mut Correspondent, reason: LetterReason) -> Result<(), Error> {
        if !self.tx.has_email(who) {
            return Ok(());
        }
        if !has_room(self.mailer, self.tx, who)? {
            recipient.is_owed = true;
            return Ok(());
        }
        let Draft { mut lead, report, after, is_correction } = self.draft(who, recipient, reason)?;
        if reason == LetterReason::Invitation {
            lead.extend(invitation(self.mailer, self.tx, who));
        }
        let (campaign, (kind, topic)) = (self.tx.campaign(), reason.names());
        let topic = if is_correction { "Ruling: this replaces your last report" } else { topic };
        let turn =
            Some(campaign.turn()).filter(|turn| *turn > 0).map(|turn| format!("turn {turn}, ")).unwrap_or_default();
        let subject = format!("[{}] {topic} ({turn}entry {})", campaign.setup().name, campaign.seq());
        queue(
            self.mailer,
            self.tx,
            who,
            kind,
            Some(after),
            letter(subject, &echo(&lead.join("\n\n")), Some(&report), Vec::new()),
        );
        Ok(())
    }

    pub fn deadline(&self, recipient: &Correspondent) -> Deadline {
        Deadline::shown(self.timer, self.tx.campaign(), recipient.zone, self.mailer.ledger.now())
    }

    /// Writes a report of all that `who` has not been told, and notes in their entry that now they have been.
    pub fn draft(&self, who: &Actor, recipient: &mut Correspondent, reason: LetterReason) -> Verdict<Draft> {
        let (campaign, now, deadline) = (self.tx.campaign(), self.mailer.ledger.now(), self.deadline(recipient));
        let last = recipient.last_report.filter(|_| reason != LetterReason::Invitation);
        let overruled = last.map(|last| self.first_overruled(last.through)).transpose()?.flatten();
        let after = match reason {
            LetterReason::Again { since } => since.or(last.map(|last| last.after)),
            _ => last.map(|last| last.through),
        };
        let after = after.unwrap_or(0);
        let mut report = report(campaign, &Reader::from(who), after, deadline.sentence(), self.tx.history())?;
        let receipted = std::mem::take(&mut recipient.receipted);
        if !matches!(reason, LetterReason::Again { .. } | LetterReason::Invitation) {
            report.happened.retain(|entry| entry.voided_by.is_some() || !receipted.contains(&entry.seq));
        }
        if reason == LetterReason::News && last.is_some() && !self.has_play_after(after)? {
            report.leave_out_the_game();
        }

        let mut lead = Vec::new();
        let zone = recipient.zone.or(self.timer.map(|timer| timer.schedule.zone)).unwrap_or_default();
        if let (Some(last), Some(seq)) = (last, overruled) {
            let sent = zone.show(last.at);
            lead.push(format!(
                "This replaces the report of {sent}. A ruling or a take-back has changed the game from entry {seq} on."
            ));
        }
        if std::mem::take(&mut recipient.is_owed) {
            lead.push(
                "Too many letters were waiting for you, so this one stands for several. If you miss a receipt, check \
                 below that your orders ran."
                    .into(),
            );
        }
        match (reason, self.tx.contact(who), deadline.closes) {
            (LetterReason::Invitation, Some(contact), _) => {
                let address = self.mailer.settings().has_plus_addresses().then(|| self.mailer.address_of(contact));
                lead.extend(welcome(campaign, who, address));
                recipient.invited = Some(fingerprint(contact));
            }
            (LetterReason::Restored, ..) => lead.extend(self.mailer.ledger.last_restore(self.tx.id()).map(|restore| {
                format!(
                    "The campaign has been restored from a copy, and any play after {} may be lost. Check the position \
                     below, and send again any order that is missing.",
                    zone.show(restore.intact_until)
                )
            })),
            (LetterReason::Deadline, ..) => {
                // A list that cannot be read is no reason to keep the new time from a player.
                let changes = DeadlineChange::list(&self.mailer.ledger, campaign).unwrap_or_default();
                let is_news = |item: &&DeadlineChange| last.is_none_or(|last| item.at >= last.at);
                lead.extend(changes.last().filter(is_news).map(|item| item.sentence(zone)));
            }
            (LetterReason::Reminder, _, Some(closes)) => lead.push(format!(
                "The game is waiting for you. In {}, it goes on without your orders.",
                Span::roughly(closes - now)
            )),
            _ => {}
        }
        // A report that told of nothing new is not the one to send again.
        let again = last.filter(|_| report.happened.is_empty()).map_or(after, |last| last.after);
        (recipient.last_report, recipient.told_closes) =
            (Some(Reported { after: again, through: campaign.seq(), at: now }), deadline.closes);
        Ok(Draft { lead, report, after, is_correction: overruled.is_some() })
    }

    fn has_play_after(&self, after: u64) -> Verdict<bool> {
        let mut has_play = false;
        self.tx.history().each(after + 1..=self.tx.campaign().seq(), &mut |entry| {
            has_play |= !entry.has_any(&TALK);
            Ok(())
        })?;
        Ok(has_play)
    }

    /// The first entry up to `told` that a later ruling has voided or restored.
    fn first_overruled(&self, told: u64) -> Verdict<Option<u64>> {
        let mut changed = Vec::new();
        self.tx.history().each(told + 1..=self.tx.campaign().seq(), &mut |entry| {
            changed.extend(Ruled::of(&entry)?.into_iter().flat_map(|ruled| [ruled.voids, ruled.restores].concat()));
            Ok(())
        })?;
        Ok(changed.into_iter().min().filter(|seq| *seq <= told))
    }
}

/// Makes an invitation, and returns the paragraph of a letter that holds it. That needs a public address.
fn invitation(mailer: &Mailer, tx: &mut Transaction, who: &Actor) -> Option<String> {
    let (base, code) = (mailer.public_url.as_ref()?, Invitation::create(tx, who, mailer.ledger.now())?);
    // An indented link would be joined to the sentence in HTML, and could not be clicked.
    Some(format!(
        "To see the map and play in a browser too, open this link within {} days. Whoever has it can act as you, so \
         do not forward this letter:\n{}",
        Invitation::LASTS.num_days(),
        sign_in_link(base, &code)
    ))
}

fn welcome(campaign: &Campaign, who: &Actor, address: Option<String>) -> [String; 3] {
    let (name, game) = (&campaign.setup().name, &campaign.setup().rulebook.about.name);
    let part = match Reader::from(who) {
        Reader::Moderator => format!("You moderate “{name}” ({game}). Your reports show every secret."),
        _ if !campaign.has_moderator() => format!(
            "You play {} in “{name}” ({game}). There is no moderator: to change the phase or the deadline, to put a \
             mistake right or to end the game, one player writes `propose` and the order, and the others `agree`.",
            name_of(campaign, who)
        ),
        _ => format!("You play {} in “{name}” ({game}).", name_of(campaign, who)),
    };
    let other = campaign.seats().iter().find(|seat| seat.id != *who).map_or("moderator", |seat| &seat.name);
    let players = format!(
        "\n  away until 1 March – the deadline waits for you\n  \
         away until 1 March, deputy {other} – {other} sees your hand, and plays for you"
    );
    let moderators = "\n  as ann ORDER – gives an order for a player\n  deadline within 3 days – sets the deadline\n  \
                      deadline extend by 2 days – gives more time, this once";
    [
        format!(
            "{part} To give orders, reply to any of these letters and write one order on each line, above the quote. Each message gets a receipt."
        ),
        address.map_or("Always reply, and do not start a new message: the ledger knows you by the key in each letter.".into(), |address| {
            format!("Replies go to your own secret address. Write to it from the address at which you got this letter, and show it to nobody:\n  {address}")
        }),
        format!(
            "Besides the game's orders, you can write:\n  help – lists every order\n  status – sends the position\n  \
             map – sends the map\n  look PLACE – describes a place and its neighbours\n  \
             check ORDER – tries an order, and records nothing\n  report – sends your last report again\n  \
             say to {other}: TEXT – a private message, with any picture that you attach\n  \
             time zone Paris – shows deadlines in your own time{}",
            if who.moderates() { moderators.into() } else { players }
        ),
    ]
}

/// Queues a short letter with no report, and returns its serial. There is none if `who` has no address, or no room.
pub fn notify(
    mailer: &Mailer,
    tx: &mut Transaction,
    who: &Actor,
    topic: &str,
    text: &str,
) -> Result<Option<String>, Error> {
    if !tx.has_email(who) || !has_room(mailer, tx, who)? {
        return Ok(None);
    }
    let subject = format!("[{}] {topic}", tx.campaign().setup().name);
    Ok(queue(mailer, tx, who, "notice", None, letter(subject, &echo(text), None, Vec::new())))
}

/// `lead` has been marked as an echo already. `figures` go under it, if there is no report to bring its own.
pub fn letter(subject: String, lead: &str, report: Option<&Report>, figures: Vec<Figure>) -> Letter {
    let lead = Some(lead).filter(|lead| lead.contains(char::is_alphanumeric));
    let text = lead.map(str::to_owned).into_iter().chain(report.map(Report::text)).collect::<Vec<_>>().join("\n");
    let lead =
        html! { @if let Some(lead) = lead { div style="margin:0 0 24px" { (lead_html(lead, report.is_some())) } } };
    let body = html! {
        (lead)
        @match report {
            Some(report) => (report.html_part(Medium::Letter { most_bytes: MAX_HTML_BYTES - lead.0.len() })),
            None => @for figure in &figures { (figure.html()) },
        }
    };
    let (html, figures) = (Some(Report::page("", body)), report.map_or(figures, |report| report.figures.clone()));
    Letter { subject, text, html, figures, thread: Vec::new() }
}

/// A long one loses its middle, since a receipt opens with what was done and ends with its signature.
fn lead_html(lead: &str, has_report: bool) -> Markup {
    let half = if has_report { MAX_HTML_BYTES / 4 } else { MAX_HTML_BYTES / 2 - 1000 };
    let lines: Vec<Markup> = unwrapped(lead).iter().map(|line| lead_line(line)).collect();
    let fitting = |lines: &mut dyn Iterator<Item = &Markup>| {
        lines
            .scan(0, |bytes, line| {
                *bytes += line.0.len();
                (*bytes <= half).then_some(())
            })
            .count()
    };
    let (first, rest) = lines.split_at(fitting(&mut lines.iter()));
    let (cut, last) = rest.split_at(rest.len() - fitting(&mut rest.iter().rev()));
    html! {
        @for line in first { (line) }
        @if !cut.is_empty() { (lead_line(&format!("{ECHO_MARK}[{} lines are left out here. The plain text of this letter has them.]", cut.len()))) }
        @for line in last { (line) }
    }
}

fn lead_line(line: &str) -> Markup {
    let text = line.strip_prefix(ECHO_MARK).unwrap_or(line.trim_start_matches('|'));
    let (indent, text) = ("\u{a0}".repeat(indent(text)), text.trim_start());
    let is_link = text.starts_with("http") && text.contains("/join#") && !text.contains(' ');
    let words = html! { @if is_link { a href=(text) { (text) } } @else { (text) } };
    html! { div { span style="color:#d9d2c3" { (ECHO_MARK) } (indent) (words) } "\n" }
}

fn indent(text: &str) -> usize {
    text.len() - text.trim_start_matches(' ').len()
}

/// Joins the lines that [`echo`] broke, since a browser breaks them to suit the screen.
fn unwrapped(echoed: &str) -> Vec<String> {
    let (mut lines, mut previous) = (Vec::<String>::new(), "");
    for line in echoed.lines() {
        let text = line.strip_prefix(ECHO_MARK).unwrap_or_default();
        let first_word = text.split_whitespace().next().unwrap_or_default();
        let would_not_fit = || echo(&format!("{previous} {first_word}")).lines().count() > 1;
        let hangs_from = |last: &str| last.strip_prefix(ECHO_MARK).is_some_and(|last| indent(text) == indent(last) + 2);
        match lines.last_mut() {
            Some(last) if hangs_from(last) && would_not_fit() => last.extend([" ", text.trim_start()]),
            _ => lines.push(line.into()),
        }
        previous = text;
    }
    lines
}
