//! Finding what some sets of rows have in common, so that they can share the work on it.

use super::quarter::Packed;

/// Gives each set one of its subsets with `size` rows, taking first the subset that costs least for each set that it serves.
/// `cost` takes a subset and their number. Each subset comes with the places of its sets.
pub fn cover(sets: &[Packed], size: usize, cost: impl Fn(Packed, usize) -> f64) -> Vec<(Packed, Vec<usize>)> {
    let mut offers = vec![];
    for (place, &set) in sets.iter().enumerate() {
        each_subset(set, set, set.len() - size, &mut |subset| offers.push((subset, place)));
    }
    offers.sort_unstable();
    let mut groups = vec![];
    while !offers.is_empty() {
        let each = |offers: &[(Packed, usize)]| cost(offers[0].0, offers.len()) / offers.len() as f64;
        let candidates = offers.chunk_by(|a, b| a.0 == b.0).map(|offers| (each(offers), offers[0].0));
        let (_, best) = candidates.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is an offer");
        let members = offers.iter().filter(|offer| offer.0 == best).map(|offer| offer.1).collect();
        offers.retain(|&(_, place)| best - sets[place] != Packed(0));
        groups.push((best, members));
    }
    groups
}

/// Those of `set` that lack `count` of the rows in `optional`.
fn each_subset(set: Packed, mut optional: Packed, count: usize, visit: &mut impl FnMut(Packed)) {
    if count == 0 {
        return visit(set);
    }
    for row in optional.iter().map(Packed::only) {
        optional = optional - row;
        each_subset(set - row, optional, count - 1, visit);
    }
}
