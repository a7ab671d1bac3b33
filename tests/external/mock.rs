//! The reference broker behind a proxy that speaks TLS, SASL PLAIN and OAUTHBEARER.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use ackaudit::broker::{Cluster, Config};
use ackaudit::protocol::{read_frame, text, write_frame};
use ackaudit::wire::Request;
use anyhow::{Context, Result, ensure};
use bytes::{Bytes, BytesMut};
use kafka_protocol::ResponseError;
use kafka_protocol::messages::api_versions_response::ApiVersion;
use kafka_protocol::messages::*;
use kafka_protocol::protocol::Encodable;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::WebPkiClientVerifier;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio_rustls::TlsAcceptor;

use crate::harness::{Inspector, PASSWORD, RUNTIME, TestDirectory};

pub const TOKEN: &str = "token-secret";

#[derive(Clone, Default)]
pub struct MockOptions {
    pub requires_client_certificate: bool,
    /// The brokers present a trusted certificate that is for another host.
    pub has_wrong_hostname: bool,
    /// A request on an older SASL session closes its connection.
    pub session_lifetime: Option<Duration>,
    pub missing_api: Option<ApiKey>,
}

struct Proxy {
    options: MockOptions,
    acceptor: TlsAcceptor,
    reauthentication_count: AtomicUsize,
}

pub struct MockCluster {
    pub brokers: Cluster,
    pub inspector: Inspector,
    pub directory: TestDirectory,
    address: SocketAddr,
    proxy: Arc<Proxy>,
    _listeners: JoinSet<()>,
}

impl MockCluster {
    /// Also writes a `client.properties` that works unless `options` require more.
    pub fn start(options: MockOptions) -> Self {
        let directory = TestDirectory::new();
        let acceptor = create_acceptor(&directory, &options);
        let proxy = Arc::new(Proxy { options, acceptor, reauthentication_count: 0.into() });
        let listeners =
            [(); 3].map(|()| RUNTIME.block_on(TcpListener::bind("127.0.0.1:0")).unwrap());
        let advertised = listeners.each_ref().map(|listener| listener.local_addr().unwrap());
        let config = Config { advertised: Some(advertised), ..Config::for_tests() };
        let brokers = RUNTIME.block_on(Cluster::start(config)).unwrap();
        let mut _listeners = JoinSet::new();
        for (listener, broker) in listeners.into_iter().zip(brokers.addresses()) {
            _listeners.spawn_on(proxy.clone().accept(listener, broker), RUNTIME.handle());
        }
        let (inspector, address) = (Inspector(brokers.addresses().into()), advertised[0]);
        let cluster = Self { brokers, inspector, directory, address, proxy, _listeners };
        cluster.write_config("");
        cluster
    }

    /// `overrides` are lines that replace the working ones.
    pub fn write_config(&self, overrides: &str) {
        let config = format!(
            "bootstrap.servers={}\nsecurity.protocol=sasl_ssl\nssl.ca.location=ca.pem\n\
             sasl.mechanisms=PLAIN\nsasl.username=tester\nsasl.password={PASSWORD}\n{overrides}\n",
            self.address
        );
        self.directory.write_file("client.properties", &config);
    }

    pub fn get_reauthentication_count(&self) -> usize {
        self.proxy.reauthentication_count.load(SeqCst)
    }
}

fn create_acceptor(directory: &TestDirectory, options: &MockOptions) -> TlsAcceptor {
    let get_path = |name: &str| directory.path().join(name);
    let mut roots = rustls::RootCertStore::empty();
    roots.add(CertificateDer::from_pem_file(get_path("ca.pem")).unwrap()).unwrap();
    #[expect(deprecated, reason = "it is the provider of the gateway")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let verifier = match options.requires_client_certificate {
        true => WebPkiClientVerifier::builder_with_provider(roots.into(), provider.clone())
            .build()
            .unwrap(),
        false => WebPkiClientVerifier::no_client_auth(),
    };
    let name = if options.has_wrong_hostname { "client" } else { "broker" };
    let certificate = CertificateDer::from_pem_file(get_path(&format!("{name}.pem"))).unwrap();
    let key = PrivateKeyDer::from_pem_file(get_path(&format!("{name}.key"))).unwrap();
    let builder =
        rustls::ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let builder = builder.unwrap().with_client_cert_verifier(verifier);
    Arc::new(builder.with_single_cert(vec![certificate], key).unwrap()).into()
}

