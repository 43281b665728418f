//! Each stage of the split kernel, on each instruction set.

use criterion::{Criterion, criterion_group, criterion_main};
use n_queens::Kernel;

fn stages(criterion: &mut Criterion) {
    for kernel in Kernel::available() {
        n_queens::bench::stages(kernel, &mut |name, stage| {
            criterion.bench_function(&format!("{kernel}/{name}"), |bench| bench.iter(&mut *stage));
        });
    }
}

criterion_group!(benches, stages);
criterion_main!(benches);
