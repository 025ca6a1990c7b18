//! What a copy or a kernel should leave behind, worked out one byte at a time.

/// Where a box lies in a pitched buffer. `pitch` and `at[0]` are in bytes.
#[derive(Clone, Copy)]
pub struct Place {
    pub pitch: usize,
    pub height: usize,
    pub at: [usize; 3],
}

impl Place {
    pub const fn new(pitch: usize, height: usize, at: [usize; 3]) -> Self {
        Self { pitch, height, at }
    }

    pub fn offset(&self, x: usize, y: usize, z: usize) -> usize {
        ((self.at[2] + z) * self.height + self.at[1] + y) * self.pitch + self.at[0] + x
    }
}

/// Bytes with no short period, so that a row from the wrong place shows.
pub fn noise(size: usize, seed: u32) -> Vec<u8> {
    let mut state = seed;
    let next = |_| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 24) as u8
    };
    (0..size).map(next).collect()
}

pub fn copy_box(dst: &mut [u8], to: Place, src: &[u8], from: Place, extent: [usize; 3]) {
    for z in 0..extent[2] {
        for y in 0..extent[1] {
            for x in 0..extent[0] {
                dst[to.offset(x, y, z)] = src[from.offset(x, y, z)];
            }
        }
    }
}

pub const NUMBER_PTX: &str = include_str!("../../../number.ptx");

/// What that kernel does in a launch of so many threads.
pub fn number(bytes: &mut [u8], threads: usize, step: u32) {
    for (i, byte) in bytes[..threads].iter_mut().enumerate() {
        *byte = byte.wrapping_add((i * step as usize) as u8);
    }
}

pub fn expect_same(what: &str, got: &[u8], wanted: &[u8]) {
    assert_eq!(got.len(), wanted.len(), "{what}: the sizes differ");
    if let Some(i) = got.iter().zip(wanted).position(|(a, b)| a != b) {
        panic!("{what}: byte {i} is {}, not {}", got[i], wanted[i]);
    }
    println!("  ok: {what}");
}
