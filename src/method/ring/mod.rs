//! The ring split, for empty boards of even size. docs/methods.md derives it and defines its words.
//!
//! This file and `side` say what the units are. Journals depend on that, so it is frozen. `jobs`, with
//! `columns`, and `scalar` are two ways to compute a unit. `row_set` lends the ring of columns to the split.

mod columns;
mod jobs;
pub mod row_set;
mod scalar;
mod side;
#[cfg(test)]
mod tests;

use super::{Route, Units, Worker, colour, products};
use crate::Cancel;
use jobs::{LayerCost, RingProducts};
use side::{Circle, Side};
use std::collections::BTreeMap;
use std::ops::Range;

/// The most sets of odd rows in a unit.
const STRIP: usize = 16;
/// The most pairs of column sides in a block, times the pairs of cuts in the rows' gap: in the first
/// layer, and in the dearer ones after it. This bounds a unit's memory.
const BLOCK_CELLS: [usize; 2] = [1 << 25, 1 << 24];
/// From n = 30 on, the most sides in a block of the same layers. This bounds its time.
const BLOCK_SIDES: [usize; 2] = [2560, 1024];
/// Each solution is met with either parity of both cuts, and the weights are tripled to keep them whole.
const DIVISOR: u32 = 12;

pub struct Ring {
    circle: Circle,
    layers: Vec<Layer>,
    families: Vec<Family>,
    units: usize,
}

/// The rings on which class A takes one number of lines of each side.
struct Layer {
    /// All its sides, by key.
    sides: Vec<Side>,
    cost: LayerCost,
}

/// The units that share their even rows.
struct Family {
    layer: usize,
    even_rows: Side,
    /// How many of the layer's sides have no greater key.
    reach: usize,
    /// Into how many parts their even columns are cut.
    blocks: usize,
    first_unit: usize,
}

impl Family {
    fn strips(&self) -> usize {
        self.reach.div_ceil(STRIP)
    }
}

/// Some of a family's terms, with some of their cells.
struct Unit<'a> {
    family: &'a Family,
    /// Places in the family's order of odd rows.
    strip: Range<usize>,
    /// Its even columns, by their places among the layer's sides.
    block: Range<usize>,
}

impl Ring {
    /// Below this size the split's tables are small enough to sweep, which gains more.
    pub const FASTEST_FROM: usize = 22;

    /// `n` must be even.
    pub fn new(n: usize) -> Self {
        let circle = Circle::new(n / 2);
        let mut layers = vec![];
        let mut families = vec![];
        let mut units = 0;
        // No solution is all of one colour, but for the empty one.
        for lines in circle.len.div_ceil(2)..circle.len {
            let mut sides: Vec<Side> = circle.sides(lines).collect();
            sides.sort_by_key(|&side| circle.key(side));
            for &even_rows in sides.iter().filter(|&&side| circle.weight([side; 4]) > 0) {
                let reach = sides.partition_point(|&side| circle.key(side) <= circle.key(even_rows));
                let kind = layers.len().min(1);
                let by_cells = (reach * reach * (circle.gap(even_rows) + 1)).div_ceil(BLOCK_CELLS[kind]);
                let blocks = if n < 30 { by_cells } else { by_cells.max(reach.div_ceil(BLOCK_SIDES[kind])) };
                families.push(Family { layer: layers.len(), even_rows, reach, blocks, first_unit: units });
                units += blocks * reach.div_ceil(STRIP);
            }
            layers.push(Layer { cost: LayerCost::new(&circle, &sides), sides });
        }
        Self { circle, layers, families, units }
    }

    fn size(&self) -> usize {
        2 * self.circle.len
    }

    fn family_of(&self, unit: usize) -> &Family {
        &self.families[self.families.partition_point(|family| family.first_unit <= unit) - 1]
    }

