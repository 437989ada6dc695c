//! A table of places, with a header that names a latitude and a longitude.

use super::{Result, records};

const LATITUDE: &[&str] = &["latitude", "lat"];
const LONGITUDE: &[&str] = &["longitude", "lon", "lng", "long"];

/// How far down the header may be, below a title or notes.
const MAX_TITLE_LINES: usize = 20;

pub struct Place {
    pub latitude: f64,
    pub longitude: f64,
    /// The row's other fields.
    pub label: String,
}

/// Degrees within `limit` of zero. None has thousands, so a comma can only be a decimal one.
pub fn degrees(what: &str, text: &str, limit: f64) -> Result<f64> {
    match text.replace(',', ".").replace('\u{2212}', "-").parse::<f64>() {
        Ok(value) if value.abs() <= limit => Ok(value),
        _ => Err(format!("the {what} is `{text}`, not a number from -{limit} to {limit}").into()),
    }
}

fn columns(header: &csv::StringRecord, names: &[&str]) -> Vec<usize> {
    let is_named = |i: &usize| names.contains(&header[*i].to_lowercase().as_str());
    (0..header.len()).filter(is_named).collect()
}

pub fn parse(text: &str) -> Result<Vec<Place>> {
    for delimiter in *b",;\t|" {
        let records = records(text, delimiter, true)?;
        for (at, (line, header)) in records.iter().enumerate().take(MAX_TITLE_LINES) {
            match (&columns(header, LATITUDE)[..], &columns(header, LONGITUDE)[..]) {
                ([], _) | (_, []) => {}
                (&[latitude], &[longitude]) => {
                    let place = |(line, row): &(usize, csv::StringRecord)| -> Result<Place> {
                        Ok(place(header, row, latitude, longitude)
                            .map_err(|cause| format!("line {line}: {cause}"))?)
                    };
                    return records[at + 1..].iter().map(place).collect();
                }
                _ => {
                    return Err(format!(
                        "line {line}: the header has more than one latitude or longitude"
                    )
                    .into());
                }
            }
        }
    }
    Err("line 1: expected a header with columns named `latitude` and `longitude`".into())
}

fn place(
    header: &csv::StringRecord,
    row: &csv::StringRecord,
    latitude: usize,
    longitude: usize,
) -> Result<Place> {
    // Spreadsheets add and drop empty fields at the end of a row.
    if row.len() <= latitude.max(longitude)
        || row.iter().skip(header.len()).any(|field| !field.is_empty())
    {
        return Err(
            format!("found {} fields, but the header has {}", row.len(), header.len()).into()
        );
    }
    if row.iter().any(|field| {
        field.matches('\n').count() > 1
            && field.matches([',', ';', '\t', '|']).count() >= header.len()
    }) {
        return Err("a quote opens here and runs on over the following rows".into());
    }
    let others = row
        .iter()
        .enumerate()
        .filter(|&(i, field)| i != latitude && i != longitude && !field.is_empty());
    Ok(Place {
        latitude: degrees("latitude", &row[latitude], 90.0)?,
        longitude: degrees("longitude", &row[longitude], 180.0)?,
        label: others
            .map(|(_, field)| field.replace('\n', " "))
            .collect::<Vec<String>>()
            .join(", "),
    })
}
