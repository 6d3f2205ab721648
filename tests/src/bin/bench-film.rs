//! Renders the benchmark's ordinary film to the path given: six narrated scenes at 720p, half of them panning.

use frameaudit_tests::defects::PAN;
use frameaudit_tests::tour::spoken_tour;

fn main() {
    let path = std::env::args_os().nth(1).expect("give the film's path");
    let mut film = spoken_tour(6);
    film.size = (1280, 720);
    film.takes.iter_mut().step_by(2).for_each(|take| take.filters = PAN.into());
    film.render(path.as_ref());
}
