//! Pure code: the run-time refusals, and the decisions about which driver calls to make. None of it calls the driver.

pub(crate) mod bounded_pool;
pub(crate) mod direction;
pub(crate) mod dyn_format;
pub(crate) mod extent;
pub(crate) mod foreign;
pub(crate) mod frame;
pub(crate) mod idle_list;
pub(crate) mod layout;
pub(crate) mod limits;
pub(crate) mod linear;
pub(crate) mod memory_request;
pub(crate) mod mip_passes;
pub(crate) mod name;
pub(crate) mod object_cache;
pub(crate) mod rebind;
pub(crate) mod region;
pub(crate) mod ring;
pub(crate) mod route;
pub(crate) mod sampler_state;
#[cfg(feature = "ndarray")]
pub(crate) mod scattered;
pub(crate) mod split;
pub(crate) mod uses;
pub(crate) mod zeroed;
