//! A model that owns its memory.

use std::borrow::Cow;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use self_cell::{MutBorrow, self_cell};
use tagtone_core::blob::Layout;
use tagtone_core::{Analyzer, Blob, Event, Input, Kernel, Network, Options};

use crate::Error;
use crate::inspection::{Inspection, Inspector};

/// The arithmetic of the matrix products.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    /// Weights and activations rounded to eight bits: several times as fast.
    #[default]
    Int8,
    /// The model's fp16 weights as they are, with `f32` activations.
    F16,
}

impl Precision {
    /// `int8` or `f16`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Int8 => "int8",
            Self::F16 => "f16",
        }
    }
}

/// How to run a model. The default is the fastest way on this CPU, and so [asks for
/// AMX](Kernel::request_amx).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// The instruction set.
    pub kernel: Kernel,
    /// The arithmetic.
    pub precision: Precision,
}

impl Default for Settings {
    fn default() -> Self {
        Kernel::request_amx();
        Self {
            kernel: Kernel::best(),
            precision: Precision::default(),
        }
    }
}

impl Settings {
    /// From the names of a precision and of a kernel, as a user gives them.
    pub fn named(precision: &str, kernel: Option<&str>) -> Result<Self, Error> {
        let precision = [Precision::Int8, Precision::F16]
            .into_iter()
            .find(|known| known.as_str() == precision)
            .ok_or_else(|| Error::Precision(precision.into()))?;
        let fastest = Self::default().kernel;
        let named = |name: &str| Kernel::named(name).ok_or_else(|| Error::Kernel(name.into()));
        let kernel = kernel.map_or(Ok(fastest), named)?;
        Ok(Self { kernel, precision })
    }
}

struct Memory {
    blob: Cow<'static, [u8]>,
    tables: MutBorrow<Tables>,
}

/// What is worked out from the blob at load.
#[derive(Default)]
struct Tables {
    index: Vec<u16>,
    packed: Vec<u8>,
}

self_cell! {
    struct OwnedNetwork {
        owner: Memory,
        #[covariant]
        dependent: Network,
    }
}

/// A model that is ready to run. Any number of threads can use one at once, and share its weights.
pub struct Model {
    network: OwnedNetwork,
    settings: Settings,
    /// Scratch buffers between calls. Fresh pages would cost more than a short review does.
    idle_scratch: Mutex<Vec<Vec<u8>>>,
}

impl Model {
    /// Loads a `.tagtone` file.
    pub fn open(path: impl AsRef<Path>, settings: Settings) -> Result<Self, Error> {
        let mut file = File::open(path)?;
        // A file of another kind is refused by its first bytes, however large it is.
        let mut bytes = Vec::new();
        file.by_ref().take(64).read_to_end(&mut bytes)?;
        if Blob::parse(&bytes).err() != Some(tagtone_core::Error::NotABlob) {
            file.read_to_end(&mut bytes)?;
        }
        Self::from_bytes(bytes, settings)
    }

    /// Loads a model from a `Vec<u8>`, or from static bytes without copying them.
    pub fn from_bytes(
        bytes: impl Into<Cow<'static, [u8]>>,
        settings: Settings,
    ) -> Result<Self, Error> {
        let memory = Memory {
            blob: bytes.into(),
            tables: MutBorrow::new(Tables::default()),
        };
        let network = OwnedNetwork::try_new(memory, |memory| {
            let Tables { index, packed } = memory.tables.borrow_mut();
            let blob = Blob::parse(&memory.blob)?;
            *index = vec![0; blob.vocabulary().index_len()];
            let blob = blob.indexed(index);
            if settings.precision == Precision::F16 && blob.layout() == Layout::F16 {
                return Ok(Network::in_place(blob, settings.kernel));
            }
            *packed = vec![0; Network::int8_size(&blob)];
            Network::int8(blob, settings.kernel, packed)
        })?;
        let mut settings = settings;
        if network.borrow_dependent().blob().layout() == Layout::Int8 {
            settings.precision = Precision::Int8;
        }
        Ok(Self {
            network,
            settings,
            idle_scratch: Mutex::default(),
        })
    }

    /// The model's name, shape, provenance and tensors.
    pub fn blob(&self) -> &Blob<'_> {
        self.network.borrow_dependent().blob()
    }

    /// The bytes of the model's file, unless they are static, as a built-in model's are.
    pub fn own_bytes(&self) -> Option<&[u8]> {
        match &self.network.borrow_owner().blob {
            Cow::Owned(bytes) => Some(bytes),
            Cow::Borrowed(_) => None,
        }
    }

    /// How it runs. An int8 blob runs in int8, whatever was asked for.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// For each input, every word's label and supertag, and every aspect with the reasons for it.
    pub fn inspect<'t>(&self, inputs: impl IntoIterator<Item = Input<'t>>) -> Vec<Inspection<'_>> {
        let inputs: Vec<_> = inputs.into_iter().collect();
        let mut inspector = Inspector::new(self.blob().supertags(), inputs.len());
        self.read(inputs, Options::default().explain(true), |index, event| {
            inspector.note(index, event)
        });
        inspector.finish()
    }

    pub(crate) fn read(
        &self,
        inputs: Vec<Input<'_>>,
        options: Options,
        listener: impl FnMut(usize, Event<'_>),
    ) {
        self.with_analyzer(options, |analyzer| analyzer.read(inputs, listener));
    }

    pub(crate) fn with_analyzer(&self, options: Options, work: impl FnOnce(&mut Analyzer<'_>)) {
        let idle = || {
            self.idle_scratch
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let network = self.network.borrow_dependent();
        let size = Analyzer::scratch_size(network, options);
        let reused = idle().pop().filter(|scratch| scratch.len() >= size);
        let mut scratch = reused.unwrap_or_else(|| vec![0; size]);
        let analyzer = Analyzer::new(network, options, &mut scratch);
        work(&mut analyzer.expect("the scratch has the size that was asked for"));
        idle().push(scratch);
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Model")
            .field(self.network.borrow_dependent())
            .finish()
    }
}
