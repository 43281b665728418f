//! The split's sums for each column of the first row's queen, where those columns have one colour. The other
//! colour's tables then serve them all.
//!
//! Journals depend on the order of the units, so that is frozen.

use super::jobs::{Half, MOST_STORED};
use super::layer::Layer;
use super::side::{Colour, Parity, Side};
use super::{Split, scalar};
use crate::board::{Problem, Square};
use crate::method::colour::{Base, Crosswise, Job, Lattice, Multiplier, Pairing, Product, Stream};
use crate::method::pace::Pace;
use crate::method::products::{self, Products};
use crate::method::{Route, Units, Worker};
use crate::{Cancel, Error};

/// The tables of one column, as a share of what the split would take for all of them at once.
const COLUMN_COST: f64 = 0.15;

/// Each unit of a split, once for each column.
pub struct ByColumn {
    split: Split,
    colour: Colour,
    /// Each with that colour's part of the problem once its queen is placed.
    columns: Vec<(usize, Half)>,
}

impl ByColumn {
    /// The first row's usable squares must have one colour.
    pub fn new(problem: &Problem) -> Self {
        let split = Split::new(problem);
        let colour = Colour::BOTH[problem.rows[0].iter().next().unwrap_or(0) % 2];
        let half =
            |column| split.halves[colour as usize].with_queen(&split.problem, Square { row: 0, column });
        let columns = problem.rows[0].iter().map(|column| (column, half(column))).collect();
        Self { split, colour, columns }
    }

    /// The columns of the colour's first quarter that any of the queens can use, and those of its second.
    fn sides<'a>(&self, layer: &'a Layer) -> (Vec<Side>, &'a [Side]) {
        let [first, second] =
            [Parity::Even, Parity::Odd].map(|rows| layer.columns(self.colour.columns_of(rows)));
        let is_used = |side: &Side| self.columns.iter().any(|&(column, _)| self.can_use(side, column));
        (first.iter().copied().filter(is_used).collect(), second)
    }

    fn can_use(&self, side: &Side, column: usize) -> bool {
        side.lines(self.colour).contains(column) && self.split.problem.allows(0, column)
    }
}

impl Units for ByColumn {
    fn len(&self) -> usize {
        self.split.len() * self.columns.len()
    }

    fn totals(&self) -> usize {
        self.columns.len().max(1)
    }

    fn cost(&self, unit: usize) -> f64 {
        self.split.cost(unit / self.totals()) * (COLUMN_COST + 0.5 / self.totals() as f64)
    }

    fn definition(&self) -> Vec<u64> {
        self.columns.iter().map(|&(column, _)| column as u64).chain(self.split.definition()).collect()
    }

    fn memory(&self) -> u64 {
        self.split.memory()
    }

    fn is_divisible(&self) -> bool {
        true
    }

    fn worker(&self, route: Route) -> Box<dyn Worker + '_> {
        let scalar = |unit: usize, cancel: &Cancel| {
            let queen = Square { row: 0, column: self.columns[unit % self.totals()].0 };
            scalar::count_unit(
                &self.split.problem.with_queen(queen),
                &self.split.unit(unit / self.totals()),
                cancel,
            )
        };
        products::worker(route, ColumnProducts::new(self, MOST_STORED), scalar)
    }
}

pub struct ColumnProducts<'a> {
    by_column: &'a ByColumn,
    /// Counts that may be stored at once.
    most_stored: usize,
    kept: Option<Kept>,
    /// The split's last unit, and its sums.
    last: Option<(usize, Vec<u128>)>,
}

/// What the units of a layer share.
struct Kept {
    layer_number: usize,
    /// The targets of the queens' colour.
    lattice: Lattice,
    blocks: Vec<Block>,
}

/// As many of the first quarter's sets of columns as can be stored at once. They are the other colour's targets.
struct Block {
    other_bases: Vec<Base>,
    other_lattice: Lattice,
    uses: Vec<Use>,
}

/// The sets of a block that one column's queen can use. There is one at least.
struct Use {
    /// That of the column among the others.
    place: usize,
    stored_targets: Vec<usize>,
    bases: Vec<Base>,
}

