//! Reusable connections to one broker.

use std::net::SocketAddr;
use std::sync::Arc;

use ackaudit_gateway::Gateway;
use anyhow::Result;
use kafka_protocol::protocol::Request;
use parking_lot::Mutex;

use crate::history::NodeId;
use crate::protocol::Connection;

const MAX_IDLE_CONNECTIONS: usize = 32;

pub(super) enum Connector {
    Tcp(SocketAddr),
    Gateway(Arc<Gateway>, NodeId),
}

pub(super) struct ConnectionPool {
    connector: Connector,
    idle: Mutex<Vec<Connection>>,
}

impl ConnectionPool {
    pub fn new(connector: Connector) -> Self {
        Self { connector, idle: Mutex::default() }
    }

    pub async fn call<R: Request>(&self, request: &R, version: i16) -> Result<R::Response> {
        let idle = self.idle.lock().pop();
        if let Some(connection) = idle {
            match self.call_on(connection, request, version).await {
                Ok(response) => return Ok(response),
                // The broker has probably restarted, which closed the other idle connections too.
                Err(_) => self.idle.lock().clear(),
            }
        }
        let connection = match &self.connector {
            Connector::Tcp(address) => Connection::open(*address).await?,
            // Boxed, because the TLS state would enlarge the future of every admin request.
            Connector::Gateway(gateway, broker) => Box::pin(gateway.connect(*broker)).await?,
        };
        self.call_on(connection, request, version).await
    }

    async fn call_on<R: Request>(
        &self,
        mut connection: Connection,
        request: &R,
        version: i16,
    ) -> Result<R::Response> {
        let response = connection.call(request, version).await?;
        let mut idle = self.idle.lock();
        if idle.len() < MAX_IDLE_CONNECTIONS {
            idle.push(connection);
        }
        Ok(response)
    }
}
