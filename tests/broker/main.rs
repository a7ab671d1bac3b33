//! The reference broker, seen through its sockets.

mod agreement;
mod command;
mod example;
mod java;
mod librdkafka;
mod streams;
