//! A blob made ready to run.

use core::ffi::{c_char, c_void};

use tagtone_core::blob::Layout;
use tagtone_core::{Blob, Kernel, Network};

use crate::pointers::{input, output};
use crate::seal::{self, Handle};
use crate::status::*;

/// A model flag: run the blob's weights where they lie, in almost no memory. Without it they are
/// packed into the model's memory as int8, which runs several times as fast on a host. An int8 blob
/// from `tagtone model pack` also runs where it lies on a microcontroller, or if it gets less memory
/// than `tagtone_model_size` asks for.
pub const TAGTONE_IN_PLACE: u32 = 1;

/// On any target, a model that runs in place takes at most this many times sizeof(void *).
pub const TAGTONE_MODEL_WORDS: usize = 192;

const _: () = assert!(Model::SIZE <= TAGTONE_MODEL_WORDS * size_of::<usize>());

const MODEL_FLAGS: u32 = TAGTONE_IN_PLACE;

/// A model that is ready to run. It borrows its blob.
pub struct Model(());

// SAFETY: the analyzer's kind is another.
unsafe impl Handle for Model {
    type Value = Network<'static>;
    const KIND: usize = 0x4D4F_4445;
}

/// What a model is. The strings have no terminator, and live as long as the blob.
#[repr(C)]
pub struct ModelInfo {
    /// The model's name, such as "nano".
    pub name: *const c_char,
    /// The bytes of `name`.
    pub name_size: usize,
    /// The instruction set that runs it, such as "avx2".
    pub kernel: *const c_char,
    /// The bytes of `kernel`.
    pub kernel_size: usize,
    /// The blob's checksum, which tells one model from another.
    pub checksum: u32,
}

/// The checked blob, and the bytes that its index of words and its packed weights need.
unsafe fn plan(
    blob: *const c_void,
    size: usize,
    flags: u32,
) -> Result<(Blob<'static>, [usize; 2]), Status> {
    require(flags & !MODEL_FLAGS == 0, TAGTONE_ERROR_ARGUMENT)?;
    // SAFETY: the caller keeps the blob for as long as the model is used.
    let blob = Blob::parse_prefix(unsafe { input(blob.cast(), size) }?).map_err(status_of)?;
    let packed = if flags & TAGTONE_IN_PLACE != 0 {
        0
    } else {
        Network::int8_size(&blob)
    };
    let index = if packed == 0 {
        0
    } else {
        blob.vocabulary().index_len() * size_of::<u16>()
    };
    Ok((blob, [index, packed]))
}

/// Asks Linux to let this process use AMX, the matrix unit of Intel's Xeons since 2023, and says
/// whether it now can. Models that are made afterwards run on it. It makes the process's signal
/// frames 8 kB larger for good, so the library never asks by itself.
#[unsafe(no_mangle)]
pub extern "C" fn tagtone_request_amx() -> bool {
    Kernel::request_amx()
}

/// Checks a blob, the contents of a .tagtone file, and sets `*size` to the bytes that its model
/// needs. `flags` is 0 or the bit TAGTONE_IN_PLACE. Padding may follow the blob within `blob_size`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tagtone_model_size(
    blob: *const c_void,
    blob_size: usize,
    flags: u32,
    size: *mut usize,
) -> Status {
    guarded(|| {
        // SAFETY: the header's contract.
        let (size, (_, [index, packed])) =
            unsafe { (output(size)?, plan(blob, blob_size, flags)?) };
        size.write(Model::SIZE + index + packed);
        Ok(())
    })
}

/// Makes a model in `memory`, and sets `*model` to it, or to null on an error. The blob must stay
/// where it is, unchanged, for as long as the model is used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tagtone_model_init(
    blob: *const c_void,
    blob_size: usize,
    flags: u32,
    memory: *mut c_void,
    memory_size: usize,
    model: *mut *const Model,
) -> Status {
    guarded(|| {
        // SAFETY: the header's contract.
        let model = unsafe { output(model) }?.write(core::ptr::null());
        // SAFETY: the header's contract.
        let (blob, [index, packed]) = unsafe { plan(blob, blob_size, flags) }?;
        let is_cramped =
            blob.layout() == Layout::Int8 && memory_size < Model::SIZE + index + packed;
        let [index, packed] = if is_cramped { [0, 0] } else { [index, packed] };
        let make = |rest: &'static mut [u8]| {
            if packed == 0 {
                return Ok(Network::in_place(blob, Kernel::best()));
            }
            let (index, weights) = rest.split_at_mut(index);
            let blob = blob.indexed(bytemuck::cast_slice_mut(index));
            Network::int8(blob, Kernel::best(), weights).map_err(status_of)
        };
        // SAFETY: the caller leaves the memory alone for as long as the model is used.
        *model = unsafe { seal::create::<Model>(memory, memory_size, index + packed, make) }?;
        Ok(())
    })
}

/// Describes a model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tagtone_model_describe(
    model: *const Model,
    info: *mut ModelInfo,
) -> Status {
    guarded(|| {
        // SAFETY: the header's contract.
        let (network, info) = unsafe { (seal::open(model)?, output(info)?) };
        let (name, kernel) = (network.blob().metadata().name, network.kernel().name());
        info.write(ModelInfo {
            name: name.as_ptr().cast(),
            name_size: name.len(),
            kernel: kernel.as_ptr().cast(),
            kernel_size: kernel.len(),
            checksum: network.blob().checksum(),
        });
        Ok(())
    })
}

/// Sets `*count` to the number of the model's topics, which is 0 if it finds only aspects.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tagtone_model_topic_count(
    model: *const Model,
    count: *mut usize,
) -> Status {
    guarded(|| {
        // SAFETY: the header's contract.
        let (count, network) = unsafe { (output(count)?.write(0), seal::open(model)?) };
        *count = network.blob().topics().len();
        Ok(())
    })
}

/// Gives the name of the topic with this number, from 0, such as "delivery". It has no terminator,
/// and lives as long as the blob. Another model may number its topics otherwise.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tagtone_model_topic_name(
    model: *const Model,
    topic: usize,
    name: *mut *const c_char,
    name_size: *mut usize,
) -> Status {
    guarded(|| {
        // SAFETY: the header's contract.
        let (network, name, name_size) =
            unsafe { (seal::open(model)?, output(name)?, output(name_size)?) };
        let topics = network.blob().topics();
        let found = topics.get(topic).ok_or(TAGTONE_ERROR_ARGUMENT)?;
        name.write(found.as_ptr().cast());
        name_size.write(found.len());
        Ok(())
    })
}
