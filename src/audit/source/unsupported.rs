//! Rejects, by name, formats that a parser here would otherwise misread.

use std::path::Path;

use super::{Origin, Syntax};
use crate::catalogue::Result;

const SOURCE_EXTENSIONS: [&str; 12] =
    ["java", "kt", "scala", "cs", "py", "go", "js", "ts", "rb", "rs", "php", "tf"];
const HELM_OBJECTS: [&str; 6] =
    [".Values", ".Release", ".Chart", ".Files", "{{ include ", "{{- include "];
const CONTROL_TAGS: [&str; 7] = ["{%", "<%", "{{-", "{{#", "{{ if", "{{if", "{{ range"];

const HELM: &str = "it is a Helm template; render it with `helm template`, and audit the output";
const TEMPLATE: &str = "it is a template with conditions or loops; audit the rendered file";
const HOCON: &str = "it is HOCON (Akka, Pekko, Play) or another format with nested blocks, which \
    the audit does not read; copy one client's settings into a .properties file and audit that, \
    or run the service with `ackaudit test`";
const JAAS: &str = "it is a JAAS login configuration, which has no delivery settings; audit the \
    client's own configuration file";
const XML: &str = "it is XML, which the audit does not read; copy one client's settings into a \
    .properties file and audit that, or run the service with `ackaudit test`";
const SOURCE_CODE: &str = "it is source code, not a configuration file; run the service with \
    `ackaudit test`";

type LinePredicate<'a> = &'a dyn Fn(&str) -> bool;

pub fn check_format(path: &Path, syntax: Syntax, file: Origin<'_>, text: &str) -> Result<()> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    if SOURCE_EXTENSIONS.iter().any(|known| extension == *known) {
        return Err(file.create_error(None, SOURCE_CODE));
    }
    if text.trim_start().starts_with('<') && !text.trim_start().starts_with("<%") {
        return Err(file.create_error(None, XML));
    }
    let is_helm =
        |line: &str| line.contains("{{") && HELM_OBJECTS.iter().any(|object| line.contains(object));
    let is_template = |line: &str| CONTROL_TAGS.iter().any(|tag| line.starts_with(tag));
    let may_be_hocon = matches!(syntax, Syntax::Conf | Syntax::Pairs);
    let is_jaas = |line: &str| {
        may_be_hocon && ["KafkaClient", "KafkaServer"].iter().any(|name| line.starts_with(name))
    };
    let is_hocon = |line: &str| {
        let has_block = line.split("${").any(|part| part.contains('{')) && !line.contains("{{");
        let name_end = line.find(['=', ':']).unwrap_or(line.len());
        let opens_block = line.ends_with('{') || line[..name_end].contains('{');
        let starts = ["akka.", "pekko.", "include \"", "include required(", "include classpath("];
        may_be_hocon
            && ((has_block && opens_block)
                || line.contains("${?")
                || starts.iter().any(|start| line.starts_with(start)))
    };
    let checks: [(LinePredicate<'_>, &str); 4] =
        [(&is_helm, HELM), (&is_template, TEMPLATE), (&is_jaas, JAAS), (&is_hocon, HOCON)];
    for (is_match, cause) in checks {
        let mut lines = text.lines().map(str::trim);
        if let Some(index) = lines.position(|line| !line.starts_with('#') && is_match(line)) {
            return Err(file.create_error(Some(index + 1), cause));
        }
    }
    let name = path.file_name().unwrap_or_default().to_ascii_lowercase();
    if extension == "hocon" || name == "application.conf" || name == "reference.conf" {
        return Err(file.create_error(None, HOCON));
    }
    Ok(())
}
