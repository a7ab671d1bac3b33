//! SASL PLAIN, SCRAM and OAUTHBEARER over SaslHandshake and SaslAuthenticate.

mod oauth;
mod scram;

use std::collections::BTreeMap;
use std::time::Duration;

use ackaudit_protocol::{Connection, text};
use anyhow::{Context, Result, bail};
use kafka_protocol::messages::{
    SaslAuthenticateRequest, SaslAuthenticateResponse, SaslHandshakeRequest,
};

use crate::config::Properties;
use crate::{AccessError, parse_jaas_options};
use oauth::OAuthClient;
use scram::{ScramExchange, ScramHash};

pub enum Mechanism {
    Plain(Login),
    Scram(ScramHash, Login),
    OAuthBearer(Box<OAuthClient>),
}

pub struct Login {
    username: String,
    password: String,
    /// The user name and password are those of a delegation token.
    is_token: bool,
}

/// The SASL settings, under their Java or librdkafka names.
struct SaslSettings<'a> {
    properties: Properties<'a>,
    jaas_options: BTreeMap<String, String>,
}

impl SaslSettings<'_> {
    fn get_value(&self, keys: &[&str], jaas_option: &str) -> Option<String> {
        let value = self.properties.get_value(keys).map(str::to_owned);
        value.or_else(|| self.jaas_options.get(jaas_option).cloned())
    }

    fn require_value(&self, keys: &[&str], jaas_option: &str) -> Result<String> {
        self.get_value(keys, jaas_option).with_context(|| {
            format!("--command-config needs {}, or {jaas_option} in sasl.jaas.config", keys[0])
        })
    }

    fn load_login(&self) -> Result<Login> {
        Ok(Login {
            username: self.require_value(&["sasl.username"], "username")?,
            password: self.require_value(&["sasl.password"], "password")?,
            is_token: self.jaas_options.get("tokenauth").is_some_and(|it| it == "true"),
        })
    }
}

impl Mechanism {
    pub fn load(properties: Properties<'_>) -> Result<Self> {
        let mechanism = properties.get(&["sasl.mechanism", "sasl.mechanisms"]);
        let mechanism = mechanism.context("--command-config needs sasl.mechanism")?;
        let jaas_options = match properties.get(&["sasl.jaas.config"]) {
            Some(jaas) => parse_jaas_options(&jaas.value).map_err(|it| jaas.create_error(it))?,
            None => BTreeMap::new(),
        };
        let settings = SaslSettings { properties, jaas_options };
        Ok(match mechanism.value.to_ascii_uppercase().as_str() {
            "PLAIN" => Self::Plain(settings.load_login()?),
            "SCRAM-SHA-256" => Self::Scram(ScramHash::Sha256, settings.load_login()?),
            "SCRAM-SHA-512" => Self::Scram(ScramHash::Sha512, settings.load_login()?),
            "OAUTHBEARER" => Self::OAuthBearer(Box::new(OAuthClient::load(&settings)?)),
            _ => bail!(
                mechanism
                    .create_error("must be PLAIN, SCRAM-SHA-256, SCRAM-SHA-512 or OAUTHBEARER")
            ),
        })
    }

    fn get_name(&self) -> &'static str {
        match self {
            Self::Plain(_) => "PLAIN",
            Self::Scram(ScramHash::Sha256, _) => "SCRAM-SHA-256",
            Self::Scram(ScramHash::Sha512, _) => "SCRAM-SHA-512",
            Self::OAuthBearer(_) => "OAUTHBEARER",
        }
    }

    /// Returns the lifetime of the session, if the broker limits it.
    pub async fn authenticate(&self, connection: &mut Connection) -> Result<Option<Duration>> {
        self.send_handshake(connection).await?;
        let response = match self {
            Self::Plain(Login { username, password, .. }) => {
                self.send_message(connection, format!("\0{username}\0{password}")).await?
            }
            Self::Scram(hash, login) => {
                let exchange = ScramExchange::new(*hash, login, scram::create_nonce()?);
                let first = self.send_message(connection, exchange.build_first_message()).await?;
                let (message, verifier) = exchange.build_final_message(&first.auth_bytes)?;
                let last = self.send_message(connection, message).await?;
                verifier.verify(&last.auth_bytes)?;
                last
            }
            Self::OAuthBearer(client) => {
                let response = self.send_message(connection, client.build_message().await?).await?;
                // A broker reports an invalid token in a challenge (RFC 7628, section 3.2.2).
                if !response.auth_bytes.is_empty() {
                    return Err(self.create_rejection());
                }
                response
            }
        };
        let lifetime_ms = u64::try_from(response.session_lifetime_ms).ok().filter(|it| *it > 0);
        Ok(lifetime_ms.map(Duration::from_millis))
    }

    async fn send_handshake(&self, connection: &mut Connection) -> Result<()> {
        let name = self.get_name();
        let request = SaslHandshakeRequest::default().with_mechanism(text(name));
        let response = connection.call(&request, 1).await?;
        if response.error_code == 0 {
            return Ok(());
        }
        let enabled: Vec<_> = response.mechanisms.iter().map(|it| it.as_str()).collect();
        bail!(AccessError(match enabled[..] {
            [] => "the listener does not use SASL; check security.protocol".to_owned(),
            _ => format!("sasl.mechanism is {name}, and the listener has {}", enabled.join(", ")),
        }))
    }

    /// Omits the broker's error message, which can quote the credentials.
    async fn send_message(
        &self,
        connection: &mut Connection,
        message: String,
    ) -> Result<SaslAuthenticateResponse> {
        let request = SaslAuthenticateRequest::default().with_auth_bytes(message.into());
        let response = connection.call(&request, 1).await?;
        if response.error_code == 0 { Ok(response) } else { Err(self.create_rejection()) }
    }

    fn create_rejection(&self) -> anyhow::Error {
        let credentials = match self {
            Self::OAuthBearer(_) => "token",
            _ => "user name or password",
        };
        AccessError(format!("the broker rejected the SASL {} {credentials}", self.get_name()))
            .into()
    }
}
