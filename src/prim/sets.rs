//! Two-call forms.
