//! Renders the demo's film to the path given. Its one defect: scene 5 shows scene 2's photo again, closer.

use frameaudit_tests::films::Take;
use frameaudit_tests::tour::tour;

fn main() {
    let path = std::env::args_os().nth(1).expect("give the film's path");
    let mut film = tour("en", 6);
    film.size = (1280, 720);
    film.takes[4] = Take::new(film.takes[1].source.clone(), "Some stones in this bridge weigh six tonnes.");
    film.takes[4].filters = "crop=iw*0.8:ih*0.8".into();
    film.render(path.as_ref());
}
