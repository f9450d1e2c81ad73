//! Whatever goes wrong around a run, stepdeck gives no false pass, and says what happened.

mod every_request;
mod hosts;
mod machine;
