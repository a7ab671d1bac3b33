//! TLS and SASL settings. `clean` is the quickest command that connects.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;

use crate::harness::{CONNECT, RunOutput};
use crate::mock::{MockCluster, MockOptions, TOKEN};

fn connect(cluster: &MockCluster, overrides: &str) -> RunOutput {
    cluster.write_config(overrides);
    cluster.directory.invoke(&format!("-vvv clean {CONNECT}"))
}

fn assert_rejected(cluster: &MockCluster, overrides: &str, expected: &str) {
    connect(cluster, overrides).assert_bad_input(expected);
}

/// A PEM file as a multi-line value of a properties file.
fn read_inline_pem(cluster: &MockCluster, name: &str) -> String {
    let pem = std::fs::read_to_string(cluster.directory.path().join(name)).unwrap();
    pem.trim().replace('\n', " \\\n")
}

#[test]
fn every_kind_of_store_gives_a_client_certificate() {
    let options = MockOptions { requires_client_certificate: true, ..MockOptions::default() };
    let cluster = MockCluster::start(options);
    let [ca, chain, key] =
        ["ca.pem", "client.pem", "client.key"].map(|it| read_inline_pem(&cluster, it));
    for overrides in [
        "ssl.certificate.location=client.pem\nssl.key.location=client.key",
        "ssl.certificate.location=client.pem\nssl.key.location=client-encrypted.key\n\
         ssl.key.password=store-secret",
        "ssl.keystore.type=PEM\nssl.keystore.location=client-bundle.pem",
        "ssl.keystore.location=client.p12\nssl.keystore.password=store-secret\n\
         ssl.truststore.location=ca.p12\nssl.truststore.password=store-secret",
        &format!(
            "ssl.truststore.certificates={ca}\nssl.keystore.certificate.chain={chain}\n\
             ssl.keystore.key={key}"
        ),
    ] {
        assert_eq!(connect(&cluster, overrides).assert_exit_code(0).stdout, "Nothing to remove.\n");
    }
    assert_rejected(&cluster, "", "requires a TLS client certificate");
    assert_rejected(
        &cluster,
        "ssl.keystore.location=client.p12\nssl.keystore.password=wrong-secret",
        "client.properties:7: ssl.keystore.location: ssl.keystore.password is wrong",
    );
}

#[test]
fn the_brokers_certificate_is_verified() {
    const ANY_HOSTNAME: &str = "ssl.endpoint.identification.algorithm=";
    let cluster =
        MockCluster::start(MockOptions { has_wrong_hostname: true, ..Default::default() });
    assert_rejected(&cluster, "", "not valid for name");
    connect(&cluster, ANY_HOSTNAME).assert_exit_code(0);
    let untrusted = format!("{ANY_HOSTNAME}\nssl.ca.location=other-ca.pem");
    assert_rejected(&cluster, &untrusted, "is not signed by a trusted CA");
}

#[test]
fn a_rejected_login_is_named_and_not_quoted() {
    let cluster = MockCluster::start(MockOptions::default());
    assert_rejected(&cluster, "sasl.password=wrong-secret", "rejected the SASL PLAIN user name or");
    assert_rejected(
        &cluster,
        "sasl.mechanism=SCRAM-SHA-256",
        "the listener has PLAIN, OAUTHBEARER",
    );
    cluster.write_config("security.protocol=SSL");
    let output = cluster.directory.run_trials("--nemesis none");
    output.assert_bad_input("its listener may require SASL");
}

/// Serves tokens to the client `tester` with the secret `client-secret`, and returns its URL.
fn start_token_endpoint() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/token", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming() {
            let mut reader = BufReader::new(stream.unwrap());
            let lines = reader.by_ref().lines().map(Result::unwrap);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let expected_body = "grant_type=client_credentials&scope=a+b";
            let mut body = vec![0; expected_body.len()];
            reader.read_exact(&mut body).unwrap();
            let is_valid = body == expected_body.as_bytes()
                && head.iter().any(|it| it == "authorization: Basic dGVzdGVyOmNsaWVudC1zZWNyZXQ=");
            let status = if is_valid { "200 OK" } else { "401 Unauthorized" };
            let json = format!(r#"{{"access_token":"{TOKEN}","expires_in":60}}"#);
            write!(reader.get_mut(), "HTTP/1.1 {status}\r\nconnection: close\r\n\r\n{json}")
                .unwrap();
        }
    });
    url
}

#[test]
fn oauthbearer_gets_its_token_from_an_endpoint_or_a_file() {
    let cluster = MockCluster::start(MockOptions::default());
    let build_config = |url: &str, secret: &str| {
        format!(
            "sasl.mechanism=OAUTHBEARER\nsasl.oauthbearer.token.endpoint.url={url}\n\
             sasl.jaas.config=Module required clientId='tester' clientSecret='{secret}' \
             scope='a b' extension_logicalCluster='test';"
        )
    };
    let url = start_token_endpoint();
    connect(&cluster, &build_config(&url, "client-secret")).assert_exit_code(0);
    assert_rejected(&cluster, &build_config(&url, "wrong-secret"), "rejected the OAuth client id");
    cluster.directory.write_file("token", TOKEN);
    connect(&cluster, &build_config("file:token", "")).assert_exit_code(0);
    cluster.directory.write_file("token", "wrong-secret");
    assert_rejected(
        &cluster,
        &build_config("file:token", ""),
        "rejected the SASL OAUTHBEARER token",
    );
}
