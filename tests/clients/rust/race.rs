//! Two streams clear one buffer, for `pitchwise check` to name the lines.

use std::{ffi::c_void, ptr::null_mut};

type Handle = *mut c_void;

#[link(name = "cuda")]
extern "C" {
    fn cuInit(flags: u32) -> i32;
    fn cuDevicePrimaryCtxRetain(context: *mut Handle, device: i32) -> i32;
    fn cuCtxSetCurrent(context: Handle) -> i32;
    fn cuMemAlloc_v2(address: *mut u64, size: usize) -> i32;
    fn cuStreamCreate(stream: *mut Handle, flags: u32) -> i32;
    fn cuMemsetD8Async(to: u64, value: u8, size: usize, stream: Handle) -> i32;
}

fn main() {
    let (mut context, mut stream, mut memory) = (null_mut(), null_mut(), 0);
    unsafe {
        cuInit(0);
        cuDevicePrimaryCtxRetain(&mut context, 0);
        cuCtxSetCurrent(context);
        cuMemAlloc_v2(&mut memory, 8);
        for _ in 0..2 {
            cuStreamCreate(&mut stream, 1);
            cuMemsetD8Async(memory, 0, 8, stream);
        }
    }
}
