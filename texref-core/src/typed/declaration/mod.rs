//! What a name declared with `texture!` or `surface!` offers.

pub(crate) mod sampling;
pub(crate) mod seals;
pub(crate) mod surface;
pub(crate) mod texture;
