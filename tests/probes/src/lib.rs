//! What an instrumented copy of core calls at each of its decisions. `instrument` makes that copy, so the product
//! itself has no hooks, and no decision can be left out of a sweep.

use serde::{Deserialize, Serialize};
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

/// One decision in the source. Its id is its place in the list that `instrument` prints.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Probe {
    pub file: String,
    pub line: usize,
    pub source: String,
    /// Otherwise it is a branch.
    pub is_threshold: bool,
}

/// A threshold multiplied by `factor`, or a branch switched off.
#[derive(Clone, Copy)]
pub struct Change {
    pub probe: usize,
    pub factor: f64,
}

thread_local! {
    static CHANGE: Cell<Option<Change>> = const { Cell::new(None) };
    static REACHED: RefCell<Option<BTreeSet<usize>>> = const { RefCell::new(None) };
}

/// Does `work` with one decision changed. `None` if it panics, as it may without a guard.
pub fn with_change<T>(change: Change, work: impl FnOnce() -> T) -> Option<T> {
    CHANGE.set(Some(change));
    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
    CHANGE.set(None);
    result.ok()
}

/// Also gives the probes whose change could alter the result of `work`.
pub fn recording<T>(work: impl FnOnce() -> T) -> (T, BTreeSet<usize>) {
    REACHED.set(Some(BTreeSet::new()));
    (work(), REACHED.take().unwrap_or_default())
}

fn change_at(probe: usize) -> Option<Change> {
    let change = CHANGE.get();
    if change.is_none() {
        REACHED.with_borrow_mut(|reached| reached.as_mut().map(|reached| reached.insert(probe)));
    }
    change.filter(|change| change.probe == probe)
}

/// A condition that is needed, such as one side of `&&`. Switched off, it always holds.
pub fn needed(probe: usize, holds: bool) -> bool {
    holds || change_at(probe).is_some()
}

/// A condition that is enough, such as one side of `||`. Switched off, it never holds.
pub fn enough(probe: usize, holds: bool) -> bool {
    holds && change_at(probe).is_none()
}

pub fn threshold<T: Scale>(probe: usize, value: T) -> T {
    match change_at(probe) {
        Some(change) => value.scaled(change.factor),
        None => value,
    }
}

pub trait Scale {
    fn scaled(self, factor: f64) -> Self;
}

macro_rules! scale {
    ($rounding:expr, $($number:ty),*) => {$(
        impl Scale for $number {
            fn scaled(self, factor: f64) -> $number {
                (self as f64 + $rounding(self as f64 * (factor - 1.0))) as $number
            }
        }
    )*};
}

// A small count must move by one at least.
scale!(|step: f64| step.abs().ceil().copysign(step), u8, u16, u32, u64, usize, i16, i32, i64);
scale!(std::convert::identity, f32, f64);

#[test]
fn only_the_chosen_probe_changes_and_only_a_deciding_branch_is_recorded() {
    let decide = || (needed(0, false), needed(1, true), enough(2, true), enough(3, false), threshold(4, 2));
    assert_eq!(recording(decide), ((false, true, true, false, 2), [0, 2, 4].into()));
    let changed = |probe: usize, factor: f64| with_change(Change { probe, factor }, decide).unwrap();
    assert_eq!([changed(0, 1.0), changed(2, 1.0)], [(true, true, true, false, 2), (false, true, false, false, 2)]);
    assert_eq!([changed(4, 0.9).4, changed(4, 1.1).4], [1, 3]);
}
