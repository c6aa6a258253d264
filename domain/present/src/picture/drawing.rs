//! Puts a scene together, from the ground up: regions, links, places, moves, pieces, and the words around them.

use std::collections::BTreeMap;

use ledger_engine::prelude::*;
use ledger_engine::table::Grid;
use maud::{Markup, PreEscaped, html};

use super::shapes::{bounds, cut, disc, polygon, within};

use super::layout::{CARD_WIDTH, HEX_RADIUS, MAX_ARRANGED, Point, Site, Sites, backdrop, hex_corners, sites};
use super::palette::{FAINT, INK, LOOKS, PAPER, Palette, RULE, SEA};
use super::scene::{Move, Place, Scene};

pub(super) const MARGIN: f64 = 24.0;
pub(super) const FONTS: &str = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif";
const MIN_WIDTH: f64 = 640.0;
const HEADER: f64 = 76.0;
/// The size of a name on a card, times its letters.
const NAME_ROOM: f64 = 180.0;
const CLOSED_OPACITY: &str = "0.4";
/// How far a region's ground reaches around each of its areas.
const LAND_RADIUS: f64 = 170.0;
/// The same for a port, and how far its sea reaches.
const PORT_RADII: (f64, f64) = (92.0, 215.0);
/// A board is drawn in square tiles of this size, so that a browser can skip those that are out of sight.
const TILE: f64 = 700.0;
/// How far the board reaches beyond the centre of its outermost areas.
const SHORE: Point = Point(96.0, 88.0);
/// A picture draws at most this many links.
const MAX_LINKS: usize = 40_000;

pub(super) struct Pen<'a> {
    pub scene: &'a Scene,
    pub palette: Palette,
    pub map: &'a Map,
    pub sites: Sites<'a>,
    /// It is drawn to be touched, so each place and counter says where it is.
    pub is_a_board: bool,
}

pub(super) fn svg(scene: &Scene, map: &Map) -> String {
    let pen = Pen::new(scene, map, false);
    let (corner, size) = pen.extent();
    let width = (size.0 + 2.0 * MARGIN).max(MIN_WIDTH).ceil();
    // A wide picture is shown smaller, so its words are written larger.
    let zoom = (width / 720.0).clamp(1.0, 8.0);
    let (legend, legend_height) = pen.legend(width / zoom);
    let legend_top = HEADER * zoom + size.1 + MARGIN / 2.0;
    let height = (legend_top + legend_height * zoom).ceil();
    let picture = html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (width) " " (height) } width=(width) height=(height) role="img"
            font-family=(FONTS) text-anchor="middle" fill=(INK) {
            title { (scene.title) }
            desc { (scene.subtitle) }
            defs { (pen.patterns()) (pen.art()) }
            rect width=(width) height=(height) fill=(PAPER) {}
            g transform={ "scale(" (zoom) ")" } text-anchor="start" { (pen.heading(width / zoom - 2.0 * MARGIN)) }
            g transform=(at(Point((width - size.0) / 2.0, HEADER * zoom) - corner)) { (pen.ground()) (pen.overlay()) }
            g transform={ (at(Point(0.0, legend_top))) " scale(" (zoom) ")" } { (legend) }
        }
    };
    // XML has no way to write these.
    picture.into_string().replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

