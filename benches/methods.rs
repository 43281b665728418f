//! Each method and each other entry, through the library, on one thread.

use criterion::{Criterion, criterion_group, criterion_main};
use n_queens::{Board, Cancel, Counter, Kernel, Layout, Lister, Method, Solutions};

fn methods(criterion: &mut Criterion) {
    let fast = Kernel::available().into_iter().flat_map(|kernel| {
        [(Method::Split, kernel, 17), (Method::Ring, kernel, 18), (Method::Bitboard, kernel, 14)]
    });
    let textbook = [Method::Flags, Method::Swap].map(|method| (method, Kernel::Portable, 11));
    for (method, kernel, n) in fast.chain(textbook).chain([(Method::Auto, Kernel::Auto, 8)]) {
        let board = Board::new(n).unwrap();
        let mut counter = Counter::new().method(method).kernel(kernel).threads(1);
        criterion.bench_function(&format!("count/{method}/{kernel}/{n}"), |bench| {
            bench.iter(|| counter.count(&board).unwrap())
        });
    }
}

fn solutions(criterion: &mut Criterion) {
    let twelve = Board::new(12).unwrap();
    let mut large = Board::new(64).unwrap();
    large.place(31, 17).unwrap();
    let lister = Lister::new(Layout::Columns).threads(1);
    let mut text = vec![];
    lister.write(&twelve, &mut text).unwrap();
    criterion.bench_function("iterate/12", |bench| bench.iter(|| Solutions::new(&twelve).count()));
    criterion.bench_function("list/12", |bench| {
        bench.iter(|| lister.write(&twelve, &mut std::io::sink()).unwrap())
    });
    criterion
        .bench_function("check text/12", |bench| bench.iter(|| n_queens::check_text(&text[..]).unwrap()));
    criterion
        .bench_function("construct/1000000", |bench| bench.iter(|| n_queens::construct(1_000_000).unwrap()));
    criterion.bench_function("complete/64", |bench| {
        bench.iter(|| n_queens::complete(&large, &Cancel::new()).unwrap())
    });
}

criterion_group!(name = benches; config = Criterion::default().sample_size(10); targets = methods, solutions);
criterion_main!(benches);
