//! Draws pieces as counters: the owner's colour and shape, the kind's symbol, the count, and a tag for each flag.

use ledger_engine::prelude::*;
use maud::{Markup, html};

use super::drawing::{Pen, at, clipped, label};
use super::layout::{CARD_HEAD, CARD_ROW, COUNTERS_ACROSS_CARD, MAX_ROWS_ON_CARD, Point, Site};
use super::palette::{INK, Livery, PAPER};
use super::scene::Stack;

/// The opacity of a last-seen marker.
pub(super) const LAST_SEEN: &str = "0.55";
const MAX_IN_HEX: usize = 9;
/// A counter has room for this many tags. Its tooltip names all its flags.
const MAX_TAGS: usize = 2;

/// How the counters of one place are set out.
struct Tray {
    /// The middle of the first row.
    top: Point,
    across: usize,
    most: usize,
    step: Point,
    scale: f64,
}

impl Tray {
    fn of(site: &Site, stacks: usize) -> Tray {
        if !site.is_hex {
            let top = site.centre + Point(0.0, CARD_HEAD + 15.0 - site.reach.1);
            let (across, most) = (COUNTERS_ACROSS_CARD, COUNTERS_ACROSS_CARD * MAX_ROWS_ON_CARD);
            return Tray { top, across, most, step: Point(if stacks > 3 { 29.0 } else { 38.0 }, CARD_ROW), scale: 0.9 };
        }
        let (across, scale) = match stacks {
            ..=1 => (1, 1.2),
            2 => (2, 1.0),
            3 | 4 => (2, 0.8),
            5 | 6 => (3, 0.75),
            _ => (3, 0.64),
        };
        let step = Point(35.0, 32.0) * scale;
        let rows = stacks.min(MAX_IN_HEX).div_ceil(across);
        let top = site.centre + Point(0.0, if rows > 1 { 10.0 } else { 4.0 } - step.1 * (rows as f64 - 1.0) / 2.0);
        Tray { top, across, most: MAX_IN_HEX, step, scale }
    }

    fn slot(&self, index: usize, stacks: usize) -> Point {
        let (row, column) = (index / self.across, index % self.across);
        let in_row = (stacks.min(self.most) - row * self.across).min(self.across);
        self.top + Point((column as f64 - (in_row as f64 - 1.0) / 2.0) * self.step.0, row as f64 * self.step.1)
    }
}

