//! The files of weights, and the folder that holds them.

use crate::Memo;
use frameaudit_engine::store::file_sha256;
use std::io;
use std::path::PathBuf;

/// A file on the Hugging Face hub, pinned.
#[derive(Debug, PartialEq)]
pub struct Weights {
    pub repository: &'static str,
    pub revision: &'static str,
    pub file: &'static str,
    pub bytes: u64,
    pub sha256: &'static str,
}

/// As published. It is downloaded only to make [`SIGLIP_INT8`].
pub const SIGLIP: Weights = Weights {
    repository: "google/siglip2-base-patch16-224",
    revision: "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    file: "model.safetensors",
    bytes: 1_500_800_904,
    sha256: "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
};
/// Made on the user's machine. Its size and hash are those of its source.
pub const SIGLIP_INT8: Weights = Weights { file: "model.int8.safetensors", ..SIGLIP };
pub const TOKENIZER: Weights = Weights {
    file: "tokenizer.json",
    bytes: 34_363_039,
    sha256: "cb9140fae3ac5122c972d37adf83e1248471a38147ad76f8215c8872c6fd8322",
    ..SIGLIP
};
pub(crate) const DETECTOR: Weights = Weights {
    repository: "PaddlePaddle/PP-OCRv6_small_det_onnx",
    revision: "28fe5895c24fd108c19eb3e8479f4ab385fbfc62",
    file: "inference.onnx",
    bytes: 9_880_512,
    sha256: "d73e0058b7a8086bbd57f3d10b8bcd4ff95363f67e06e2762b5e814fe9c9410e",
};
pub(crate) const RECOGNISER: Weights = Weights {
    repository: "PaddlePaddle/PP-OCRv6_small_rec_onnx",
    revision: "b8f84f0b80c529de40b4fbb3544b84fa7233a513",
    file: "inference.onnx",
    bytes: 21_159_378,
    sha256: "5435fd747c9e0efe15a96d0b378d5bd157e9492ed8fd80edf08f30d02fa24634",
};
/// Not needed beside a recogniser that carries its alphabet in its metadata.
pub(crate) const ALPHABET: Weights = Weights {
    file: "inference.yml",
    bytes: 150_579,
    sha256: "ab078671bb49f06228eadccd34f1bb501e157f7a047095ffb943ba81512c77d1",
    ..RECOGNISER
};

pub(crate) const WHISPER: Weights = Weights {
    repository: "openai/whisper-tiny",
    revision: "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    file: "model.safetensors",
    bytes: 151_061_672,
    sha256: "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395",
};
pub(crate) const WHISPER_SETTINGS: Weights = Weights {
    file: "generation_config.json",
    bytes: 3_747,
    sha256: "a5d5325911f16e74001a72fa13d6e208eee51548f994646de1f4b4cc8b35b512",
    ..WHISPER
};
pub(crate) const WHISPER_TOKENIZER: Weights = Weights {
    file: "tokenizer.json",
    bytes: 2_480_466,
    sha256: "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566",
    ..WHISPER
};

pub(crate) const WHISPER_BASE: Weights = Weights {
    repository: "openai/whisper-base",
    revision: "e37978b90ca9030d5170a5c07aadb050351a65bb",
    file: "model.safetensors",
    bytes: 290_403_936,
    sha256: "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
};
pub(crate) const WHISPER_BASE_SETTINGS: Weights = Weights {
    file: "generation_config.json",
    bytes: 3_807,
    sha256: "444b3f636d2fff89dd9ecf549e2a085b61f7ff0fa0246d4628bac6a3b8cc9ba4",
    ..WHISPER_BASE
};

/// For words that the first speech model leaves in doubt. The two share a tokenizer.
pub const FOR_DOUBTS: [&Weights; 2] = [&WHISPER_BASE_SETTINGS, &WHISPER_BASE];
pub const FOR_VOICE: [&Weights; 3] = [&WHISPER_SETTINGS, &WHISPER_TOKENIZER, &WHISPER];
pub const FOR_PICTURES: [&Weights; 2] = [&TOKENIZER, &SIGLIP_INT8];
/// The alphabet comes before the recogniser, so a folder that has a downloaded recogniser has its alphabet.
pub const FOR_TEXT: [&Weights; 3] = [&DETECTOR, &ALPHABET, &RECOGNISER];

impl Weights {
    /// Its place in a folder of models.
    pub fn name(&self) -> String {
        format!("{}/{}", self.repository, self.file)
    }

    /// `has` says whether a file is there, by its name.
    pub fn is_lacking(&self, has: impl Fn(&str) -> bool) -> bool {
        let stand_in = match *self {
            ALPHABET => &RECOGNISER,
            SIGLIP_INT8 => &SIGLIP,
            _ => self,
        };
        !has(&self.name()) && !has(&stand_in.name())
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct WeightsError {
    pub path: PathBuf,
    pub cause: String,
}

/// A folder of models. What a user put there is accepted as it is, and its hash goes into the verdict.
#[derive(Clone)]
pub struct Models {
    pub folder: PathBuf,
}

impl Models {
    pub fn path(&self, weights: &Weights) -> PathBuf {
        self.folder.join(weights.name())
    }

    pub fn lacks(&self, weights: &Weights) -> bool {
        weights.is_lacking(|name| self.folder.join(name).is_file())
    }

    pub fn error(&self, weights: &Weights, cause: impl ToString) -> WeightsError {
        WeightsError { path: self.path(weights), cause: cause.to_string() }
    }

    pub(crate) fn unusable(&self, weights: &Weights, cause: impl std::fmt::Display) -> WeightsError {
        self.error(
            weights,
            format!("these weights cannot be used ({cause}). Delete the file, and it is downloaded again"),
        )
    }

    /// A file of the pinned size must be the pinned file. One of another size may be the user's own.
    pub fn verify(&self, weights: &Weights, memo: &Memo) -> Result<(), WeightsError> {
        let has_pinned_size = self.path(weights).metadata().is_ok_and(|about| about.len() == weights.bytes);
        if has_pinned_size && self.sha256(weights, memo)? != weights.sha256 {
            return Err(self.unusable(weights, "their SHA-256 is not the pinned one"));
        }
        Ok(())
    }

    /// Hashing takes up to 3 s a gigabyte, so a hash is remembered for as long as its file's size and date stay. It is
    /// kept beside the weights, which CI systems cache, and in `memo` as well, since the folder may be read-only.
    pub(crate) fn sha256(&self, weights: &Weights, memo: &Memo) -> Result<String, WeightsError> {
        let path = self.path(weights);
        let hash = || -> io::Result<String> {
            let about = path.metadata()?;
            let identity = format!("{path:?} {} {:?}", about.len(), about.modified()?);
            let key = [b"sha256", identity.as_bytes()];
            let beside = Memo { folder: Some(self.folder.join(".hashes")), fresh: false };
            beside.remember(&key, || memo.even_if_fresh().remember(&key, || file_sha256(&path)))
        };
        hash().map_err(|error| self.error(weights, error))
    }
}
