//! The map as play uses it: every area or hex, with links that run both ways.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::{Area, Grid, Hex, MapSpec, Table};
use crate::text::nearest;
use crate::{AreaId, Id, Rejection, Verdict};

/// Empty when the scenario has no map.
#[derive(Debug, Clone, Default)]
pub struct Map {
    grid: Option<Grid>,
    areas: BTreeMap<AreaId, Area>,
    hexes: BTreeMap<AreaId, Hex>,
    graph: OnceLock<Graph>,
    /// Where each area is drawn, in the order of ids. Only the drawing of maps makes or uses it.
    pub layout: OnceLock<Vec<(f64, f64)>>,
}

/// The map by number, for searches that cross all of it. An area's number is its place in the order of ids.
#[derive(Debug, Clone)]
pub struct Graph {
    pub ids: Vec<AreaId>,
    /// For each area, those next to it, and whether a road leads there.
    pub links: Vec<Vec<(usize, bool)>>,
}

impl Graph {
    pub fn number(&self, area: &AreaId) -> Option<usize> {
        self.ids.binary_search(area).ok()
    }
}

impl Map {
    pub fn new(spec: &MapSpec) -> Map {
        let mut map = Map { grid: spec.hexes.clone(), areas: spec.areas.clone(), ..Map::default() };
        if let Some(grid) = &spec.hexes {
            for hex in grid.hexes() {
                let area = map.areas.entry(grid.label(hex)).or_default();
                area.terrain = area.terrain.take().or_else(|| grid.terrain.clone());
                area.links.extend(grid.neighbours(hex).map(|next| grid.label(next)));
                map.hexes.insert(grid.label(hex), hex);
            }
        }
        for (id, area) in &spec.areas {
            for link in &area.links {
                if let Some(other) = map.areas.get_mut(link) {
                    other.links.push(id.clone());
                }
            }
        }
        for (id, road) in spec.areas.iter().flat_map(|(id, area)| area.roads.iter().map(move |road| (id, road))) {
            map.areas.get_mut(road).into_iter().for_each(|other| other.roads.push(id.clone()));
        }
        for area in map.areas.values_mut() {
            area.links.extend(area.roads.iter().cloned());
            for list in [&mut area.links, &mut area.roads] {
                list.sort();
                list.dedup();
            }
        }
        map
    }

    pub fn graph(&self) -> &Graph {
        self.graph.get_or_init(|| {
            let ids: Vec<AreaId> = self.ids().cloned().collect();
            let links = self.areas.values().map(|area| {
                let link = |next| Some((ids.binary_search(next).ok()?, area.roads.binary_search(next).is_ok()));
                area.links.iter().filter_map(link).collect()
            });
            Graph { links: links.collect(), ids }
        })
    }

    pub fn is_empty(&self) -> bool {
        self.areas.is_empty()
    }

    pub fn grid(&self) -> Option<&Grid> {
        self.grid.as_ref()
    }

    /// Every area and hex, in order of id.
    pub fn areas(&self) -> &BTreeMap<AreaId, Area> {
        &self.areas
    }

    pub fn ids(&self) -> impl Iterator<Item = &AreaId> {
        self.areas.keys()
    }

    pub fn contains(&self, area: &str) -> bool {
        self.areas.contains_key(area)
    }

    pub fn area(&self, area: &str) -> Verdict<&Area> {
        let what = if self.grid.is_some() { "hex" } else { "area" };
        self.areas.get(area).ok_or_else(|| match nearest(area, self.areas.values().filter_map(|it| it.name.as_ref())) {
            Some(name) => Rejection::unknown("unknown_area", what, area, [name]),
            None => Rejection::unknown("unknown_area", what, area, self.ids()),
        })
    }

    /// What people call an area.
    pub fn name<'a>(&'a self, area: &'a str) -> &'a str {
        self.areas.get(area).and_then(|area| area.name.as_deref()).unwrap_or(area)
    }

    pub fn region(&self, area: &str) -> Option<&Id> {
        self.areas.get(area)?.region.as_ref()
    }

    /// An area's terrain, as play has left it.
    pub fn terrain<'a>(&'a self, table: &'a Table, area: &str) -> Option<&'a Id> {
        let marked = table.marks.get(area).and_then(|mark| mark.terrain.as_ref());
        marked.or_else(|| self.areas.get(area)?.terrain.as_ref())
    }

    /// Checks that a piece can stand here. With no map, any name will do.
    pub fn place(&self, area: &str) -> Verdict {
        if self.is_empty() { Ok(()) } else { self.area(area).map(drop) }
    }

    pub fn hex(&self, area: &str) -> Option<Hex> {
        self.hexes.get(area).copied()
    }

    /// The areas next to this one, in order of id.
    pub fn neighbours(&self, area: &str) -> &[AreaId] {
        self.areas.get(area).map_or(&[], |area| &area.links)
    }

    pub fn are_adjacent(&self, one: &str, other: &str) -> bool {
        self.neighbours(one).iter().any(|area| area == other)
    }

    /// The distance between two hexes of the grid.
    pub fn distance(&self, from: &str, to: &str) -> Option<u32> {
        Some(self.grid()?.distance(self.hex(from)?, self.hex(to)?))
    }

    /// A shortest path, as the areas entered, to each area within `steps` of `from`. `may_step(from, to)` says which
    /// links may be taken. Among equal paths, the one through lower ids is chosen.
    pub fn paths(
        &self,
        from: &AreaId,
        steps: u32,
        mut may_step: impl FnMut(&AreaId, &AreaId) -> bool,
    ) -> BTreeMap<AreaId, Vec<AreaId>> {
        let mut paths = BTreeMap::from([(from.clone(), Vec::new())]);
        let mut queue = std::collections::VecDeque::from([from]);
        while let Some(here) = queue.pop_front().filter(|here| paths[*here].len() < steps as usize) {
            for next in self.neighbours(here) {
                if !paths.contains_key(next) && may_step(here, next) {
                    let path = paths[here].iter().chain([next]).cloned().collect();
                    paths.insert(next.clone(), path);
                    queue.push_back(next);
                }
            }
        }
        paths.remove(from);
        paths
    }
}
