//! Where each place is drawn: as a hex of the grid, or as a card.

use std::collections::BTreeMap;
use std::ops::{Add, Mul, Sub};

use ledger_engine::AreaId;
use ledger_engine::table::{Grid, Hex, Map, MapImage};

use super::scene::{Place, Scene};
use super::spring;

/// From a hex's centre to a corner.
pub(super) const HEX_RADIUS: f64 = 44.0;
const HALF_HEX: f64 = HEX_RADIUS * 0.866_025;
pub(super) const CARD_WIDTH: f64 = 124.0;
pub(super) const COUNTERS_ACROSS_CARD: usize = 4;
pub(super) const MAX_ROWS_ON_CARD: usize = 3;
pub(super) const CARD_HEAD: f64 = 42.0;
pub(super) const CARD_ROW: f64 = 36.0;
/// From one card's centre to the next, with room for a link between them.
const PITCH: Point = Point(CARD_WIDTH + 26.0, 122.0);
/// With more areas than this, a map is drawn plainly: work that grows with the square of their number is left out.
pub(super) const MAX_ARRANGED: usize = 400;

const DOT_REACH: Point = Point(30.0, 30.0);

/// It is displayed as SVG writes a point.
#[derive(Debug, Clone, Copy, Default, PartialEq, derive_more::Display)]
#[display("{} {}", (_0 * 10.0).round() / 10.0, (_1 * 10.0).round() / 10.0)]
pub(super) struct Point(pub f64, pub f64);

#[derive(Clone, Copy)]
pub(super) struct Site {
    pub centre: Point,
    /// Half of its width and height.
    pub reach: Point,
    pub is_hex: bool,
}

pub(super) type Sites<'a> = BTreeMap<&'a AreaId, Site>;

/// A place never moves as play goes on, unless it is not on the map.
pub(super) fn sites<'a>(scene: &'a Scene, map: &Map) -> Sites<'a> {
    let centres = match (map.grid(), &scene.image) {
        (Some(grid), _) => grid_centres(grid, map),
        (None, None) => area_centres(map),
        (None, Some((image, _))) => {
            let scale = pixel_size(map, image);
            pixels(map).map(|(id, pixel)| (id.clone(), pixel * scale)).collect()
        }
    };
    let below = centres.values().map(|centre| centre.1).reduce(f64::max).map_or(0.0, |y| y + PITCH.1 * 1.5);
    let left = centres.values().map(|centre| centre.0).reduce(f64::min).unwrap_or(0.0);
    let loose = scene.places.keys().filter(|id| !centres.contains_key(*id)).count();
    let (across, mut placed) = (((loose as f64 * 1.5).sqrt().ceil() as usize).max(4), 0);
    let row_height = scene.places.values().map(card_height).fold(0.0, f64::max) + 24.0;
    let sites = scene.places.iter().map(|(id, place)| {
        let centre = centres.get(id).copied().unwrap_or_else(|| {
            placed += 1;
            Point(left + ((placed - 1) % across) as f64 * PITCH.0, below + ((placed - 1) / across) as f64 * row_height)
        });
        let is_hex = map.hex(id).is_some();
        let reach = if is_hex { Point(HEX_RADIUS, HEX_RADIUS) } else { Point(CARD_WIDTH, card_height(place)) * 0.5 };
        // On a picture a place is a dot, with its name above and its counters below.
        let is_dot = scene.image.is_some() && map.grid().is_none();
        (id, Site { centre, reach: if is_dot { DOT_REACH } else { reach }, is_hex })
    });
    sites.collect()
}

fn pixels(map: &Map) -> impl Iterator<Item = (&AreaId, Point)> {
    map.areas().iter().filter_map(|(id, area)| Some((id, Point(area.x?.into(), area.y?.into()))))
}

/// How large a pixel of a map of areas is drawn: enough to give most areas room for their counters.
fn pixel_size(map: &Map, image: &MapImage) -> f64 {
    let (points, side) =
        (pixels(map).map(|(_, pixel)| pixel).collect::<Vec<_>>(), f64::from(image.width.max(image.height)));
    (scale_for(&points) * side).clamp(800.0, 4000.0) / side
}

/// Where the picture under a map is drawn: its top left corner, and its size. It is stretched to fit a grid.
pub(super) fn backdrop(map: &Map, image: &MapImage) -> (Point, Point) {
    let size = Point(image.width.into(), image.height.into());
    let Some(grid) = map.grid() else { return (Point::default(), size * pixel_size(map, image)) };
    let (top, bottom) = if grid.from_south { (grid.rows as i32, 1) } else { (1, grid.rows as i32) };
    let first = hex_centre(grid, Hex { column: 1, row: top });
    // On a board with straight edges, the bottom right cell may be one short of the corner.
    let (column, row) = (grid.columns as i32, bottom);
    let corner = [
        Hex { column, row },
        if grid.is_pointed() { Hex { column: column - 1, row } } else { Hex { column, row: row - 1 } },
    ];
    let last = hex_centre(grid, corner.into_iter().find(|hex| grid.contains(*hex)).unwrap_or(corner[0]));
    let Some((from, to)) = image.first.zip(image.last) else {
        return (first - Point(HEX_RADIUS, HEX_RADIUS), last - first + Point(HEX_RADIUS, HEX_RADIUS) * 2.0);
    };
    let along = |board: f64, from: i32, to: i32| (board / (f64::from(to) - f64::from(from))).clamp(0.01, 100.0);
    let scale = Point(along(last.0 - first.0, from.x, to.x), along(last.1 - first.1, from.y, to.y));
    (first - Point(f64::from(from.x) * scale.0, f64::from(from.y) * scale.1), Point(size.0 * scale.0, size.1 * scale.1))
}

