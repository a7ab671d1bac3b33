use super::*;

fn parse(text: &str) -> Result<Definition> {
    parse_file("app.toml", Path::new("/srv/payments/app.toml"), text)
}

fn get_error(text: &str) -> String {
    parse(text).err().expect("the file is refused").to_string()
}

#[test]
fn only_the_command_is_required() {
    let definition = parse("command = 'app'").unwrap();
    assert_eq!((&*definition.name, definition.instances), ("app", 1));
    assert_eq!(definition.directory, Path::new("/srv/payments"));
    assert_eq!(definition.require, [Guarantee::AtLeastOnce].into());
    assert!(definition.output.topic.is_some());

    let path = Path::new("/srv/payments/ackaudit.toml");
    assert_eq!(parse_file("", path, "command = 'app'").unwrap().name, "payments");
}

#[test]
fn an_output_command_replaces_the_default_topic() {
    assert!(parse("command = 'a'\n[output]\ncommand = 'b'").unwrap().output.topic.is_none());
    assert!(parse("command = 'a'\n[output]\nid = 'value'").unwrap().output.topic.is_some());
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let text = "\u{feff}command = '''\r\ncd app\r\n./run\r\n'''  \r\nrequire = 'Exactly-Once'\r\n";
    let definition = parse(text).unwrap();
    assert_eq!(definition.command, "cd app\n./run");
    assert_eq!(definition.require, [Guarantee::ExactlyOnce].into());
}

#[test]
fn errors_name_the_line_and_the_cause_and_quote_no_secret() {
    for (lines, expected) in [
        ("comand = 'hunter2'", "app.toml:2: unknown key \"comand\""),
        ("setup = 'hunter2 ${ACKAUDIT_TRAIL}'", "did you mean ${ACKAUDIT_TRIAL}?"),
        ("setup = 'hunter2", "app.toml:2: "),
        ("require = []", "app.toml:2: `require` must name at least one"),
        ("settle_timeout = '0s'", "must be longer than zero"),
        ("skip_nemeses = ['rebalnce']", "did you mean rebalance"),
        ("[input]\nhttp = 'http://example.com/'", "app.toml:3: `http` must be a path"),
        ("[input]\ntopic = 'a'\nhttp = '/a'", "app.toml:4: `http` cannot be combined"),
        ("[input]\nhttp = '/a'\npayload = 'x'", "must contain {id}"),
        ("[input]\ntopic = 'a b'", "must be a topic name"),
        ("[input]\ntopic = 'a'\n[output]\ntopic = 'a'", "app.toml:5: `topic` names a topic that"),
        ("[output]\nid = 'key'\ncount = 'value'", "cannot be combined with `id`"),
        (
            "[dependency.db]\naddress = 'pg://u:hunter2@h:1'",
            "app.toml:3: `address` must be HOST:PORT",
        ),
        ("[env]\nURL = '${ACKAUDIT_DEPENDENCY_DB}'", "app.toml:3: `URL` refers to"),
    ] {
        let error = get_error(&format!("command = 'app'\n{lines}"));
        assert!(error.contains(expected) && !error.contains("hunter2"), "{lines}: {error}");
    }
}

#[test]
fn the_template_is_valid_with_its_examples_uncommented() {
    assert!(parse(TEMPLATE).is_ok());
    let is_example = |line: &&str| line.starts_with('[') || line.split(' ').nth(1) == Some("=");
    let lines = TEMPLATE.lines().map(|line| line.trim_start_matches("# ")).filter(is_example);
    let lines: Vec<_> =
        lines.filter(|it| !it.starts_with("http") && !it.starts_with("count")).collect();
    assert_eq!(parse(&lines.join("\n")).unwrap().dependencies.len(), 1);
}

/// An unknown key's error lists the keys that the parser knows.
#[test]
fn the_schema_has_exactly_the_keys_of_the_parser() {
    let schema: serde_json::Value = serde_json::from_str(SCHEMA).unwrap();
    for (table, pointer) in [
        ("", "/properties"),
        ("[input]", "/properties/input/properties"),
        ("[output]", "/properties/output/properties"),
        (
            "[dependency.db]\naddress = 'h:1'",
            "/properties/dependency/additionalProperties/properties",
        ),
    ] {
        let error = get_error(&format!("command = 'app'\n{table}\nzzz = 1"));
        let parser_keys: BTreeSet<_> =
            error.split_once("expected one of ").unwrap().1.split(", ").collect();
        let properties = schema.pointer(pointer).unwrap().as_object().unwrap();
        assert_eq!(parser_keys, properties.keys().map(String::as_str).collect());
    }
}

#[test]
fn a_mutated_file_gives_a_definition_or_an_error_with_its_line() {
    let text = TEMPLATE.replace("\n# ", "\n");
    let lines: Vec<_> = text.lines().filter(|line| line.contains(['=', '['])).collect();
    let fragments = ["${", "${ACKAUDIT_", "}", "\"", "'", "é", "\0", ":", "[", "-1", "\n", "{id}"];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let chosen = lines.iter().filter(|_| random.u8(..4) == 0).copied();
        let mut text = format!("command = 'app'\n{}", chosen.collect::<Vec<_>>().join("\n"));
        let index = text.floor_char_boundary(random.usize(..=text.len()));
        text.insert_str(index, fragments[random.usize(..fragments.len())]);
        if let Err(error) = parse(&text) {
            let line = error.place.strip_prefix("app.toml:").and_then(|it| it.parse().ok());
            assert!(line.is_some_and(|line: usize| line <= text.lines().count() + 1), "{error}");
        }
    }
}
