//! Expansion, shuffling and scattered folds.
