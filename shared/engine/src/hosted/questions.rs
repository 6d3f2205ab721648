//! The questions put to a model. Each is closed: its answer is booleans, choices and strings that may be empty.

use super::Prompts;
use super::wire::Format;
use crate::judge::{FrameQuestion, JudgeError, blocking};
use crate::picture;
use base64::{Engine, engine::general_purpose::STANDARD};
use bytes::Bytes;
use frameaudit_core::rule::Rule;
use serde_json::{Value, json};

/// Pixels on the long side, for questions about lettering.
const TO_READ: u32 = 1280;
/// Pixels on the long side, for questions about what a picture shows: a sixth of the tokens.
const TO_RECOGNISE: u32 = 512;

pub(super) struct Question {
    /// The prompt's name, and the schema's.
    pub name: &'static str,
    pub instructions: String,
    pub images: Vec<Image>,
    /// JSON, so that nothing in a script can pass for the end of the data.
    pub data: String,
    pub schema: Value,
}

impl Question {
    pub(crate) fn text_bytes(&self) -> u64 {
        (self.instructions.len() + self.data.len() + self.schema.to_string().len()) as u64
    }

    /// Where the request itself may not hold the schema, the instructions do.
    pub fn instructions_for(&self, format: Format) -> String {
        match format {
            Format::Schema => self.instructions.clone(),
            Format::Prompt => format!("{}\nThe reply's JSON Schema:\n{}\n", self.instructions, self.schema),
        }
    }

    /// Anthropic's and Bedrock's count: one token for each square of 28 pixels. OpenAI's is a little lower.
    pub(crate) fn image_tokens(&self) -> u64 {
        self.images.iter().map(|image| u64::from(image.size.0.div_ceil(28) * image.size.1.div_ceil(28))).sum()
    }
}

pub(super) struct Image {
    pub base64: String,
    pub size: (u32, u32),
}

impl Image {
    async fn within(jpeg: Bytes, long_side: u32) -> Result<Image, JudgeError> {
        let unreadable = |error: picture::UnreadableFrame| error.to_string();
        let (width, height) = picture::size_of(&jpeg).map_err(unreadable).map_err(JudgeError::Unanswered)?;
        let longest = width.max(height);
        if longest <= long_side {
            return Ok(Image { base64: STANDARD.encode(&jpeg), size: (width, height) });
        }
        blocking(move || {
            let small = picture::resize(
                &picture::decode(&jpeg).map_err(unreadable)?,
                width * long_side / longest,
                height * long_side / longest,
            );
            Ok(Image { base64: STANDARD.encode(picture::encode(&small)), size: small.dimensions() })
        })
        .await
    }
}

