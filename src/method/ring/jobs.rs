//! The ring's units as the multiplier's products. Nothing here changes a sum.
//!
//! Class A's even rows stand still while the cut crosses their gap, so one job streams all its tables.
//! B's even rows move at every other line. The two cuts between those moves are a *step*, and have one
//! stored job. The odd row between them belongs to one class, so the other's two tables are equal, and
//! the step is one product: that table times the sum of the first class's two.

use super::columns::{Columns, Frame};
use super::side::{Circle, Side};
use super::{Family, Ring, STRIP, Unit};
use crate::Error;
use crate::board::Lines;
use crate::method::colour::spread::{Moments, least_spread, widest};
use crate::method::colour::{
    Extent, Job, Join, Match, Matches, Multiplier, Packed, Pairing, Product, Row, Shape, Stream, Term, Way,
};
use crate::method::pace::Pace;
use crate::method::products::Products;
use std::ops::Range;

/// What a layer's tables cost.
pub struct LayerCost {
    sides: usize,
    /// By gap, the nanoseconds for a full strip with all the sides.
    by_gap: Vec<f64>,
    /// The least spread of A's rows that the spread law allows, if any rows can have it.
    pub needed_spread: Option<i64>,
}

impl LayerCost {
    pub fn new(circle: &Circle, sides: &[Side]) -> Self {
        let lines = sides[0].0.count_ones() as usize;
        let len = circle.len;
        // A base has as many more targets as the cut has places, but a job's tables are counted whole.
        let job = |lines: usize, moves: f64| {
            let quarter = Extent::open(lines, len);
            let wanted = 2.0 - 1.0 / (lines + 1) as f64;
            let row_sets = (STRIP as f64 * (1.0 + moves)) as usize;
            Way::Lists.cost(&Shape {
                n: 2 * len,
                breadth: 1.0,
                first: quarter,
                second: quarter,
                bases: (sides.len() * lines).div_ceil(2 * len),
                wanted,
                needed: wanted,
                row_sets,
                reuse: 1,
            })
        };
        let taken = lines as f64 / len as f64;
        let unit =
            |steps: usize| job(lines, steps as f64 * taken) + steps as f64 * job(len - lines, 1.0 - taken);
        let [even, odd] = [0, 1].map(|parity| {
            let moments =
                |side: &Side| Moments::of(Lines(side.0.into()).iter().map(|at| (2 * at + parity) as i64));
            sides.iter().map(moments).collect::<Vec<_>>()
        });
        let widest = widest(&even, &odd);
        Self {
            sides: sides.len(),
            by_gap: (1..=len - lines + 1).map(unit).collect(),
            needed_spread: Some(least_spread(2 * lines) - widest).filter(|&needed| needed <= widest),
        }
    }

    pub fn unit(&self, gap: usize, reach: usize, terms: usize) -> f64 {
        if self.needed_spread.is_none() {
            return 100.0;
        }
        let share = reach as f64 / self.sides as f64;
        // The lists that lead to the targets shrink more slowly than they do.
        5e4 + self.by_gap[gap] * share * (0.6 + 0.4 * share) * (0.2 + 0.8 * terms as f64 / STRIP as f64)
    }
}

pub struct RingProducts<'a> {
    ring: &'a Ring,
    /// The last family's odd rows, after its first unit.
    odd_rows: Option<(usize, Vec<Side>)>,
    /// The last columns, after their layer, their reach and their places among its sides.
    columns: Option<([usize; 4], Columns)>,
}

impl<'a> RingProducts<'a> {
    pub fn new(ring: &'a Ring) -> Self {
        Self { ring, odd_rows: None, columns: None }
    }

    /// The weighted sum of a family's terms with these odd rows, and a block of its even columns.
    pub fn terms(
        &mut self,
        family: &Family,
        odd_rows: &[Side],
        block: Range<usize>,
        multiplier: &mut dyn Multiplier,
        pace: &mut Pace,
    ) -> Result<u128, Error> {
        let ring = self.ring;
        let circle = &ring.circle;
        let Some(needed_spread) = ring.layers[family.layer].cost.needed_spread else { return Ok(0) };
        let rows = Rows { circle, even: family.even_rows, steps: circle.gap(family.even_rows) + 1 };
        let terms: Vec<_> = (0..rows.steps).map(|step| rows.terms(step, odd_rows, needed_spread)).collect();
        if block.is_empty() || terms.iter().all(|[a, _]| a.iter().all(|term| *term == [None; 2])) {
            return Ok(0);
        }
        let partners = ring.partners(family);
        let name = [family.layer, family.reach, block.start, block.end];
        let kept = self.columns.take().filter(|(kept, _)| *kept == name);
        let make = || {
            (name, pace.thinning.shared(family.strips(), || Columns::new(circle, &partners[block], partners)))
        };
        let (_, columns) = &*self.columns.insert(kept.unwrap_or_else(make));
        let all_of_a = terms.iter().flat_map(|[a, _]| a).copied().collect();
        let b_job =
            |(step, [_, b]): (usize, &[Vec<Term>; 2])| rows.job(rows.even_of_b(step), b.clone(), &columns.b);
        let weights = Weights { circle, columns, partners, even_rows: family.even_rows, odd_rows };
        let job = rows.job(rows.even_of_a(), all_of_a, &columns.a);
        let product = Product {
            stored: terms.iter().enumerate().map(b_job).collect(),
            streams: vec![Stream { job, pairing: Pairing::Any(&weights) }],
        };
        Ok(multiplier.sums(&product, pace)?[0])
    }
}