    /// A family's units go by block, and then by strip.
    fn unit(&self, unit: usize) -> Unit<'_> {
        let family = self.family_of(unit);
        let block = (unit - family.first_unit) / family.strips();
        let first = (unit - family.first_unit) % family.strips() * STRIP;
        Unit { family, strip: first..family.reach.min(first + STRIP), block: self.block(family, block) }
    }

    /// About equal parts of the partners, none of which splits a key.
    fn block(&self, family: &Family, block: usize) -> Range<usize> {
        let sides = self.partners(family);
        let start = |block: usize| match sides.get(block * sides.len() / family.blocks) {
            Some(_) if block == 0 => 0,
            Some(&first) => sides.partition_point(|&side| self.circle.key(side) < self.circle.key(first)),
            None => sides.len(),
        };
        start(block)..start(block + 1)
    }

    /// The sides that may go with a family's even rows.
    fn partners(&self, family: &Family) -> &[Side] {
        &self.layers[family.layer].sides[..family.reach]
    }

    /// The same in the order in which strips take them. Neighbours differ only near the cuts.
    fn odd_rows(&self, family: &Family) -> Vec<Side> {
        let n = self.size();
        let middle_of_gap = n - 1 - self.circle.gap(family.even_rows);
        let distance = |position: &usize| {
            let apart = (2 * position + 1).abs_diff(middle_of_gap);
            apart.min(n - apart)
        };
        let mut positions = Vec::from_iter(0..self.circle.len);
        positions.sort_by_key(distance);
        let number = |side: &Side| {
            positions.iter().rev().fold(0, |number, &at| 2 * number + u32::from(side.contains(at)))
        };
        let mut sides = self.partners(family).to_vec();
        sides.sort_by_cached_key(number);
        sides
    }
}

impl Units for Ring {
    /// The empty board has no ring, and is one unit.
    fn len(&self) -> usize {
        if self.size() == 0 { 1 } else { self.units }
    }

    fn cost(&self, unit: usize) -> f64 {
        if self.size() == 0 {
            return 1.0;
        }
        let family = self.family_of(unit);
        let terms = STRIP.min(family.reach - (unit - family.first_unit) % family.strips() * STRIP);
        self.layers[family.layer].cost.unit(self.circle.gap(family.even_rows), family.reach, terms)
            / family.blocks as f64
    }

    /// A unit's pairs of cells. Shards take a little of every family, so the layers' other costs even out.
    fn shard_weight(&self, unit: usize) -> f64 {
        if self.size() == 0 {
            return 1.0;
        }
        let family = self.family_of(unit);
        (family.reach * family.reach / family.blocks * (self.circle.gap(family.even_rows) + 2)) as f64
    }

    fn divisor(&self) -> u128 {
        DIVISOR.into()
    }

    /// Each family with its weights and blocks, every side with its key and weight, and the order of the odd
    /// rows for each gap.
    fn definition(&self) -> Vec<u64> {
        let circle = &self.circle;
        let mut numbers = vec![DIVISOR, STRIP as u32];
        let mut last_by_gap = BTreeMap::new();
        for family in &self.families {
            let even_rows = family.even_rows;
            // The weights with no tie, and with one, two and three.
            let least = self.partners(family)[0];
            let ties = [[least; 3], [even_rows, least, least], [least, even_rows, even_rows], [even_rows; 3]];
            numbers.extend([even_rows.0, family.reach as u32, family.first_unit as u32]);
            numbers.extend(ties.map(|[x2, x3, x4]| circle.weight([even_rows, x2, x3, x4])));
            numbers.extend((0..family.blocks).map(|block| self.block(family, block).end as u32));
            last_by_gap.insert([family.layer, circle.gap(even_rows)], family);
        }
        for &side in self.layers.iter().flat_map(|layer| &layer.sides) {
            numbers.extend([side.0, circle.key(side).0, circle.mirror_weight(side)]);
        }
        numbers.extend(last_by_gap.values().flat_map(|family| self.odd_rows(family)).map(|side| side.0));
        numbers.into_iter().map(u64::from).collect()
    }

    fn layer(&self, unit: usize) -> Option<usize> {
        Some(if self.size() == 0 { 0 } else { self.circle.len.div_ceil(2) + self.family_of(unit).layer })
    }

    fn memory(&self) -> u64 {
        // B has about a quarter of the sides as bases, with twice the sides as targets.
        let stored = |family: &Family| {
            family.reach * family.reach * (self.circle.gap(family.even_rows) + 1) / family.blocks * STRIP / 2
        };
        colour::memory(self.size(), self.families.iter().map(stored).max().unwrap_or(0))
    }

    fn is_divisible(&self) -> bool {
        true
    }

    fn worker(&self, route: Route) -> Box<dyn Worker + '_> {
        let route = if self.size() == 0 { Route::Scalar } else { route };
        products::worker(route, RingProducts::new(self), |unit, cancel: &Cancel| {
            scalar::count_unit(self, unit, cancel)
        })
    }
}
