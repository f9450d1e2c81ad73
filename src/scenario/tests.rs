//! Tests of both dialects.
