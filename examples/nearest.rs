//! Prints the ten places in a CSV file that are nearest to a point, by sorting them as structs
//! with a comparator that captures the point.

mod input;

use std::io::Write;
use std::process::ExitCode;

use hipthrust::{DeviceType, DeviceVec, Policy, device_fn};
use input::places::{self, degrees};

const EARTH_RADIUS_KM: f64 = 6371.0;

/// A point on the unit sphere. The straight line between two grows with the arc between them, and
/// needs only arithmetic, which every device does to the same last bit.
#[derive(Clone, Copy, DeviceType)]
struct Point {
    x: f64,
    y: f64,
    z: f64,
}

#[derive(Clone, Copy, DeviceType)]
struct Place {
    at: Point,
    row: usize,
}

impl Point {
    fn new(latitude: f64, longitude: f64) -> Self {
        let (latitude, longitude) = (latitude.to_radians(), longitude.to_radians());
        Self {
            x: latitude.cos() * longitude.cos(),
            y: latitude.cos() * longitude.sin(),
            z: latitude.sin(),
        }
    }

    #[hipthrust::device]
    fn chord_squared(self, other: Self) -> f64 {
        let (x, y, z) = (self.x - other.x, self.y - other.y, self.z - other.z);
        x * x + y * y + z * z
    }
}

fn run([path, latitude, longitude]: [String; 3]) -> input::Result<Vec<u8>> {
    let here =
        Point::new(degrees("latitude", &latitude, 90.0)?, degrees("longitude", &longitude, 180.0)?);
    let rows: Vec<places::Located<f64>> = input::parse_file(&path, |text| {
        places::parse_with(text, places::LONGITUDE, |field| degrees("longitude", field, 180.0))
    })?;
    if rows.is_empty() {
        return Err(format!("{path}: there are no places below the header").into());
    }
    let p = Policy::auto()?;
    eprintln!("device: {p}");

    let place = |(row, place): (usize, &places::Located<f64>)| Place {
        at: Point::new(place.latitude, place.other),
        row,
    };
    let mut places =
        DeviceVec::from_slice(&p, &rows.iter().enumerate().map(place).collect::<Vec<Place>>())?;
    let nearer = device_fn!([here: Point] |a: &Place, b: &Place| a.at.chord_squared(here) < b.at.chord_squared(here));
    hipthrust::sort_with(&p, &mut places, nearer)?;
    places.truncate(10);

    let mut out: Vec<u8> = Vec::new();
    for Place { at, row } in places.to_vec()? {
        let km: f64 = 2.0 * EARTH_RADIUS_KM * (at.chord_squared(here).sqrt() / 2.0).min(1.0).asin();
        writeln!(out, "{km:9.2} km  {}", rows[row].label)?;
    }
    Ok(out)
}

fn main() -> ExitCode {
    input::main("nearest FILE.csv LATITUDE LONGITUDE", run)
}
