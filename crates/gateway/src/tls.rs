//! Builds a TLS client from PEM or PKCS#12 stores, and names what makes a handshake fail.

use std::io;
use std::sync::Arc;

use anyhow::{Result, bail};
use p12_keystore::{KeyStore, Pkcs12Archive, Pkcs12ImportPolicy};
use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use rustls::{
    AlertDescription, CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore,
    SignatureScheme,
};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;

use crate::config::{Properties, Property};
use crate::{AccessError, Address};

const JKS_MAGIC: [u8; 4] = [0xfe, 0xed, 0xfe, 0xed];
const DER_SEQUENCE_TAG: u8 = 0x30;
const ENCRYPTED_KEY_LABEL: &str = "ENCRYPTED PRIVATE KEY";

const TRUST_STORE_KEYS: [&str; 4] =
    ["ssl.truststore.location", "ssl.truststore.certificates", "ssl.ca.location", "ssl.ca.pem"];
const PRIVATE_KEY_KEYS: [&str; 4] =
    ["ssl.keystore.location", "ssl.keystore.key", "ssl.key.location", "ssl.key.pem"];
const CHAIN_KEYS: [&str; 3] =
    ["ssl.keystore.certificate.chain", "ssl.certificate.location", "ssl.certificate.pem"];

type Certificates = Vec<CertificateDer<'static>>;

pub struct TlsClient(TlsConnector);

impl TlsClient {
    /// The client for brokers. Without a trust store, it uses the system's.
    pub fn load(properties: Properties<'_>) -> Result<Self> {
        let verification = properties.get(&["enable.ssl.certificate.verification"]);
        if let Some(property) = verification.filter(|it| it.value.eq_ignore_ascii_case("false")) {
            bail!(property.create_error("certificates are always verified; set ssl.ca.location"));
        }
        let roots = load_trust_store(properties)?.unwrap_or_else(load_system_roots);
        let algorithm = properties.find(&["ssl.endpoint.identification.algorithm"]);
        let verifies_hostname = algorithm.is_none_or(|it| !["", "none"].contains(&&*it.value));
        Self::new(roots, verifies_hostname, load_identity(properties)?)
    }

    /// The client for an OAuth token endpoint, which trusts the system's CAs and the brokers'.
    pub fn load_for_https(properties: Properties<'_>) -> Result<Self> {
        let mut roots = load_system_roots();
        roots.roots.extend(load_trust_store(properties)?.into_iter().flat_map(|it| it.roots));
        Self::new(roots, true, None)
    }

