use crate::fixture::*;
use frameaudit_core::rule::Rule;
use frameaudit_core::rules::Doubt;
use frameaudit_core::script::Word;
use frameaudit_core::text::WordColours;
use frameaudit_core::time::Time;

/// Every caption has a box of another colour behind the word that is `ahead` of the one being spoken.
fn karaoke(mut film: Fixture, ahead: usize) -> Fixture {
    for (scene, caption) in film.text.lines.iter_mut().enumerate() {
        let words = spoken(SENTENCES[scene], turn(scene));
        let tints = |now: usize| {
            let lit = (now + ahead).min(words.len() - 1);
            let ground = |word: usize| if word == lit { [100, 200, 140] } else { [16, 128, 128] };
            WordColours {
                from: words[now].span.start,
                words: (0..words.len()).map(|word| [WHITE, ground(word)]).collect(),
            }
        };
        caption.word_colours = (0..words.len()).map(tints).collect();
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

#[test]
fn a_sweep_through_long_words_is_in_step_and_a_highlight_that_lags_as_much_is_not() {
    let lit_after = |delay: fn(Time) -> Time| {
        let mut film = karaoke(Fixture { said: None, ..Fixture::new() }, 0);
        for (cue, caption) in film.script.as_mut().unwrap().cues.iter_mut().zip(&mut film.text.lines) {
            cue.words.truncate(7);
            let edges = [0.0, 0.6, 0.7, 1.4, 1.5, 2.2, 2.3, 3.0].map(|seconds| cue.start + at(seconds));
            for ((word, tints), edges) in cue.words.iter_mut().zip(&mut caption.word_colours).zip(edges.windows(2)) {
                (word.start, word.end) = (edges[0], edges[1]);
                tints.from = word.start + delay(word.span().length()) + at(0.05);
            }
        }
        film.found()
    };
    assert_eq!(lit_after(|length| length / 2), NOTHING);
    assert_eq!(lit_after(|_| at(0.3)), ["karaoke_off_word 1-12"]);
}

#[test]
fn one_line_that_only_the_voice_disagrees_with_is_a_note_unless_its_words_are_heard_from_its_start() {
    let mut film = karaoke(Fixture::unscripted(), 0);
    film.text.lines[1] = karaoke(Fixture::unscripted(), 2).text.lines.remove(1);
    assert_eq!(film.found(), ["karaoke_off_word 5-8"]);

    let mut misplaced = karaoke(Fixture::unscripted(), 0);
    misplaced.said.as_mut().unwrap()[1].1 = span(5.0, 8.0);
    assert_eq!((misplaced.found(), misplaced.notes()), (vec![], vec![(Rule::KaraokeOffWord, Doubt::NoWitness)]));
}

/// Words are grey until they are lit, and white afterwards. Those that the lit word pushes aside have no colours.
fn in_three_colours(ahead: usize) -> Fixture {
    let mut film = karaoke(Fixture::new(), ahead);
    for colours in film.text.lines.iter_mut().flat_map(|caption| &mut caption.word_colours) {
        let lit = colours.words.iter().position(|word| word[1] != [16, 128, 128]).unwrap();
        for (at, word) in colours.words.iter_mut().enumerate() {
            *word = match at {
                _ if at == lit => [[180, 51, 165], [16, 128, 128]],
                _ if at == lit + 1 => Default::default(),
                _ => [if at < lit { WHITE } else { [134, 128, 128] }, [16, 128, 128]],
            };
        }
    }
    film
}

#[test]
fn a_highlight_is_followed_between_dimmed_words_and_spoken_ones() {
    let in_step = in_three_colours(0);
    assert_eq!((in_step.found(), in_step.unknown(Rule::KaraokeOffWord)), (vec![], vec![]));
    assert_eq!(in_three_colours(1).found(), ["karaoke_off_word 1-12"]);
}
