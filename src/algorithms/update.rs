//! Updates in place.