impl Pen<'_> {
    /// With too many for the place, the last counter says how many more there are.
    pub(super) fn counters(&self, place: &AreaId, site: &Site, stacks: &[Stack]) -> Markup {
        let mut tray = Tray::of(site, stacks.len());
        // A unit with a facing is smaller, and has its name beside it, to leave room for its pointer.
        let name_at = if stacks.iter().any(|stack| stack.facing.is_some()) {
            (tray.scale, tray.top) = (tray.scale * 0.9, tray.top + Point(0.0, 6.0));
            (Point(-25.0, 12.0), 12.0)
        } else {
            (Point(0.0, 27.0), 11.0)
        };
        let (shown, more) = stacks.split_at(if stacks.len() > tray.most { tray.most - 1 } else { stacks.len() });
        let transform = |index| format!("{} scale({})", at(tray.slot(index, stacks.len())), tray.scale);
        html! {
            // From the last, so that no counter covers the count of one before it.
            @for (index, stack) in shown.iter().enumerate().rev() {
                g transform=(transform(index)) data-piece=[stack.sighted.is_none().then(|| &stack.ids[0])] data-in=[self.is_a_board.then_some(place)]
                    opacity=[(stack.sighted == Some(false)).then_some(LAST_SEEN)] {
                    title { (self.tooltip(stack)) }
                    (self.counter(stack))
                    @if let Some(name) = caption(stack, site, stacks.len()).filter(|_| !(self.is_a_board && stack.ids[0].contains(&stack.kind))) { (label(name_at.0, name_at.1, &name)) }
                }
            }
            @if !more.is_empty() {
                g transform=(transform(shown.len())) data-in=[self.is_a_board.then_some(place)] {
                    title { (listed(more.iter().map(|stack| self.tooltip(stack)))) }
                    (label(Point(0.0, 5.0), 13.0, &format!("+{}", more.len())))
                }
            }
        }
    }

    fn counter(&self, stack: &Stack) -> Markup {
        let count = match stack.count {
            ..1000 => stack.count.to_string(),
            1000..9950 => format!("{}k", (stack.count as f64 / 100.0).round() / 10.0),
            _ => format!("{}k", (stack.count + 500) / 1000),
        };
        // A long number goes under the counter, smaller, so that it does not run into the next.
        let (size, top) = if count.len() > 2 { (11.0, 6.0) } else { (14.0, 4.0) };
        let width = size * (0.5 + 0.6 * count.len() as f64);
        let left = if count.len() > 2 { -width / 2.0 } else { f64::max(19.0 - width, 0.0) };
        html! {
            @if let Some(degrees) = stack.facing {
                path d="M-7-15l7-9l7 9z" fill=(INK) stroke=(PAPER) transform={ "rotate(" (degrees) ")" } {}
            }
            (self.face(self.palette.livery(stack.owner.as_ref()), &stack.kind, stack.is_secret || stack.sighted == Some(false)))
            @for (index, flag) in stack.flags.iter().take(MAX_TAGS).enumerate() {
                g transform=(at(Point(12.0 - 13.0 * index as f64, -11.0))) { (tag(&self.palette.flags[flag.as_str()])) }
            }
            @if stack.count > 1 {
                rect x=(left) y=(top) width=(width) height=(size + 2.0) rx="6" fill="#fff" stroke=(INK) stroke-width="0.8" {}
                text x=(left + width / 2.0) y=(top + size - 1.0) font-size=(size) font-weight="700" { (count) }
            }
        }
    }

    /// A kind is shown by the moderator's picture, or else its symbol, or else its letters. Kinds that share a symbol have
    /// their letters too.
    pub(super) fn face(&self, livery: Livery, kind: &str, is_secret: bool) -> Markup {
        let (letters, symbol) = (&self.palette.kinds[kind], self.palette.symbols.get(kind));
        html! {
            (token(livery, if symbol.is_some() { "" } else { letters }, is_secret))
            @match (self.scene.art.get(kind), symbol) {
                (Some((image, _)), _) => use href={ "#art-" (image) } {},
                (None, Some((strokes, is_shared))) => {
                    path d=(strokes) fill="none" stroke=(livery.letters) stroke-width="1.7" stroke-linecap="round" stroke-linejoin="round" {}
                    @if *is_shared { g font-weight="700" { (label(Point(-9.0, -8.0), 11.0, letters)) } }
                }
                (None, None) => {}
            }
        }
    }

    /// An owner's shape with its initial, as it marks an area that it holds.
    pub(super) fn badge(&self, owner: &SeatId, centre: Point, scale: f64) -> Markup {
        let initial = self.palette.initials.get(self.scene.side_name(owner)).map_or("", String::as_str);
        html! { g transform={ (at(centre)) " scale(" (scale) ")" } { (token(self.palette.livery(Some(owner)), initial, false)) } }
    }

    pub(super) fn tooltip(&self, stack: &Stack) -> String {
        let owner = stack.owner.as_ref().map(|owner| format!("{}: ", self.scene.side_name(owner))).unwrap_or_default();
        let count = if stack.count > 0 { format!("{} ", stack.count) } else { String::new() };
        let facts = [
            listed(stack.ids.iter().filter(|_| stack.sighted.is_none())),
            listed(&stack.features),
            if stack.is_secret { "hidden" } else { "" }.into(),
        ];
        let facts: Vec<String> = facts.into_iter().filter(|fact| !fact.is_empty()).collect();
        format!("{owner}{count}{} ({})", words(&stack.kind), facts.join("; "))
    }
}

pub(super) fn token(livery: Livery, letters: &str, is_secret: bool) -> Markup {
    html! {
        path d=(livery.shape) fill=(livery.colour) stroke="#fff" stroke-width="4" stroke-linejoin="round" {}
        path d=(livery.shape) fill=(livery.colour) stroke=(INK) stroke-width=(if is_secret { "2.4" } else { "1" })
            stroke-dasharray=[is_secret.then_some("3 3")] {}
        text y="4" font-size=(if letters.chars().count() > 1 { "12" } else { "14" }) font-weight="700" fill=(livery.letters) {
            (letters)
        }
    }
}

pub(super) fn tag(letters: &str) -> Markup {
    html! {
        rect x="-6" y="-6" width="12" height="12" rx="2" fill=(INK) stroke="#fff" {}
        text y="3.2" font-size=(if letters.chars().count() > 1 { "7" } else { "9" }) font-weight="700" fill="#fff" { (letters) }
    }
}

/// A lone piece's id, where there is room. On a card, only an id that says more than the counter does.
fn caption(stack: &Stack, site: &Site, stacks: usize) -> Option<String> {
    let ([id], None, false) = (&stack.ids[..], stack.sighted, stack.is_unnamed) else { return None };
    let name = id.rsplit(':').next()?;
    if stack.facing.is_some() && name.parse::<u32>().is_ok() {
        return Some(format!("#{name}"));
    }
    // The number is what tells `crossbowmen-12` from the others.
    let number = name.rsplit_once('-').filter(|(kind, _)| *kind == stack.kind && site.is_hex && stacks <= 2);
    if let Some((_, number)) = number {
        return Some(clipped(&format!("no. {number}"), 7));
    }
    let room = match (site.is_hex, stacks) {
        (true, 1) => 12,
        _ if name.contains(&stack.kind) => return None,
        (false, 1) => 22,
        (false, 2 | 3) | (true, 2) => 7,
        _ => return None,
    };
    Some(clipped(name, room))
}
