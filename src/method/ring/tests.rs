//! The ring split against ordinary boards.

use super::jobs::RingProducts;
use super::side::{Circle, Side};
use super::{Family, Ring, scalar};
use crate::Cancel;
use crate::board::Lines;
use crate::method::colour::tests::{at_full_pace, each_multiplier};
use crate::method::products::Products;
use crate::method::split::tests::cell;
use crate::method::{Route, Units};
use crate::simd::Cpu;
use fastrand::Rng;

fn sums(ring: &Ring, route: Route, units: &[usize]) -> Vec<u128> {
    ring.worker(route).count(units, &Cancel::new()).unwrap()
}

fn fastest() -> Route {
    Route::Fastest(Cpu::all().next().unwrap())
}

/// Small enough to run under emulation.
#[test]
fn no_kernel_or_tuning_changes_a_units_sum() {
    for (n, total) in [(8, 92), (10, 724), (12, 14_200)] {
        let ring = Ring::new(n);
        let units = Vec::from_iter(0..ring.len());
        let expected = sums(&ring, Route::Scalar, &units);
        assert_eq!(expected.iter().sum::<u128>(), ring.divisor() * total);
        each_multiplier(6, |multiplier, name| {
            let mut products = RingProducts::new(&ring);
            let sum = |&unit: &usize| at_full_pace(|pace| products.sum(unit, multiplier, pace)).unwrap();
            assert_eq!(units.iter().map(sum).collect::<Vec<_>>(), expected, "n = {n}, {name}");
        });
    }
}

/// The rules must keep one of each orbit of rings with their cuts, whatever ties and periods its sides have.
#[test]
fn the_weights_count_every_board_once() {
    for len in 2..=8 {
        let ring = Ring::new(2 * len);
        let circle = &ring.circle;
        let cuts = |side: Side| 2 * circle.gap(side) as u128 + 2;
        for (number, layer) in ring.layers.iter().enumerate() {
            let mut weighed = 0;
            for family in ring.families.iter().filter(|family| family.layer == number) {
                let partners = ring.partners(family);
                for (&x2, &x3) in partners.iter().flat_map(|x2| partners.iter().map(move |x3| (x2, x3))) {
                    let weights: u32 =
                        partners.iter().map(|&x4| circle.weight([family.even_rows, x2, x3, x4])).sum();
                    weighed += u128::from(weights) * cuts(family.even_rows) * cuts(x3);
                }
            }
            let colourings = if 2 * layer.sides[0].0.count_ones() as usize == len { 1 } else { 2 };
            assert_eq!(
                weighed,
                ring.divisor() * colourings * (layer.sides.len() as u128).pow(4),
                "{len}, {number}"
            );
        }
    }
}

#[test]
fn the_units_of_a_family_take_each_term_and_column_once() {
    for n in [16, 28, 30, 32] {
        let ring = Ring::new(n);
        assert!(n < 28 || ring.families.iter().any(|family| family.blocks > 1));
        for family in ring.families.iter().step_by(61) {
            let units =
                (family.first_unit..).take(family.blocks * family.strips()).map(|unit| ring.unit(unit));
            let mut ends = [0, 0];
            for unit in units {
                assert!(std::ptr::eq(unit.family, family));
                let starts = [unit.strip.start, unit.block.start];
                assert!(
                    starts == [0, ends[1]] && ends[0] % family.reach == 0
                        || starts[0] == ends[0] && unit.block.end == ends[1]
                );
                ends = [unit.strip.end, unit.block.end];
                let keys = |place: usize| ring.partners(family).get(place).map(|&side| ring.circle.key(side));
                assert!(unit.block.end == 0 || keys(unit.block.end - 1) != keys(unit.block.end));
            }
            assert_eq!(ends, [family.reach; 2]);
        }
    }
}

/// One term with a few keys' worth of columns, as a family of its own.
fn check_a_term(ring: &Ring, layer: usize, rows: [Side; 2], keys: usize) -> u128 {
    let sides = &ring.layers[layer].sides;
    let reach =
        sides.chunk_by(|&a, &b| ring.circle.key(a) == ring.circle.key(b)).take(keys).map(<[_]>::len).sum();
    let family = Family { layer, even_rows: rows[0], reach, blocks: 1, first_unit: 0 };
    let expected = scalar::count_term(ring, rows, [&sides[..reach]; 2], &Cancel::new()).unwrap();
    each_multiplier(1, |multiplier, name| {
        let sum = at_full_pace(|pace| {
            RingProducts::new(ring).terms(&family, &rows[1..], 0..reach, multiplier, pace)
        });
        assert_eq!(sum.unwrap(), expected, "n = {}, {rows:?}, {name}", ring.size());
    });
    expected
}

