//! cubecl-hip-sys with ROCm 7's layouts: the 64-bit HIP_MEMCPY3D, the 3D batch and dim3.

use cubecl_hip_sys::*;
use model::{copy_box, expect_same, noise, number, Place, NUMBER_PTX};
use std::ffi::{c_void, CString};
use std::{mem::zeroed, ptr::null_mut};

const FROM: Place = Place::new(131, 23, [5, 2, 1]);
const TO: Place = Place::new(256, 19, [11, 3, 2]);
const EXTENT: [usize; 3] = [117, 13, 4];
const SIZE: usize = 256 * 19 * 12;

#[track_caller]
fn ok(status: hipError_t) {
    assert_eq!(status, hipError_t_hipSuccess);
}

unsafe fn upload(bytes: &[u8]) -> *mut c_void {
    let mut device = null_mut();
    ok(hipMalloc(&mut device, bytes.len()));
    ok(hipMemcpy(
        device,
        bytes.as_ptr().cast(),
        bytes.len(),
        hipMemcpyKind_hipMemcpyHostToDevice,
    ));
    device
}

unsafe fn download_and_free(device: *mut c_void) -> Vec<u8> {
    let mut bytes = vec![0_u8; SIZE];
    ok(hipMemcpy(
        bytes.as_mut_ptr().cast(),
        device,
        SIZE,
        hipMemcpyKind_hipMemcpyDeviceToHost,
    ));
    ok(hipFree(device));
    bytes
}

unsafe fn box_copy() {
    let (source, mut wanted) = (noise(SIZE, 1), noise(SIZE, 2));
    let target = upload(&wanted);
    let mut copy: HIP_MEMCPY3D = zeroed();
    [copy.srcXInBytes, copy.srcY, copy.srcZ] = FROM.at;
    [copy.srcPitch, copy.srcHeight] = [FROM.pitch, FROM.height];
    copy.srcMemoryType = hipMemoryType_hipMemoryTypeHost;
    copy.srcHost = source.as_ptr().cast();
    [copy.dstXInBytes, copy.dstY, copy.dstZ] = TO.at;
    [copy.dstPitch, copy.dstHeight] = [TO.pitch, TO.height];
    copy.dstMemoryType = hipMemoryType_hipMemoryTypeDevice;
    copy.dstDevice = target;
    [copy.WidthInBytes, copy.Height, copy.Depth] = EXTENT;
    ok(hipDrvMemcpy3D(&copy));
    copy_box(&mut wanted, TO, &source, FROM, EXTENT);
    expect_same("64-bit HIP_MEMCPY3D", &download_and_free(target), &wanted);
}

unsafe fn operand(base: *const c_void, place: Place) -> hipMemcpy3DOperand {
    let mut operand: hipMemcpy3DOperand = zeroed();
    operand.type_ = hipMemcpy3DOperandType_hipMemcpyOperandTypePointer;
    operand.op.ptr.ptr = base.byte_add(place.offset(0, 0, 0)).cast_mut();
    operand.op.ptr.rowLength = place.pitch;
    operand.op.ptr.layerHeight = place.height;
    operand
}

unsafe fn batch() {
    let (source, mut wanted) = (noise(SIZE, 3), noise(SIZE, 4));
    let (on_device, target) = (upload(&source), upload(&wanted));
    let on_host = source.as_ptr().cast();
    let sources = [
        (
            on_device.cast_const(),
            hipMemcpySrcAccessOrder_hipMemcpySrcAccessOrderStream,
        ),
        (
            on_host,
            hipMemcpySrcAccessOrder_hipMemcpySrcAccessOrderDuringApiCall,
        ),
        (on_host, hipMemcpySrcAccessOrder_hipMemcpySrcAccessOrderAny),
    ];
    let mut ops = Vec::new();
    for (i, (base, order)) in sources.into_iter().enumerate() {
        let from = Place {
            at: [i, 2 * i, 3 * i],
            ..FROM
        };
        let to = Place {
            at: [9 + i, i, 4 * i],
            ..TO
        };
        let [width, height, depth] = EXTENT;
        ops.push(hipMemcpy3DBatchOp {
            src: operand(base, from),
            dst: operand(target, to),
            extent: hipExtent {
                width,
                height,
                depth,
            },
            srcAccessOrder: order,
            flags: 0,
        });
        copy_box(&mut wanted, to, &source, from, EXTENT);
    }
    let (mut stream, mut failed) = (null_mut(), 0);
    ok(hipStreamCreate(&mut stream));
    ok(hipMemcpy3DBatchAsync(
        ops.len(),
        ops.as_mut_ptr(),
        &mut failed,
        0,
        stream,
    ));
    assert_eq!(failed, usize::MAX, "a batch that succeeds names no entry");
    ok(hipStreamSynchronize(stream));
    ok(hipStreamDestroy(stream));
    ok(hipFree(on_device));
    expect_same("hipMemcpy3DBatchOp", &download_and_free(target), &wanted);
}

unsafe fn kernel() {
    let (mut module, mut function) = (null_mut(), null_mut());
    let text = CString::new(NUMBER_PTX).unwrap();
    ok(hipModuleLoadData(&mut module, text.as_ptr().cast()));
    let name = c"number".as_ptr();
    ok(hipModuleGetFunction(&mut function, module, name));
    let mut wanted = noise(SIZE, 5);
    let (mut step, mut bytes) = (3_u32, upload(&wanted));
    let mut arguments = [(&raw mut step).cast(), (&raw mut bytes).cast()];
    ok(hipLaunchKernel(
        function.cast(),
        dim3 { x: 2, y: 3, z: 4 },
        dim3 { x: 5, y: 6, z: 7 },
        arguments.as_mut_ptr(),
        0,
        null_mut(),
    ));
    ok(hipModuleUnload(module));
    number(&mut wanted, 24 * 210, step);
    expect_same("dim3 by value", &download_and_free(bytes), &wanted);
}

fn main() {
    unsafe {
        box_copy();
        batch();
        kernel();
    }
}
