//! Handles and calls of the driver and of NVRTC, with no policy. A function that trusts a raw handle or size is `unsafe`.

pub(crate) mod affinity;
pub(crate) mod backing;
pub(crate) mod call;
pub(crate) mod capture;
pub(crate) mod context;
pub(crate) mod convert;
pub(crate) mod event;
pub(crate) mod exit;
pub(crate) mod graphics;
pub(crate) mod host_memory;
pub(crate) mod lock;
pub(crate) mod memcpy;
pub(crate) mod module;
pub(crate) mod nvrtc;
pub(crate) mod object;
pub(crate) mod patience;
pub(crate) mod pinned;
pub(crate) mod pointer;
pub(crate) mod reference;
mod sampler;
pub(crate) mod slice;
pub(crate) mod stream;
pub(crate) mod variable;
