//! hip-runtime-sys, whose bindings are ROCm 5's: a 32-bit HIP_MEMCPY3D and other memory types.

use hip_runtime_sys::{hipMemcpyKind::*, hipMemoryType::*, *};
use model::{copy_box, expect_same, noise, Place};
use std::{mem::zeroed, ptr::null_mut};

const SIZE: usize = 256 * 19 * 8;

#[track_caller]
fn ok(status: hipError_t) {
    assert_eq!(status, hipError_t::hipSuccess);
}

/// All but the two ends of the copy.
unsafe fn geometry(to: Place, from: Place, extent: [usize; 3]) -> HIP_MEMCPY3D {
    let narrow = |value: usize| u32::try_from(value).unwrap();
    let mut copy: HIP_MEMCPY3D = zeroed();
    [copy.srcXInBytes, copy.srcY, copy.srcZ] = from.at.map(narrow);
    [copy.srcPitch, copy.srcHeight] = [from.pitch, from.height].map(narrow);
    [copy.dstXInBytes, copy.dstY, copy.dstZ] = to.at.map(narrow);
    [copy.dstPitch, copy.dstHeight] = [to.pitch, to.height].map(narrow);
    [copy.WidthInBytes, copy.Height, copy.Depth] = extent.map(narrow);
    copy
}

fn main() {
    let (host, device) = (
        Place::new(131, 23, [5, 2, 1]),
        Place::new(256, 19, [11, 3, 2]),
    );
    let extent = [117, 13, 4];
    let (source, mut wanted) = (noise(SIZE, 1), noise(SIZE, 2));
    let mut got = vec![0_u8; SIZE];
    let mut memory = null_mut();
    unsafe {
        ok(hipMalloc(&mut memory, SIZE));
        ok(hipMemcpy(
            memory,
            wanted.as_ptr().cast(),
            SIZE,
            hipMemcpyHostToDevice,
        ));
        let mut copy = geometry(device, host, extent);
        (copy.srcMemoryType, copy.srcHost) = (hipMemoryTypeHost, source.as_ptr().cast());
        (copy.dstMemoryType, copy.dstDevice) = (hipMemoryTypeDevice, memory);
        ok(hipDrvMemcpy3D(&copy));
        ok(hipMemcpy(
            got.as_mut_ptr().cast(),
            memory,
            SIZE,
            hipMemcpyDeviceToHost,
        ));
    }
    copy_box(&mut wanted, device, &source, host, extent);
    expect_same("32-bit HIP_MEMCPY3D to the device", &got, &wanted);

    let back = Place::new(149, 17, [1, 4, 3]);
    let mut got = noise(SIZE, 3);
    let mut wanted_back = got.clone();
    unsafe {
        let mut copy = geometry(back, device, extent);
        (copy.srcMemoryType, copy.srcDevice) = (hipMemoryTypeDevice, memory);
        (copy.dstMemoryType, copy.dstHost) = (hipMemoryTypeHost, got.as_mut_ptr().cast());
        ok(hipDrvMemcpy3DAsync(&copy, null_mut()));
        ok(hipDeviceSynchronize());
        ok(hipFree(memory));
    }
    copy_box(&mut wanted_back, back, &wanted, device, extent);
    expect_same("32-bit HIP_MEMCPY3D to the host", &got, &wanted_back);
}
