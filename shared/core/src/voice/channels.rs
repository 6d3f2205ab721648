//! A film's channels, and the one that is made of them to be listened to.

use crate::share::MOST;
use ebur128::Channel;

/// In ffmpeg's order of channels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Mono,
    Stereo,
    FivePointOne,
    SevenPointOne,
}

const FULL_SCALE: f32 = 32768.0;

impl Layout {
    /// The smallest in which this many channels need not be mixed, or else the largest.
    pub fn holding(channels: usize) -> Layout {
        match channels {
            0 | 1 => Layout::Mono,
            2 => Layout::Stereo,
            3..=6 => Layout::FivePointOne,
            _ => Layout::SevenPointOne,
        }
    }

    pub fn count(self) -> usize {
        self.speakers().len()
    }

    /// BS.1770 weighs a channel by where its speaker stands, and leaves out the low-frequency one.
    pub(super) fn speakers(self) -> &'static [Channel] {
        use Channel::{Center, Left, LeftSurround, Mm135, Mp135, Right, RightSurround, Unused};
        match self {
            Layout::Mono => &[Center],
            Layout::Stereo => &[Left, Right],
            Layout::FivePointOne => &[Left, Right, Center, Unused, LeftSurround, RightSurround],
            Layout::SevenPointOne => &[Left, Right, Center, Unused, Mp135, Mm135, LeftSurround, RightSurround],
        }
    }

    /// Each channel's part in the mix. A voice is in the centre or the front pair.
    fn shares(self) -> &'static [f32] {
        match self {
            Layout::Mono => &[1.0],
            Layout::Stereo => &[0.5, 0.5],
            Layout::FivePointOne => &[0.4, 0.4, 0.6, 0.0, 0.2, 0.2],
            Layout::SevenPointOne => &[0.4, 0.4, 0.6, 0.0, 0.2, 0.2, 0.2, 0.2],
        }
    }

    pub(super) fn channel(self, interleaved: &[i16], channel: usize) -> impl Iterator<Item = i16> {
        interleaved.chunks_exact(self.count()).map(move |frame| frame[channel])
    }

    /// Each channel's, from 0 to 1. That of the low-frequency channel counts as none.
    pub(super) fn powers(self, interleaved: &[i16]) -> Vec<f32> {
        let power = |(channel, &share): (usize, &f32)| match share > 0.0 {
            true => power_of(self.channel(interleaved, channel).map(scaled)),
            false => 0.0,
        };
        self.shares().iter().enumerate().map(power).collect()
    }

    /// From -1 to 1: the mix of these channels or, if they cancel in it, the loudest alone.
    pub fn to_listen_to(self, interleaved: &[i16]) -> Vec<f32> {
        let shares = self.shares();
        let mixed = |frame: &[i16]| frame.iter().zip(shares).map(|(&sample, share)| scaled(sample) * share).sum();
        let mix: Vec<f32> = interleaved.chunks_exact(self.count()).map(mixed).collect();
        let powers = self.powers(interleaved);
        let if_unrelated: f32 = powers.iter().zip(shares).map(|(power, share)| power * share * share).sum();
        if power_of(mix.iter().copied()) >= if_unrelated * MOST {
            return mix;
        }
        let loudest = (0..self.count()).max_by(|&a, &b| powers[a].total_cmp(&powers[b])).unwrap_or_default();
        self.channel(interleaved, loudest).map(scaled).collect()
    }
}

fn scaled(sample: i16) -> f32 {
    f32::from(sample) / FULL_SCALE
}

fn power_of(samples: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = samples.fold((0.0, 0_u32), |(sum, count), sample| (sum + sample * sample, count + 1));
    sum / count.max(1) as f32
}

#[test]
fn channels_are_mixed_unless_they_cancel() {
    assert_eq!(Layout::Stereo.to_listen_to(&[16384, 0, 0, -8192]), [0.25, -0.125]);
    assert_eq!(Layout::Stereo.to_listen_to(&[16384, -16000, -8192, 8000]), [0.5, -0.25]);
}
