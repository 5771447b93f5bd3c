//! Images that are shared with a graphics API.