impl<'a> Pen<'a> {
    pub fn new(scene: &'a Scene, map: &'a Map, is_a_board: bool) -> Pen<'a> {
        Pen { scene, map, palette: Palette::of(scene), sites: sites(scene, map), is_a_board }
    }

    pub fn art(&self) -> Markup {
        html! { @for (image, address) in self.scene.art.values() { image id={ "art-" (image) } href=(address) x="-11" y="-11" width="22" height="22" {} } }
    }

    /// Whether the places are points on the moderator's picture.
    fn has_dots(&self) -> bool {
        self.scene.image.is_some() && self.map.grid().is_none()
    }

    fn has_land(&self) -> bool {
        self.map.grid().is_none() && self.scene.image.is_none() && (1..=MAX_ARRANGED).contains(&self.map.areas().len())
    }

    /// The top left corner of the board, and its size.
    pub fn extent(&self) -> (Point, Point) {
        let reach = |site: &Site| if self.has_land() { SHORE } else { site.reach + Point(4.0, 8.0) };
        let whole =
            self.scene.image.iter().filter(|_| !self.scene.is_cropped).map(|(image, _)| backdrop(self.map, image));
        let whole = whole.flat_map(|(corner, size)| [corner, corner + size]);
        let corners = || {
            self.sites
                .values()
                .flat_map(|site| [site.centre - reach(site), site.centre + reach(site)])
                .chain(whole.clone())
        };
        let (least, most) = bounds(corners()).unwrap_or((Point(0.0, -30.0), Point(0.0, 30.0)));
        (least, most - least)
    }

    pub fn patterns(&self) -> Markup {
        let is_used = |look: &usize| *look == SEA || self.palette.terrains.values().any(|used| used == look);
        let used = LOOKS.iter().enumerate().filter(|(look, _)| is_used(look));
        html! {
            @for (look, (_, ground, colour, strokes)) in used {
                pattern id={ "terrain-" (look) } width="24" height="24" patternUnits="userSpaceOnUse" {
                    rect x="-1" y="-1" width="26" height="26" fill=(ground) {}
                    @if !strokes.is_empty() { path d=(strokes) fill="none" stroke=(colour) stroke-linecap="round" stroke-linejoin="round" {} }
                }
            }
        }
    }

    fn heading(&self, room: f64) -> Markup {
        html! {
            text x=(MARGIN) y="38" font-family="Georgia, 'Times New Roman', serif" font-size="24" font-weight="700" {
                (clipped(&self.scene.title, (room / 14.0) as usize))
            }
            text x=(MARGIN) y="60" font-size="14" fill=(FAINT) { (clipped(&self.scene.subtitle, (room / 7.2) as usize)) }
        }
    }

    fn places(&self) -> impl Iterator<Item = (&AreaId, &Place, &Site)> {
        self.scene.places.iter().map(|(id, place)| (id, place, &self.sites[id]))
    }

    /// Draws something for each place. On a board, those of one tile are grouped.
    fn tiled(&self, draw: impl Fn(&AreaId, &Place, &Site) -> Markup) -> Markup {
        let mut tiles: BTreeMap<(i64, i64), String> = BTreeMap::new();
        for (id, place, site) in self.places() {
            let tile = if self.is_a_board { site.centre * (1.0 / TILE) } else { Point::default() };
            *tiles.entry((tile.0.floor() as i64, tile.1.floor() as i64)).or_default() += &draw(id, place, site).0;
        }
        html! { @for ((x, y), drawn) in tiles.into_iter().filter(|(_, drawn)| !drawn.is_empty()) {
            g data-tile=[self.is_a_board.then(|| format!("{} {TILE}", Point(x as f64, y as f64) * TILE))] { (PreEscaped(drawn)) }
        } }
    }

    /// What seldom changes: the land and its places.
    pub fn ground(&self) -> Markup {
        let places = || self.places();
        html! {
            (self.backdrop())
            @if self.scene.image.is_none() { @let board = self.extent(); @for (id, place, _) in places() { (self.sea(id, place, board)) } }
            @if self.scene.places.is_empty() && self.scene.image.is_none() { text font-size="15" fill=(FAINT) { "No pieces are on the table." } }
            @if self.has_land() {
                @let board = self.extent();
                @for (id, place, _) in places() { (self.land(id, place, board)) }
            }
            path d=(self.links()) fill="none" stroke=(if self.has_land() { "#7d725c" } else { RULE }) stroke-width="2.2" {}
            @if self.map.grid().is_none() { (self.roads()) }
            (self.tiled(|id, place, site| html! {
                g data-area=(id) data-box=[self.is_a_board.then(|| format!("{} {}", site.centre, site.reach))]
                    data-name=[(self.is_a_board && place.name != id.as_str()).then_some(&place.name)] {
                    title { (self.about(id, place)) }
                    @match self.map.grid().filter(|_| site.is_hex) {
                        Some(grid) => (self.hex(grid, place, site.centre)),
                        None if self.has_dots() => (self.dot(place, site.centre)),
                        None => (self.card(place, site)),
                    }
                    @if self.is_a_board { (self.name(place, site)) }
                }
            }))
            @if self.map.grid().is_some() { (self.roads()) }
            @if self.map.grid().is_some() { path d=(self.borders()) fill="none" stroke=(INK) stroke-width="2.5" stroke-linecap="round" {} }
        }
    }

    /// The moves and the pieces. In a picture that cannot be touched, the names lie over the arrows' shafts.
    pub fn overlay(&self) -> Markup {
        let (shafts, heads): (Vec<_>, Vec<_>) = self.scene.moves.iter().rev().map(|made| self.arrow(made)).unzip();
        html! {
            @for shaft in shafts { (shaft) }
            @if !self.is_a_board { @for (_, place, site) in self.places() { (self.name(place, site)) } }
            @for head in heads { (head) }
            (self.tiled(|id, place, site| self.counters(id, site, &place.stacks)))
        }
    }

    /// Whether a place is a sea beside a grid, which is drawn along its whole coast.
    fn is_open_sea(&self, id: &AreaId) -> bool {
        let is_sea = self.scene.places.get(id).is_some_and(|place| self.palette.is_sea(place.terrain.as_ref()));
        is_sea && self.map.grid().is_some() && self.map.hex(id).is_none()
    }

    /// The water around a port, or between an open sea and its coast.
    fn sea(&self, id: &AreaId, place: &Place, board: (Point, Point)) -> Markup {
        let site = &self.sites[id];
        let outline = if self.is_open_sea(id) {
            let coast = self.map.neighbours(id).iter().filter_map(|next| self.sites.get(next)).filter(|it| it.is_hex);
            let corners = coast.chain([site]).flat_map(|it| [it.centre - it.reach * 1.2, it.centre + it.reach * 1.2]);
            let (least, most) = bounds(corners).unwrap_or_default();
            vec![least, Point(most.0, least.1), most, Point(least.0, most.1)]
        } else if self.has_land() && place.is_port() {
            let inland = self.places().filter(|(_, other, _)| !other.is_port());
            inland.fold(disc(site.centre, PORT_RADII.1), |outline, (.., other)| {
                let way = other.centre - site.centre;
                cut(&outline, |point| way.length() * 0.35 - (point - site.centre).dot(way.unit()))
            })
        } else {
            return html! {};
        };
        html! { path d=(polygon(&within(outline, board))) fill={ "url(#terrain-" (SEA) ")" } {} }
    }

    fn is_on_picture(&self) -> bool {
        matches!(self.scene.image, Some((_, Some(_))))
    }

    /// As much of the moderator's picture as lies under the board.
    fn backdrop(&self) -> Markup {
        let Some((image, Some(address))) = &self.scene.image else { return html! {} };
        let ((corner, size), (origin, whole)) = (self.extent(), backdrop(self.map, image));
        html! {
            svg x=(corner.0) y=(corner.1) width=(size.0) height=(size.1) viewBox={ (corner) " " (size) } {
                image href=(address) x=(origin.0) y=(origin.1) width=(whole.0) height=(whole.1) preserveAspectRatio="none" {}
            }
        }
    }

    /// A picture has roads of its own, so over one they are only dotted in.
    fn roads(&self) -> Markup {
        let (width, dashes) = if self.is_on_picture() { (3, Some("1 7")) } else { (5, None) };
        let all = self.map.areas().iter().flat_map(|(id, area)| area.roads.iter().map(move |next| (id, next)));
        let lines = all.filter(|(id, next)| id < next).take(MAX_LINKS);
        let lines: String = lines
            .filter_map(|(id, next)| Some(format!("M{}L{}", self.sites.get(id)?.centre, self.sites.get(next)?.centre)))
            .collect();
        html! { @if !lines.is_empty() { path d=(lines) fill="none" stroke="#8a5a2b" stroke-opacity="0.8" stroke-width=(width) stroke-dasharray=[dashes] stroke-linecap="round" pointer-events="none" {} } }
    }

    fn dot(&self, place: &Place, centre: Point) -> Markup {
        let colour = place.owner.as_ref().map_or("#fff", |owner| self.palette.livery(Some(owner)).colour);
        html! {
            circle transform=(at(centre)) r="8" fill=(colour) stroke=(INK) stroke-width="2" {}
            @if let Some(owner) = &place.owner { (self.badge(owner, centre, 0.6)) }
        }
    }

    /// A disc around an area, cut back from the areas of other regions, so that each region becomes one patch.
    fn land(&self, id: &AreaId, place: &Place, board: (Point, Point)) -> Markup {
        let (centre, is_sea) = (self.sites[id].centre, |place: &Place| self.palette.is_sea(place.terrain.as_ref()));
        let mut outline = disc(centre, if place.is_port() { PORT_RADII.0 } else { LAND_RADIUS });
        let is_apart = |other: &Place| other.region != place.region || is_sea(other) != is_sea(place);
        for (other, _) in self.scene.places.iter().filter(|(_, other)| is_apart(other)) {
            let way = self.sites[other].centre - centre;
            outline = cut(&outline, |point| way.length() / 2.0 - 2.5 - (point - centre).dot(way.unit()));
        }
        let fill = if is_sea(place) {
            self.palette.ground(place.terrain.as_ref())
        } else {
            self.palette.tint(place.region.as_ref()).into()
        };
        html! { path d=(polygon(&within(outline, board))) fill=(fill) {} }
    }

    /// Every link but those between neighbouring hexes, and those along a coast.
    fn links(&self) -> String {
        let all = self.map.areas().iter().flat_map(|(id, area)| area.links.iter().map(move |next| (id, next)));
        let is_wet = |id: &AreaId, next: &AreaId| {
            self.is_open_sea(id) && (self.map.hex(next).is_some() || self.is_open_sea(next))
        };
        let all = all.filter(|(id, next)| !is_wet(id, next) && !is_wet(next, id));
        let drawn = all.filter(|(id, next)| id < next && self.map.distance(id, next) != Some(1)).take(MAX_LINKS);
        drawn
            .filter_map(|(id, next)| Some(format!("M{}L{}", self.sites.get(id)?.centre, self.sites.get(next)?.centre)))
            .collect()
    }

    /// The hex sides that have different regions on their two sides.
    fn borders(&self) -> String {
        let region = |id: &AreaId| self.scene.places.get(id).and_then(|place| place.region.as_ref());
        let pairs = self.sites.keys().flat_map(|id| self.map.neighbours(id).iter().map(move |next| (*id, next)));
        let pairs = pairs.filter(|(_, next)| self.sites.contains_key(next));
        let sides = pairs
            .filter(|(id, next)| id < next && region(id) != region(next) && self.map.distance(id, next) == Some(1));
        let half_side = HEX_RADIUS * if self.map.grid().is_some_and(Grid::is_square) { 0.866 } else { 0.5 };
        let sides =
            sides.filter(|(id, next)| (self.sites[id].centre - self.sites[next].centre).length() < 2.0 * HEX_RADIUS);
        let lines = sides.map(|(id, next)| {
            let (one, other) = (self.sites[id].centre, self.sites[next].centre);
            let (middle, along) = ((one + other) * 0.5, (other - one).unit().turned() * half_side);
            format!("M{}L{}", middle - along, middle + along)
        });
        lines.collect()
    }

    fn hex(&self, grid: &Grid, place: &Place, centre: Point) -> Markup {
        let outline = |radius| polygon(&hex_corners(grid, centre, radius));
        let feature = place.features.first().filter(|_| place.stacks.is_empty());
        html! {
            @if self.is_on_picture() {
                // The picture shows through, and terrain is a wash over it.
                @let wash = if place.terrain.is_some() && place.terrain != grid.terrain { "0.4" } else { "0" };
                path d=(outline(HEX_RADIUS)) fill=(self.palette.ground(place.terrain.as_ref())) fill-opacity=(wash) stroke=(INK) stroke-opacity="0.35" {}
            } @else {
                path d=(outline(HEX_RADIUS)) fill=(self.palette.ground(place.terrain.as_ref())) stroke=(RULE) {}
            }
            @if let Some(owner) = &place.owner {
                path d=(outline(HEX_RADIUS - 3.0)) fill="none" stroke=(self.palette.livery(Some(owner)).colour) stroke-width="4" {}
                (self.badge(owner, centre + Point(-27.0, -19.0), 0.55))
            }
            @if let Some(feature) = feature { (label(centre + Point(0.0, 8.0), 13.0, &clipped(feature, 11))) }
        }
    }

    fn card(&self, place: &Place, site: &Site) -> Markup {
        let (corner, height) = (site.centre - site.reach, 2.0 * site.reach.1);
        let border = place.owner.as_ref().map_or((FAINT, 1.0), |owner| (self.palette.livery(Some(owner)).colour, 4.0));
        html! {
            g transform=(at(corner)) opacity=[place.is_closed().then_some(CLOSED_OPACITY)] {
                @if place.owner.is_some() { rect width=(CARD_WIDTH) height=(height) rx="9" stroke=(INK) stroke-width="5.5" {} }
                rect width=(CARD_WIDTH) height=(height) rx="9" fill=(self.palette.ground(place.terrain.as_ref()))
                    stroke=(border.0) stroke-width=(border.1) {}
                @if let Some(owner) = &place.owner { (self.badge(owner, Point(1.0, 1.0), 0.85)) }
            }
        }
    }

    /// A place's name, and on a card what is known of it.
    fn name(&self, place: &Place, site: &Site) -> Markup {
        let bold =
            |centre, size, most| html! { g font-weight="700" { (label(centre, size, &clipped(&place.name, most))) } };
        if self.map.grid().is_some() && site.is_hex {
            return bold(site.centre + Point(0.0, -20.0), if place.name.len() > 4 { 14.0 } else { 17.0 }, 12);
        } else if self.has_dots() {
            return bold(site.centre + Point(0.0, -13.0), 19.0, 22);
        }
        // What does not fit is cut, and the region also has a tint.
        let facts = place.terrain.iter().map(|it| words(it)).chain(place.features.iter().cloned());
        let facts = facts.chain(place.region.iter().map(|it| words(it))).collect::<Vec<_>>().join(" · ");
        // As large as the card allows, since a phone shows the map at about a third of its size.
        let size = (NAME_ROOM / place.name.chars().count().clamp(7, 14) as f64).round();
        // A board has tooltips, so there the line is cut sooner than it is shrunk.
        let (small, most) = match facts.chars().count() {
            ..=16 => (13.0, 16),
            21.. if !self.is_a_board => (10.0, 23),
            _ => (11.5, 20),
        };
        let top = site.centre - Point(0.0, site.reach.1);
        html! {
            g opacity=[place.is_closed().then_some(CLOSED_OPACITY)] {
                (bold(top + Point(0.0, if facts.is_empty() { 30.0 } else { 24.0 }), size, 16))
            }
            (label(top + Point(0.0, 39.0), small, &clipped(&facts, most)))
        }
    }

    /// It bends to its right, so that a move there and back shows as two. From sea to sea, it goes round the grid.
    fn arrow(&self, made: &Move) -> (Markup, Markup) {
        let (from, to) = (&self.sites[&made.from], &self.sites[&made.to]);
        let way = to.centre - from.centre;
        let mut bend = from.centre + way * 0.5 + way.turned() * 0.14;
        if self.map.grid().is_some() && !from.is_hex && !to.is_hex {
            let (corner, size) = self.extent();
            let outwards = |point: &Point| (*point - corner - size * 0.5).length();
            let corners = [Point(from.centre.0, to.centre.1), Point(to.centre.0, from.centre.1)];
            let round = corners.into_iter().filter(|_| way.0.abs().min(way.1.abs()) > CARD_WIDTH);
            bend = round.max_by(|a, b| outwards(a).total_cmp(&outwards(b))).unwrap_or(bend);
        }
        let colour = made.owner.as_ref().map_or(FAINT, |owner| self.palette.livery(Some(owner)).colour);
        arrow(from.edge_towards(bend), bend, to.edge_towards(bend), colour)
    }

    pub fn about(&self, id: &AreaId, place: &Place) -> String {
        let name = if fold(&place.name) == fold(id) || self.is_a_board {
            place.name.clone()
        } else {
            format!("{} ({id})", place.name)
        };
        let owner = place.owner.iter().map(|owner| format!("held by {}", self.scene.side_name(owner)));
        let facts =
            place.region.iter().chain(&place.terrain).map(|fact| words(fact)).chain(place.features.iter().cloned());
        [name].into_iter().chain(facts).chain(owner).collect::<Vec<_>>().join(", ")
    }
}

