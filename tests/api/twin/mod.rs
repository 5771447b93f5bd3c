//! The CPU twin.

mod borders;
mod cases;
mod hardware;
mod header;
mod methods;
mod replay;
mod samples;
