//! A job, and how to go about it.

use super::tree::Node;
use crate::method::colour::job::Job;
use crate::method::colour::placer::Placer;
use crate::method::colour::quarter::{Packed, Row};
use crate::method::colour::shape::Shape;
use crate::method::colour::tuning::ListTuning;
use std::cmp::Reverse;

pub struct Course<'a> {
    pub job: &'a Job<'a>,
    pub tuning: ListTuning,
    /// For the first quarter.
    pub placer: Placer,
    /// None if the second quarter has under two rows.
    pub tree: Option<Node>,
    /// How many sets of rows there are.
    pub row_sets: usize,
    /// By term, the numbers of its sets of rows. The number after the last stands for none.
    pub sources: Vec<[usize; 2]>,
    /// The numbers of the bases, so that those of a band are alike.
    order: Vec<usize>,
}

/// Bases that are filled together.
#[derive(Clone, Copy)]
pub struct Band<'a> {
    pub bases: &'a [usize],
    /// The largest of theirs.
    pub reach: usize,
}

impl<'a> Course<'a> {
    pub fn new(job: &'a Job<'a>, shape: &Shape, tuning: ListTuning) -> Self {
        let mut row_sets = job.row_sets();
        let size = job.lattice.size();
        let tree = (size >= 2).then(|| Node::tree(&mut row_sets, &job.second_rows, &growths(job, shape)));
        if tree.is_some() {
            // Left to the first band, a sampled estimate would take the sorting for a cost of every band.
            job.lattice.finishes();
        }
        let source = |set: Option<Packed>| {
            row_sets.iter().position(|&other| Some(other) == set).unwrap_or(row_sets.len())
        };
        Self {
            job,
            tuning,
            placer: Placer::new(job.first_rows.clone()),
            tree,
            row_sets: row_sets.len(),
            sources: job.terms.iter().map(|sets| sets.map(source)).collect(),
            order: order(job),
        }
    }

    pub fn bands(&self) -> impl Iterator<Item = Band<'_>> + Clone {
        self.order
            .chunks(self.tuning.bases)
            .map(|bases| Band { bases, reach: self.job.bases[bases[0]].reach })
    }

    /// The counts that a band has for each of its bases.
    pub fn row_len(&self, band: Band) -> usize {
        band.reach * self.job.terms.len()
    }
}

/// By row of the second quarter. The further it lies from the other queens, the fewer of their attacks are on the board.
fn growths(job: &Job, shape: &Shape) -> Vec<f64> {
    let others: Vec<i32> = job.typical_rows().collect();
    let growth = |row: &Row| {
        let distance = others.iter().map(|other| other.abs_diff(row.line)).sum::<u32>();
        // The mean distance runs from about n / 4 in the centre to n / 2 at the edge.
        (1.0 + shape.edge()).powf(4.0 * f64::from(distance) / (others.len() * job.n) as f64 - 1.0)
    };
    job.second_rows.iter().map(growth).collect()
}

/// A slab is as deep as its fullest base needs, so bases go by how many seeds they should have: few, if
/// their columns often lie as far apart as two rows do.
fn order(job: &Job) -> Vec<usize> {
    let mut row_distances = [0u16; Packed::CAPACITY];
    for (index, row) in job.first_rows.iter().enumerate() {
        job.first_rows[..index]
            .iter()
            .for_each(|other| row_distances[row.line.abs_diff(other.line) as usize / 2] += 1);
    }
    let clashes = |Packed(columns): Packed| -> u32 {
        let at =
            |(distance, &rows): (usize, &u16)| u32::from(rows) * (columns & columns >> distance).count_ones();
        row_distances[..job.n.div_ceil(2)].iter().enumerate().map(at).sum()
    };
    let mut order = Vec::from_iter(0..job.bases.len());
    order.sort_by_cached_key(|&base| (Reverse(job.bases[base].reach), clashes(job.bases[base].columns)));
    order
}
