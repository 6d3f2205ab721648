//! Renders the demo's film to the path given. It has text under a subtitle, a picture that does not fit the voice, and
//! the same shot twice.

use frameaudit_tests::films::{Source, Take};
use frameaudit_tests::tour::spoken_tour;

fn main() {
    let path = std::env::args_os().nth(1).expect("give the film's path");
    let mut film = spoken_tour(6);
    film.size = (1280, 720);
    film.takes[2].label = Some(("Archive 1987, tape 4".into(), 0.2));
    let lunch = Take::new(Source::Photo("machu"), "A waiter pours tomato soup into a white bowl.");
    film.takes[4] = Take { recording: Some("lunch"), ..lunch };
    let stones = Take::new(film.takes[1].source.clone(), "Some stones in this bridge weigh six tonnes.");
    film.takes.insert(5, Take { recording: Some("stones"), filters: "crop=iw*0.8:ih*0.8".into(), ..stones });
    film.render(path.as_ref());
}
