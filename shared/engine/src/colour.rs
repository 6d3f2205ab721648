//! From decoded frames to the colours that a viewer sees.

use crate::picture::{self, Picture};
use frameaudit_core::picture::yuv::Yuv;

#[derive(Clone, Copy)]
pub struct Colour {
    /// The shares of red and of blue in luma.
    weights: (f32, f32),
    hdr: Option<Transfer>,
}

#[derive(Clone, Copy)]
enum Transfer {
    Pq,
    Hlg,
}

impl Colour {
    /// As in JPEG, and in an untagged film from ffmpeg at any size.
    pub const BT601: Colour = Colour { weights: (0.299, 0.114), hdr: None };

    pub fn from_tags(matrix: &str, transfer: &str) -> Colour {
        let hdr = match transfer {
            "smpte2084" => Some(Transfer::Pq),
            "arib-std-b67" => Some(Transfer::Hlg),
            _ => None,
        };
        let weights = match matrix {
            _ if hdr.is_some() || matrix.starts_with("bt2020") => (0.2627, 0.0593),
            "bt709" => (0.2126, 0.0722),
            _ => Colour::BT601.weights,
        };
        Colour { weights, hdr }
    }

    /// Straight from the planes where it can be, which takes half the time of going through RGB.
    pub fn jpeg(self, frame: &Yuv) -> Vec<u8> {
        if self.hdr.is_some() {
            return picture::encode(&self.picture(frame));
        }
        // What each of U and V adds to red, green and blue, and from that to JPEG's BT.601 planes.
        let (red, blue) = self.weights;
        let green = 1.0 - red - blue;
        let tints = [
            [0.0, -2.0 * blue * (1.0 - blue) / green, 2.0 * (1.0 - blue)],
            [2.0 * (1.0 - red), -2.0 * red * (1.0 - red) / green, 0.0],
        ];
        let planes = [[0.299, 0.587, 0.114], [-0.168_736, -0.331_264, 0.5], [0.5, -0.418_688, -0.081_312]];
        let mix = planes.map(|plane| {
            tints.map(|tint| ((0..3).map(|at| plane[at] * tint[at]).sum::<f32>() * 255.0 / 224.0 * 64.0).round() as i16)
        });
        picture::encode_with(|encoder| encoder.encode_image(JpegPlanes { frame, mix }))
    }

    pub fn picture(self, frame: &Yuv) -> Picture {
        let (red, blue) = self.weights;
        let green = 1.0 - red - blue;
        // In 16.16 fixed point, from the limited range to the full one.
        let fixed = |factor: f32| (factor * 255.0 / 224.0 * 65536.0) as i32;
        let (red_v, blue_u) = (fixed(2.0 * (1.0 - red)), fixed(2.0 * (1.0 - blue)));
        let (green_u, green_v) = (fixed(2.0 * blue * (1.0 - blue) / green), fixed(2.0 * red * (1.0 - red) / green));
        let (us, vs) = frame.planes[frame.width * frame.height..].split_at(frame.width * frame.height / 4);
        let mut picture = Picture::new(frame.width as u32, frame.height as u32);
        for (row, (out, lumas)) in
            picture.chunks_exact_mut(frame.width * 3).zip(frame.luma().chunks_exact(frame.width)).enumerate()
        {
            let chroma = us[row / 2 * frame.width / 2..].iter().zip(&vs[row / 2 * frame.width / 2..]);
            for ((out, lumas), (&u, &v)) in out.chunks_exact_mut(6).zip(lumas.chunks_exact(2)).zip(chroma) {
                let (u, v) = (i32::from(u) - 128, i32::from(v) - 128);
                let tints = [red_v * v, -green_u * u - green_v * v, blue_u * u];
                for (at, out) in out.iter_mut().enumerate() {
                    let level = (i32::from(lumas[at / 3]) - 16) * (65536 * 255 / 219) + 32768;
                    *out = ((level + tints[at % 3]) >> 16).clamp(0, 255) as u8;
                }
            }
        }
        if let Some(transfer) = self.hdr {
            tone_map(&mut picture, transfer);
        }
        picture
    }
}

