//! cudarc, which finds the driver with dlopen: its safe API, a kernel, and two descriptors.

use cudarc::driver::sys::{self, CUmemorytype::*, CUstreamBatchMemOpType::*};
use cudarc::driver::{CudaContext, CudaStream, DevicePtr, DevicePtrMut, DriverError};
use cudarc::driver::{LaunchConfig, PushKernelArg};
use cudarc::nvrtc::Ptx;
use model::{copy_box, expect_same, noise, number, Place, NUMBER_PTX};
use std::{sync::Arc, thread::sleep, time::Duration};

type Outcome = Result<(), DriverError>;

fn safe_api(first: &Arc<CudaStream>, second: &Arc<CudaStream>) -> Outcome {
    let bytes = noise(3 << 20, 1);
    let source = first.clone_htod(&bytes)?;
    let mut target = second.alloc_zeros::<u8>(bytes.len())?;
    second.memcpy_dtod(
        &source.slice(5..2_000_005),
        &mut target.slice_mut(77..2_000_077),
    )?;
    let got = first.clone_dtoh(&target)?;
    first.synchronize()?;

    let mut wanted = vec![0; bytes.len()];
    wanted[77..2_000_077].copy_from_slice(&bytes[5..2_000_005]);
    expect_same("slices across two streams", &got, &wanted);
    Ok(())
}

fn kernel(stream: &Arc<CudaStream>) -> Outcome {
    let module = stream.context().load_module(Ptx::from_src(NUMBER_PTX))?;
    let function = module.load_function("number")?;
    let mut wanted = noise(6000, 5);
    let mut bytes = stream.clone_htod(&wanted)?;
    let config = LaunchConfig {
        grid_dim: (2, 3, 4),
        block_dim: (5, 6, 7),
        shared_mem_bytes: 0,
    };
    let mut launch = stream.launch_builder(&function);
    unsafe { launch.arg(&3_u32).arg(&mut bytes).launch(config) }?;
    let got = stream.clone_dtoh(&bytes)?;
    stream.synchronize()?;
    number(&mut wanted, 24 * 210, 3);
    expect_same("a kernel", &got, &wanted);
    Ok(())
}

fn pitched_copy(stream: &Arc<CudaStream>) -> Outcome {
    let (from, to) = (
        Place::new(301, 0, [7, 3, 0]),
        Place::new(512, 0, [19, 5, 0]),
    );
    let extent = [283, 41, 1];
    let source = noise(from.pitch * 50, 2);
    let mut wanted = noise(to.pitch * 50, 3);
    let mut target = stream.clone_htod(&wanted)?;
    {
        let (address, _in_use) = target.device_ptr_mut(stream);
        let copy = sys::CUDA_MEMCPY2D {
            srcXInBytes: from.at[0],
            srcY: from.at[1],
            srcMemoryType: CU_MEMORYTYPE_HOST,
            srcHost: source.as_ptr().cast(),
            srcDevice: 0,
            srcArray: std::ptr::null_mut(),
            srcPitch: from.pitch,
            dstXInBytes: to.at[0],
            dstY: to.at[1],
            dstMemoryType: CU_MEMORYTYPE_DEVICE,
            dstHost: std::ptr::null_mut(),
            dstDevice: address,
            dstArray: std::ptr::null_mut(),
            dstPitch: to.pitch,
            WidthInBytes: extent[0],
            Height: extent[1],
        };
        unsafe { sys::cuMemcpy2DAsync_v2(&copy, stream.cu_stream()) }.result()?;
    }
    let got = stream.clone_dtoh(&target)?;
    stream.synchronize()?;
    copy_box(&mut wanted, to, &source, from, extent);
    expect_same("CUDA_MEMCPY2D", &got, &wanted);
    Ok(())
}

/// Waits and writes have one layout, and flags of 0 mean "at least" and a plain write.
fn word_op(
    kind: sys::CUstreamBatchMemOpType,
    address: u64,
    value: u64,
) -> sys::CUstreamBatchMemOpParams {
    let mut op = sys::CUstreamBatchMemOpParams { pad: [0; 6] };
    op.writeValue.operation = kind;
    op.writeValue.address = address;
    op.writeValue.__bindgen_anon_1.value64 = value;
    op
}

fn batched_words(waiter: &Arc<CudaStream>, releaser: &Arc<CudaStream>) -> Outcome {
    let (narrow, wide) = (0xA1B2_C3D4_u32, 0x0102_0304_0506_0708_u64);
    let mut wanted = noise(32, 4);
    wanted[..4].fill(0);
    let words = waiter.clone_htod(&wanted)?;
    waiter.synchronize()?;
    let base = words.device_ptr(waiter).0;

    let mut ops = [
        word_op(CU_STREAM_MEM_OP_WAIT_VALUE_32, base, 9),
        word_op(CU_STREAM_MEM_OP_WRITE_VALUE_32, base + 8, narrow.into()),
        word_op(CU_STREAM_MEM_OP_WRITE_VALUE_64, base + 16, wide),
    ];
    unsafe {
        sys::cuStreamBatchMemOp_v2(waiter.cu_stream(), 3, ops.as_mut_ptr(), 0).result()?;
        sleep(Duration::from_millis(20));
        let state = sys::cuStreamQuery(waiter.cu_stream());
        assert_eq!(
            state,
            sys::CUresult::CUDA_ERROR_NOT_READY,
            "the wait did not hold"
        );
        sys::cuStreamWriteValue32_v2(releaser.cu_stream(), base, 10, 0).result()?;
    }
    let got = waiter.clone_dtoh(&words)?;
    waiter.synchronize()?;

    wanted[..4].copy_from_slice(&10_u32.to_ne_bytes());
    wanted[8..12].copy_from_slice(&narrow.to_ne_bytes());
    wanted[16..24].copy_from_slice(&wide.to_ne_bytes());
    expect_same("CUstreamBatchMemOpParams", &got, &wanted);
    Ok(())
}

fn main() -> Outcome {
    let context = CudaContext::new(0)?;
    let (first, second) = (context.new_stream()?, context.new_stream()?);
    safe_api(&first, &second)?;
    kernel(&second)?;
    pitched_copy(&context.default_stream())?;
    batched_words(&first, &second)
}
