//! The key under a picture: its owners, kinds of piece, terrains and marks.

use ledger_engine::ruleset::words;
use maud::{Markup, html};

use super::counters::{LAST_SEEN, tag, token};
use super::drawing::{MARGIN, Pen, arrow, at, clipped};
use super::layout::Point;
use super::palette::{FAINT, INK, Livery, RULE};

const ROW: f64 = 30.0;
const HEADING_WIDTH: f64 = 70.0;
/// A group of the key lists at most this many. The rest are explained where they are, by their tooltips.
const MAX_KEYS: usize = 72;
/// A counter that is no owner's, to stand for a kind.
const BLANK: Livery =
    Livery { colour: "#fff", letters: INK, shape: "M-8-11h16q5 0 5 5v12q0 5-5 5h-16q-5 0-5-5v-12q0-5 5-5z" };

struct Key {
    /// About 26 wide, around the origin.
    sample: Markup,
    name: String,
    note: String,
}

impl Key {
    fn new(sample: Markup, name: &str) -> Key {
        Key { sample, name: clipped(name, 28), note: String::new() }
    }

    /// Fonts differ, so this errs on the wide side.
    fn width(&self) -> f64 {
        54.0 + 7.6 * self.name.chars().count() as f64 + 7.0 * self.note.chars().count() as f64
    }
}

impl Pen<'_> {
    /// The key, and its height.
    pub(super) fn legend(&self, width: f64) -> (Markup, f64) {
        let (mut rows, mut y) = (Vec::new(), 0.0);
        for (heading, keys) in self.keys().into_iter().filter(|(_, keys)| !keys.is_empty()) {
            let mut x = MARGIN + HEADING_WIDTH;
            y += ROW;
            rows.push(html! { text x=(MARGIN) y=(y) font-size="12" fill=(FAINT) text-anchor="start" { (heading) } });
            for key in keys.into_iter().take(MAX_KEYS) {
                if x + key.width() > width && x > MARGIN + HEADING_WIDTH {
                    (x, y) = (MARGIN + HEADING_WIDTH, y + ROW);
                }
                rows.push(html! {
                    g transform=(at(Point(x + 12.0, y - 4.0))) {
                        g transform="scale(0.85)" { (key.sample) }
                        text x="18" y="4" font-size="13" text-anchor="start" {
                            (key.name)
                            @if !key.note.is_empty() { tspan dx="6" font-size="12" fill=(FAINT) { (key.note) } }
                        }
                    }
                });
                x += key.width();
            }
        }
        let rule = format!("M{MARGIN} 2H{}", width - MARGIN);
        (html! { path d=(rule) stroke=(RULE) {} @for row in rows { (row) } }, y + MARGIN)
    }

    fn keys(&self) -> [(&'static str, Vec<Key>); 4] {
        let (scene, palette) = (self.scene, &self.palette);
        let sides = scene.sides.iter().filter(|side| side.is_present).map(|side| Key {
            note: clipped(&side.note, 44),
            ..Key::new(self.badge(&side.id, Point::default(), 1.0), &side.name)
        });
        let kinds = palette.kinds.keys().map(|kind| Key::new(self.face(BLANK, kind, false), &words(kind)));
        let terrains = palette.terrains.keys().map(|terrain| {
            let ground = palette.ground(Some(terrain));
            let sample = html! { rect transform="translate(-13 -13)" width="26" height="26" rx="4" fill=(ground) stroke=(RULE) {} };
            Key::new(sample, &words(terrain))
        });
        let (shaft, head) = arrow(Point(-12.0, 0.0), Point(-4.0, 0.0), Point(14.0, 0.0), FAINT);
        let flags = palette.flags.iter().map(|(flag, letters)| Key::new(tag(letters), &words(flag)));
        let marks = [
            (!scene.moves.is_empty()).then(|| Key::new(html! { (shaft) (head) }, "a recent move")),
            scene
                .stacks()
                .any(|stack| stack.sighted == Some(false))
                .then(|| Key::new(html! { g opacity=(LAST_SEEN) { (token(BLANK, "", true)) } }, "last seen here")),
            scene.stacks().any(|stack| stack.is_secret).then(|| Key::new(token(BLANK, "", true), "hidden from others")),
            scene
                .stacks()
                .any(|stack| stack.facing.is_some())
                .then(|| Key::new(html! { path d="M-9 6l9-12l9 12z" {} }, "facing")),
        ];
        [
            ("Sides", sides.collect()),
            ("Pieces", kinds.collect()),
            ("Terrain", terrains.collect()),
            ("Marks", marks.into_iter().flatten().chain(flags).collect()),
        ]
    }
}
