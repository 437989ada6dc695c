//! A tuning as text. Users store it, so every later release must read each format that one wrote:
//! tests/emulator/tuning.rs holds a file of each.

use std::fmt;

use super::{Setting, Tuning, Value};

const FORMAT: u32 = 1;

impl fmt::Display for Tuning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# hipthrust's tuning for one kind of GPU, from the example `tune`.")?;
        writeln!(f, "# A tile is threads x items. A setting with no line has its built-in value.")?;
        writeln!(f, "format = {FORMAT}\ncard = {}", self.card.description)?;
        for (setting, value) in &self.values {
            writeln!(f, "{setting} = {value}")?;
        }
        writeln!(f, "end")
    }
}

/// Spaces and letter case mean nothing.
fn plain(text: &str) -> String {
    text.split_whitespace().collect::<String>().to_lowercase()
}

/// A line that is more than a comment.
struct Line<'a> {
    number: usize,
    name: String,
    value: &'a str,
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let numbered = text.trim_start_matches('\u{feff}').lines().zip(1..);
    numbered.filter_map(|(line, number)| {
        let line: &str = line.split('#').next().unwrap_or_default().trim();
        let (name, value) = line.split_once('=').unwrap_or((line, ""));
        (!line.is_empty()).then(|| Line { number, name: plain(name), value: value.trim() })
    })
}

impl Tuning {
    /// The tuning in `text`, for the same card as this one, with a note for each line that was
    /// skipped. The error says why none of it can be used.
    pub(super) fn parse(&self, text: &str) -> Result<(Self, Vec<String>), String> {
        let mut lines = lines(text);
        let mut heading = |name: &str| match lines.next() {
            Some(line) if line.name == name => Ok(line.value),
            Some(line) => Err(format!("line {} should be `{name} = ...`", line.number)),
            None => Err(format!("it is empty or cut short, with no line `{name} = ...`")),
        };
        let format: &str = heading("format")?;
        if format.parse() != Ok(FORMAT) {
            return Err(format!("its format is {format:?}, and this release reads only {FORMAT}"));
        }
        let (card, own) = (heading("card")?, &self.card.description);
        let mut settings: Vec<Line<'_>> = lines.collect();
        let Some(end) = settings.iter().position(|line| line.name == "end") else {
            return Err("it is cut short: its last line, `end`, is missing".into());
        };
        settings.remove(end);
        if plain(card) != plain(own) {
            return Err(format!("it is for another card ({card}), and this one is {own}"));
        }

        let choices: Vec<(Setting, Vec<Value>)> = self.choices();
        let mut chosen: Vec<Option<(Setting, Value)>> = vec![None; choices.len()];
        let mut skipped: Vec<String> = Vec::new();
        for Line { number, name, value } in settings {
            if name.is_empty() || value.is_empty() {
                return Err(format!("line {number} should be `setting = value`"));
            }
            let Some(slot) = choices.iter().position(|(own, _)| own.to_string() == name) else {
                skipped.push(format!("line {number}, since this release has no setting {name:?}"));
                continue;
            };
            let (setting, values) = &choices[slot];
            let texts: Vec<String> = values.iter().map(Value::to_string).collect();
            let Some(at) = texts.iter().position(|text| *text == plain(value)) else {
                let all: String = texts.join(", ");
                return Err(format!("line {number} sets {name} to {value:?}, not one of {all}"));
            };
            chosen[slot] = Some((*setting, values[at]));
        }
        let values = chosen.into_iter().flatten().collect();
        Ok((Self { card: self.card.clone(), values }, skipped))
    }
}
