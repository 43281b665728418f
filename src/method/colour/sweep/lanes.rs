//! The sweep's lanes: the placements of a job's second quarters, a bit each, grouped by their heads.

use super::code::{Code, WIDEST};
use super::listing::Listing;
use super::slab::{SLAB, Slicer, labels_per_slab};
use crate::method::colour::aligned::Block;
use crate::method::colour::cover::cover;
use crate::method::colour::job::Job;
use crate::method::colour::lattice::Lattice;
use crate::method::colour::quarter::{Diagonals, Packed, Row};
use crate::method::colour::tuning::{SweepOptions, SweepTuning};
use crate::simd::{Simd, vectorised};
use crate::{Cancel, Error};
use rustc_hash::FxHashMap;

/// Whose placements a quad holds, or where hits are rare a lane.
#[derive(Clone, Copy)]
pub struct Label {
    pub target: u16,
    pub row_set: u16,
}

/// The lanes that have the same queens in their first rows, in order of target.
pub struct Head {
    /// The diagonals of all its queens but the last, and of all.
    pub queens: [Diagonals; 2],
    /// For each slab and diagonal, the lanes that leave it free.
    planes: Vec<Block>,
    /// They are padded to whole slabs.
    labels: Vec<Label>,
    /// By `PIECE` of lanes. They are here again so that looking at them does not wait for memory.
    pub first_targets: Vec<u16>,
}

/// The lanes that are taken or left together: as many quads as are folded at once.
pub const PIECE: usize = 64;

#[derive(Clone, Copy)]
pub struct Slab<'a> {
    pub planes: &'a [Block],
    pub labels: &'a [Label],
    /// Those that are wanted, from the first.
    pub pieces: usize,
}

impl Head {
    /// The code of each label's first lane has its target and its set of rows.
    fn new(queens: [Diagonals; 2], planes: Vec<Block>, codes: &[Code], lanes_per_label: usize) -> Self {
        let label = |code: &Code| Label { target: code.field(0) as u16, row_set: code.field(1) as u16 };
        let padded = codes.len().next_multiple_of(SLAB) / lanes_per_label;
        let mut labels = Vec::with_capacity(padded);
        labels.extend(codes.iter().step_by(lanes_per_label).map(label));
        labels.resize(padded, Label { target: u16::MAX, row_set: 0 });
        let first_targets = codes.iter().step_by(PIECE).map(|code| label(code).target).collect();
        Self { queens, planes, labels, first_targets }
    }

    /// The slabs that have any of the first `reach` targets.
    #[inline(always)]
    pub fn slabs(&self, n: usize, per_slab: usize, reach: usize) -> impl Iterator<Item = Slab<'_>> {
        let wanted = self.first_targets.partition_point(|&target| usize::from(target) < reach);
        (0..wanted.div_ceil(SLAB / PIECE)).map(move |slab| Slab {
            planes: &self.planes[slab * 2 * n..][..2 * n],
            labels: &self.labels[slab * per_slab..][..per_slab],
            pieces: (wanted - slab * SLAB / PIECE).min(SLAB / PIECE),
        })
    }
}

pub struct Lanes {
    /// Those with the same first queens are neighbours.
    pub heads: Vec<Head>,
    pub row_sets: Vec<Packed>,
    pub tuning: SweepTuning,
    rows: Vec<Row>,
    targets: Vec<Packed>,
    /// The cycles that jobs would have saved with lanes of their own.
    waste: f64,
}

