//! The campaign's figures as charts. Each line has its own dashes too, so that colour is never the only cue.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use ledger_present::stats::{DiceTally, Series, Stats, SymbolTally, Tally};

use crate::console::prelude::*;

/// The plot's edges, within a picture of 400 by 200.
const LEFT: f64 = 44.0;
const RIGHT: f64 = 392.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = 176.0;
/// The map's hues in seat order, in shades that show as thin lines on a light page and on a dark one.
const COLOURS: [&str; 8] = ["#1a7fc1", "#d55e00", "#009e73", "#b59b00", "#cc79a7", "#857d70", "#56b4e9", "#e69f00"];
const DASHES: [&str; 5] = ["none", "7 3", "2 3", "9 3 2 3", "4 5"];
const MAX_SYMBOLS_LISTED: usize = 20;

pub async fn page(ctx: PageContext) -> Page {
    let content = |ctx: &PageContext| {
        let stats = ctx.app().projections.stats(&ctx.access)?;
        Ok(html! { div #charts .stack data-live { (charts(ctx, &stats)) } })
    };
    ctx.page(Tab::Charts, "Charts".into(), content).await
}

fn charts(ctx: &PageContext, stats: &Stats) -> Markup {
    let is_flat_zero = |group: &Vec<&Series>| group.iter().flat_map(|it| &it.points).all(|point| point.value == 0);
    let is_the_score = |group: &Vec<&Series>| stats.scores.first().is_some_and(|score| score.name == group[0].name);
    let others =
        by_name(&stats.tracks).chain(by_name(&stats.holdings)).filter(|it| !is_flat_zero(it) && !is_the_score(it));
    let groups: Vec<_> = by_name(&stats.scores).chain(others).collect();
    let points = groups.iter().flatten().flat_map(|series| &series.points);
    let moments = Vec::from_iter(points.map(|point| point.seq).collect::<BTreeSet<_>>());
    let (tally, voided) = (&stats.in_effect, stats.voided.entries.values().sum::<u64>());
    html! {
        @if groups.is_empty() && tally.dice.is_empty() { p.lead { "Charts appear here as play goes on." } }
        div.tiles { @for group in &groups { section.sheet { (over_time(ctx, group, &moments)) } } }
        @if !tally.dice.is_empty() {
            section.sheet {
                h2 { "Dice" }
                p.soft { "How often each face came up. The dashed line is what a fair die gives on average." }
                @if !tally.numbered_dice.is_empty() { div.tiles.small { @for dice in &tally.numbered_dice { (faces(ctx, dice)) } } }
                @if !tally.symbol_dice.is_empty() { div.tiles { @for dice in &tally.symbol_dice { (symbols(ctx, dice)) } } }
            }
        }
        @if !stats.in_effect.responses.is_empty() { section.sheet { (responses(ctx, &stats.in_effect)) } }
        @if voided > 0 { p.soft { "Entries that rulings have voided, and that are not counted here: " (voided) "." } }
    }
}

fn by_name(all: &[Series]) -> impl Iterator<Item = Vec<&Series>> {
    let mut names: Vec<_> = all.iter().map(|series| &series.name).collect();
    names.sort();
    names.dedup();
    names.into_iter().map(|name| all.iter().filter(|series| series.name == *name && series.kind.is_none()).collect())
}

/// Which colour and dashes a side has. A side that nobody plays comes after the seats.
fn style(ctx: &PageContext, player: Option<&str>) -> (&'static str, &'static str) {
    let seats = ctx.campaign().seats();
    let index = seats.iter().position(|seat| Some(&*seat.id) == player).unwrap_or(seats.len());
    (COLOURS[index % COLOURS.len()], DASHES[index % DASHES.len()])
}

/// Round values that enclose `least` and `most`, from low to high.
fn scale(least: i64, most: i64) -> Vec<i64> {
    let rough = ((most - least) / 4).max(1);
    let power = 10_i64.pow(rough.ilog10());
    let step = [1, 2, 5, 10].map(|times| times * power).into_iter().find(|step| *step >= rough).unwrap_or(rough);
    let first = least.div_euclid(step);
    (first..=(most + step - 1).div_euclid(step).max(first + 1)).map(|index| index * step).collect()
}

/// `moments` are the entries that changed any chart. Each has the same width, so that void play and talk have none.
fn over_time(ctx: &PageContext, group: &[&Series], moments: &[u64]) -> Markup {
    let values = || group.iter().flat_map(|series| &series.points).map(|point| point.value).chain([0]);
    let marks = scale(values().min().unwrap_or(0), values().max().unwrap_or(0));
    let (low, high) = (marks[0] as f64, marks[marks.len() - 1] as f64);
    let y = |value: i64| format!("{:.1}", BOTTOM - (value as f64 - low) / (high - low) * (BOTTOM - TOP));
    let share = |seq: u64| moments.partition_point(|moment| *moment < seq) as f64 / moments.len() as f64;
    let x = |seq: u64| format!("{:.1}", LEFT + share(seq) * (RIGHT - LEFT));
    // A value holds until it changes, so a line goes in steps.
    let steps = |series: &Series| {
        let points = series.points.iter().enumerate().map(|(index, point)| match index {
            0 => format!("M{} {}", x(point.seq), y(point.value)),
            _ => format!("H{}V{}", x(point.seq), y(point.value)),
        });
        format!("{}H{RIGHT}", points.collect::<String>())
    };
    let title = label(&group[0].name);
    html! {
        h2 { (title) }
        svg.chart viewBox="0 0 400 200" role="img" aria-label={ (title) ", from the start until now" } {
            @for mark in &marks {
                path.grid d={ "M" (LEFT) " " (y(*mark)) "H" (RIGHT) } {}
                text x=(LEFT - 6.0) y=(y(*mark)) dy="4" text-anchor="end" { (mark) }
            }
            text x=(LEFT) y="194" { "Start" }
            text x=(RIGHT) y="194" text-anchor="end" { "Now" }
            @for series in group.iter().filter(|series| !series.points.is_empty()) {
                @let (colour, dashes) = style(ctx, series.player.as_deref());
                path.line d=(steps(series)) stroke=(colour) stroke-dasharray=(dashes) {}
            }
        }
        p.row { @for series in group {
            @let (colour, dashes) = style(ctx, series.player.as_deref());
            small {
                svg.swatch viewBox="0 0 24 10" aria-hidden="true" { path d="M0 5H24" stroke=(colour) stroke-width="3" stroke-dasharray=(dashes) {} }
                (series.player.as_ref().map_or("Shared".into(), |player| ctx.name_of(player))) " "
                b { (series.points.last().map_or(0, |point| point.value)) }
            }
        } }
    }
}

fn faces(ctx: &PageContext, tally: &DiceTally) -> Markup {
    let tallest = (tally.faces.iter().copied().max().unwrap_or(0) as f64).max(tally.expected_per_face);
    let (width, height) = (200.0 / tally.faces.len().max(1) as f64, |count: f64| count / tallest * 70.0);
    html! {
        figure {
            figcaption { (ctx.name_of(&tally.player)) small { (tally.count) " × d" (tally.sides) } }
            @if !tally.faces.is_empty() {
                svg.chart viewBox="0 0 200 92" role="img" aria-label={ "Each face’s count: " (format!("{:?}", tally.faces)) } {
                    @for (index, count) in tally.faces.iter().enumerate() {
                        @let (left, tall) = (width * index as f64, height(*count as f64));
                        rect x=(left + width * 0.1) y=(75.0 - tall) width=(width * 0.8) height=(tall) fill=(style(ctx, Some(&tally.player)).0) {
                            title { "Face " (index + 1) ": " (count) }
                        }
                        @if (index + 1).is_multiple_of(tally.faces.len().div_ceil(12)) {
                            text x=(left + width / 2.0) y="90" text-anchor="middle" { (index + 1) }
                        }
                    }
                    path.grid d="M0 75H200" {}
                    path.expected d={ "M0 " (75.0 - height(tally.expected_per_face)) "H200" } {}
                }
            }
            p.soft {
                (format!("Mean {:.1}, against {:.1}. ", tally.mean, tally.expected_mean))
                @if tally.z_score.abs() > 2.0 { "Fair dice stray this far under 1 time in 20." } @else { "Ordinary luck." }
            }
        }
    }
}

fn symbols(ctx: &PageContext, tally: &SymbolTally) -> Markup {
    let mut listed = Vec::from_iter(&tally.symbols);
    if listed.len() > MAX_SYMBOLS_LISTED {
        listed.sort_by_key(|it| Reverse(it.count));
        listed.truncate(MAX_SYMBOLS_LISTED);
    }
    let longest = listed.iter().map(|it| it.expected.unwrap_or(0.0).max(it.count as f64)).fold(1.0, f64::max);
    let length = |count: f64| format!("{:.1}", count / longest * 98.0);
    html! {
        figure.symbols {
            figcaption { (ctx.name_of(&tally.player)) " " small { (tally.count) " × " (label(&tally.die)) } }
            table {
                thead { tr { th colspan="2" { "Symbol" } th.number { "Rolled" } th.number { "Fair" } } }
                @for it in &listed { tr {
                    th scope="row" { (label(&it.symbol)) }
                    td { svg.chart viewBox="0 0 100 16" preserveAspectRatio="none" aria-hidden="true" {
                        rect y="3" width=(length(it.count as f64)) height="10" fill=(style(ctx, Some(&tally.player)).0) {}
                        @if let Some(expected) = it.expected { path.expected d={ "M" (length(expected)) " 0V16" } {} }
                    } }
                    td.number { (it.count) }
                    td.number { (it.expected.map_or("–".into(), |expected| format!("{expected:.1}"))) }
                } }
            }
            @if tally.symbols.len() > listed.len() { p.soft { "And " (tally.symbols.len() - listed.len()) " rarer symbols." } }
        }
    }
}

fn responses(ctx: &PageContext, tally: &Tally) -> Markup {
    let span = |seconds: Option<u64>| match seconds {
        None => "–".into(),
        Some(seconds @ ..120) => format!("{seconds} s"),
        Some(seconds @ ..7200) => format!("{} min", seconds / 60),
        Some(seconds @ ..172_800) => format!("{} hours", seconds / 3600),
        Some(seconds) => format!("{} days", seconds / 86_400),
    };
    html! {
        h2 { "Time taken to answer" }
        div.scroll tabindex="0" role="group" aria-label="Time taken to answer" { table {
            thead { tr { th { "Player" } @for title in ["Answers", "Median", "Longest", "Missed"] { th.number { (title) } } } }
            @for (seat, times) in &tally.responses { tr {
                th { (ctx.name_of(seat)) }
                td.number { (times.count) }
                td.number { (span(times.median_seconds)) }
                td.number { (span(times.longest_seconds)) }
                td.number { (times.timed_out) }
            } }
        } }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scale_encloses_its_values_in_round_steps() {
        assert_eq!(scale(0, 0), [0, 1]);
        assert_eq!(scale(0, 17), [0, 5, 10, 15, 20]);
        assert_eq!(scale(-30, 50), [-40, -20, 0, 20, 40, 60]);
    }
}
