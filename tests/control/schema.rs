//! Validates JSON against the OpenAPI document.

use std::sync::LazyLock;

use serde_json::{Value, json};

pub static DOCUMENT: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("../../src/control/openapi.json")).unwrap());

pub fn assert_documented(method: &str, path: &str, status: u16, body: &Value) {
    let matches_path = |template: &str| {
        template.split('/').count() == path.split('/').count()
            && template.split('/').zip(path.split('/')).all(|(a, b)| a == b || a.starts_with('{'))
    };
    let mut paths = DOCUMENT["paths"].as_object().unwrap().iter();
    let (_, item) = paths.find(|(template, _)| matches_path(template)).unwrap();
    let response = resolve_reference(&item[method.to_lowercase()]["responses"][status.to_string()]);
    assert!(response.is_object(), "{method} {path}: {status} is not documented: {body}");
    assert_valid(body, &response["content"]["application/json"]["schema"]);
}

fn resolve_reference(value: &Value) -> &Value {
    value["$ref"].as_str().map_or(value, |reference| DOCUMENT.pointer(&reference[1..]).unwrap())
}

/// Checks the keywords that the document uses for structure.
pub fn assert_valid(value: &Value, schema: &Value) {
    let schema = resolve_reference(schema);
    let type_name = json!(match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    });
    let types = schema["type"].as_array().map_or(std::slice::from_ref(&schema["type"]), |it| it);
    assert!(types.contains(&type_name), "{value} does not match {schema}");
    assert!(schema["enum"].as_array().is_none_or(|it| it.contains(value)), "{value} in {schema}");
    for item in value.as_array().into_iter().flatten() {
        assert_valid(item, &schema["items"]);
    }
    for key in schema["required"].as_array().into_iter().flatten() {
        assert!(value.get(key.as_str().unwrap()).is_some(), "{value} lacks {key}");
    }
    for (key, property) in value.as_object().into_iter().flatten() {
        match schema["properties"].get(key) {
            Some(property_schema) => assert_valid(property, property_schema),
            None => assert_ne!(schema["additionalProperties"], false, "{key} is not documented"),
        }
    }
}
