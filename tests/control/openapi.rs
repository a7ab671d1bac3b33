//! Checks the OpenAPI document against the server. Every test's responses are checked against it.

use std::collections::BTreeSet;

use ackaudit::catalogue::{Api, name_of};
use clap::ValueEnum;
use serde_json::json;

use crate::schema::{DOCUMENT, assert_documented, assert_valid};
use crate::server::Server;

#[test]
fn the_document_has_exactly_the_servers_paths_and_methods() {
    let server = Server::start(&[]);
    assert_eq!(server.get("/openapi.json"), *DOCUMENT);
    assert_eq!(DOCUMENT["info"]["version"], env!("CARGO_PKG_VERSION"));

    // A router cannot list its paths.
    let routes = include_str!("../../src/control/http/routes.rs").split(".route(\"").skip(1);
    let served: BTreeSet<_> = routes.map(|rest| rest.split('"').next().unwrap()).collect();
    let paths = DOCUMENT["paths"].as_object().unwrap();
    assert_eq!(served, paths.keys().map(String::as_str).collect());
    for (template, item) in paths {
        let path = template.replace(['{', '}'], "");
        for method in ["GET", "POST", "PUT", "PATCH", "DELETE"] {
            let (status, body) = server.send_raw(method, &path, "Host: localhost\r\n", "");
            match item.get(method.to_lowercase()) {
                Some(_) => assert_documented(method, &path, status, &body),
                None => assert_eq!(status, 405, "{method} {path}"),
            }
        }
    }
}

#[test]
fn the_server_takes_the_documented_examples_and_apis() {
    let server = Server::start_with_topic(json!({}));
    let schema = &DOCUMENT["components"]["schemas"]["Step"];
    let mut used_keys = BTreeSet::new();
    for example in schema["examples"].as_array().unwrap() {
        assert_valid(example, schema);
        server.inject(example.clone());
        used_keys.extend(example.as_object().unwrap().keys());
    }
    assert_eq!(used_keys, schema["properties"].as_object().unwrap().keys().collect());
    let apis: Vec<_> = Api::value_variants().iter().map(name_of).collect();
    assert_eq!(schema["properties"]["api"]["enum"], json!(apis));
}