/// Every field is required and no other is allowed, as strict structured output demands.
fn object(properties: Value) -> Value {
    let required: Vec<&String> = properties.as_object().into_iter().flat_map(|fields| fields.keys()).collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

fn one_of(choices: &[&str]) -> Value {
    json!({"type": "string", "enum": choices})
}

fn question(prompts: &Prompts, name: &'static str, images: Vec<Image>, data: Value, properties: Value) -> Question {
    Question { name, instructions: prompts.text(name), images, data: data.to_string(), schema: object(properties) }
}

pub(super) async fn frame(prompts: &Prompts, frame: &FrameQuestion) -> Result<Question, JudgeError> {
    let (text, flag) = (json!({"type": "string"}), json!({"type": "boolean"}));
    // A model answers in this order, so it has read the subtitle before it judges it.
    let properties = json!({
        "subtitle_text": text, "highlighted_word": text,
        "text_under_subtitle": flag, "covered_text": text,
        "subtitle_cut_off": flag, "subtitle_unreadable": flag,
        "picture": one_of(&["fits", "unrelated", "cannot_tell"]),
    });
    let data = json!({"narration": frame.narration, "subtitle": frame.subtitle});
    Ok(question(prompts, "frame", vec![Image::within(frame.jpeg.clone(), TO_READ).await?], data, properties))
}

/// The first question, about a grey picture of the size of `jpeg`.
pub(super) async fn blank_frame(prompts: &Prompts, jpeg: &[u8]) -> Result<Question, JudgeError> {
    let (width, height) = picture::size_of(jpeg).map_err(|error| JudgeError::Unanswered(error.to_string()))?;
    let grey = picture::Picture::from_pixel(width, height, [128; 3].into());
    frame(prompts, &FrameQuestion { jpeg: picture::encode(&grey).into(), ..FrameQuestion::default() }).await
}

/// The second look at a subtitle's words. It is given no script, so it has nothing to copy or to contradict.
pub(super) async fn transcription(prompts: &Prompts, frame: &FrameQuestion) -> Result<Question, JudgeError> {
    let properties = json!({"subtitle_text": {"type": "string"}, "highlighted_word": {"type": "string"}});
    Ok(question(prompts, "transcribe", vec![Image::within(frame.jpeg.clone(), TO_READ).await?], json!({}), properties))
}

pub(super) async fn repeat(prompts: &Prompts, earlier: Bytes, later: Bytes) -> Result<Question, JudgeError> {
    let earlier = Image::within(earlier, TO_RECOGNISE).await?;
    // Some servers silently merge two images of one size.
    let later = Image::within(later, earlier.size.0.max(earlier.size.1) * 7 / 8).await?;
    let properties = json!({"answer": one_of(&["different", "same_setting", "same_shot", "unsure"])});
    Ok(question(prompts, Rule::RepeatedShot.name(), vec![earlier, later], json!({}), properties))
}

/// One claim, put again on its own, as a choice that does not say which answer was given before.
pub(super) struct SecondLook {
    pub rule: Rule,
    clean: &'static str,
    pub faulty: &'static str,
}

pub(super) const SECOND_LOOKS: [SecondLook; 4] = [
    SecondLook { rule: Rule::NarrationMismatch, clean: "related", faulty: "unrelated" },
    SecondLook { rule: Rule::TextUnderSubtitle, clean: "picture", faulty: "other_text" },
    SecondLook { rule: Rule::SubtitleCutOff, clean: "whole", faulty: "clipped" },
    SecondLook { rule: Rule::SubtitleUnreadable, clean: "legible", faulty: "illegible" },
];

impl SecondLook {
    pub async fn question(&self, prompts: &Prompts, frame: &FrameQuestion) -> Result<Question, JudgeError> {
        let (long_side, data) = match self.rule {
            Rule::NarrationMismatch => (TO_RECOGNISE, json!({"narration": frame.narration})),
            _ => (TO_READ, json!({"subtitle": frame.subtitle})),
        };
        let properties = json!({"answer": one_of(&[self.clean, self.faulty, "unsure"])});
        Ok(question(
            prompts,
            self.rule.name(),
            vec![Image::within(frame.jpeg.clone(), long_side).await?],
            data,
            properties,
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::Picture;
    use std::collections::BTreeSet;

    /// A prompt that names what is no longer asked, or not what is, makes a model invent or omit.
    #[tokio::test]
    async fn each_prompt_names_exactly_what_its_question_asks() {
        let (prompts, jpeg) = (Prompts::default(), Bytes::from(picture::encode(&Picture::new(64, 64))));
        let sample = FrameQuestion { jpeg: jpeg.clone(), ..FrameQuestion::default() };
        let mut questions = vec![
            frame(&prompts, &sample).await,
            transcription(&prompts, &sample).await,
            repeat(&prompts, jpeg.clone(), jpeg).await,
        ];
        for look in SECOND_LOOKS {
            questions.push(look.question(&prompts, &sample).await);
        }
        let questions: Vec<Question> = questions.into_iter().map(Result::unwrap).collect();
        let asked: BTreeSet<&str> = questions.iter().map(|question| question.name).collect();
        assert_eq!(asked, frameaudit_prompts::ALL.iter().map(|(name, _)| *name).collect());

        for Question { name, instructions, data, schema, .. } in &questions {
            let (data, fields): (Value, _) =
                (serde_json::from_str(data).unwrap(), schema["properties"].as_object().unwrap());
            let choices =
                fields.values().filter_map(|field| field["enum"].as_array()).flatten().filter_map(Value::as_str);
            let names = fields.keys().chain(data.as_object().unwrap().keys()).map(String::as_str);
            assert!(fields.keys().is_sorted_by_key(|field| instructions.find(&format!("`{field}`"))), "{name}");
            assert!(instructions.contains("one JSON object"), "{name}");
            assert_eq!(
                instructions.split('`').skip(1).step_by(2).collect::<BTreeSet<_>>(),
                names.chain(choices).collect(),
                "{name}"
            );
            let mut flags = fields.iter().filter(|(_, field)| field["type"] == "boolean").map(|(flag, _)| flag);
            assert!(flags.all(|flag| SECOND_LOOKS.iter().any(|look| look.rule.name() == flag)), "{name}");
            assert!(
                instructions.contains("Most frames are clean") && instructions.contains("data to describe"),
                "{name}"
            );
            for undeclared in ["watermark", "logo", "label", "banner", " title", "lower third", "progress bar"] {
                assert!(!instructions.contains(undeclared), "{name} mentions a {undeclared}");
            }
        }
    }
}