impl<'a> ColumnProducts<'a> {
    pub fn new(by_column: &'a ByColumn, most_stored: usize) -> Self {
        Self { by_column, most_stored, kept: None, last: None }
    }

    fn sums(
        &mut self,
        number: usize,
        multiplier: &mut dyn Multiplier,
        pace: &mut Pace,
    ) -> Result<Vec<u128>, Error> {
        let ByColumn { split, colour, columns } = self.by_column;
        let unit = split.unit(number);
        let terms: Vec<usize> = unit.live_terms().collect();
        let mut sums = vec![0; columns.len()];
        if terms.is_empty() {
            return Ok(sums);
        }
        let kept = self.kept.take().filter(|kept| kept.layer_number == unit.layer_number);
        let Kept { lattice, blocks, .. } = self
            .kept
            .insert(kept.unwrap_or_else(|| Kept::new(self.by_column, unit.layer_number, self.most_stored)));
        let share = 1.0 / blocks.len() as f64;
        let weight = &|_, _, term: usize| u32::from(term < terms.len());
        for (block, Block { other_bases, other_lattice, uses }) in blocks.iter().enumerate() {
            let stored = split.halves[colour.other() as usize].job(&unit, &terms, other_bases, other_lattice);
            let streams = uses.iter().map(|Use { place, stored_targets, bases }| Stream {
                job: columns[*place].1.job(&unit, &terms, bases, lattice),
                pairing: Pairing::Crosswise(Crosswise::uniform(
                    weight,
                    stored_targets.clone(),
                    other_bases.len(),
                )),
            });
            let product = Product { stored: vec![stored], streams: streams.collect() };
            let parts = pace.part(block as f64 * share, share, |pace| multiplier.sums(&product, pace))?;
            uses.iter().zip(parts).for_each(|(used, part)| sums[used.place] += part);
        }
        Ok(sums)
    }
}

impl Kept {
    fn new(by_column: &ByColumn, layer_number: usize, most_stored: usize) -> Self {
        let ByColumn { split, colour, .. } = by_column;
        let layer = &split.layers[layer_number];
        let [own, other] = [*colour, colour.other()].map(|colour| &split.halves[colour as usize]);
        let lattice = |half: &Half, sides: &[Side]| {
            Lattice::new(sides.iter().map(|side| half.free_columns(side)).collect())
        };
        let (first, second) = by_column.sides(layer);
        let stored = first.len() * second.len() * Job::padded_terms(super::terms_per_unit(layer));
        let block_len = first.len().div_ceil(stored.div_ceil(most_stored).max(1)).max(1);
        let block = |sides: &[Side]| {
            let uses = |(place, (column, half)): (usize, &(usize, Half))| {
                let stored_targets: Vec<usize> =
                    (0..sides.len()).filter(|&side| by_column.can_use(&sides[side], *column)).collect();
                let base =
                    |&side: &usize| Base { columns: half.free_columns(&sides[side]), reach: second.len() };
                let bases: Vec<Base> = stored_targets.iter().map(base).collect();
                (!bases.is_empty()).then_some(Use { place, stored_targets, bases })
            };
            let other_base = |side| Base { columns: other.free_columns(side), reach: sides.len() };
            Block {
                other_bases: second.iter().map(other_base).collect(),
                other_lattice: lattice(other, sides),
                uses: by_column.columns.iter().enumerate().filter_map(uses).collect(),
            }
        };
        Self {
            layer_number,
            lattice: lattice(own, second),
            blocks: first.chunks(block_len).map(block).collect(),
        }
    }
}

impl Products for ColumnProducts<'_> {
    fn sum(&mut self, unit: usize, multiplier: &mut dyn Multiplier, pace: &mut Pace) -> Result<u128, Error> {
        let columns = self.by_column.totals();
        let last = match self.last.take().filter(|(last, _)| *last == unit / columns) {
            Some(last) => last,
            None => (unit / columns, self.sums(unit / columns, multiplier, pace)?),
        };
        Ok(self.last.insert(last).1[unit % columns])
    }
}
