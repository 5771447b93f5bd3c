//! The compile-time rules. Each message is worded once, on the trait whose absence it explains.
//!
//! You do not need to name these traits, except as bounds in generic code.
//!
//! No other crate can add a case to a rule. Its impl would have to name a type of its own: that cannot be `Self`,
//! which is sealed, and as a parameter it is never asked for, because shapes, texels and options are sealed too.

mod block;
mod host;
mod identity;
mod kernel;
mod order;
mod owned;
mod reference;
mod sampler;
mod storage;

pub use block::*;
pub use host::*;
pub use identity::Same;
pub use kernel::*;
pub use order::*;
pub use owned::*;
pub use reference::*;
pub use sampler::*;
pub use storage::*;

use crate::vocabulary::{Shape, ShapeClass};

/// `IfBuffer` where `S` is `Buffer`, and `IfArray` for any other shape.
type Pick<S, IfArray, IfBuffer> = <<S as Shape>::Class as ShapeClass>::Pick<IfArray, IfBuffer>;

/// Lists the cases in which a rule holds, and keeps that list out of the rule's error.
macro_rules! holds {
    ($($(<$($parameter:ident),*>)? $subject:ident $(<$($argument:ty),*>)?: $rule:path;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl $(<$($parameter),*>)? $rule for $subject $(<$($argument),*>)? {}
    )*};
}
use holds;
