//! Prints the seconds that it takes to open an approval and a record, whose paths are given, and to compare them.

use frameaudit_core::differences;
use frameaudit_engine::approval;
use std::time::Instant;

fn main() {
    let files: Vec<Vec<u8>> = std::env::args_os().skip(1).map(|path| std::fs::read(path).unwrap()).collect();
    let compare = |_| {
        let began = Instant::now();
        let [approved, render] = [0, 1].map(|at| approval::open(&files[at]).unwrap());
        std::hint::black_box(differences::between(&approved, &render));
        began.elapsed()
    };
    println!("{}", (0..5).map(compare).min().unwrap().as_secs_f64());
}