fn card_height(place: &Place) -> f64 {
    CARD_HEAD + 4.0 + CARD_ROW * place.stacks.len().div_ceil(COUNTERS_ACROSS_CARD).min(MAX_ROWS_ON_CARD) as f64
}

fn hex_centre(grid: &Grid, hex: Hex) -> Point {
    let (line, halves) = grid.doubled(hex);
    let pitch = if grid.is_square() { 2.0 * HALF_HEX } else { 1.5 * HEX_RADIUS };
    let (across, along) = (f64::from(line) * pitch, f64::from(halves) * HALF_HEX);
    let Point(x, y) = if grid.is_pointed() { Point(along, across) } else { Point(across, along) };
    Point(x, if grid.from_south { -y } else { y })
}

/// Beside a grid, an area's `x` and `y` count columns from the west and rows from the north.
fn grid_centres(grid: &Grid, map: &Map) -> BTreeMap<AreaId, Point> {
    let centres = map.areas().iter().filter_map(|(id, area)| {
        let beside = || {
            let (column, y) = (area.x?.clamp(-20, 1020), area.y?.clamp(-20, 1020));
            Some(Hex { column, row: if grid.from_south { grid.rows as i32 + 1 - y } else { y } })
        };
        Some((id.clone(), hex_centre(grid, map.hex(id).or_else(beside)?)))
    });
    centres.collect()
}

pub(super) fn hex_corners(grid: &Grid, centre: Point, radius: f64) -> Vec<Point> {
    if grid.is_square() {
        let half = radius * HALF_HEX / HEX_RADIUS;
        return [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].map(|(x, y)| centre + Point(x, y) * half).into();
    }
    let first = if grid.is_pointed() { 30.0 } else { 0.0 };
    (0..6).map(|corner| centre + Point::towards(first + 60.0 * f64::from(corner)) * radius).collect()
}

fn area_centres(map: &Map) -> BTreeMap<AreaId, Point> {
    map.ids().cloned().zip(map.layout.get_or_init(|| arranged(map)).iter().map(|&(x, y)| Point(x, y))).collect()
}

/// As the scenario places them, or else by their links. Either way they are spread until their cards have room.
fn arranged(map: &Map) -> Vec<(f64, f64)> {
    let given: Vec<Option<Point>> =
        map.areas().values().map(|area| Some(Point(area.x?.into(), area.y?.into()))).collect();
    let ids: Vec<&AreaId> = map.ids().collect();
    let links =
        ids.iter().map(|id| map.neighbours(id).iter().filter_map(|next| ids.binary_search(&next).ok()).collect());
    let mut points = spring::completed(&given, &links.collect::<Vec<_>>());
    let scale = scale_for(&points);
    points.iter_mut().for_each(|point| *point = *point * scale);
    if points.len() <= MAX_ARRANGED {
        spring::separate(&mut points, PITCH);
    }
    points.into_iter().map(|Point(x, y)| (x, y)).collect()
}

/// The factor that gives most areas a card's room from their nearest neighbour.
fn scale_for(points: &[Point]) -> f64 {
    let gaps = points.iter().step_by(points.len() / MAX_ARRANGED + 1).filter_map(|one| {
        let gaps =
            points.iter().map(|other| ((one.0 - other.0).abs() / PITCH.0).max((one.1 - other.1).abs() / PITCH.1));
        gaps.filter(|gap| *gap > 0.0).reduce(f64::min)
    });
    let mut gaps: Vec<f64> = gaps.collect();
    gaps.sort_by(f64::total_cmp);
    gaps.get(gaps.len() / 2).map_or(1.0, |gap| 1.0 / gap)
}

impl Site {
    /// Where a line from its centre to `target` leaves it. An arrow runs further into a hex.
    pub fn edge_towards(&self, target: Point) -> Point {
        let way = target - self.centre;
        let share = match self.is_hex {
            true => HEX_RADIUS * 0.42 / way.length(),
            false => ((self.reach.0 + 3.0) / way.0.abs()).min((self.reach.1 + 3.0) / way.1.abs()),
        };
        self.centre + way * share.min(1.0)
    }
}

impl Point {
    /// One step at this many degrees clockwise from east.
    pub fn towards(degrees: f64) -> Point {
        Point(degrees.to_radians().cos(), degrees.to_radians().sin())
    }

    pub fn length(self) -> f64 {
        self.0.hypot(self.1)
    }

    pub fn unit(self) -> Point {
        self * (1.0 / self.length().max(1e-9))
    }

    /// A quarter turn clockwise.
    pub fn turned(self) -> Point {
        Point(-self.1, self.0)
    }

    pub fn dot(self, other: Point) -> f64 {
        self.0 * other.0 + self.1 * other.1
    }
}

impl Add for Point {
    type Output = Point;
    fn add(self, other: Point) -> Point {
        Point(self.0 + other.0, self.1 + other.1)
    }
}

impl Sub for Point {
    type Output = Point;
    fn sub(self, other: Point) -> Point {
        self + other * -1.0
    }
}

impl Mul<f64> for Point {
    type Output = Point;
    fn mul(self, factor: f64) -> Point {
        Point(self.0 * factor, self.1 * factor)
    }
}
