//! Holds the README and the guides to the code. `build.rs` says how a page's code blocks become tests.

mod blocks;
mod device;
mod links;
mod page;
mod rules;
