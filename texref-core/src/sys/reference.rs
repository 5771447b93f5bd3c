//! Texture references and surface references: finding and owning them, and their memory.

use std::collections::BTreeSet;
use std::ffi::CString;
use std::ptr;
use std::sync::{Arc, Mutex};

use cudarc::driver::sys::{
    self, CUDA_ARRAY_DESCRIPTOR, CUarray, CUarray_format, CUcontext, CUdeviceptr, CUmipmappedArray, CUmodule,
    CUresult, CUsurfref, CUtexref,
};
use cudarc::driver::{CudaContext, CudaFunction};
use texref_types::Format;

use super::call::{call, named, none_on};
use super::capture::LoadedCode;
use super::context::{context_of, enter, enter_raw};
use super::convert;
use super::lock::lock;
use crate::error::{Error, Result};
use crate::plan::name;
use crate::plan::rebind::BoundMemory;
use crate::plan::sampler_state::Resource;

/// The handles that have an owner.
static OWNED: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());

/// The one ownership of a reference's handle.
struct Ownership(usize);

impl Drop for Ownership {
    fn drop(&mut self) {
        lock(&OWNED).remove(&self.0);
    }
}

/// What keeps a reference and its context alive.
#[allow(dead_code, reason = "held only to be dropped")]
pub(crate) enum Keeper {
    Function(LoadedCode<CudaFunction>),
    Context(Arc<CudaContext>),
}

/// An owned `CUtexref` or `CUsurfref`.
pub(crate) struct Reference<H> {
    pub handle: *mut H,
    context: CUcontext,
    /// Set if the handle is ours to destroy.
    destroy: Option<unsafe fn(*mut H) -> CUresult>,
    /// Before the keeper: once the module is unloaded, another can get the same handle.
    _ownership: Option<Ownership>,
    _keeper: Keeper,
}

// SAFETY: driver handles may be used from any thread, and setting one needs `&mut`.
unsafe impl<H> Send for Reference<H> {}
// SAFETY: through `&self` the state is only read.
unsafe impl<H> Sync for Reference<H> {}

pub(crate) type TexRef = Reference<sys::CUtexref_st>;
pub(crate) type SurfRef = Reference<sys::CUsurfref_st>;

impl<H> Reference<H> {
    /// # Safety
    ///
    /// The handle is of that context, and the keeper keeps both alive.
    pub(crate) unsafe fn own(
        kind: &'static str,
        name: &str,
        handle: *mut H,
        context: CUcontext,
        keeper: Keeper,
    ) -> Result<Self> {
        if !lock(&OWNED).insert(handle.addr()) {
            return Err(Error::ReferenceOwned { kind, name: name.to_owned() });
        }
        Ok(Self {
            handle,
            context,
            destroy: None,
            _ownership: Some(Ownership(handle.addr())),
            _keeper: keeper,
        })
    }

    fn find(
        kind: &'static str,
        function: &CudaFunction,
        name: &str,
        look_up: impl FnOnce(&mut *mut H, CUmodule, CString) -> Result<()>,
    ) -> Result<Self> {
        name::symbol(name)?;
        let (context, mut module, mut handle) = (context_of(function)?, ptr::null_mut(), ptr::null_mut());
        // SAFETY: the function is alive, and the out-pointer is valid.
        unsafe { call!(cuFuncGetModule(&mut module, function.cu_function())) }?;
        let found = look_up(&mut handle, module, CString::new(name).expect("a symbol has no NUL"));
        none_on(CUresult::CUDA_ERROR_NOT_FOUND, found)?
            .ok_or_else(|| Error::MissingReference { kind, name: name.to_owned() })?;
        // SAFETY: the handle is of the function's module.
        unsafe { Self::own(kind, name, handle, context, Keeper::Function(LoadedCode::new(function.clone()))) }
    }

    pub fn is_in(&self, context: &CudaContext) -> bool {
        self.context == context.cu_ctx()
    }

    pub(super) fn enter(&self) -> Result<*mut H> {
        // SAFETY: the keeper keeps the context alive.
        unsafe { enter_raw(self.context) }.map(|()| self.handle)
    }

    /// Runs a getter that fills `value`.
    pub(super) fn get<T>(
        &self,
        mut value: T,
        getter: impl FnOnce(&mut T, *mut H) -> Result<()>,
    ) -> Result<T> {
        getter(&mut value, self.enter()?)?;
        Ok(value)
    }

    /// Runs a getter that fails where that kind of memory is not bound.
    fn get_memory<T>(
        &self,
        blank: T,
        getter: impl FnOnce(&mut T, *mut H) -> Result<()>,
    ) -> Result<Option<T>> {
        none_on(CUresult::CUDA_ERROR_INVALID_VALUE, self.get(blank, getter))
    }
}

impl<H> Drop for Reference<H> {
    fn drop(&mut self) {
        if let (Some(destroy), Ok(handle)) = (self.destroy, self.enter()) {
            // SAFETY: `cuTexRefCreate` made the handle, and no kernel can be using it.
            unsafe { destroy(handle) };
        }
    }
}