impl Lanes {
    /// `listings` are room to work in.
    ///
    /// ```text
    /// for head in heads: for target in those with its columns: for row_set in those with its rows:
    ///     push(the placements of the other rows in the other columns that spare it), and pad to whole labels
    /// ```
    pub fn new<S: Simd>(
        simd: S,
        job: &Job,
        row_sets: &[Packed],
        tuning: SweepTuning,
        listings: &mut Vec<Listing>,
        cancel: &Cancel,
    ) -> Result<Self, Error> {
        let Job { lattice, second_rows, .. } = job;
        let targets = lattice.targets();
        listings.resize_with(listings.len().max(row_sets.len() + 2), Listing::default);
        let ([spare, lanes], rests) = listings.split_first_chunk_mut().expect("just made");
        let mut slicer = Slicer::new(simd, job.n, tuning.is_sparse);
        let lanes_per_label = SLAB / labels_per_slab(tuning.is_sparse);
        let ways = ways_by_columns(lattice, tuning.depth);
        let mut heads = vec![];
        for (head_rows, members) in share_heads(row_sets, second_rows, tuning.depth) {
            let mut room = 0;
            for (&member, rest) in members.iter().zip(&mut *rests) {
                cancel.check()?;
                let rows = row_sets[member].iter().filter(|row| !head_rows.contains(row));
                let rows: Vec<_> = rows.map(|row| &second_rows[row]).collect();
                let no_codes = |_| [Code::default(); WIDEST];
                vectorised!(simd, rest.fill(simd, spare, &rows, no_codes, lattice, targets.len()))?;
                room += rest.longest() + lanes_per_label;
            }
            for (columns, queens) in place_head(head_rows.iter().map(|&row| &second_rows[row])) {
                cancel.check()?;
                let Some(ways) = ways.get(&columns) else { continue };
                let len = vectorised!(simd, {
                    let mut len = 0;
                    for &[target, set] in ways {
                        let mut tail = lanes.after(len, room)?;
                        for (&member, rest) in members.iter().zip(&*rests) {
                            tail.add(simd, rest, set, queens[1], Code::new([target, member, 0, 0]));
                            tail.pad(lanes_per_label);
                        }
                        len = tail.len;
                    }
                    Ok::<_, Error>(len)
                })?;
                if len > 0 {
                    let planes = vectorised!(simd, slicer.slice(simd, &lanes.diagonals[..len]));
                    heads.push(Head::new(queens, planes, &lanes.codes[..len], lanes_per_label));
                }
            }
        }
        heads.sort_by_key(|head| head.queens[0].0);
        Ok(Self {
            heads,
            row_sets: row_sets.to_vec(),
            tuning,
            rows: second_rows.clone(),
            targets: targets.to_vec(),
            waste: 0.0,
        })
    }

    /// How a job should use them, unless they lack what it needs or have wasted as much as new ones would cost.
    pub fn serve(&mut self, job: &Job, row_sets: &[Packed], options: &SweepOptions) -> Option<SweepTuning> {
        let has_all = row_sets.iter().all(|row_set| self.row_sets.contains(row_set))
            && self.targets == job.lattice.targets()
            && self.rows == job.second_rows;
        let is_theirs = |tuning: SweepTuning| SweepTuning { parts: tuning.parts, ..self.tuning } == tuning;
        let &(cycles, tuning) = options.tunings.iter().find(|option| has_all && is_theirs(option.1))?;
        self.waste += cycles * self.row_sets.len() as f64 / row_sets.len() as f64 - options.tunings[0].0;
        (self.waste < options.building).then_some(tuning)
    }
}

/// The rows of each kind of head, and the places of the sets that have it. They are the rows that the most sets
/// can share, and of equals the most central, whose queens attack the most.
fn share_heads(
    row_sets: &[Packed],
    rows: &[Row],
    depth: usize,
) -> impl Iterator<Item = (Vec<usize>, Vec<usize>)> {
    let centre = rows.first().zip(rows.last()).map_or(0, |(first, last)| first.line + last.line);
    let distance = move |row: usize| (2 * rows[row].line - centre).abs();
    let cost = |head: Packed, _| 1.0 + 1e-3 * f64::from(head.iter().map(distance).sum::<i32>());
    cover(row_sets, depth, cost).into_iter().map(move |(head, members)| {
        let mut head: Vec<usize> = head.iter().collect();
        head.sort_by_key(|&row| distance(row));
        (head, members)
    })
}

/// The columns and the [`Head::queens`] of each placement of some rows.
fn place_head<'a>(rows: impl Iterator<Item = &'a Row>) -> Vec<(Packed, [Diagonals; 2])> {
    rows.fold(vec![(Packed(0), [Diagonals::NONE; 2])], |heads, row| {
        let longer = |(columns, [_, queens]): (Packed, [Diagonals; 2])| {
            let with =
                move |column| (columns | Packed::only(column), [queens, queens | row.diagonals(column)]);
            (row.spared_by(queens) - columns).iter().map(with)
        };
        heads.into_iter().flat_map(longer).collect()
    })
}

/// By the columns of a head: in order, each target that has them, and the set of its other columns.
fn ways_by_columns(lattice: &Lattice, depth: usize) -> FxHashMap<Packed, Vec<[usize; 2]>> {
    let mut ways: FxHashMap<Packed, Vec<[usize; 2]>> = FxHashMap::default();
    ways.insert(Packed(0), (0..lattice.targets().len()).map(|target| [target; 2]).collect());
    for size in (0..depth).map(|taken| lattice.size() - taken) {
        for (columns, shorter) in std::mem::take(&mut ways) {
            for [target, set] in shorter {
                // Rising columns meet each set of them once.
                for link in lattice.links(size, set).iter().filter(|link| columns.0 >> link.column == 0) {
                    let columns = columns | Packed::only(link.column.into());
                    ways.entry(columns).or_default().push([target, link.parent as usize]);
                }
            }
        }
    }
    ways
}
