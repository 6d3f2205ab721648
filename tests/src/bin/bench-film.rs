//! Renders the benchmark's film: six scenes, half of them panning. The arguments are its path, width and height.

use frameaudit_tests::defects::PAN;
use frameaudit_tests::tour::tour;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let mut film = tour("de", 6);
    film.size = (arguments[1].parse().unwrap(), arguments[2].parse().unwrap());
    // Long enough for two frames a scene.
    film.takes.iter_mut().for_each(|take| take.narration += " Sehen wir genauer hin.");
    film.takes.iter_mut().step_by(2).for_each(|take| take.filters = PAN.into());
    film.render(arguments[0].as_ref());
}
