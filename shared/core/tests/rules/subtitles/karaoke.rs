use crate::fixture::*;
use frameaudit_core::rule::Rule;
use frameaudit_core::script::Word;
use frameaudit_core::text::Tints;

/// Every caption has a box of another colour behind the word that is `ahead` of the one being spoken.
fn karaoke(mut film: Fixture, ahead: usize) -> Fixture {
    for (scene, caption) in film.text.lines.iter_mut().enumerate() {
        let words = spoken(SENTENCES[scene], turn(scene));
        let tints = |now: usize| {
            let lit = (now + ahead).min(words.len() - 1);
            let ground = |word: usize| if word == lit { [100, 200, 140] } else { [16, 128, 128] };
            Tints { from: words[now].span.start, words: (0..words.len()).map(|word| [WHITE, ground(word)]).collect() }
        };
        caption.tints = (0..words.len()).map(tints).collect();
        if let Some(script) = &mut film.script {
            let timed =
                words.iter().map(|word| Word { text: word.text.clone(), start: word.span.start, end: word.span.end });
            script.cues[scene].words = timed.collect();
        }
    }
    film
}

#[test]
fn a_box_highlight_that_is_off_in_every_cue_is_found_by_the_script_or_by_the_voice() {
    for film in [Fixture { said: None, ..Fixture::new() }, Fixture::unscripted()] {
        let in_step = karaoke(film.clone(), 0);
        assert_eq!((in_step.found(), in_step.unknown(Rule::KaraokeOffWord)), (vec![], vec![]));
        assert_eq!(karaoke(film, 2).found(), ["karaoke_off_word 1-12"]);
    }
    assert_eq!(Fixture::new().unknown(Rule::KaraokeOffWord)[0].0, "no highlight was seen");
}
