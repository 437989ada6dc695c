//! What a splat is, and how it looks. These functions run on the device and on the host alike.

use hipthrust::{DeviceType, device};

/// The side of the picture, and of a tile, in pixels.
pub const SIDE: u32 = 384;
pub const TILE: u32 = 16;
pub const TILES_ACROSS: u32 = SIDE / TILE;

/// A splat is no wider than a tile, so it touches at most this many.
pub const MOST_TILES: usize = 4;

pub type Point = [f32; 3];
pub type Pixel = [u8; 3];

#[derive(Clone, Copy, DeviceType)]
pub struct Camera {
    /// Of its angle round the upright axis.
    pub sin: f32,
    pub cos: f32,
    /// That of a splat in the middle of the scene, in pixels.
    pub radius: f32,
}

#[derive(Clone, Copy, Default, DeviceType)]
pub struct Splat {
    pub x: f32,
    pub y: f32,
    pub depth: f32,
    pub radius: f32,
    pub colour: [f32; 3],
}

/// The light that a pixel has gathered, and the share that can still reach it from behind.
pub type Light = ([f32; 3], f32);
pub const DARK: Light = ([0.0; 3], 1.0);

/// Moves and scales the points to fit a ball of radius 1.
pub fn centred(points: &[Point]) -> Vec<Point> {
    let middle: [f64; 3] = std::array::from_fn(|axis| {
        let along = || points.iter().map(|point| f64::from(point[axis]));
        (along().fold(f64::MAX, f64::min) + along().fold(f64::MIN, f64::max)) / 2.0
    });
    let moved = |point: &Point| [0, 1, 2].map(|axis| f64::from(point[axis]) - middle[axis]);
    let lengths = points.iter().map(moved).map(|[x, y, z]| x.hypot(y).hypot(z));
    let radius: f64 = lengths.fold(f64::MIN_POSITIVE, f64::max);
    points.iter().map(|point| moved(point).map(|x| (x / radius) as f32)).collect()
}

/// So many cameras in a circle, with splats of a size at which `points` of them cover a surface.
pub fn orbit(count: usize, points: usize) -> Vec<Camera> {
    let camera = |i: usize| {
        let (sin, cos) = (2.2 + std::f32::consts::TAU * i as f32 / count as f32).sin_cos();
        Camera { sin, cos, radius: (SIDE as f32 / (points as f32).sqrt()).max(1.5) }
    };
    (0..count).map(camera).collect()
}

#[device]
pub fn project(point: &Point, camera: &Camera) -> Splat {
    let across: f32 = point[0] * camera.cos + point[2] * camera.sin;
    let depth: f32 = 3.0 + point[0] * camera.sin - point[2] * camera.cos;
    let (middle, shade) = (SIDE as f32 / 2.0, 1.0 - (depth - 2.0) * 0.4);
    let tint = [point[0] * 0.4 + 0.6, point[1] * 0.4 + 0.6, point[2] * 0.4 + 0.6];
    Splat {
        x: middle + across * middle * 2.7 / depth,
        y: middle - point[1] * middle * 2.7 / depth,
        depth,
        radius: (camera.radius * 3.0 / depth).min(TILE as f32 / 2.0 - 0.5),
        colour: [tint[0] * shade, tint[1] * shade, tint[2] * shade],
    }
}

/// The first tile that a splat touches along one axis, and how many it does.
#[device]
fn span(centre: f32, radius: f32) -> (u32, u32) {
    let first: u32 = ((centre - radius) as u32 / TILE).min(TILES_ACROSS - 1);
    (first, ((centre + radius) as u32 / TILE).min(TILES_ACROSS - 1) + 1 - first)
}

#[device]
pub fn tiles_touched(splat: &Splat) -> u32 {
    span(splat.x, splat.radius).1 * span(splat.y, splat.radius).1
}

/// The number of the `rank`th tile that a splat touches, above its depth. A positive float's bits
/// rise as it does.
#[device]
pub fn tile_and_depth(splat: &Splat, rank: u32) -> u64 {
    let ((left, width), (top, _)) = (span(splat.x, splat.radius), span(splat.y, splat.radius));
    let tile: u32 = (top + rank / width) * TILES_ACROSS + left + rank % width;
    (tile as u64) << 32 | splat.depth.to_bits() as u64
}

/// Adds a splat that lies behind all those before it.
#[device]
pub fn blend(light: &Light, splat: &Splat, x: u32, y: u32) -> Light {
    let (dx, dy) = (x as f32 + 0.5 - splat.x, y as f32 + 0.5 - splat.y);
    let share: f32 = light.1 * (1.0 - (dx * dx + dy * dy) / (splat.radius * splat.radius)).max(0.0);
    let mut colour: [f32; 3] = light.0;
    for (channel, own) in splat.colour.iter().enumerate() {
        colour[channel] += share * own;
    }
    (colour, light.1 - share)
}

#[device]
pub fn pixel(light: &Light) -> Pixel {
    [(light.0[0] * 255.0) as u8, (light.0[1] * 255.0) as u8, (light.0[2] * 255.0) as u8]
}

/// The picture in plain Rust, with no tiles: each splat in turn, nearest first.
pub fn draw_on_host(points: &[Point], camera: &Camera) -> Vec<Pixel> {
    let mut splats: Vec<Splat> = points.iter().map(|point| project(point, camera)).collect();
    splats.sort_by(|a, b| a.depth.total_cmp(&b.depth));
    let mut lights: Vec<Light> = vec![DARK; (SIDE * SIDE) as usize];
    for splat in &splats {
        let near =
            |centre: f32| (centre as u32).saturating_sub(TILE)..SIDE.min(centre as u32 + TILE);
        for (x, y) in near(splat.y).flat_map(|y| near(splat.x).map(move |x| (x, y))) {
            let light: &mut Light = &mut lights[(y * SIDE + x) as usize];
            *light = blend(light, splat, x, y);
        }
    }
    lights.iter().map(pixel).collect()
}
