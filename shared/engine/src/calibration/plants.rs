//! Plants one known defect in a copy of a frame, or in the words that it is judged against.

use crate::picture::{self, Picture};
use crate::store::{Store, StoreError};
use frameaudit_core::looks::words_of;
use frameaudit_core::manifest::{Frame, Manifest};
use frameaudit_core::rect::Rect;
use frameaudit_core::rules::Rule;
use frameaudit_core::time::Time;
use image::imageops;
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};

/// The rules in which a judge has a part. The rules about time are measured, whoever judges.
pub(super) const RULES: [Rule; 8] = [
    Rule::RepeatedShot,
    Rule::NarrationMismatch,
    Rule::TextUnderSubtitle,
    Rule::SubtitleMissing,
    Rule::SubtitleWrong,
    Rule::SubtitleCutOff,
    Rule::SubtitleUnreadable,
    Rule::KaraokeOffWord,
];

/// Subjects that few films have.
const FOREIGN_SENTENCES: [&str; 3] = [
    "A dentist polishes the teeth of a patient in a white chair.",
    "Two sumo wrestlers crouch in the ring before the bout.",
    "A beekeeper lifts a frame of honeycomb out of the hive.",
];
const LABEL: &str = "Source: annual survey";

/// `None` where this frame lacks what the defect needs, such as a subtitle.
pub(super) async fn plant(
    rule: Rule,
    manifest: &Manifest,
    place: usize,
    store: &dyn Store,
) -> Result<Option<Frame>, StoreError> {
    let original = &manifest.frames[place];
    let load = async |image: &str| {
        picture::decode(&store.require(image).await?).map_err(|error| StoreError::new(image, error))
    };
    let (picture, mut bare) = (load(&original.image).await?, None);
    if let Some(image) = &original.bare_image {
        bare = Some(load(image).await?);
    }
    let mut frame = Frame { id: format!("{}-{}", original.id, rule.name()), ..original.clone() };
    let sentence = FOREIGN_SENTENCES[place % FOREIGN_SENTENCES.len()];
    let Some((picture, bare)) = alter(rule, &mut frame, manifest.script.is_some(), sentence, picture, bare) else {
        return Ok(None);
    };
    (frame.image, frame.bare_image) =
        (format!("{}.jpg", frame.id), bare.as_ref().map(|_| format!("{}-bare.jpg", frame.id)));
    for (image, picture) in std::iter::once((&frame.image, picture)).chain(frame.bare_image.as_ref().zip(bare)) {
        store.create(image, picture::encode(&picture).into()).await?;
    }
    Ok(Some(frame))
}

/// Gives the frame's picture, and the one without a subtitle.
fn alter(
    rule: Rule,
    frame: &mut Frame,
    is_scripted: bool,
    sentence: &str,
    mut picture: Picture,
    mut bare: Option<Picture>,
) -> Option<(Picture, Option<Picture>)> {
    let bounds = picture::bounds(&picture);
    let has_settled = frame.cue.is_some_and(|cue| cue.depth(frame.shown_at) >= Time::from_millis(300));
    let subtitle = frame.lettering.filter(|area| has_settled && area.width >= area.height * 2);
    match rule {
        Rule::RepeatedShot if !frame.is_graphic => {
            (frame.scene, frame.shot, frame.is_live_and_fixed) = (frame.id.clone(), frame.shot + 2, false);
            let (source, closer) =
                (bare.take().unwrap_or(picture), bounds.grown(-bounds.width / 12, -bounds.height / 12));
            picture = picture::resize(&picture::crop(&source, closer), bounds.width as u32, bounds.height as u32);
            (frame.narration, frame.subtitle) = Default::default();
        }
        Rule::NarrationMismatch if !frame.is_graphic => (frame.narration, frame.cue) = (sentence.into(), None),
        Rule::TextUnderSubtitle => {
            let area = subtitle?;
            bare.iter_mut().chain([&mut picture]).for_each(|picture| draw_label(picture, area));
        }
        Rule::SubtitleMissing if is_scripted && has_settled => (picture, frame.lettering) = (bare.take()?, None),
        Rule::SubtitleWrong if is_scripted && subtitle.is_some() => {
            (frame.subtitle, frame.nearby_cues, frame.spoken) = (sentence.into(), vec![sentence.into()], None);
            frame.timely_cues.clear();
        }
        Rule::SubtitleCutOff => {
            // The picture slides left until a fifth of the subtitle is outside it.
            let shift = subtitle.map(|area| area.x + area.width / 5)?;
            let kept = picture::crop(&picture, bounds.moved(shift, 0));
            picture = Picture::new(picture.width(), picture.height());
            imageops::replace(&mut picture, &kept, 0, 0);
            (frame.lettering, bare) = (subtitle.map(|area| area.moved(-shift, 0).intersection(bounds)), None);
        }
        Rule::SubtitleUnreadable => {
            let area = subtitle?.grown(bounds.width, 12).intersection(bounds);
            for (x, y) in area.rows().flat_map(|y| area.columns().map(move |x| (x as u32, y as u32))) {
                picture[(x, y)].0 = picture[(x, y)].0.map(|level| 180 + level / 8);
            }
            bare = None;
        }
        Rule::KaraokeOffWord if frame.cue_changes => {
            let words = Some(words_of(&frame.subtitle).len()).filter(|&words| words >= 3)?;
            frame.spoken = Some((frame.spoken? + 2) % words);
        }
        _ => return None,
    }
    Some((picture, bare))
}

/// A line of about the subtitle's size, half over its foot.
fn draw_label(picture: &mut Picture, subtitle: Rect) {
    let glyphs: Vec<_> =
        LABEL.chars().filter_map(|letter| get_raster(letter, FontWeight::Bold, RasterHeight::Size32)).collect();
    let (width, height) = (glyphs[0].width(), glyphs[0].height());
    let cover = |x: u32, y: u32| glyphs[x as usize / width].pixel(x as usize % width, y as usize).unwrap_or(0);
    let mask = image::GrayImage::from_fn((width * glyphs.len()) as u32, height as u32, |x, y| [cover(x, y)].into());
    let size = picture.width().min(picture.height()) / 15;
    let mask = imageops::resize(&mask, mask.width() * size / mask.height(), size, imageops::FilterType::Triangle);
    let (left, top) = (subtitle.centre().0 - mask.width() as i32 / 2, subtitle.bottom() - size as i32 * 3 / 4);
    for (offset, colour) in [(-2, [20, 20, 20]), (2, [20, 20, 20]), (0, [255, 225, 120])] {
        for (x, y, share) in mask.enumerate_pixels() {
            let (x, y, share) = (left + x as i32 + offset, top + y as i32 + offset, u32::from(share.0[0]));
            if let Some(pixel) = picture.get_pixel_mut_checked(x as u32, y as u32) {
                pixel.0 = std::array::from_fn(|at| {
                    ((u32::from(pixel.0[at]) * (255 - share) + colour[at] * share) / 255) as u8
                });
            }
        }
    }
}