/// The other way, in BT.601.
pub fn yuv_of(picture: &Picture) -> Yuv {
    let (width, height) = (picture.width() as usize & !1, picture.height() as usize & !1);
    Yuv::from_fn(width, height, |x, y| {
        let [red, green, blue] = picture[(x as u32, y as u32)].0.map(i32::from);
        let mix = |[r, g, b]: [i32; 3], zero: i32| (((r * red + g * green + b * blue + 128) >> 8) + zero) as u8;
        [mix([66, 129, 25], 16), mix([-38, -74, 112], 128), mix([112, -94, -18], 128)]
    })
}

struct JpegPlanes<'a> {
    frame: &'a Yuv,
    /// In 64ths: what U and V add to each of JPEG's planes.
    mix: [[i16; 2]; 3],
}

impl jpeg_encoder::ImageBuffer for JpegPlanes<'_> {
    fn get_jpeg_color_type(&self) -> jpeg_encoder::JpegColorType {
        jpeg_encoder::JpegColorType::Ycbcr
    }

    fn width(&self) -> u16 {
        self.frame.width as u16
    }

    fn height(&self) -> u16 {
        self.frame.height as u16
    }

    fn fill_buffers(&self, row: u16, buffers: &mut [Vec<u8>; 4]) {
        let (Yuv { width, height, planes }, row) = (self.frame, usize::from(row));
        let [us, vs] = [4, 5].map(|quarter| &planes[width * height * quarter / 4 + row / 2 * width / 2..][..width / 2]);
        let tints = |[of_u, of_v]: [i16; 2]| {
            us.iter().zip(vs).map(move |(&u, &v)| (i16::from(u) - 128) * of_u + (i16::from(v) - 128) * of_v)
        };
        let level = |sixty_fourths: i16| (sixty_fourths.saturating_add(32) >> 6).clamp(0, 255) as u8;
        let lumas = self.frame.luma()[row * width..][..*width].as_chunks::<2>().0;
        // 149/128 is 255/219, from the limited range to the full one.
        let full = |luma: u8| ((u16::from(luma.saturating_sub(16)) * 149) >> 1) as i16;
        buffers[0].extend(
            lumas.iter().zip(tints(self.mix[0])).flat_map(|(pair, tint)| pair.map(|luma| level(full(luma) + tint))),
        );
        for plane in [1, 2] {
            buffers[plane].extend(tints(self.mix[plane]).flat_map(|tint| [level(tint + 128 * 64); 2]));
        }
    }
}

/// BT.2100 to BT.709. Done here because many builds of ffmpeg lack `zscale`.
fn tone_map(picture: &mut Picture, transfer: Transfer) {
    /// Light, relative to a white page, above which highlights are compressed.
    const KNEE: f32 = 0.6;
    const TO_BT709: [[f32; 3]; 3] =
        [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]];
    let light: [f32; 256] = std::array::from_fn(|level| relative_light(level as f32 / 255.0, transfer));
    let encoded: Vec<u8> =
        (0..=4095u16).map(|step| ((f32::from(step) / 4095.0).powf(1.0 / 2.4) * 255.0).round() as u8).collect();
    for pixel in picture.pixels_mut() {
        let wide = pixel.0.map(|level| light[usize::from(level)]);
        let narrow = TO_BT709.map(|row| (row[0] * wide[0] + row[1] * wide[1] + row[2] * wide[2]).max(0.0));
        let peak = narrow.into_iter().fold(KNEE, f32::max);
        let gain = (KNEE + (1.0 - KNEE) * (peak - KNEE) / (peak + 1.0 - 2.0 * KNEE)) / peak;
        pixel.0 = narrow.map(|light| encoded[((light * gain).min(1.0) * 4095.0) as usize]);
    }
}

/// 1 is HDR's reference white of 203 cd/m² (BT.2408).
fn relative_light(signal: f32, transfer: Transfer) -> f32 {
    let candelas = match transfer {
        Transfer::Pq => {
            let power = signal.powf(1.0 / 78.843_75);
            10_000.0 * ((power - 0.835_937_5).max(0.0) / (18.851_563 - 18.6875 * power)).powf(1.0 / 0.159_301_76)
        }
        Transfer::Hlg => {
            let scene = if signal <= 0.5 {
                signal * signal / 3.0
            } else {
                (((signal - 0.559_910_7) / 0.178_832_77).exp() + 0.284_668_92) / 12.0
            };
            1000.0 * scene.powf(1.2)
        }
    };
    candelas / 203.0
}
