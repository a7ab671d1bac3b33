//! Reads the connection settings of a Java or librdkafka client. Other settings are ignored.

use std::fmt;

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::sasl::Mechanism;
use crate::tls::TlsClient;

const DEFAULT_PORT: u16 = 9092;

/// One entry of a properties file.
#[derive(Clone)]
pub struct Property {
    pub key: String,
    pub value: String,
    /// `file:line`.
    pub location: String,
}

impl Property {
    /// `cause` must not quote a value that can be secret.
    pub(crate) fn create_error(&self, cause: impl fmt::Display) -> anyhow::Error {
        anyhow!("{}: {}: {cause}", self.location, self.key)
    }

    /// Reads the file that the value names.
    pub(crate) fn read_file(&self) -> Result<Vec<u8>> {
        std::fs::read(&self.value)
            .map_err(|error| self.create_error(format!("cannot read the file: {error}")))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Properties<'a>(pub &'a [Property]);

impl<'a> Properties<'a> {
    /// The last entry that has any of `keys`, even if its value is empty.
    pub fn find(self, keys: &[&str]) -> Option<&'a Property> {
        self.0.iter().rfind(|property| keys.contains(&property.key.as_str()))
    }

    /// As [`Self::find`], but an empty value counts as absent.
    pub fn get(self, keys: &[&str]) -> Option<&'a Property> {
        self.find(keys).filter(|property| !property.value.is_empty())
    }

    pub fn get_value(self, keys: &[&str]) -> Option<&'a str> {
        self.get(keys).map(|property| property.value.as_str())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub host: String,
    pub port: u16,
}

impl Address {
    /// Reads `host`, `host:port` or `[IPv6]:port`, after an optional `PROTOCOL://`.
    fn parse(text: &str) -> Result<Self> {
        ensure!(!text.contains('@'), "a bootstrap server cannot contain a user name or password");
        let authority = text.split_once("://").map_or(text, |(_, rest)| rest);
        let (host, port) = match authority.rsplit_once(':').filter(|_| !authority.ends_with(']')) {
            Some((host, port)) => (host, port.parse().ok()),
            None => (authority, Some(DEFAULT_PORT)),
        };
        let host = host.trim_start_matches('[').trim_end_matches(']').to_owned();
        let port = port.filter(|_| !host.is_empty());
        Ok(Self { host, port: port.with_context(|| format!("{text:?} is not HOST:PORT"))? })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self { host, port } if host.contains(':') => write!(formatter, "[{host}]:{port}"),
            Self { host, port } => write!(formatter, "{host}:{port}"),
        }
    }
}

/// How to reach a cluster and authenticate to it.
pub struct ConnectionConfig {
    pub(crate) bootstrap_servers: Vec<Address>,
    pub(crate) tls: Option<TlsClient>,
    pub(crate) sasl: Option<Mechanism>,
}

impl ConnectionConfig {
    /// Also reads the key and certificate files. `bootstrap_servers` overrides the property.
    pub fn load(bootstrap_servers: Option<&str>, properties: &[Property]) -> Result<Self> {
        let properties = Properties(properties);
        let servers = bootstrap_servers
            .or(properties.get_value(&["bootstrap.servers", "metadata.broker.list"]))
            .unwrap_or_default();
        let servers = servers.split([',', ' ']).filter(|it| !it.is_empty()).map(Address::parse);
        let bootstrap_servers: Vec<_> = servers.collect::<Result<_>>()?;
        ensure!(
            !bootstrap_servers.is_empty(),
            "the cluster needs --bootstrap-server, or bootstrap.servers in --command-config"
        );
        let (has_tls, has_sasl) = parse_security_protocol(properties)?;
        reject_placeholders(properties)?;
        Ok(Self {
            bootstrap_servers,
            tls: has_tls.then(|| TlsClient::load(properties)).transpose()?,
            sasl: has_sasl.then(|| Mechanism::load(properties)).transpose()?,
        })
    }
}

/// Returns whether the protocol has TLS, and whether it has SASL.
fn parse_security_protocol(properties: Properties<'_>) -> Result<(bool, bool)> {
    let Some(protocol) = properties.get(&["security.protocol"]) else { return Ok((false, false)) };
    Ok(match protocol.value.to_ascii_uppercase().as_str() {
        "PLAINTEXT" => (false, false),
        "SSL" => (true, false),
        "SASL_PLAINTEXT" => (false, true),
        "SASL_SSL" => (true, true),
        _ => bail!(protocol.create_error("must be PLAINTEXT, SSL, SASL_PLAINTEXT or SASL_SSL")),
    })
}

/// A placeholder would otherwise be sent as the password.
fn reject_placeholders(properties: Properties<'_>) -> Result<()> {
    let providers = properties.get_value(&["config.providers"]).unwrap_or_default();
    let markers: Vec<_> = providers.split(',').map(|it| format!("${{{}:", it.trim())).collect();
    let has_placeholder = |property: &&Property| {
        ["ssl.", "sasl."].iter().any(|prefix| property.key.starts_with(prefix))
            && markers.iter().any(|marker| property.value.contains(marker))
    };
    match properties.0.iter().find(has_placeholder) {
        Some(property) => Err(property.create_error("config providers are not supported")),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load_config(text: &str) -> Result<ConnectionConfig> {
        let properties = text.lines().zip(1..).map(|(line, number)| {
            let (key, value) = line.split_once('=').unwrap();
            Property { key: key.into(), value: value.into(), location: format!("file:{number}") }
        });
        ConnectionConfig::load(Some("broker:9092"), &properties.collect::<Vec<_>>())
    }

    #[test]
    fn parses_every_form_of_address() {
        for (text, expected) in [
            ("a:1", "a:1"),
            ("a", "a:9092"),
            ("SASL_SSL://a.example:9096", "a.example:9096"),
            ("[::1]:2", "[::1]:2"),
            ("[::1]", "[::1]:9092"),
        ] {
            assert_eq!(Address::parse(text).unwrap().to_string(), expected);
        }
        for text in [":1", "a:", "a:65536", "user:hunter2@a:1"] {
            assert!(!Address::parse(text).unwrap_err().to_string().contains("hunter2"));
        }
    }

    #[test]
    fn an_error_names_the_line_and_never_the_secret() {
        const SASL: &str = "security.protocol=sasl_plaintext\nsasl.password=hunter2";
        for (text, expected) in [
            ("security.protocol=hunter2", "file:1: security.protocol: must be"),
            (SASL, "needs sasl.mechanism"),
            (&format!("{SASL}\nsasl.mechanism=GSSAPI"), "file:3: sasl.mechanism: must be"),
            (&format!("{SASL}\nsasl.mechanisms=PLAIN"), "needs sasl.username"),
            (
                &format!("{SASL}\nsasl.mechanism=PLAIN\nsasl.jaas.config=M required a=\"hunter2"),
                "file:4: sasl.jaas.config: a quoted value is not closed",
            ),
            (
                "config.providers=env\nsasl.password=${env:hunter2}",
                "file:2: sasl.password: config providers",
            ),
            (
                "security.protocol=SSL\nssl.ca.pem=hunter2",
                "file:2: ssl.ca.pem: it contains no usable certificate",
            ),
            (
                "security.protocol=SSL\nenable.ssl.certificate.verification=false",
                "file:2: enable.ssl.certificate.verification: certificates are always verified",
            ),
        ] {
            let error = format!("{:#}", load_config(text).err().expect(text));
            assert!(error.contains(expected) && !error.contains("hunter2"), "{error}");
        }
    }
}
