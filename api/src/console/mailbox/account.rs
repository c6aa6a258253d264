//! The form for a mailbox's account, and the account that it spells. The password is never put in a page.

use ledger_engine::decide::check_email;
use url::Host;

use super::while_checking;
use crate::console::prelude::*;
use crate::console::session::is_local;
use crate::console::widgets::choice;
use crate::mail::server::Security;
use crate::mail::{Account, Endpoint, MailSettings, PROVIDERS, Provider};

const OTHER: &str = "other";
const SECURITIES: [(&str, &str, Security); 3] = [
    ("tls", "TLS (SSL)", Security::Tls),
    ("starttls", "STARTTLS", Security::StartTls),
    ("none", "None, on this computer", Security::None),
];

/// One of the two servers, as the form has it.
struct Part {
    name: &'static str,
    title: &'static str,
    tls_port: u16,
    plain_port: u16,
}

const SMTP: Part = Part { name: "smtp", title: "SMTP", tls_port: 465, plain_port: 587 };
const IMAP: Part = Part { name: "imap", title: "IMAP", tls_port: 993, plain_port: 143 };

pub fn fields(browser: &Browser, saved: Option<&Account>) -> Markup {
    let flags = &browser.app.mailer.flags;
    let chosen = saved.map(|saved| {
        let endpoints = [saved.smtp.clone(), saved.imap.clone()];
        PROVIDERS.iter().find(|provider| provider.endpoints() == endpoints).map_or(OTHER, |provider| provider.id)
    });
    let (fixed, own) = (flags.given_address(), saved.filter(|_| chosen == Some(OTHER)));
    let address = html! { input name="address" inputmode="email" autocomplete="off" required readonly[fixed.is_some()] value=[fixed.or(saved.map(|it| &*it.address))]; };
    let password = html! { input name="password" type="password" autocomplete="new-password" required; };
    html! {
        section.sheet {
            h2 { @if saved.is_some() { "Change it" } @else { "Connect one" } }
            @if browser.base.starts_with("http:") && !is_local(&browser.base) {
                p.note.warn { "This page is not encrypted, so others on the network could read the password. Use it on the service’s own computer, or through a TLS proxy." }
            }
            fieldset data-switch {
                legend { "Provider" }
                div.options.providers { @for (id, name) in PROVIDERS.iter().map(|it| (it.id, it.name)).chain([(OTHER, "Another")]) {
                    label.tick { input type="radio" name="provider" value=(id) data-shows=(id) checked[chosen == Some(id)] required; (name) }
                } }
            }
            @for provider in PROVIDERS {
                @let [smtp, imap] = provider.endpoints();
                fieldset data-case=(provider.id) { p { (provider.advice) " " small { "The password goes to " (smtp.host) " and " (imap.host) "." } } }
            }
            fieldset data-case=(OTHER) {
                p { "Its help pages give these, under “IMAP settings”. Outlook.com and Microsoft 365 take no password, and will not do." }
                (SMTP.fields(own.map(|it| &it.smtp)))
                (IMAP.fields(own.map(|it| &it.imap)))
            }
            div.fields {
                (field("The mailbox’s address", address, if fixed.is_some() { "Set by `LEDGER_MAIL_ADDRESS`, which wins over this page" } else { "" }))
                (field("Password", password, "Kept on the service’s computer, and never shown again"))
            }
            details { summary { "Less usual settings" } div.stack { (less_usual(flags, saved)) } }
        }
        button.primary name="do" value="connect" { "Check and connect" }
        (while_checking())
    }
}

fn less_usual(flags: &MailSettings, saved: Option<&Account>) -> Markup {
    let user = saved.filter(|it| it.user != it.address).map(|it| &it.user);
    let plus = saved.and_then(|it| it.has_plus_addresses).map_or("", |has| if has { "yes" } else { "no" });
    let plus = choice("plus", &[("", "As is usual for the provider"), ("yes", "Yes"), ("no", "No")], plus);
    let certificate = html! { textarea name="certificate" rows="3" spellcheck="false" { (saved.and_then(|it| it.certificate.as_deref()).unwrap_or_default()) } };
    html! {
        (field("User name", html! { input name="user" autocomplete="off" autocapitalize="none" value=[user]; }, "If it is not the address"))
        @if flags.plus.is_some() {
            p.soft { "Whether it has " code { "+" } " addresses is set by " code { "LEDGER_MAIL_PLUS" } ", which wins over this page." }
        } @else {
            (field("Mail to name+anything@ arrives", plus, ""))
        }
        (field("The server’s own certificate", certificate, "As PEM text, if it is self-signed"))
    }
}

pub fn read(fields: &Fields, flags: &MailSettings) -> Verdict<Account> {
    let address = check_email(flags.given_address().unwrap_or(fields.text("address")));
    let address = address.map_err(|error| error.introduced("the mailbox’s address"))?;
    let (user, password) = (fields.given("user").unwrap_or(&address).to_owned(), fields.text("password").to_owned());
    if password.is_empty() || [&user, &password].iter().any(|text| text.contains(char::is_control)) {
        return Err(invalid("give the password, on one line".into()));
    }
    let [smtp, imap] = match fields.text("provider") {
        OTHER => [SMTP.read(fields)?, IMAP.read(fields)?],
        id => Provider::find(id).ok_or_else(|| invalid("choose the mailbox’s provider".into()))?.endpoints(),
    };
    let has_plus_addresses = fields.given("plus").map(|answer| answer == "yes");
    let certificate = fields.given("certificate").map(str::to_owned);
    Ok(Account { address, user, password, smtp, imap, has_plus_addresses, certificate })
}

fn invalid(detail: String) -> Rejection {
    Rejection::refused("invalid_mailbox", detail)
}

impl Part {
    fn fields(&self, saved: Option<&Endpoint>) -> Markup {
        let Part { name, title, .. } = self;
        let security =
            SECURITIES.iter().find(|it| Some(it.2) == saved.map(|saved| saved.security)).map_or("", |it| it.0);
        let host = html! { input name={ (name) "_host" } placeholder={ (name) ".example.org" } autocapitalize="none" value=[saved.map(|it| &it.host)]; };
        let port = html! { input name={ (name) "_port" } inputmode="numeric" placeholder="the usual one" value=[saved.map(|it| it.port)]; };
        html! { div.fields {
            (field(&format!("{title} server"), host, ""))
            (field(&format!("{title} encryption"), choice(&format!("{name}_security"), &SECURITIES.map(|it| (it.0, it.1)), security), ""))
            (field(&format!("{title} port"), port, ""))
        } }
    }

    /// A refusal does not repeat the field, in case a URL with its password was pasted there.
    fn read(&self, fields: &Fields) -> Verdict<Endpoint> {
        let (Part { name, title, .. }, given) = (self, |part| fields.given(&format!("{}_{part}", self.name)));
        let host = given("host").and_then(|host| Host::parse(host).or_else(|_| Host::parse(&format!("[{host}]"))).ok());
        let host =
            host.ok_or_else(|| invalid(format!("give the {title} server’s name alone, such as `{name}.example.org`")))?;
        let security = SECURITIES.iter().find(|it| Some(it.0) == given("security")).map_or(Security::Tls, |it| it.2);
        let usual = if security == Security::Tls { self.tls_port } else { self.plain_port };
        let port = given("port").map_or(Some(usual), |port| port.parse().ok().filter(|port| *port > 0));
        let port = port.ok_or_else(|| invalid(format!("the {title} port is a number, such as {usual}")))?;
        Ok(Endpoint { host: host.to_string().trim_matches(['[', ']']).into(), port, security })
    }
}
