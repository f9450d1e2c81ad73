//! The engine and the clients, against the demo hosts.

mod debugging;
mod keeping;
mod steps;
