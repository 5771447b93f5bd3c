//! A graphics API, and the driver's functions that share its images.
