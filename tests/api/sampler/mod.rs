//! The sampler's options, through objects and references alike.

mod borders;
mod orders;
mod samples;
mod setters;
