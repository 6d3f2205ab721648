//! A clean film about the six photos, in four languages. The sentences are model-written.

use crate::films::{Film, Source, Take};

pub const LANGUAGES: [&str; 4] = ["en", "fr", "de", "es"];

const STOPS: [(&str, [&str; 4]); 6] = [
    (
        "eiffel",
        [
            "Our tour begins in Paris, under its iron tower.",
            "Notre voyage commence à Paris, sous sa tour de fer.",
            "Unsere Reise beginnt in Paris, unter dem eisernen Turm.",
            "Nuestro viaje empieza en París, bajo su torre de hierro.",
        ],
    ),
    (
        "aqueduct",
        [
            "Three rows of Roman arches cross the river.",
            "Trois rangs d'arches romaines enjambent la rivière.",
            "Drei Reihen römischer Bögen überspannen den Fluss.",
            "Tres filas de arcos romanos cruzan el río.",
        ],
    ),
    (
        "wall",
        [
            "In China, a long wall winds over the hills.",
            "En Chine, une longue muraille serpente sur les collines.",
            "In China windet sich eine lange Mauer über die Berge.",
            "En China, una larga muralla serpentea por las colinas.",
        ],
    ),
    (
        "chambord",
        [
            "A French king built this palace with its many turrets.",
            "Un roi a fait bâtir ce château aux mille tourelles.",
            "Ein König baute dieses Schloss mit den vielen Türmchen.",
            "Un rey construyó este palacio lleno de torrecillas.",
        ],
    ),
    (
        "machu",
        [
            "Stone terraces cling to a mountain in Peru.",
            "Des terrasses de pierre s'accrochent à une montagne du Pérou.",
            "Terrassen aus Stein liegen auf einem Berg in Peru.",
            "Unas terrazas de piedra cuelgan de una montaña del Perú.",
        ],
    ),
    (
        "colosseum",
        [
            "Gladiators fought in this arena in Rome.",
            "Des gladiateurs combattaient dans cette arène de Rome.",
            "In dieser Arena in Rom kämpften einst Gladiatoren.",
            "En este anfiteatro de Roma luchaban los gladiadores.",
        ],
    ),
];

/// The first `scenes` stops of the tour.
pub fn tour(language: &'static str, scenes: usize) -> Film {
    let column = LANGUAGES.iter().position(|known| *known == language).expect("a language of the tour");
    Film::new(
        language,
        STOPS[..scenes].iter().map(|(photo, sentences)| Take::new(Source::Photo(photo), sentences[column])).collect(),
    )
}

/// The first `scenes` stops in English, in a neural voice that a listener understands.
pub fn spoken_tour(scenes: usize) -> Film {
    let mut film = tour("en", scenes);
    film.takes.iter_mut().zip(STOPS).for_each(|(take, (name, _))| take.recording = Some(name));
    film
}
