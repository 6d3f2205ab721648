//! Writes `anchors/anchors.json` again from the sentences beside it. The argument is the folder of models.

use frameaudit_embedded::{Memo, Siglip, anchors::Anchors, weights::Models};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::env::args_os().nth(1).ok_or("give the folder of models")?.into();
    let anchors = Anchors::derive(&Siglip::load(&Models { folder }, &Memo::default())?)?;
    std::fs::write(
        concat!(env!("CARGO_MANIFEST_DIR"), "/anchors/anchors.json"),
        serde_json::to_string(&anchors)? + "\n",
    )?;
    Ok(())
}