/// A closure over one of the driver's getters, for [`Reference::get`].
macro_rules! getter {
    ($function:ident($value:ident => $($pointer:expr),*)) => {
        // SAFETY: the reference is alive, and each pointer is to as many values as the function writes.
        |$value, handle| unsafe { call!($function($($pointer,)* handle)) }
    };
    ($function:ident) => { getter!($function(value => value)) };
}
pub(super) use getter;

/// Calls one of the driver's setters, in a method that borrows the reference exclusively.
macro_rules! set {
    ($function:ident($($argument:expr),*)) => {
        // SAFETY: the reference is alive and exclusively ours, and the method's caller vouches for any memory.
        unsafe { call!($function($($argument),*)) }
    };
}
pub(super) use set;

impl TexRef {
    pub fn in_module(function: &CudaFunction, name: &str) -> Result<Self> {
        Self::find("texture", function, name, |handle, module, name| {
            // SAFETY: the module is alive, and the name ends in a NUL.
            unsafe { call!(cuModuleGetTexRef(handle, module, name.as_ptr())) }
        })
    }

    pub fn create(context: &Arc<CudaContext>) -> Result<Self> {
        enter(context)?;
        let mut handle: CUtexref = ptr::null_mut();
        // SAFETY: the out-pointer is valid, and the context is current.
        unsafe { call!(cuTexRefCreate(&mut handle)) }?;
        let _keeper = Keeper::Context(context.clone());
        Ok(Self {
            handle,
            context: context.cu_ctx(),
            destroy: Some(sys::cuTexRefDestroy),
            _ownership: None,
            _keeper,
        })
    }

    pub fn destroy(mut self) -> Result<()> {
        let handle = self.enter()?;
        // SAFETY: only a created reference has `destroy` set, and taking it keeps `drop` from doing this again.
        self.destroy.take().map_or(Ok(()), |destroy| named("cuTexRefDestroy", unsafe { destroy(handle) }))
    }

    pub(super) fn set_format(&mut self, format: Format) -> Result<()> {
        let handle = self.enter()?;
        let scalar = convert::scalar_to_driver(format)?;
        set!(cuTexRefSetFormat(handle, scalar, format.channels() as i32))
    }

    /// # Safety
    ///
    /// The memory is alive, and of the reference's context.
    pub(super) unsafe fn set_memory(&mut self, resource: Resource) -> Result<()> {
        let handle = self.enter()?;
        match resource {
            Resource::Array(array) => {
                set!(cuTexRefSetArray(handle, array, sys::CU_TRSA_OVERRIDE_FORMAT))
            }
            Resource::MipmappedArray(chain) => {
                set!(cuTexRefSetMipmappedArray(handle, chain, sys::CU_TRSA_OVERRIDE_FORMAT))
            }
            // The address is already aligned down, so the offset that comes back is 0.
            Resource::Linear { address, bytes, .. } => {
                set!(cuTexRefSetAddress_v2(&mut 0, handle, address, bytes))
            }
            Resource::Pitched { address, format, extent: [width, height], pitch } => {
                let (scalar, channels) = (convert::scalar_to_driver(format)?, format.channels() as u32);
                let rows = CUDA_ARRAY_DESCRIPTOR {
                    Width: width,
                    Height: height,
                    Format: scalar,
                    NumChannels: channels,
                };
                set!(cuTexRefSetAddress2D_v3(handle, &rows, address, pitch))
            }
        }
    }

    pub fn address(&self) -> Result<Option<CUdeviceptr>> {
        self.get_memory(0, getter!(cuTexRefGetAddress_v2))
    }

    pub fn array(&self) -> Result<Option<CUarray>> {
        self.get_memory(ptr::null_mut(), getter!(cuTexRefGetArray))
    }

    pub fn mipmapped_array(&self) -> Result<Option<CUmipmappedArray>> {
        self.get_memory(ptr::null_mut(), getter!(cuTexRefGetMipmappedArray))
    }

    pub fn format(&self) -> Result<Format> {
        let blank = (CUarray_format::CU_AD_FORMAT_FLOAT as u32, 0);
        let (scalar, channels) =
            self.get(blank, getter!(cuTexRefGetFormat(pair => (&raw mut pair.0).cast(), &mut pair.1)))?;
        convert::DriverFormat(scalar).texels(channels.cast_unsigned())
    }
}

impl SurfRef {
    pub fn in_module(function: &CudaFunction, name: &str) -> Result<Self> {
        Self::find("surface", function, name, |handle: &mut CUsurfref, module, name| {
            // SAFETY: the module is alive, and the name ends in a NUL.
            unsafe { call!(cuModuleGetSurfRef(handle, module, name.as_ptr())) }
        })
    }

    /// # Safety
    ///
    /// The array is alive, and of the reference's context.
    pub unsafe fn set_array(&mut self, array: CUarray) -> Result<()> {
        let handle = self.enter()?;
        // SAFETY: the reference is exclusively ours, the caller vouches for the array, and the flags must be 0.
        unsafe { call!(cuSurfRefSetArray(handle, array, 0)) }
    }

    pub fn array(&self) -> Result<Option<CUarray>> {
        self.get_memory(ptr::null_mut(), getter!(cuSurfRefGetArray))
    }
}

// SAFETY: its handles are only compared, and passed to the driver while their storage is borrowed.
unsafe impl Send for BoundMemory {}
// SAFETY: as for `Send`.
unsafe impl Sync for BoundMemory {}
