//! An authenticated connection to one broker.

use std::time::Duration;

use ackaudit_protocol::{Connection, Stream};
use anyhow::{Context, Result, anyhow};
use tokio::net::TcpStream;
use tokio::time::{Instant, timeout};

use crate::tls::{TlsClient, explain_certificate_error};
use crate::{Address, ConnectionConfig};

const SETUP_TIMEOUT: Duration = Duration::from_secs(20);
/// The part of a SASL session's lifetime after which it is renewed.
const SESSION_RENEWAL_RATIO: f64 = 0.7;

pub struct Upstream {
    pub connection: Connection,
    /// Set if the broker limits the session, as `connections.max.reauth.ms` does.
    pub reauthenticate_at: Option<Instant>,
    address: Address,
}

impl Upstream {
    pub async fn connect(config: &ConnectionConfig, address: &Address) -> Result<Self> {
        let stream = open_stream(address, config.tls.as_ref()).await?;
        let mut connection = Connection::from_stream(stream);
        // Under TLS 1.3, the rejection of a client certificate arrives after the handshake.
        limit_duration(connection.negotiate_versions()).await.map_err(|error| {
            let context = format!("{address} does not answer ApiVersions; check security.protocol");
            explain_error(error, address, context)
        })?;
        let mut upstream = Self { connection, reauthenticate_at: None, address: address.clone() };
        upstream.authenticate(config).await?;
        Ok(upstream)
    }

    /// Starts or renews the SASL session. No request may be in flight.
    pub async fn authenticate(&mut self, config: &ConnectionConfig) -> Result<()> {
        let Some(mechanism) = &config.sasl else { return Ok(()) };
        let started_at = Instant::now();
        let lifetime = limit_duration(mechanism.authenticate(&mut self.connection))
            .await
            .with_context(|| format!("cannot authenticate to {}", self.address))?;
        self.reauthenticate_at =
            lifetime.and_then(|it| started_at.checked_add(it.mul_f64(SESSION_RENEWAL_RATIO)));
        Ok(())
    }
}

pub async fn open_stream(address: &Address, tls: Option<&TlsClient>) -> Result<Box<dyn Stream>> {
    let connect = async { Ok(TcpStream::connect((address.host.as_str(), address.port)).await?) };
    let stream =
        limit_duration(connect).await.with_context(|| format!("cannot connect to {address}"))?;
    stream.set_nodelay(true)?;
    let Some(tls) = tls else { return Ok(Box::new(stream)) };
    let stream = limit_duration(tls.connect(&address.host, stream)).await.map_err(|error| {
        explain_error(error, address, format!("the TLS handshake with {address} failed"))
    })?;
    Ok(Box::new(stream))
}

fn explain_error(error: anyhow::Error, address: &Address, context: String) -> anyhow::Error {
    explain_certificate_error(&error, address).map_or_else(|| error.context(context), Into::into)
}

pub async fn limit_duration<T>(step: impl Future<Output = Result<T>>) -> Result<T> {
    let result = timeout(SETUP_TIMEOUT, step).await;
    result.unwrap_or_else(|_| Err(anyhow!("timed out after {SETUP_TIMEOUT:?}")))
}
