//! One frame of a splat renderer. The host never learns how many tiles the splats touch, so a frame
//! only queues work, and the whole of it can be a graph.

use hipthrust::{Counting, DeviceVec, Map, Policy, Prefix, Result, Zip, device_fn, prim};

use super::scene::{
    Camera, DARK, Light, MOST_TILES, Pixel, Point, SIDE, Splat, TILE, TILES_ACROSS, blend, pixel,
    project, tile_and_depth, tiles_touched,
};

const TILES: u32 = TILES_ACROSS * TILES_ACROSS;

pub struct Renderer {
    points: DeviceVec<Point>,
    cameras: DeviceVec<Camera>,
    /// How many frames have been drawn, which picks the next camera.
    frames: DeviceVec<usize>,
    splats: DeviceVec<Splat>,
    /// For each touch of a tile: by which splat, which of its touches it is, and its sort key.
    owners: DeviceVec<u32>,
    ranks: DeviceVec<u32>,
    keys: DeviceVec<u64>,
    /// How many touches there are.
    pub len: DeviceVec<u32>,
    /// Where each tile's touches start, once they are sorted.
    starts: DeviceVec<u32>,
    pub picture: DeviceVec<Pixel>,
}

impl Renderer {
    pub fn new(p: &Policy, points: &[Point], cameras: &[Camera]) -> Result<Self> {
        let most: usize = MOST_TILES * points.len();
        Ok(Self {
            points: DeviceVec::from_slice(p, points)?,
            cameras: DeviceVec::from_slice(p, cameras)?,
            frames: DeviceVec::filled(p, 0, 1)?,
            splats: DeviceVec::filled(p, Splat::default(), points.len())?,
            owners: DeviceVec::filled(p, 0, most)?,
            ranks: DeviceVec::filled(p, 0, most)?,
            keys: DeviceVec::filled(p, 0, most)?,
            len: DeviceVec::filled(p, 0, 1)?,
            starts: DeviceVec::filled(p, 0, TILES as usize + 1)?,
            picture: DeviceVec::filled(p, [0; 3], (SIDE * SIDE) as usize)?,
        })
    }

    /// Draws the picture from the next camera.
    pub fn draw(&mut self, q: &Policy) -> Result<()> {
        let Self { points, cameras, frames, splats, owners, ranks, keys, len, starts, picture } =
            self;

        let seen = device_fn!([cameras: &[Camera], frames: &[usize]] |point: &Point| {
            project(point, &cameras[frames[0] % cameras.len()])
        });
        hipthrust::transform(q, (&*points, &mut *splats), seen)?;
        hipthrust::transform(q, &mut *frames, device_fn!(|count: &usize| count + 1))?;

        let counts = Map(&*splats, device_fn!(|splat: &Splat| tiles_touched(splat)));
        q.with_scratch(|temp| {
            prim::expand(q, temp, counts, Zip((&mut *owners, &mut *ranks)), &mut *len)
        })?;
        let key = device_fn!([splats: &[Splat]] |&(owner, rank): &(u32, u32)| {
            tile_and_depth(&splats[owner as usize], rank)
        });
        hipthrust::transform(q, (Prefix(Zip((&*owners, &*ranks)), &*len), &mut *keys), key)?;
        hipthrust::sort_by_key(q, Prefix(&mut *keys, &*len), &mut *owners)?;

        let least_keys = Map(Counting(0..TILES + 1), device_fn!(|tile: &u32| (*tile as u64) << 32));
        hipthrust::lower_bound(q, Prefix(&*keys, &*len), least_keys, &mut *starts)?;

        let shade = device_fn!([starts: &[u32], owners: &[u32], splats: &[Splat]] |i: &u32| {
            let (x, y) = (i % SIDE, i / SIDE);
            let tile = (y / TILE * TILES_ACROSS + x / TILE) as usize;
            let mut light: Light = DARK;
            for touch in starts[tile]..starts[tile + 1] {
                light = blend(&light, &splats[owners[touch as usize] as usize], x, y);
            }
            pixel(&light)
        });
        hipthrust::tabulate(q, picture, shade)
    }
}
