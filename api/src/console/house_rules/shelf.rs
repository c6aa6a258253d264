//! House rules for those who write no code. Each form adds a few lines to the script.

use ledger_engine::campaign::SCHEMAS;
use ledger_open_table::script::{HouseRule, SHELF};

use crate::console::prelude::*;
use crate::console::widgets::{choice, ticked};

const ALLOW: &str = "allow";

pub fn section(ctx: &PageContext) -> Markup {
    let campaign = ctx.campaign();
    let form = |id: &str, title: &str, about: &str, fields: Markup| {
        let fields = html! { (hidden("rule", id)) p.soft { (about) } (fields) button.primary { "Preview" } };
        html! { details name="shelf" id={ "shelf-" (id) } { summary { (title) } div.task id={ "rule-" (id) } { (ctx.form("/rules", "previews keeps", fields)) } } }
    };
    let orders = html! {
        div.chips { @for kind in players_orders(campaign) {
            (ticked(&format!("allow_{kind}"), &label(&kind), "", campaign.setting().script().allows(&kind)))
        } }
    };
    html! {
        h2 { "Add a ready rule" }
        (form(ALLOW, "The orders that players may use", "Untick Adjust and Set, and nobody can give themself gold. Messages and disputes are always open.", orders))
        @for rule in &SHELF { (form(rule.id, &label(rule.id), rule.about(), terms(campaign, rule))) }
        @if ctx.moderates() {
            details name="shelf" {
                summary { "A new track, such as gold" }
                (ctx.command_form("new-track", &json!({"type": "add_track"}), html! {
                    div.fields {
                        (field("Its name", html! { input name="text/track" required; }, ""))
                        (field("Each player starts with", html! { input type="number" name="json/start"; }, ""))
                    }
                    label.tick {
                        input type="checkbox" name="json/secret" value="true" checked[campaign.setting().scenario.fog.is_some()];
                        span { "Only a player’s own side sees it" small { "Under fog, upkeep on an open track tells how many pieces a player has" } }
                    }
                    button { "Add the track" }
                }))
            }
        }
    }
}

fn terms(campaign: &Campaign, rule: &HouseRule) -> Markup {
    html! {
        div.fields { @for term in rule.terms() {
            @let known = term.choices(campaign).unwrap_or_default();
            @let options = Vec::from_iter(known.iter().map(|id| (id.as_str(), id.as_str())));
            (field(term.label, html! {
                @if term.is_number { input type="number" min="0" name=(term.name) value=(term.usual) required; }
                @else if options.is_empty() { input name=(term.name) value=(term.usual) required; }
                @else { (choice(term.name, &options, term.usual)) }
            }, ""))
        } }
    }
}

/// Those that a script can forbid.
fn players_orders(campaign: &Campaign) -> Vec<String> {
    let (book, scenario) = (&campaign.setup().rulebook, &campaign.setting().scenario);
    let all = [&SCHEMAS.table_command, &book.schemas.command].into_iter().flat_map(|schema| schema.variants());
    let is_a_players = |(kind, node): &(&String, &Value)| {
        !node["description"].as_str().unwrap_or_default().contains(". Moderator o")
            && !["resign", "choose", "move_stack", "cancel_conditionals"].contains(&kind.as_str())
            && book.rules.is_in_use(scenario, kind)
    };
    Vec::from_iter(std::collections::BTreeSet::from_iter(all.filter(is_a_players).map(|(kind, _)| kind.clone())))
}

/// The script with one more rule, and the reason for the ruling.
pub fn with_rule(campaign: &Campaign, id: &str, fields: &Fields) -> Verdict<(String, String)> {
    let script = &campaign.setting().scenario.script;
    if id == ALLOW {
        let (mut allowed, is_the_list) =
            (players_orders(campaign), |line: &&str| line.replace(' ', "").to_lowercase().starts_with("///allow:"));
        let all = allowed.len();
        allowed.retain(|kind| fields.given(&format!("allow_{kind}")).is_some());
        let list = (allowed.len() < all).then(|| format!("/// allow: {}\n", allowed.join(", ")));
        let rest = script.lines().filter(|line| !is_the_list(line)).map(|line| format!("{line}\n"));
        return Ok((list.into_iter().chain(rest).collect(), "The orders that players may use".into()));
    }
    let unknown = || Rejection::unknown("invalid_form", "ready rule", id, SHELF.iter().map(|rule| rule.id));
    let rule = SHELF.iter().find(|rule| rule.id == id).ok_or_else(unknown)?;
    if script.contains(&format!("fn {id}(")) {
        return Err(Rejection::conflict(
            "no_change",
            format!("the script has `{id}` already; change its values under “Write your own”"),
        ));
    }
    let added = rule.fill(campaign, |name| fields.given(name))?;
    Ok((format!("{}\n\n{added}", script.trim_end()).trim_start().into(), format!("A house rule for {id}")))
}
