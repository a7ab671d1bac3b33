//! The brokers' real addresses, and the wire's port for each.

use std::collections::BTreeMap;
use std::sync::Arc;

use ackaudit_protocol::wire::Wire;
use tokio::io::DuplexStream;
use tokio::sync::Semaphore;

use crate::Address;

/// Opens a client's connection to the broker with the given id.
type Connector = Arc<dyn Fn(i32) -> DuplexStream + Send + Sync>;

/// A port to which no client can connect.
const CLOSED_PORT: u16 = 0;
const MAX_HANDSHAKES_PER_BROKER: usize = 4;

#[derive(Default)]
pub struct Brokers {
    /// Includes brokers that have left, since they can return.
    addresses: BTreeMap<i32, Address>,
    live_ids: Vec<i32>,
    wire_ports: BTreeMap<i32, u16>,
    handshake_permits: BTreeMap<i32, Arc<Semaphore>>,
    wire: Option<(Wire, Connector)>,
}

impl Brokers {
    pub fn attach_wire(&mut self, wire: Wire, connect: Connector) {
        self.wire = Some((wire, connect));
        for broker in self.list_live() {
            self.assign_wire_port(broker);
        }
    }

    /// Stores the real address of `broker`, and returns the loopback port that replaces it.
    pub fn register(&mut self, broker: i32, address: Address) -> u16 {
        self.addresses.insert(broker, address);
        self.assign_wire_port(broker)
    }

    fn assign_wire_port(&mut self, broker: i32) -> u16 {
        let Some((wire, connect)) = &self.wire else { return CLOSED_PORT };
        *self.wire_ports.entry(broker).or_insert_with(|| {
            let connect = connect.clone();
            let address = wire.add_route(broker, move || connect(broker));
            address.map(|it| it.port()).unwrap_or_else(|| {
                tracing::warn!(broker, "the wire has no spare port for a new broker");
                CLOSED_PORT
            })
        })
    }

    /// Ignores an empty list, which a broker reports while it starts.
    pub fn set_live(&mut self, mut ids: Vec<i32>) {
        ids.sort_unstable();
        if !ids.is_empty() {
            self.live_ids = ids;
        }
    }

    pub fn list_live(&self) -> Vec<i32> {
        self.live_ids.clone()
    }

    pub fn get_handshake_permits(&mut self, broker: i32) -> Arc<Semaphore> {
        let create = || Semaphore::new(MAX_HANDSHAKES_PER_BROKER).into();
        self.handshake_permits.entry(broker).or_insert_with(create).clone()
    }

    pub fn get_address(&self, broker: i32) -> Option<Address> {
        self.addresses.get(&broker).cloned()
    }
}