impl Products for RingProducts<'_> {
    fn sum(&mut self, unit: usize, multiplier: &mut dyn Multiplier, pace: &mut Pace) -> Result<u128, Error> {
        let Unit { family, strip, block } = self.ring.unit(unit);
        if self.ring.layers[family.layer].cost.needed_spread.is_none() {
            return Ok(0);
        }
        let kept = self.odd_rows.take().filter(|(first_unit, _)| *first_unit == family.first_unit);
        let (_, odd_rows) =
            self.odd_rows.insert(kept.unwrap_or_else(|| (family.first_unit, self.ring.odd_rows(family))));
        let odd_rows = odd_rows[strip].to_vec();
        self.terms(family, &odd_rows, block, multiplier, pace)
    }
}

/// A family's rows, unrolled so that every cut in the gap finds n of them after it.
pub struct Rows<'a> {
    pub circle: &'a Circle,
    pub even: Side,
    pub steps: usize,
}

impl Rows<'_> {
    pub fn even_of_a(&self) -> Vec<i32> {
        (0..self.circle.len).filter(|&at| self.even.contains(at)).map(|at| 2 * at as i32).collect()
    }

    pub fn even_of_b(&self, step: usize) -> Vec<i32> {
        let side = self.circle.turned(self.circle.complement(self.even), self.circle.len - step);
        (0..self.circle.len).filter(|&at| side.contains(at)).map(|at| 2 * (at as i32 - step as i32)).collect()
    }

    fn odd_line(&self, row: usize) -> i32 {
        2 * (row as i32 - self.steps as i32) + 1
    }

    /// A side's odd rows, when so many odd lines lie between the cut and line 0.
    pub fn odd(&self, side: Side, before: usize) -> Packed {
        Packed(self.circle.turned(side, self.circle.len - before).0 << (self.steps - before))
    }

    /// The terms of A and of B in one step. Tables that the spread law empties are left out, and so
    /// are those that meet no other.
    fn terms(&self, step: usize, odd_rows: &[Side], needed_spread: i64) -> [Vec<Term>; 2] {
        let circle = self.circle;
        let term = |side: Side| {
            let [near, far] = [step, step + 1].map(|before| self.odd(side, before));
            [Some(near), Some(far).filter(|&far| far != near)]
        };
        let even = Moments::of(self.even_of_a().into_iter().map(i64::from));
        let is_wide = |odd: &Packed| {
            (even + Moments::of(odd.iter().map(|row| self.odd_line(row).into()))).spread() >= needed_spread
        };
        let both = |&side: &Side| match term(side).map(|rows| rows.filter(is_wide)) {
            [None, None] => ([None; 2], [None; 2]),
            a => (a, term(circle.complement(side))),
        };
        let (mut a, mut b): (Vec<Term>, Vec<Term>) = odd_rows.iter().map(both).unzip();
        a.resize(odd_rows.len().next_multiple_of(8), [None; 2]);
        b.resize(a.len(), [None; 2]);
        [a, b]
    }

    pub fn job<'a>(&self, even_lines: Vec<i32>, terms: Vec<Term>, frame: &'a Frame) -> Job<'a> {
        let len = self.circle.len;
        let columns = |count: usize| Packed(Lines::first(count).0 as u32);
        let first_row = |line: i32| Row::new(2 * len, line, 0, columns(len));
        let second_row = |row: usize| {
            Row::new(2 * len, self.odd_line(row), 1 - 2 * frame.origin as i32, columns(len + frame.origin))
        };
        Job {
            n: 2 * len,
            first_rows: even_lines.into_iter().map(first_row).collect(),
            bases: &frame.bases,
            second_rows: (0..len + self.steps).map(second_row).collect(),
            terms,
            lattice: &frame.lattice,
            reuse: 1,
        }
    }
}

struct Weights<'a> {
    circle: &'a Circle,
    columns: &'a Columns,
    partners: &'a [Side],
    even_rows: Side,
    odd_rows: &'a [Side],
}

impl Join for Weights<'_> {
    /// The odd columns weigh alike, but for those that tie with the even rows. They come last.
    fn matches(&self, base: usize, scratch: &mut Vec<Match>, visit: Matches) {
        let Self { circle, columns, partners, even_rows, odd_rows } = *self;
        let untied = partners.partition_point(|&side| circle.key(side) < circle.key(even_rows));
        for alike in [0..untied, untied..partners.len()].into_iter().filter(|alike| !alike.is_empty()) {
            let weight = |&odd_rows: &Side| {
                circle.weight([even_rows, odd_rows, columns.a.shapes[base], partners[alike.start]])
            };
            scratch.clear();
            columns.matches(circle, base, alike.start, &partners[alike.clone()], scratch);
            visit(scratch, std::array::from_fn(|term| odd_rows.get(term).map_or(0, weight)));
        }
    }
}