impl Proxy {
    async fn accept(self: Arc<Self>, listener: TcpListener, broker: SocketAddr) {
        while let Ok((client, _)) = listener.accept().await {
            tokio::spawn(self.clone().serve(client, broker));
        }
    }

    /// Handles one request at a time, as Kafka does.
    async fn serve(self: Arc<Self>, client: TcpStream, broker: SocketAddr) -> Result<()> {
        let mut broker = TcpStream::connect(broker).await?;
        client.set_nodelay(true).and(broker.set_nodelay(true))?;
        let mut client = match self.acceptor.accept(client).into_fallible().await {
            Ok(client) => client,
            // Closing with unread data would reset the connection, and discard the TLS alert.
            Err((_, mut client)) => {
                return Ok(tokio::io::copy(&mut client, &mut tokio::io::sink()).await.map(drop)?);
            }
        };
        let mut authenticated_at: Option<Instant> = None;
        while let Some(frame) = read_frame(&mut client).await? {
            let request = Request::parse(0, frame)?;
            let response = match self.answer_sasl(&request, &mut authenticated_at)? {
                Some(response) => response,
                None => {
                    let lifetime = self.options.session_lifetime.unwrap_or(Duration::MAX);
                    let is_first = request.api == ApiKey::ApiVersions;
                    ensure!(authenticated_at.map_or(is_first, |it| it.elapsed() < lifetime));
                    write_frame(&mut broker, request.frame()).await?;
                    if !request.is_answered() {
                        continue;
                    }
                    self.edit_api_versions(&request, read_frame(&mut broker).await?.context("EOF")?)
                }
            };
            write_frame(&mut client, &response).await?;
            client.flush().await?;
        }
        Ok(())
    }

    fn answer_sasl(
        &self,
        request: &Request,
        authenticated_at: &mut Option<Instant>,
    ) -> Result<Option<Bytes>> {
        let mut frame = BytesMut::from(&request.frame()[4..8]);
        if let Some(handshake) = request.decode::<SaslHandshakeRequest>() {
            let mechanisms = vec![text("PLAIN"), text("OAUTHBEARER")];
            let is_enabled = mechanisms.contains(&handshake.mechanism);
            SaslHandshakeResponse::default()
                .with_error_code(if is_enabled {
                    0
                } else {
                    ResponseError::UnsupportedSaslMechanism.code()
                })
                .with_mechanisms(mechanisms)
                .encode(&mut frame, request.version())?;
        } else if let Some(message) = request.decode::<SaslAuthenticateRequest>() {
            let accepted = [
                format!("\0tester\0{PASSWORD}"),
                format!("n,,\x01auth=Bearer {TOKEN}\x01logicalCluster=test\x01\x01"),
            ];
            let lifetime_ms = self.options.session_lifetime.unwrap_or_default().as_millis();
            let mut response =
                SaslAuthenticateResponse::default().with_session_lifetime_ms(lifetime_ms as i64);
            if !accepted.iter().any(|it| it.as_bytes() == message.auth_bytes) {
                response.error_code = ResponseError::SaslAuthenticationFailed.code();
                response.error_message = Some(text(&String::from_utf8_lossy(&message.auth_bytes)));
            } else if authenticated_at.replace(Instant::now()).is_some() {
                self.reauthentication_count.fetch_add(1, SeqCst);
            }
            response.encode(&mut frame, request.version())?;
        } else {
            return Ok(None);
        }
        Ok(Some(frame.freeze()))
    }

    fn edit_api_versions(&self, request: &Request, frame: Bytes) -> Bytes {
        let mut response = request.attach_response(frame);
        // The response to a version that the broker lacks does not decode, and stays unchanged.
        let _ = response.modify::<ApiVersionsRequest>(|body| {
            let missing_key = self.options.missing_api.map(|api| api as i16);
            body.api_keys.retain(|it| Some(it.api_key) != missing_key);
            body.api_keys.extend(
                [ApiKey::SaslHandshake, ApiKey::SaslAuthenticate]
                    .map(|api| ApiVersion::default().with_api_key(api as i16).with_max_version(1)),
            );
            true
        });
        response.frame().clone()
    }
}