#[test]
fn terms_of_large_boards_agree_with_the_scalar_route() {
    for n in [20, 22, 24] {
        let ring = Ring::new(n);
        let family = ring.families.iter().rfind(|family| family.layer == 0).unwrap();
        // The last sides are the periodic ones, and tie with these even rows.
        assert!(check_a_term(&ring, 0, [family.even_rows, *ring.partners(family).last().unwrap()], 2) > 0);
    }
}

#[test]
#[ignore = "slow: scripts/slow-tests.sh runs it"]
fn units_of_every_layer_agree_with_the_scalar_route() {
    for n in [26, 28, 30, 32] {
        let ring = Ring::new(n);
        // Beyond these the spread law leaves no solution, and the multiplier is not asked.
        for layer in (0..ring.layers.len()).filter(|&layer| ring.layers[layer].cost.needed_spread.is_some()) {
            // It has the fewest cells and cuts.
            let is_least = |family: &&Family| family.layer == layer && ring.circle.gap(family.even_rows) == 0;
            let unit = ring.families.iter().find(is_least).unwrap().first_unit;
            let sum = sums(&ring, fastest(), &[unit]);
            assert_eq!(sum, sums(&ring, Route::Scalar, &[unit]), "n = {n}, unit {unit}");
            let last = ring.families.iter().rfind(|family| family.layer == layer).unwrap();
            let term = check_a_term(&ring, layer, [last.even_rows, last.even_rows], 2);
            println!(
                "n = {n}, layer {}: unit {unit} is {}, and a wide term {term}",
                ring.layer(unit).unwrap(),
                sum[0]
            );
        }
    }
}

/// Some cells of one term, by the ring's tables and by those of the split's terms that they stand for.
/// The columns are the sides of this many random keys.
fn check_cells_against_the_split(n: usize, layer: usize, keys: usize, rng: &mut Rng) -> u128 {
    let mut ring = Ring::new(n);
    let circle = &Circle::new(n / 2);
    let top = ring
        .families
        .iter()
        .rfind(|family| family.layer == layer && circle.gap(family.even_rows) == 0)
        .unwrap();
    let even_rows = top.even_rows;
    let partners = ring.partners(top).to_vec();
    let mut draw = || partners[rng.usize(partners.len() / 2..partners.len())];
    let odd_rows = draw();
    let keys: Vec<Side> = (0..keys).map(|_| circle.key(draw())).collect();
    let mut sides: Vec<Side> =
        partners.into_iter().filter(|&side| keys.contains(&circle.key(side))).collect();
    sides.sort_by_key(|&side| circle.key(side));
    let family = Family { layer, even_rows, reach: sides.len(), blocks: 1, first_unit: 0 };
    ring.layers[layer].sides.clone_from(&sides);

    let mut expected = 0;
    for (first_row, parity) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        let is_taken =
            |row: usize| [even_rows, odd_rows][(row + first_row) % 2].contains((row + n - first_row) % n / 2);
        let is_white = (first_row + parity) % 2 == 0;
        let white_rows: Lines = (0..n).filter(|&row| is_taken(row) == is_white).collect();
        for (&even, &odd) in sides.iter().flat_map(|even| sides.iter().map(move |odd| (even, odd))) {
            let weight = circle.weight([even_rows, odd_rows, Side(even.0 >> even.0.trailing_zeros()), odd]);
            let is_taken = |column: usize| [even, odd][(column + parity) % 2].contains(column / 2);
            let white_columns: Lines = (0..n).filter(|&column| is_taken(column) == is_white).collect();
            if weight > 0 {
                expected += u128::from(weight) * cell(n, white_rows, white_columns);
            }
        }
    }
    each_multiplier(1, |multiplier, name| {
        let sum = at_full_pace(|pace| {
            RingProducts::new(&ring).terms(&family, &[odd_rows], 0..sides.len(), multiplier, pace)
        });
        assert_eq!(sum.unwrap(), expected, "n = {n}, layer {layer}, {name}");
    });
    expected
}

#[test]
fn cells_agree_with_those_of_the_split() {
    let mut rng = Rng::with_seed(1);
    for (n, layer, keys) in [(16, 0, 2), (18, 0, 2), (20, 1, 1), (22, 0, 1)] {
        assert!(check_cells_against_the_split(n, layer, keys, &mut rng) > 0, "n = {n}");
    }
}

#[test]
#[ignore = "slow: scripts/slow-tests.sh runs it"]
fn cells_of_large_boards_agree_with_those_of_the_split() {
    let mut rng = Rng::with_seed(2);
    for (n, layer) in
        [(26, 0), (26, 1), (28, 0), (28, 1), (28, 2), (30, 0), (30, 1), (30, 2), (32, 0), (32, 1), (32, 2)]
    {
        let sum = check_cells_against_the_split(n, layer, 1, &mut rng);
        assert!(sum > 0);
        println!("n = {n}, layer {layer} from the first: {sum}");
    }
}