    fn new(
        roots: RootCertStore,
        verifies_hostname: bool,
        identity: Option<(&Property, Certificates, PrivateKeyDer<'static>)>,
    ) -> Result<Self> {
        #[expect(deprecated, reason = "the post-quantum provider needs AWS-LC, a large C build")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let verifier =
            WebPkiServerVerifier::builder_with_provider(roots.into(), provider.clone()).build()?;
        let builder =
            ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
        let builder = match verifies_hostname {
            true => builder.with_webpki_verifier(verifier),
            false => builder
                .dangerous()
                .with_custom_certificate_verifier(Arc::new(ChainVerifier(verifier))),
        };
        let config = match identity {
            Some((property, chain, key)) => builder
                .with_client_auth_cert(chain, key)
                .map_err(|error| property.create_error(format!("the key is unusable: {error}")))?,
            None => builder.with_no_client_auth(),
        };
        Ok(Self(Arc::new(config).into()))
    }

    pub async fn connect(&self, host: &str, stream: TcpStream) -> Result<TlsStream<TcpStream>> {
        Ok(self.0.connect(ServerName::try_from(host.to_owned())?, stream).await?)
    }
}

/// Returns an error that names the certificate, if `error` is due to one.
pub fn explain_certificate_error(error: &anyhow::Error, address: &Address) -> Option<AccessError> {
    use AlertDescription as Alert;
    let cause = error.downcast_ref::<io::Error>()?.get_ref()?.downcast_ref::<Error>()?;
    Some(AccessError(match cause {
        Error::InvalidCertificate(CertificateError::UnknownIssuer) => format!(
            "the TLS certificate of {address} is not signed by a trusted CA; check \
             ssl.truststore.location or ssl.ca.location"
        ),
        Error::InvalidCertificate(cause) => {
            format!("the TLS certificate of {address} is invalid: {cause}")
        }
        Error::AlertReceived(
            alert @ (Alert::BadCertificate
            | Alert::CertificateRequired
            | Alert::CertificateUnknown
            | Alert::CertificateExpired
            | Alert::CertificateRevoked
            | Alert::UnknownCA),
        ) => format!(
            "{address} requires a TLS client certificate that it trusts ({alert:?}); check \
             ssl.keystore.location or ssl.certificate.location"
        ),
        _ => return None,
    }))
}

/// The content of a store, whose format is detected whatever its declared type.
enum Store {
    Pem(Vec<u8>),
    Pkcs12(Vec<u8>),
}

fn read_store(property: &Property) -> Result<Store> {
    if !property.key.ends_with(".location") {
        return Ok(Store::Pem(restore_line_breaks(&property.value).into_bytes()));
    }
    let bytes = property.read_file()?;
    if bytes.starts_with(&JKS_MAGIC) {
        bail!(property.create_error(
            "JKS is not supported; convert it with `keytool -importkeystore -deststoretype PKCS12`"
        ));
    }
    Ok(if bytes.first() == Some(&DER_SEQUENCE_TAG) {
        Store::Pkcs12(bytes)
    } else {
        Store::Pem(bytes)
    })
}

/// A properties file joins the lines of a PEM value.
fn restore_line_breaks(pem: &str) -> String {
    let parts = pem.split("-----").enumerate().map(|(index, part)| match index % 2 {
        0 => part.split_whitespace().collect::<String>(),
        _ => format!("\n-----{part}-----\n"),
    });
    parts.collect()
}

fn create_pkcs12_error(property: &Property, password_key: &str) -> anyhow::Error {
    property.create_error(format!("{password_key} is wrong, or the file is not a PKCS#12 store"))
}

fn load_system_roots() -> RootCertStore {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    roots
}

fn load_trust_store(properties: Properties<'_>) -> Result<Option<RootCertStore>> {
    const PASSWORD_KEY: &str = "ssl.truststore.password";
    // librdkafka takes `probe` to mean the system's store.
    let Some(property) = properties.get(&TRUST_STORE_KEYS).filter(|it| it.value != "probe") else {
        return Ok(None);
    };
    let path = std::path::Path::new(&property.value);
    let certificates = match (!path.is_dir()).then(|| read_store(property)).transpose()? {
        None => rustls_native_certs::load_certs_from_paths(None, Some(path)).certs,
        Some(Store::Pem(pem)) => parse_certificates(&pem),
        Some(Store::Pkcs12(der)) => {
            let password = properties.get_value(&[PASSWORD_KEY]).unwrap_or_default();
            let archive = Pkcs12Archive::from_pkcs12(&der, password)
                .map_err(|_| create_pkcs12_error(property, PASSWORD_KEY))?;
            archive.certs.iter().map(|bag| bag.cert.as_der().to_vec().into()).collect()
        }
    };
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(certificates);
    if roots.is_empty() {
        bail!(property.create_error("it contains no usable certificate"));
    }
    Ok(Some(roots))
}

fn parse_certificates(pem: &[u8]) -> Certificates {
    CertificateDer::pem_slice_iter(pem).flatten().collect()
}

/// Returns the client's certificate chain and key, with the property that gave the key.
fn load_identity<'a>(
    properties: Properties<'a>,
) -> Result<Option<(&'a Property, Certificates, PrivateKeyDer<'static>)>> {
    const PASSWORD_KEY: &str = "ssl.keystore.password";
    let Some(property) = properties.get(&PRIVATE_KEY_KEYS) else { return Ok(None) };
    let (chain, key) = match read_store(property)? {
        Store::Pkcs12(der) => {
            let password = properties.get_value(&[PASSWORD_KEY]).unwrap_or_default();
            let store = KeyStore::from_pkcs12(&der, password, Pkcs12ImportPolicy::Strict)
                .map_err(|_| create_pkcs12_error(property, PASSWORD_KEY))?;
            let Some((_, entry)) = store.private_key_chain() else {
                bail!(property.create_error("it contains no private key with a certificate"));
            };
            let chain = entry.certs().iter().map(|it| it.as_der().to_vec().into());
            (chain.collect(), PrivatePkcs8KeyDer::from(entry.key().as_der().to_vec()).into())
        }
        Store::Pem(pem) => {
            let chain = match properties.get(&CHAIN_KEYS).map(read_store).transpose()? {
                Some(Store::Pem(chain)) => parse_certificates(&chain),
                _ => parse_certificates(&pem),
            };
            let key = parse_private_key(&pem, properties.get_value(&["ssl.key.password"]));
            (chain, key.map_err(|cause| property.create_error(cause))?)
        }
    };
    if chain.is_empty() {
        bail!(
            property.create_error(format!(
                "its PEM certificate belongs in {}",
                CHAIN_KEYS.join(" or ")
            ))
        );
    }
    Ok(Some((property, chain, key)))
}

fn parse_private_key(
    pem: &[u8],
    password: Option<&str>,
) -> Result<PrivateKeyDer<'static>, &'static str> {
    const NO_KEY: &str = "it contains no PEM private key that is unencrypted or in PKCS#8";
    let text = String::from_utf8_lossy(pem);
    if !text.contains(ENCRYPTED_KEY_LABEL) {
        return PrivateKeyDer::from_pem_slice(pem).map_err(|_| NO_KEY);
    }
    // The PEM reader skips a section with this label.
    let relabelled = text.replace(ENCRYPTED_KEY_LABEL, "PRIVATE KEY");
    let der = PrivatePkcs8KeyDer::from_pem_slice(relabelled.as_bytes()).map_err(|_| NO_KEY)?;
    let encrypted = pkcs8::EncryptedPrivateKeyInfoRef::try_from(der.secret_pkcs8_der())
        .map_err(|_| "the key's encryption is not supported; use PBES2 with AES")?;
    let key = encrypted.decrypt(password.unwrap_or_default());
    let key = key.map_err(|_| "ssl.key.password does not decrypt the key")?;
    Ok(PrivatePkcs8KeyDer::from(key.as_bytes().to_vec()).into())
}

/// Verifies the chain and accepts any host name, as an empty
/// `ssl.endpoint.identification.algorithm` specifies.
#[derive(Debug)]
struct ChainVerifier(Arc<WebPkiServerVerifier>);

impl ServerCertVerifier for ChainVerifier {
    fn verify_server_cert(
        &self,
        end_entity: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        server_name: &ServerName<'_>,
        ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        use CertificateError::{NotValidForName, NotValidForNameContext};
        // The name is checked last, so this error implies a valid chain.
        match self.0.verify_server_cert(end_entity, intermediates, server_name, ocsp_response, now)
        {
            Err(Error::InvalidCertificate(NotValidForName | NotValidForNameContext { .. })) => {
                Ok(ServerCertVerified::assertion())
            }
            result => result,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.0.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.0.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_verify_schemes()
    }
}
