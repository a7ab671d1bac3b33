//! YAML, flattened as Spring Boot flattens it.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{Options, Spanned};

use super::{Entry, Origin, join_key};
use crate::catalogue::Result;

/// YAML reserves a leading `@`, which Maven's `@name@` placeholders have until they are filtered.
/// This private-use character precedes each `@` while the text is parsed.
const AT_SIGN_ESCAPE: char = '\u{e000}';

pub fn parse(file: Origin<'_>, text: &str) -> Result<Vec<Vec<Entry>>> {
    let mut options = Options::default();
    options.with_snippet = false;
    let text = text.replace('@', &format!("{AT_SIGN_ESCAPE}@"));
    let roots: Vec<Spanned<Node>> = serde_saphyr::from_multiple_with_options(&text, options)
        .map_err(|error| {
            let line = error.location().map(|location| location.line() as usize);
            file.create_error(
                line,
                format!("this is not YAML: {}", without_quotations(&error.to_string())),
            )
        })?;
    let document = |root| {
        let mut entries = Vec::new();
        flatten(file, "", root, &mut entries);
        entries
    };
    Ok(roots.iter().map(document).collect())
}

/// The parser's message up to the first thing that it takes from the file. A password that starts
/// with `*` or `!`, for one, comes back as the name of an alias or a tag.
fn without_quotations(message: &str) -> &str {
    let words = message.split(['`', '\'', '"', ':', '*', '!']).next().unwrap_or_default();
    words.split(" at line ").next().unwrap_or_default().trim_end()
}

enum Node {
    Scalar(String),
    List(Vec<Spanned<Node>>),
    Map(Vec<(String, Spanned<Node>)>),
}

fn flatten(file: Origin<'_>, key: &str, node: &Spanned<Node>, entries: &mut Vec<Entry>) {
    let line = node.defined.line() as usize;
    match &node.value {
        Node::Scalar(value) => entries.push(file.create_entry(key, value, line)),
        // Every list that matters here, such as one of profiles, may also be written with commas.
        Node::List(items) => {
            let scalars = items.iter().filter_map(|item| match &item.value {
                Node::Scalar(value) => Some(value.as_str()),
                Node::List(_) | Node::Map(_) => None,
            });
            entries.push(file.create_entry(key, &scalars.collect::<Vec<_>>().join(","), line));
            for (index, item) in items.iter().enumerate() {
                if !matches!(item.value, Node::Scalar(_)) {
                    flatten(file, &format!("{key}[{index}]"), item, entries);
                }
            }
        }
        Node::Map(fields) => {
            for (name, value) in fields {
                flatten(
                    file,
                    &join_key(key, '.', &name.replace(AT_SIGN_ESCAPE, "")),
                    value,
                    entries,
                );
            }
        }
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Node, D::Error> {
        deserializer.deserialize_any(AnyNode)
    }
}

struct AnyNode;

macro_rules! scalars {
    ($($visit:ident: $kind:ty),*) => {$(
        fn $visit<E: de::Error>(self, value: $kind) -> std::result::Result<Node, E> {
            Ok(Node::Scalar(value.to_string().replace(AT_SIGN_ESCAPE, "")))
        }
    )*};
}

impl<'de> Visitor<'de> for AnyNode {
    type Value = Node;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a value, a list or a mapping")
    }

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128);
    scalars!(visit_u128: u128, visit_f64: f64, visit_str: &str);

    fn visit_unit<E: de::Error>(self) -> std::result::Result<Node, E> {
        Ok(Node::Scalar(String::new()))
    }

    fn visit_none<E: de::Error>(self) -> std::result::Result<Node, E> {
        self.visit_unit()
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> std::result::Result<Node, A::Error> {
        let all = std::iter::from_fn(|| items.next_element().transpose());
        all.collect::<std::result::Result<_, _>>().map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> std::result::Result<Node, A::Error> {
        let all = std::iter::from_fn(|| fields.next_entry().transpose());
        all.collect::<std::result::Result<_, _>>().map(Node::Map)
    }
}