/// Its shaft and its head.
pub(super) fn arrow(start: Point, bend: Point, tip: Point, colour: &str) -> (Markup, Markup) {
    let back = if (tip - bend).length() > 12.0 { bend - tip } else { start - tip }.unit();
    let (neck, wing) = (tip + back * 12.0, back.turned() * 7.0);
    let shaft =
        if (tip - bend).length() > 12.0 { format!("M{start}Q{bend} {neck}") } else { format!("M{start}L{neck}") };
    let shaft = html! {
        g fill="none" stroke-linecap="round" {
            path d=(shaft) stroke=(INK) stroke-width="5.5" {}
            path d=(shaft) stroke=(colour) stroke-width="3.5" {}
        }
    };
    (
        shaft,
        html! { path d=(polygon(&[tip, neck + wing, neck - wing])) fill=(colour) stroke=(INK) stroke-linejoin="round" {} },
    )
}

/// Words with a pale edge, which can be read over any pattern.
pub(super) fn label(centre: Point, size: f64, text: &str) -> Markup {
    html! {
        @if !text.is_empty() {
            text transform=(at(centre)) font-size=(size) stroke="#fffdf7" stroke-opacity="0.85" stroke-width="3"
                stroke-linejoin="round" paint-order="stroke" { (text) }
        }
    }
}

pub(super) fn at(point: Point) -> String {
    format!("translate({point})")
}

pub(super) fn clipped(text: &str, most: usize) -> String {
    if text.chars().count() <= most {
        text.into()
    } else {
        text.chars().take(most.saturating_sub(1)).chain(['…']).collect()
    }
}
