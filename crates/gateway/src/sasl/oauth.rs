//! Gets OAUTHBEARER tokens with the client credentials grant, or from a file.

use std::net::IpAddr;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use http_body_util::{BodyExt, Full, Limited};
use hyper::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, HOST};
use hyper::{Request, Uri};
use hyper_util::rt::TokioIo;
use tokio::sync::Mutex;
use tokio::time::Instant;

use super::SaslSettings;
use crate::config::Property;
use crate::tls::TlsClient;
use crate::upstream::open_stream;
use crate::{AccessError, Address};

const URL_KEY: &str = "sasl.oauthbearer.token.endpoint.url";
const CLIENT_ID_KEYS: [&str; 2] =
    ["sasl.oauthbearer.client.id", "sasl.oauthbearer.client.credentials.client.id"];
const CLIENT_SECRET_KEYS: [&str; 2] =
    ["sasl.oauthbearer.client.secret", "sasl.oauthbearer.client.credentials.client.secret"];
const MAX_RESPONSE_BYTES: usize = 1 << 20;
/// Applies to a response without `expires_in`.
const DEFAULT_LIFETIME_SECONDS: u64 = 60;
const MAX_LIFETIME_SECONDS: u64 = 86_400;

pub struct OAuthClient {
    source: TokenSource,
    /// Each is `key=value`.
    extensions: Vec<String>,
}

enum TokenSource {
    /// The file is read for each session, so that another process can renew it.
    File(Property),
    /// The cached token, with the time at which to replace it.
    Endpoint(Box<TokenEndpoint>, Mutex<Option<(String, Instant)>>),
}

struct TokenEndpoint {
    address: Address,
    path: String,
    tls: Option<TlsClient>,
    authorization: String,
    body: String,
}

impl OAuthClient {
    pub(super) fn load(settings: &SaslSettings<'_>) -> Result<Self> {
        let url = settings.properties.get(&[URL_KEY]);
        let url = url.with_context(|| format!("--command-config needs {URL_KEY}"))?;
        let source = match url.value.strip_prefix("file:") {
            Some(path) => {
                let value = path.strip_prefix("//").unwrap_or(path).to_owned();
                TokenSource::File(Property { value, ..url.clone() })
            }
            None => TokenSource::Endpoint(TokenEndpoint::load(url, settings)?.into(), None.into()),
        };
        let listed = settings.properties.get_value(&["sasl.oauthbearer.extensions"]);
        let listed = listed.into_iter().flat_map(|it| it.split(',')).map(|it| it.trim().to_owned());
        let options = settings.jaas_options.iter().filter_map(|(key, value)| {
            Some(format!("{}={value}", key.strip_prefix("extension_")?))
        });
        Ok(Self { source, extensions: listed.chain(options).collect() })
    }

    /// The client's initial response (RFC 7628, section 3.1).
    pub async fn build_message(&self) -> Result<String> {
        let extensions: String = self.extensions.iter().map(|it| format!("{it}\x01")).collect();
        Ok(format!("n,,\x01auth=Bearer {}\x01{extensions}\x01", self.get_token().await?))
    }

    async fn get_token(&self) -> Result<String> {
        match &self.source {
            TokenSource::File(file) => {
                Ok(String::from_utf8_lossy(&file.read_file()?).trim().into())
            }
            TokenSource::Endpoint(endpoint, cache) => {
                let mut cache = cache.lock().await;
                if let Some((token, _)) = cache.as_ref().filter(|it| Instant::now() < it.1) {
                    return Ok(token.clone());
                }
                let (token, lifetime) = endpoint.request_token().await?;
                *cache = Some((token.clone(), Instant::now() + lifetime / 2));
                Ok(token)
            }
        }
    }
}

impl TokenEndpoint {
    fn load(url: &Property, settings: &SaslSettings<'_>) -> Result<Self> {
        let uri: Uri = url.value.parse().map_err(|_| url.create_error("it is not a URL"))?;
        let host = uri.host().unwrap_or_default().trim_matches(['[', ']']).to_owned();
        let is_loopback =
            host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback());
        let (tls, default_port) = match uri.scheme_str() {
            Some("https") => (Some(TlsClient::load_for_https(settings.properties)?), 443),
            Some("http") if is_loopback => (None, 80),
            _ => bail!(url.create_error("must be an https: or file: URL, or http: on loopback")),
        };
        let id = settings.require_value(&CLIENT_ID_KEYS, "clientId")?;
        let secret = settings.require_value(&CLIENT_SECRET_KEYS, "clientSecret")?;
        let scope = settings.get_value(&["sasl.oauthbearer.scope"], "scope");
        Ok(Self {
            address: Address { host, port: uri.port_u16().unwrap_or(default_port) },
            path: uri.path_and_query().map_or("/", |it| it.as_str()).to_owned(),
            tls,
            authorization: format!("Basic {}", BASE64_STANDARD.encode(format!("{id}:{secret}"))),
            body: form_urlencoded::Serializer::new(String::new())
                .append_pair("grant_type", "client_credentials")
                .extend_pairs(scope.map(|scope| ("scope", scope)))
                .finish(),
        })
    }

    /// Returns a token and its lifetime. No error quotes the response.
    async fn request_token(&self) -> Result<(String, Duration)> {
        let address = &self.address;
        let stream = open_stream(address, self.tls.as_ref()).await?;
        let (mut sender, connection) =
            hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
        tokio::spawn(connection);
        let request = Request::post(&self.path)
            .header(HOST, address.to_string().trim_end_matches(":443"))
            .header(AUTHORIZATION, &self.authorization)
            .header(CONTENT_TYPE, "application/x-www-form-urlencoded")
            .header(ACCEPT, "application/json")
            .body(Full::new(Bytes::from(self.body.clone())))?;
        let response = sender.send_request(request).await?;
        let status = response.status();
        if matches!(status.as_u16(), 400 | 401 | 403) {
            bail!(AccessError(format!(
                "the token endpoint {address} rejected the OAuth client id, secret or scope ({status})"
            )));
        }
        ensure!(status.is_success(), "the token endpoint {address} returned {status}");
        let body = Limited::new(response.into_body(), MAX_RESPONSE_BYTES).collect().await;
        let body = body.map_err(anyhow::Error::from_boxed)?.to_bytes();
        let json: serde_json::Value = serde_json::from_slice(&body).unwrap_or_default();
        let token = json["access_token"].as_str();
        let token = token.with_context(|| format!("{address} returned no access_token"))?;
        let seconds = json["expires_in"].as_u64().unwrap_or(DEFAULT_LIFETIME_SECONDS);
        Ok((token.to_owned(), Duration::from_secs(seconds.min(MAX_LIFETIME_SECONDS))))
    }
}
